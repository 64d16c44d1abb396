package journal

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"sync"

	json "github.com/goccy/go-json"
)

// spoolBuffer is also the size below which a spool needs no file.
const spoolBuffer = 1 << 20

// Spool keeps the bytes of records off the heap, in a private temporary file
// that has no name, so that they outlive a truncation of their source. The
// zero value is ready, and safe for concurrent use. A nil *Spool keeps
// nothing, which is faster when no one will look at properties.
type Spool struct {
	mu      sync.RWMutex
	file    *os.File
	flushed int64
	buffer  []byte
	err     error
}

// Close frees the temporary file.
func (s *Spool) Close() {
	if s == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.file != nil {
		_ = s.file.Close() // Its contents are being thrown away.
	}
	s.err = os.ErrClosed
}

// Err reports whether bytes have been lost, as on a full disk.
func (s *Spool) Err() error {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return spoolError(s.err)
}

func spoolError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the temporary file for properties failed (set TMPDIR to a directory with room): %w", err)
}

func (s *Spool) keep(record []byte) rawValue {
	if s == nil {
		return rawValue{}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.buffer)+len(record) > spoolBuffer {
		s.flush(s.buffer)
		s.buffer = s.buffer[:0]
	}
	raw := rawValue{spool: s, offset: s.flushed + int64(len(s.buffer)), size: int32(len(record))}
	if len(record) > spoolBuffer {
		s.flush(record)
	} else {
		s.buffer = append(s.buffer, record...)
	}
	return raw
}

// flush keeps its error for the readers of the bytes: replay can go on without them.
func (s *Spool) flush(data []byte) {
	if s.file == nil && s.err == nil {
		s.file, s.err = createUnnamed()
	}
	if s.err == nil {
		_, s.err = s.file.Write(data)
	}
	s.flushed += int64(len(data))
}

func (s *Spool) read(into []byte, offset int64) error {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if offset >= s.flushed {
		copy(into, s.buffer[offset-s.flushed:])
		return nil
	}
	err := s.err
	if err == nil {
		_, err = s.file.ReadAt(into, offset)
	}
	return spoolError(err)
}

// rawValue locates a JSON value in a [Spool].
type rawValue struct {
	spool  *Spool
	offset int64
	size   int32
	part   part
}

// part is the place of a value in the record that was kept.
type part uint8

const (
	wholeRecord part = iota
	entryState
	entryOperation
	operationResource
	pendingResource
	eventOld
	eventNew
)

func (r rawValue) at(p part) rawValue {
	r.part = p
	return r
}

var errNotKept = errors.New("the input was read without a spool")

// bytes reads the value as it was written, secrets included.
func (r rawValue) bytes() ([]byte, error) { return r.read(nil) }

// read may use the memory of scratch for its result.
func (r rawValue) read(scratch []byte) ([]byte, error) {
	if r.spool == nil {
		return nil, errNotKept
	}
	if cap(scratch) < int(r.size) {
		scratch = make([]byte, r.size)
	}
	record := scratch[:r.size]
	if err := r.spool.read(record, r.offset); err != nil {
		return nil, err
	}
	return r.part.of(record)
}

func (p part) of(record []byte) ([]byte, error) {
	if p == wholeRecord {
		return record, nil
	}
	type step struct {
		Metadata struct{ Old, New json.RawMessage }
	}
	var parts struct {
		State, Operation, Resource                          json.RawMessage
		ResourcePreEvent, ResOutputsEvent, ResOpFailedEvent *step
	}
	if err := json.Unmarshal(record, &parts); err != nil {
		return nil, err
	}
	switch p {
	case entryState:
		return parts.State, nil
	case entryOperation:
		return parts.Operation, nil
	case operationResource:
		return pendingResource.of(parts.Operation)
	case pendingResource:
		return parts.Resource, nil
	default:
		event := cmp.Or(parts.ResourcePreEvent, parts.ResOutputsEvent, parts.ResOpFailedEvent, new(step))
		if p == eventOld {
			return event.Metadata.Old, nil
		}
		return event.Metadata.New, nil
	}
}
