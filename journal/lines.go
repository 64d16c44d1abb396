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
	converters []*converter
	decoded    []decodedLine
	// done is the position up to which lines have been tried.
	done int64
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
	shares := make([][]decodedLine, max(1, min(runtime.GOMAXPROCS(0), len(text)/minShare)))
	for len(l.converters) < len(shares) {
		l.converters = append(l.converters, newConverter(l.converters[0].spool))
	}
	var working sync.WaitGroup
	for i := len(shares) - 1; i > 0; i-- {
		cut := bytes.LastIndexByte(text[:len(text)*i/(i+1)], '\n') + 1
		share := text[cut:]
		text = text[:cut]
		working.Go(func() { shares[i] = l.converters[i].decodeLines(share, position+int64(cut)) })
	}
	l.decoded = l.converters[0].decodeLines(text, position)
	working.Wait()
	for _, share := range shares[1:] {
		l.decoded = append(l.decoded, share...)
	}
}

func (c *converter) decodeLines(text []byte, position int64) (decoded []decodedLine) {
	for line := range bytes.Lines(text) {
		start := position
		position += int64(len(line))
		if line[0] != '{' {
			continue
		}
		line = bytes.TrimRight(line, " \t\r\n")
		if record, err := c.decodeRecord(line, true); err == nil {
			decoded = append(decoded, decodedLine{start, start + int64(len(line)), record})
		}
	}
	return decoded
}
