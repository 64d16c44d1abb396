package journal

import (
	"bytes"
	"errors"
	"io"
	"slices"

	json "github.com/goccy/go-json"
	"github.com/goccy/go-json/jsontext"
)

// object is a JSON object whose members keep their order and their exact text.
type object []member

type member struct {
	name  string
	value []byte
}

var errNotObject = errors.New("not a JSON object")

// lenient accepts what encoding/json, and so Pulumi, accepts.
func lenient() []jsontext.Options {
	return []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}
}

func newTokens(r io.Reader) *jsontext.Decoder { return jsontext.NewDecoder(r, lenient()...) }

// eachMember calls read with the name of each member of the next value, which
// must be an object or null. read consumes the member's value.
func eachMember(tokens *jsontext.Decoder, read func(name string) error) error {
	return eachInside(tokens, '{', '}', func() error {
		name, err := tokens.ReadToken()
		if err != nil {
			return err
		}
		return read(name.String())
	})
}

// eachInside calls read until the next value, an object, an array or null, is used up.
func eachInside(tokens *jsontext.Decoder, opens, closes jsontext.Kind, read func() error) error {
	first, err := tokens.ReadToken()
	if err != nil || first.Kind() == 'n' {
		return err
	}
	if first.Kind() != opens {
		return errNotObject
	}
	for tokens.PeekKind() != closes {
		if err := read(); err != nil {
			return err
		}
	}
	_, err = tokens.ReadToken()
	return err
}

// parseObject returns members whose values point into text.
func parseObject(text []byte) (o object, err error) {
	tokens := newTokens(bytes.NewBuffer(text))
	err = eachMember(tokens, func(name string) error {
		value, err := tokens.ReadValue()
		end := int(tokens.InputOffset())
		o = append(o, member{name, text[end-len(value) : end]})
		return err
	})
	return o, err
}

func (o *object) set(name string, value []byte) {
	for i, m := range slices.Backward(*o) {
		if m.name == name {
			(*o)[i].value = value
			return
		}
	}
	*o = append(*o, member{name, value})
}

func (o *object) remove(name string) {
	*o = slices.DeleteFunc(*o, func(m member) bool { return m.name == name })
}

// put sets a member, or leaves it out if it is empty, as Pulumi does.
func put[T encodable](o *object, name string, value T, present bool) {
	if present {
		o.set(name, encode(value))
	} else {
		o.remove(name)
	}
}

// encodable lists types that always encode.
type encodable interface {
	bool | int64 | string | []string | map[string]string | map[string][]string | Header | Exit
}

func encode[T encodable](value T) []byte {
	text, _ := json.MarshalWithOption(value, json.DisableHTMLEscape())
	return text
}

func (o object) text() []byte {
	size := len("{}")
	for _, m := range o {
		size += len(m.name) + len(`"":,`) + len(m.value)
	}
	text := append(make([]byte, 0, size+1), '{') // With room for a newline.
	for i, m := range o {
		if i > 0 {
			text = append(text, ',')
		}
		text, _ = jsontext.AppendQuote(text, m.name) // It replaces invalid UTF-8.
		text = append(append(text, ':'), m.value...)
	}
	return append(text, '}')
}
