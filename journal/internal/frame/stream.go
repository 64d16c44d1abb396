package frame

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/goccy/go-json/jsontext"

	"stacktail/journal/entry"
	"stacktail/journal/internal/object"
)

// valueStream reads a value token by token, so that a state or a list of records
// of any size is held one element at a time. The window advances past each
// element that is done, and no further on an error. It is an [entry.Stream].
type valueStream struct {
	window  *window
	output  *output
	readers Readers

	tokens *jsontext.Decoder
	ahead  lookahead
	// origin is the position at which tokens began.
	origin int64
}

func newValueStream(w *window, o *output, readers Readers) *valueStream {
	return &valueStream{window: w, output: o, readers: readers, tokens: object.NewTokens(strings.NewReader(""))}
}

// read takes the object or the array at the window's position.
func (v *valueStream) read() error {
	v.origin, v.ahead = v.window.position, lookahead{v.window, v.window.position}
	v.tokens.Reset(&v.ahead, object.Lenient()...)
	if v.window.unread[0] == '[' {
		return v.Records()
	}
	return v.readObject()
}

func (v *valueStream) position() int64 { return v.origin + v.tokens.InputOffset() }

// commit gives up the text before the next value.
func (v *valueStream) commit() {
	w := v.window
	w.advanceTo(max(w.position, v.position()))
	peeked := w.between(w.position, v.ahead.position)
	// Only what valid text has, or the place of an error would depend on how far the tokens have read.
	afterComma := bytes.TrimPrefix(bytes.TrimLeft(peeked, object.WhiteSpace), []byte(","))
	w.advance(len(peeked) - len(bytes.TrimLeft(afterComma, object.WhiteSpace)))
}

func (v *valueStream) Value() ([]byte, error) { return v.tokens.ReadValue() }

func (v *valueStream) Skip() error { return v.skip(0) }

// skip commits between the items of the outer levels, which is where large documents have their long lists.
func (v *valueStream) skip(depth int) error {
	const outerLevels = 4
	switch kind := v.tokens.PeekKind(); {
	case kind == '{' && depth < outerLevels:
		return v.Members(func(string) error { return v.skip(depth + 1) })
	case kind == '[' && depth < outerLevels:
		return v.Elements(func(int) error { return v.skip(depth + 1) })
	default:
		return v.tokens.SkipValue()
	}
}

func (v *valueStream) Members(read func(name string) error) error {
	return object.EachMember(v.tokens, read)
}

func (v *valueStream) Elements(read func(line int) error) error {
	return object.EachInside(v.tokens, '[', ']', func() error {
		v.commit()
		return read(v.window.line)
	})
}

func (v *valueStream) AtHand() (text []byte, position int64) {
	position = max(v.position(), v.window.position)
	return v.window.unread[position-v.window.position:], position
}

// PassElements starts the tokens again, since they cannot skip text unread. A made-up text leads them as deep as they were.
func (v *valueStream) PassElements(position int64) {
	lead := "{}"
	for level := v.tokens.StackDepth(); level > 0; level-- {
		if kind, _ := v.tokens.StackIndex(level); kind == '{' {
			lead = `{"":` + lead
		} else {
			lead = "[" + lead
		}
	}
	v.window.advanceTo(position)
	v.origin, v.ahead.position = position-int64(len(lead)), position
	v.tokens.Reset(io.MultiReader(strings.NewReader(lead), &v.ahead), object.Lenient()...)
	for v.position() < position {
		_, _ = v.tokens.ReadToken() // The lead is valid.
	}
}

func (v *valueStream) Records() error {
	err := object.EachInside(v.tokens, '[', ']', func() error {
		if v.tokens.PeekKind() != '{' {
			// Skipped to tell nesting past the limit from noise such as "[info] text".
			return cmp.Or(v.tokens.SkipValue(), object.ErrWrongKind)
		}
		v.commit()
		v.window.indent = v.window.column
		return cmp.Or(v.output.checkCount(), v.readObject())
	})
	if err == nil {
		v.window.advanceTo(v.position())
	}
	return err
}

// readObject reads a document if one of its members shows that it is one, and otherwise a single record.
func (v *valueStream) readObject() error {
	start, line := v.window.position, v.window.line
	var document entry.Document
	var others object.Object
	err := v.Members(func(name string) error {
		if document == nil {
			document = v.readers.document(name, byte(v.tokens.PeekKind()))
		}
		if document != nil {
			if consumed, err := document.Member(name, v); consumed || err != nil {
				return err
			}
		}
		value, err := v.Value()
		others = append(others, object.Member{Name: name, Value: slices.Clone(value)})
		return err
	})
	if err != nil {
		return err
	}
	var record entry.Record
	if document != nil {
		record, err = document.Finish(others)
	} else {
		record, err = v.readers.Record(v.window.between(start, v.position()))
	}
	return v.finishObject(record, err, line)
}

// finishObject takes the result of a valid JSON object, so a fault in it costs nothing around it.
func (v *valueStream) finishObject(record entry.Record, err error, line int) error {
	if refusal, ok := errors.AsType[entry.Refusal](err); ok {
		return refusal
	}
	if err != nil {
		v.output.flaw(entry.Broken, err.Error(), line)
	} else {
		v.output.add(record, line)
	}
	v.window.advanceTo(v.position())
	return nil
}
