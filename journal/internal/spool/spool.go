// Package spool keeps the bytes of records off the heap until someone asks for them.
package spool

import (
	"fmt"
	"os"
	"sync"
)

// bufferSize is also the size below which a spool needs no file.
const bufferSize = 1 << 20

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
	return explained(s.err)
}

func explained(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the temporary file for properties failed (set TMPDIR to a directory with room): %w", err)
}

// Keep copies a record, and returns its offset.
func (s *Spool) Keep(record []byte) int64 {
	if s == nil {
		return 0
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.buffer)+len(record) > bufferSize {
		s.flush(s.buffer)
		s.buffer = s.buffer[:0]
	}
	offset := s.flushed + int64(len(s.buffer))
	if len(record) > bufferSize {
		s.flush(record)
	} else {
		s.buffer = append(s.buffer, record...)
	}
	return offset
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

// ReadAt fills into with the record that was kept at an offset.
func (s *Spool) ReadAt(into []byte, offset int64) error {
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
	return explained(err)
}
