// Package property shows and compares the inputs and outputs of resources
// without showing their secrets.
//
// Pulumi's secrets are always masked. A value that is secret in one version of
// a resource is masked in the other too. Values under credential-like keys are
// masked unless [Options.Reveal] is set.
package property

import (
	"bytes"
	"slices"

	"github.com/goccy/go-json/jsontext"
)

const (
	signatureKey    = "4dabf18193072939515e22adb298388d"
	secretSignature = "1b47061264138c4ac30d75fd1eb44270"
	unknownMarker   = "04da6b54-80e4-46f7-96ec-b56ff0331ba9"
)

type kind uint8

const (
	literal kind = iota // a number, true, false or null, as written
	text
	list
	dictionary
)

// Value is a JSON value that keeps the order of members and the spelling of
// numbers. A nil *Value is an absent one.
type Value struct {
	kind kind
	// key is the value's name in the dictionary that holds it.
	key   string
	text  string
	items []*Value
}

// Parse returns nil unless source is one JSON value.
func Parse(source []byte) *Value {
	tokens := jsontext.NewDecoder(bytes.NewBuffer(source), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	v := parse(tokens)
	if len(bytes.TrimSpace(source[tokens.InputOffset():])) > 0 {
		return nil
	}
	return v
}

func parse(tokens *jsontext.Decoder) *Value {
	token, err := tokens.ReadToken()
	if err != nil {
		return nil
	}
	var v Value
	switch token.Kind() {
	case '"':
		return &Value{kind: text, text: token.String()}
	case '[':
		v.kind = list
	case '{':
		v.kind = dictionary
	default:
		return &Value{text: token.String()}
	}
	for next := tokens.PeekKind(); next != ']' && next != '}'; next = tokens.PeekKind() {
		key := ""
		if v.kind == dictionary {
			if token, err = tokens.ReadToken(); err != nil {
				return nil
			}
			key = token.String()
		}
		item := parse(tokens)
		if item == nil {
			return nil
		}
		item.key = key
		v.items = append(v.items, item)
	}
	if _, err := tokens.ReadToken(); err != nil {
		return nil
	}
	return &v
}

func (v *Value) isContainer() bool { return v != nil && v.kind >= list && !v.isSecret() }

func (v *Value) member(key string) *Value {
	if v == nil || v.kind != dictionary {
		return nil
	}
	if i := slices.IndexFunc(v.items, func(item *Value) bool { return item.key == key }); i >= 0 {
		return v.items[i]
	}
	return nil
}

func (v *Value) isSecret() bool {
	signature := v.member(signatureKey)
	return signature != nil && signature.text == secretSignature
}

// embedded returns the document that a string holds, if it holds one in JSON.
func (v *Value) embedded() *Value {
	if v == nil || v.kind != text {
		return nil
	}
	if source := bytes.TrimSpace([]byte(v.text)); len(source) > 2 && (source[0] == '{' || source[0] == '[') {
		return Parse(source)
	}
	return nil
}

func equal(a, b *Value) bool {
	if a == nil || b == nil {
		return a == b
	}
	if a.kind != b.kind || a.text != b.text || len(a.items) != len(b.items) {
		return false
	}
	return !slices.ContainsFunc(pairItems(a, b), func(p pair) bool { return !equal(p.old, p.new) })
}

// walk visits v and then, if visit returns true, what it holds.
func (v *Value) walk(visit func(*Value) bool) {
	if v != nil && visit(v) {
		for _, item := range v.items {
			item.walk(visit)
		}
	}
}

// Plaintexts returns the strings inside the secrets that v holds unencrypted.
func (v *Value) Plaintexts() (found []string) {
	v.walk(func(v *Value) bool {
		if plaintext := v.member("plaintext"); plaintext != nil && v.isSecret() {
			// The plaintext is itself JSON.
			if inner := Parse([]byte(plaintext.text)); inner != nil {
				plaintext = inner
			}
			found = append(append(found, plaintext.strings()...), plaintext.Plaintexts()...)
			return false
		}
		return true
	})
	return found
}

func (v *Value) strings() (found []string) {
	v.walk(func(v *Value) bool {
		// A short number is more often a port or a size, which would then be masked everywhere.
		const shortestNumber = 6
		if v.kind == text && v.key != signatureKey || v.kind == literal && len(v.text) >= shortestNumber {
			found = append(found, v.text)
		}
		return true
	})
	return found
}

// Blinded returns v as JSON, with each secret as an event log normally has it.
func (v *Value) Blinded() []byte {
	if v == nil {
		return nil
	}
	return v.appendBlinded(nil)
}

func (v *Value) appendBlinded(out []byte) []byte {
	switch {
	case v.kind == literal:
		return append(out, v.text...)
	case v.kind == text:
		return quote(out, v.text)
	case v.isSecret():
		return append(out, `{"`+signatureKey+`":"`+secretSignature+`","ciphertext":"`+secretMask+`"}`...)
	}
	brackets := v.brackets()
	out = append(out, brackets[0])
	for i, item := range v.items {
		if i > 0 {
			out = append(out, ',')
		}
		if v.kind == dictionary {
			out = append(quote(out, item.key), ':')
		}
		out = item.appendBlinded(out)
	}
	return append(out, brackets[1])
}

func (v *Value) brackets() string {
	if v.kind == list {
		return "[]"
	}
	return "{}"
}

func quote(out []byte, s string) []byte {
	out, _ = jsontext.AppendQuote(out, s) // It replaces invalid UTF-8.
	return out
}
