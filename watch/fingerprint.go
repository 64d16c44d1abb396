package watch

import (
	"bytes"
	"errors"
	"io"
)

const fingerprintSize = 32 << 10

// fingerprint holds the first and the latest bytes that were read. Two runs
// can begin alike and a file can regrow past the old offset between two looks,
// so neither the start nor the size alone shows a rewrite.
type fingerprint struct {
	head, tail, scratch []byte
}

func (s *fingerprint) reset() { s.head, s.tail = s.head[:0], s.tail[:0] }

func (s *fingerprint) add(read []byte) {
	s.head = append(s.head, read[:min(len(read), fingerprintSize-len(s.head))]...)
	read = read[max(0, len(read)-fingerprintSize):]
	stale := max(0, len(s.tail)+len(read)-fingerprintSize)
	s.tail = append(append(s.tail[:0], s.tail[stale:]...), read...)
}

// matches reports whether file still holds the bytes that were read up to offset.
func (s *fingerprint) matches(file io.ReaderAt, offset int64) (bool, error) {
	if same, err := s.holds(file, s.tail, offset-int64(len(s.tail))); !same {
		return false, err
	}
	return s.holds(file, s.head, 0)
}

func (s *fingerprint) holds(file io.ReaderAt, want []byte, at int64) (bool, error) {
	if s.scratch == nil {
		s.scratch = make([]byte, fingerprintSize)
	}
	n, err := file.ReadAt(s.scratch[:len(want)], at)
	if err != nil && !errors.Is(err, io.EOF) {
		return false, err
	}
	return bytes.Equal(s.scratch[:n], want), nil
}
