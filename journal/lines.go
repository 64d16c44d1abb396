package journal

import (
	"bytes"
	"runtime"
	"sync"
)

// minShare is the least text that is worth a goroutine.
const minShare = 32 << 10

// lineDecoder decodes the window's whole lines ahead of time, on all cores.
// It keeps the lines that are one good record each, and passes over the rest.
type lineDecoder struct {
	decoder *Decoder
	shares  []*share
	// decoded is what is left of all, whose memory is used again.
	decoded, all []decodedLine
	// done is the position up to which lines have been tried.
	done int64
}

// share is the work of one core.
type share struct {
	*converter
	decoded []decodedLine
}

type decodedLine struct {
	start, end int64
	record     Record
}

// at returns the record that starts at the window's position, if it has it.
func (l *lineDecoder) at(w *window) (record Record, end int64, ok bool) {
	if w.position >= l.done {
		l.decode(w.unread[:bytes.LastIndexByte(w.unread, '\n')+1], w.position)
		l.done = w.position + int64(len(w.unread))
	}
	for len(l.decoded) > 0 && l.decoded[0].start < w.position {
		l.decoded = l.decoded[1:]
	}
	if len(l.decoded) == 0 || l.decoded[0].start != w.position {
		return Record{}, 0, false
	}
	return l.decoded[0].record, l.decoded[0].end, true
}

func (l *lineDecoder) decode(text []byte, position int64) {
	count := max(1, min(runtime.GOMAXPROCS(0), len(text)/minShare))
	for len(l.shares) < count {
		l.shares = append(l.shares, &share{converter: l.decoder.converter()})
	}
	var working sync.WaitGroup
	for i := count - 1; i > 0; i-- {
		cut := bytes.LastIndexByte(text[:len(text)*i/(i+1)], '\n') + 1
		lines := text[cut:]
		text = text[:cut]
		working.Go(func() { l.shares[i].decode(lines, position+int64(cut)) })
	}
	l.shares[0].decode(text, position)
	working.Wait()
	l.all = l.all[:0]
	for _, s := range l.shares[:count] {
		l.all = append(l.all, s.decoded...)
	}
	l.decoded = l.all
}

func (s *share) decode(text []byte, position int64) {
	s.decoded = s.decoded[:0]
	for line := range bytes.Lines(text) {
		start := position
		position += int64(len(line))
		if line[0] != '{' {
			continue
		}
		line = bytes.TrimRight(line, " \t\r\n")
		if record, err := s.decodeRecord(line, true); err == nil {
			s.decoded = append(s.decoded, decodedLine{start, start + int64(len(line)), record})
		}
	}
}
