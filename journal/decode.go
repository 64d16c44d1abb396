package journal

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/goccy/go-json/jsontext"
)

// scanner finds the records in a text. A record is a JSON value wherever it
// stands; decoding whole lines ahead is only a faster way to the same result.
type scanner struct {
	window
	decoder *Decoder
	lines   lineDecoder
	tokens  *jsontext.Decoder
	// origin is the position at which tokens began.
	origin  int64
	ahead   lookahead
	convert *converter

	emit              func([]Record)
	batch             []Record
	recognised        bool
	badLines, records int
	reread            int64
	// indent is the column of the latest record, at which the next is expected after damage.
	indent int
	// firstBroken may tell why nothing was recognised.
	firstBroken *Notice
}

// Input is one file or pipe, with the name that messages call it by.
type Input struct {
	Name   string
	Reader io.Reader
}

// Decoder turns bytes into records. The inputs of one [Log] take less memory if
// they share a Decoder. The zero value is ready, and keeps no properties.
// It is for use by one goroutine.
type Decoder struct {
	// Spool keeps the bytes of the records.
	Spool *Spool
	pool  pool
	// single is the converter of [Decoder.Entry].
	single *converter
}

func (d *Decoder) converter() *converter { return &converter{spool: d.Spool, pool: &d.pool} }

// Decode reads r to its end and passes the records to emit in batches, each
// before any read that may wait. Damaged text becomes a record too, and
// reading goes on. The error is that of r, or names a limit that was passed,
// or is [ErrNothingRecognised].
func (d *Decoder) Decode(r io.Reader, emit func([]Record)) error {
	b, _ := idleBuffers.Get().(*buffers)
	defer idleBuffers.Put(b)
	b.source.Reset(r)
	text := newTextReader(b.source)
	defer text.close()
	s := &scanner{decoder: d, emit: emit, convert: d.converter(), tokens: newTokens(strings.NewReader("")), indent: math.MaxInt}
	s.window = window{source: text, buffer: b.window, beforeRead: s.flush, line: 1}
	s.lines.decoder = d
	return s.scan()
}

func (d *scanner) scan() error {
	defer d.flush()
	for d.skipSeparators() {
		if err := cmp.Or(d.next(), d.checkCount()); err != nil {
			return err
		}
	}
	if errors.Is(d.err, errDamaged) {
		d.flaw(Broken, d.err.Error())
	} else if !errors.Is(d.err, io.EOF) {
		return d.err
	}
	switch {
	case d.badLines == 0 || d.recognised:
		return nil
	case d.firstBroken != nil:
		return fmt.Errorf("%w (line %d: %s)", ErrNothingRecognised, d.firstBroken.Line, d.firstBroken.Reason)
	default:
		return ErrNothingRecognised
	}
}

func (d *scanner) flush() {
	if len(d.batch) > 0 {
		d.emit(d.batch)
		d.batch = make([]Record, 0, len(d.batch)+len(d.batch)/8)
	}
}

func (d *scanner) add(record Record) {
	if record.entry != nil {
		record.entry.Line = int32(min(d.line, math.MaxInt32))
	}
	if record != (Record{}) {
		d.recognised = true
		d.records++
		d.batch = append(d.batch, record)
	}
}

func (d *scanner) checkCount() error {
	if d.records > maxRecords {
		return tooManyRecords()
	}
	return nil
}

func (d *scanner) flaw(kind NoticeKind, reason string) { d.flawAt(d.line, kind, reason) }

// flawAt never quotes the text, which may hold a secret.
func (d *scanner) flawAt(line int, kind NoticeKind, reason string) {
	d.badLines++
	notice := &Notice{Kind: kind, Line: line, Reason: reason}
	if d.batch = append(d.batch, Record{notice: notice}); d.firstBroken == nil && kind == Broken {
		d.firstBroken = notice
	}
}

// next consumes one record, or the damage that stands in its place.
func (d *scanner) next() error {
	if d.unread[0] == '{' {
		d.indent = d.column
	}
	if record, end, ok := d.lines.at(&d.window); ok {
		d.add(record)
		d.advanceTo(end)
		return nil
	}
	start, kind := d.position, PlainText
	var err error
	if first := d.unread[0]; first == '{' || first == '[' {
		if err = d.stream(); err == nil {
			return nil
		}
		if first == '{' || d.position > start {
			kind = Broken
		}
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && syntax.ByteOffset > 0 {
		span := d.unread[:max(0, min(int64(len(d.unread)), d.origin+syntax.ByteOffset-d.position))]
		_, later, _ := bytes.Cut(span, []byte("\n"))
		d.reread += int64(len(later))
	}
	limit, refused := errors.AsType[refusal](err)
	resource, malformed := errors.AsType[malformedResource](err)
	switch {
	case refused:
		return limit
	case d.reread > maxReread+d.position:
		return tooDamaged(d.line)
	case err != nil && strings.Contains(err.Error(), "exceeded max depth"):
		return nestedTooDeep(d.line)
	case d.badLines >= maxBadLines:
		return tooManyBadLines()
	case kind == PlainText:
		d.flaw(kind, "it is plain text")
	case errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, errDamaged):
		d.recognised = d.recognised || d.position == 0 && isCutHeader(d.unread)
		d.flaw(kind, "it is cut off")
	case malformed:
		d.flawAt(resource.line, kind, errMalformed.Error())
	case errors.Is(err, errMalformed):
		d.flaw(kind, errMalformed.Error())
	default:
		d.flaw(kind, "it is torn, or not valid JSON")
	}
	d.resume()
	return nil
}

// resume skips the rest of a broken value: its line, and after that the lines
// that close a bracket or are indented, unless they start a record where the last did.
func (d *scanner) resume() {
	for d.skipLine(); d.skipSeparators(); d.skipLine() {
		if first := d.unread[0]; d.column == 0 && first != '}' && first != ']' || first == '{' && d.column <= d.indent {
			return
		}
	}
}
