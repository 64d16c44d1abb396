// Package object edits JSON objects without touching the text of what it leaves alone.
package object

import (
	"bytes"
	"errors"
	"io"
	"slices"

	json "github.com/goccy/go-json"
	"github.com/goccy/go-json/jsontext"
)

// Object is a JSON object whose members keep their order and their exact text.
type Object []Member

// Member is one member of an [Object].
type Member struct {
	Name  string
	Value []byte
}

// ErrWrongKind is the error for a value that is not the object or the array that was expected.
var ErrWrongKind = errors.New("not a JSON object")

// WhiteSpace is what JSON allows between tokens.
const WhiteSpace = " \t\r\n"

// Lenient accepts what encoding/json, and so each engine, accepts.
func Lenient() []jsontext.Options {
	return []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}
}

// NewTokens returns a lenient reader of tokens.
func NewTokens(r io.Reader) *jsontext.Decoder { return jsontext.NewDecoder(r, Lenient()...) }

// EachMember calls read with the name of each member of the next value, which
// must be an object or null. read consumes the member's value.
func EachMember(tokens *jsontext.Decoder, read func(name string) error) error {
	return EachInside(tokens, '{', '}', func() error {
		name, err := tokens.ReadToken()
		if err != nil {
			return err
		}
		return read(name.String())
	})
}

// EachInside calls read until the next value, an object, an array or null, is used up.
func EachInside(tokens *jsontext.Decoder, opens, closes jsontext.Kind, read func() error) error {
	first, err := tokens.ReadToken()
	if err != nil || first.Kind() == 'n' {
		return err
	}
	if first.Kind() != opens {
		return ErrWrongKind
	}
	for tokens.PeekKind() != closes {
		if err := read(); err != nil {
			return err
		}
	}
	_, err = tokens.ReadToken()
	return err
}

// Parse returns members whose values point into text.
func Parse(text []byte) (o Object, err error) {
	tokens := NewTokens(bytes.NewBuffer(text))
	err = EachMember(tokens, func(name string) error {
		value, err := tokens.ReadValue()
		end := int(tokens.InputOffset())
		o = append(o, Member{name, text[end-len(value) : end]})
		return err
	})
	return o, err
}

// Get returns the text of a member's value, or nil.
func (o Object) Get(name string) []byte {
	for _, m := range slices.Backward(o) {
		if m.Name == name {
			return m.Value
		}
	}
	return nil
}

// Set replaces a member's value, or adds the member at the end.
func (o *Object) Set(name string, value []byte) {
	for i, m := range slices.Backward(*o) {
		if m.Name == name {
			(*o)[i].Value = value
			return
		}
	}
	*o = append(*o, Member{name, value})
}

// Remove leaves a member out.
func (o *Object) Remove(name string) {
	*o = slices.DeleteFunc(*o, func(m Member) bool { return m.Name == name })
}

// Put sets a member, or leaves it out if it is not present.
func Put[T encodable](o *Object, name string, value T, present bool) {
	if present {
		o.Set(name, Encode(value))
	} else {
		o.Remove(name)
	}
}

// encodable lists types that always encode.
type encodable interface {
	bool | int64 | string | []string | map[string]string | map[string][]string
}

// Encode returns a value as JSON.
func Encode[T encodable](value T) []byte {
	text, _ := json.MarshalWithOption(value, json.DisableHTMLEscape())
	return text
}

// Text returns the object as JSON.
func (o Object) Text() []byte {
	size := len("{}")
	for _, m := range o {
		size += len(m.Name) + len(`"":,`) + len(m.Value)
	}
	text := append(make([]byte, 0, size+1), '{') // With room for a newline.
	for i, m := range o {
		if i > 0 {
			text = append(text, ',')
		}
		text, _ = jsontext.AppendQuote(text, m.Name) // It replaces invalid UTF-8.
		text = append(append(text, ':'), m.Value...)
	}
	return append(text, '}')
}

// List returns a JSON array of values.
func List(values [][]byte) []byte {
	return slices.Concat([]byte("["), bytes.Join(values, []byte(",")), []byte("]"))
}

// OneLine returns a JSON object without white space, or [ErrWrongKind] for any other text.
func OneLine(text []byte) ([]byte, error) {
	var line bytes.Buffer
	if err := json.Compact(&line, text); err != nil || !bytes.HasPrefix(line.Bytes(), []byte("{")) {
		return nil, ErrWrongKind
	}
	return line.Bytes(), nil
}
