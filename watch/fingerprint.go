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

// likeness is how a file compares with the bytes that were read from it.
type likeness uint8

const (
	intact likeness = iota
	// shorter means that it ends too soon, but is the same as far as it goes.
	shorter
	different
)

// compare looks at whether file still holds the bytes that were read up to offset.
func (s *fingerprint) compare(file io.ReaderAt, offset int64) (likeness, error) {
	tail, tailErr := s.compareAt(file, s.tail, offset-int64(len(s.tail)))
	head, headErr := s.compareAt(file, s.head, 0)
	if head == different || tail == intact {
		return head, errors.Join(tailErr, headErr)
	}
	return tail, errors.Join(tailErr, headErr)
}

func (s *fingerprint) compareAt(file io.ReaderAt, want []byte, at int64) (likeness, error) {
	if s.scratch == nil {
		s.scratch = make([]byte, fingerprintSize)
	}
	n, err := file.ReadAt(s.scratch[:len(want)], at)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return different, err
	case !bytes.HasPrefix(want, s.scratch[:n]):
		return different, nil
	case n < len(want):
		return shorter, nil
	default:
		return intact, nil
	}
}
