// Package frame finds the records in a text, whatever engine wrote them.
//
// A record is a JSON value wherever it stands: on a line, spread over several,
// or inside an array. Damaged text becomes a notice, and reading goes on.
package frame

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"math"
	"strings"

	"github.com/goccy/go-json/jsontext"

	"stacktail/journal/entry"
	"stacktail/journal/internal/parallel"
)

// Unrecognised is the error for input that has text but no record.
type Unrecognised struct {
	// First is the first thing in it that was recognised or that looked like a record, or nil.
	First *entry.Notice
}

func (Unrecognised) Error() string { return "it holds no record" }

// scanner reads one input. Decoding whole lines ahead is only a faster way to
// the result that reading token by token gives.
type scanner struct {
	window  window
	output  output
	readers Readers
	lines   *parallel.Pieces[entry.Record]
	values  *valueStream

	// reread counts the bytes that were read again after a record that never ended.
	reread int64
}

// Scan reads r to its end and passes the records to emit in batches, each before
// any read that may wait. The error is that of r, an [entry.Refusal] or [Unrecognised].
func Scan(r io.Reader, newReaders func() Readers, emit func([]entry.Record)) error {
	b, _ := idleBuffers.Get().(*buffers)
	defer idleBuffers.Put(b)
	b.source.Reset(r)
	text := newTextReader(b.source)
	defer text.close()

	s := &scanner{output: output{emit: emit}, readers: newReaders()}
	s.lines = parallel.NewPieces(func() func([]byte) (entry.Record, error) { return newReaders().line })
	s.output.addUnfolded = s.output.append
	lines := &unprefixed{source: bufio.NewReaderSize(text, 64<<10)}
	s.window = window{source: lines, buffer: b.window, beforeRead: s.output.flush, line: 1, indent: math.MaxInt}
	s.values = newValueStream(&s.window, &s.output, s.readers)
	defer s.output.flush()
	for s.window.skipSeparators() {
		if err := cmp.Or(s.next(), s.output.checkCount()); err != nil {
			return err
		}
	}
	return s.finish()
}

func (s *scanner) finish() error {
	if errors.Is(s.window.err, errDamaged) {
		s.output.flaw(entry.Broken, errDamaged.Error(), s.window.line)
	} else if !errors.Is(s.window.err, io.EOF) {
		return s.window.err
	}
	if s.output.badLines > 0 && s.output.records == 0 {
		return Unrecognised{cmp.Or(s.output.firstUnusable, s.output.firstBroken)}
	}
	return nil
}

// next consumes one record, or the damage that stands in its place.
func (s *scanner) next() error {
	w := &s.window
	first, start := w.unread[0], w.position
	if first == '{' {
		w.indent = w.column
	}
	if !s.lines.HasTried(start) {
		s.lines.Try(w.unread, start, cutLine)
	}
	if record, end, ok := s.lines.At(start); ok {
		s.output.add(record, w.line)
		w.advanceTo(end)
		return nil
	}
	var err error
	if first == '{' || first == '[' {
		if err = s.values.read(); err == nil {
			return nil
		}
	}
	if limit := s.limitPassed(err); limit != nil {
		return limit
	}
	if first == '{' || w.position > start {
		s.addBroken(err)
	} else {
		s.addText()
	}
	s.resume()
	return nil
}

func cutLine(text []byte) int { return bytes.IndexByte(text, '\n') + 1 }

// limitPassed returns the refusal that text which could not be read calls for, or nil.
func (s *scanner) limitPassed(err error) error {
	w := &s.window
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && syntax.ByteOffset > 0 {
		examined := s.values.origin + syntax.ByteOffset - w.position
		_, laterLines, _ := bytes.Cut(w.unread[:max(0, min(int64(len(w.unread)), examined))], []byte("\n"))
		s.reread += int64(len(laterLines))
	}
	limit, refused := errors.AsType[entry.Refusal](err)
	switch {
	case refused:
		return limit
	case s.reread > maxReread+w.position:
		return tooDamaged(w.line)
	case err != nil && strings.Contains(err.Error(), "exceeded max depth"):
		return nestedTooDeep(w.line)
	case s.output.badLines >= maxBadLines:
		return tooManyBadLines()
	default:
		return nil
	}
}

func (s *scanner) addBroken(err error) {
	w := &s.window
	malformed, located := errors.AsType[entry.MalformedAt](err)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, errDamaged):
		s.output.flaw(entry.Broken, "it is cut off", w.line)
		if w.position == 0 && startsRecording(w.unread) {
			s.output.records++ // A recording opens wherever it was cut.
		}
	case located:
		s.output.flaw(entry.Broken, malformed.Error(), malformed.Line)
	case errors.Is(err, entry.ErrMalformed):
		s.output.flaw(entry.Broken, entry.ErrMalformed.Error(), w.line)
	default:
		s.output.flaw(entry.Broken, "it is torn, or not valid JSON", w.line)
	}
}

// HeaderMember is the one member of a recording's first line.
const HeaderMember = "stacktail"

func startsRecording(text []byte) bool {
	start := []byte(`{"` + HeaderMember + `":`)
	return bytes.HasPrefix(text, start) || bytes.HasPrefix(start, text)
}

// addText reads what is not JSON, and leaves the window on its last line.
func (s *scanner) addText() {
	w := &s.window
	line := w.line
	nextLine := func() []byte {
		w.skipLine()
		if len(w.unread) == 0 && !w.fill() {
			return nil
		}
		return w.peekLine()
	}
	text := w.peekLine()
	// A record may stand behind a prefix of a kind that is not known.
	if start := bytes.Index(text, []byte(`{"`)); start > 0 {
		if record, err := s.readers.Record(text[start:]); err == nil {
			s.output.add(record, line)
			return
		}
	}
	if record := s.readers.text(text, nextLine); record != nil {
		s.output.add(record, line)
	} else {
		s.output.flaw(entry.PlainText, "it is plain text", line)
	}
}

// resume skips the rest of a broken value: its line, and after that the lines
// that close a bracket or are indented, unless they start a record where the last did.
func (s *scanner) resume() {
	w := &s.window
	for w.skipLine(); w.skipSeparators(); w.skipLine() {
		first := w.unread[0]
		if w.column == 0 && first != '}' && first != ']' || first == '{' && w.column <= w.indent {
			return
		}
	}
}
