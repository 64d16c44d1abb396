package frame

import (
	"bytes"

	"stacktail/journal/entry"
	"stacktail/journal/internal/parallel"
)

// shareSize is the least text that is worth a goroutine. With half as much, `check` takes a twentieth longer.
const shareSize = 256 << 10

// lineDecoder decodes the window's whole lines ahead of time, on all cores.
// It keeps the lines that are one good record each, and passes over the rest.
type lineDecoder struct {
	pipeline parallel.Pipeline[share]
	// decoded holds the lines of the window, of which those from next on are still ahead.
	decoded []decodedLine
	next    int
	// done is the position up to which lines have been tried.
	done int64
}

// share is the lines that one goroutine decodes.
type share struct {
	readers  Readers
	text     []byte
	position int64
	decoded  []decodedLine
}

type decodedLine struct {
	start, end int64
	record     entry.Record
}

func newLineDecoder(newReaders func() Readers) *lineDecoder {
	l := new(lineDecoder)
	l.pipeline = parallel.Pipeline[share]{
		New:  func() *share { return &share{readers: newReaders()} },
		Work: (*share).decode,
		Take: func(s *share) { l.decoded = append(l.decoded, s.decoded...) },
	}
	return l
}

// at returns the line that starts at the window's position, if it is a record.
func (l *lineDecoder) at(w *window) (line decodedLine, ok bool) {
	if w.position >= l.done {
		l.decode(w.unread[:bytes.LastIndexByte(w.unread, '\n')+1], w.position)
		l.done = w.position + int64(len(w.unread))
	}
	for l.next < len(l.decoded) && l.decoded[l.next].start < w.position {
		l.next++
	}
	if l.next == len(l.decoded) || l.decoded[l.next].start != w.position {
		return decodedLine{}, false
	}
	return l.decoded[l.next], true
}

// decode takes text that ends with a newline.
func (l *lineDecoder) decode(text []byte, position int64) {
	l.decoded, l.next = l.decoded[:0], 0
	for {
		s := l.pipeline.Next()
		s.text, s.position = text, position
		if len(text) < 2*shareSize {
			l.pipeline.Finish(s)
			return
		}
		cut := shareSize + bytes.IndexByte(text[shareSize:], '\n') + 1
		s.text = text[:cut]
		l.pipeline.Start(s)
		text, position = text[cut:], position+int64(cut)
	}
}

func (s *share) decode() {
	s.decoded = s.decoded[:0]
	position := s.position
	for line := range bytes.Lines(s.text) {
		start := position
		position += int64(len(line))
		if line[0] != '{' {
			continue
		}
		line = bytes.TrimRight(line, " \t\r\n")
		if record, err := s.readers.Record(line); err == nil {
			s.decoded = append(s.decoded, decodedLine{start, start + int64(len(line)), record})
		}
	}
}
