package journal

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	json "github.com/goccy/go-json"

	"stacktail/journal/property"
)

// ErrBaseOrder is the error for a second base, or a base after an entry.
var ErrBaseOrder = errors.New("a base can be written only once, before any entry")

// Writer writes a journal or a recording as JSON Lines. It is safe for
// concurrent use, and writes each line with one call. After a failed write it
// writes no more, so that nothing follows a torn line.
type Writer struct {
	mu       sync.Mutex
	to       io.Writer
	err      error
	hasBase  bool
	appended int64
}

// NewWriter returns a writer that appends to w.
func NewWriter(w io.Writer) *Writer { return &Writer{to: w} }

// WriteHeader starts a recording. It sets the header's version.
func (w *Writer) WriteHeader(header Header) error {
	header.Version = recordingVersion
	return w.write(object{{headerMember, encode(header)}}.text())
}

// WriteBase writes the stack export that the entries apply to.
func (w *Writer) WriteBase(export []byte) error {
	line, err := oneLine(export)
	if err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.hasBase || w.appended > 0 {
		return ErrBaseOrder
	}
	w.hasBase = true
	return w.writeLocked(line)
}

// Append writes a journal entry with the next sequence number, and returns that number.
func (w *Writer) Append(entry []byte) (int64, error) {
	members, err := membersOnOneLine(entry)
	if err != nil {
		return 0, err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.appended++
	members.set("sequenceID", encode(w.appended))
	return w.appended, w.writeLocked(members.text())
}

// AppendEvent writes an engine event with the time at which it arrived. The
// event keeps Pulumi's number. Configuration values are left out, and secrets
// that --show-secrets revealed are masked again.
func (w *Writer) AppendEvent(event []byte, arrived time.Time) error {
	if mayHoldPlaintext(event) {
		event = property.Parse(event).Blinded()
	}
	members, err := membersOnOneLine(event)
	if err != nil {
		return err
	}
	for i, m := range members {
		if m.name == "preludeEvent" || m.name == "startDebuggingEvent" {
			members[i].value = []byte(`{"config":{}}`)
		}
	}
	members.set("arrived", encode(arrived.UnixMilli()))
	w.mu.Lock()
	defer w.mu.Unlock()
	w.appended++
	return w.writeLocked(members.text())
}

// WriteFinal writes the stack export that was taken after the run.
func (w *Writer) WriteFinal(export []byte) error {
	line, err := oneLine(export)
	if err != nil {
		return err
	}
	return w.write(line)
}

// WriteExit ends a recording.
func (w *Writer) WriteExit(exit Exit) error {
	return w.write(object{{exitMember, encode(exit)}}.text())
}

func (w *Writer) write(line []byte) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.writeLocked(line)
}

func (w *Writer) writeLocked(line []byte) error {
	if w.err == nil {
		_, w.err = w.to.Write(append(line, '\n'))
	}
	return w.err
}

// ErrNotJSON is the error for a record to be written that is not one JSON object.
var ErrNotJSON = fmt.Errorf("the record is %w", errNotObject)

func oneLine(text []byte) ([]byte, error) {
	var line bytes.Buffer
	if err := json.Compact(&line, text); err != nil || !bytes.HasPrefix(line.Bytes(), []byte("{")) {
		return nil, ErrNotJSON
	}
	return line.Bytes(), nil
}

func membersOnOneLine(text []byte) (object, error) {
	line, err := oneLine(text)
	if err != nil {
		return nil, err
	}
	return parseObject(line)
}
