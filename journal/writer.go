package journal

import (
	"errors"
	"io"
	"sync"
	"time"

	json "github.com/goccy/go-json"

	"stacktail/journal/entry"
	"stacktail/journal/internal/object"
	"stacktail/journal/pulumi"
)

// ErrBaseOrder is the error for a second base, or a base after an entry.
var ErrBaseOrder = errors.New("a base can be written only once, before any entry")

// ErrNotJSON is the error for a record to be written that is not one JSON object.
var ErrNotJSON = errors.New("the record is not a JSON object")

// Writer writes a journal or a recording as JSON Lines. It is safe for
// concurrent use, and writes each line with one call. After a failed write it
// writes no more, so that nothing follows a torn line.
type Writer struct {
	mu       sync.Mutex
	to       io.Writer
	err      error
	hasBase  bool
	appended int64
	events   pulumi.EventCleaner
}

// NewWriter returns a writer that appends to w.
func NewWriter(w io.Writer) *Writer { return &Writer{to: w} }

// WriteHeader starts a recording. It sets the header's version.
func (w *Writer) WriteHeader(header Header) error {
	header.Version = recordingVersion
	return w.writeMarker(marker{Header: &header})
}

// WriteBase writes the state that the entries apply to.
func (w *Writer) WriteBase(state []byte) error {
	return w.write(state, func(line []byte) ([]byte, error) {
		if w.hasBase || w.appended > 0 {
			return nil, ErrBaseOrder
		}
		w.hasBase = true
		return line, nil
	})
}

// Append writes an entry of Pulumi's journal with the next sequence number, and returns that number.
func (w *Writer) Append(journalEntry []byte) (sequence int64, err error) {
	err = w.write(journalEntry, func(line []byte) ([]byte, error) {
		w.appended++
		sequence = w.appended
		return pulumi.Numbered(line, sequence)
	})
	return sequence, err
}

// AppendEvent writes an event of Pulumi's with the time at which it arrived. The
// event keeps its own number. Configuration values are left out, and secrets
// that --show-secrets revealed are masked again.
func (w *Writer) AppendEvent(event []byte, arrived time.Time) error {
	return w.write(event, func(line []byte) ([]byte, error) {
		w.appended++
		return w.events.Clean(line, arrived.UnixMilli())
	})
}

// AppendRecord writes any record as it is. The caller has removed its secrets.
func (w *Writer) AppendRecord(record []byte) error {
	return w.write(record, func(line []byte) ([]byte, error) { return line, nil })
}

// WriteFinal writes the state that was taken after the run.
func (w *Writer) WriteFinal(state []byte) error { return w.AppendRecord(state) }

// WriteExit ends a recording.
func (w *Writer) WriteExit(exit Exit) error { return w.writeMarker(marker{Exit: &exit}) }

func (w *Writer) writeMarker(m marker) error {
	text, err := json.MarshalWithOption(m, json.DisableHTMLEscape())
	if err != nil {
		return err
	}
	return w.AppendRecord(text)
}

// write puts a record on one line, lets prepare change it while it holds the lock, and writes it.
func (w *Writer) write(record []byte, prepare func(line []byte) ([]byte, error)) error {
	line, err := object.OneLine(record)
	if err != nil {
		return ErrNotJSON
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if line, err = prepare(line); err != nil {
		return err
	}
	if w.err == nil {
		_, w.err = w.to.Write(append(line, '\n'))
	}
	return w.err
}

// WriteExport writes a state in the form that its engine imports. Values are
// copied as they were written: unknown fields, numbers and secrets alike.
func WriteExport(w io.Writer, s *entry.Snapshot) error { return s.Format.Engine.WriteState(w, s) }
