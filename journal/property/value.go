// Package property shows and compares the inputs and outputs of resources without showing their secrets, and
// masks secrets and credentials in text.
//
// A secret is what the engine marked, as its [Dialect] describes. It is always shown as [secret], and a value
// that is secret in one version of a resource is masked in the others too. A credential is a guess, from a key,
// a type or the look of a value. It is shown as [hidden] unless [Options.Reveal] is set.
package property

import (
	"iter"
	"math"
	"strings"
)

type kind uint8

const (
	literal kind = iota // a number, true, false or null, as written
	text
	list
	dictionary
)

// mostFields is how far a member is looked for by name. A larger dictionary is a table, not a structure.
const mostFields = 64

// Value is a JSON value that keeps the order of members and the spelling of numbers. A nil *Value is an absent
// one. It is parsed as far as it is read, so only one goroutine may use it at a time. Two values
// may be used side by side if neither is inside the other.
type Value struct {
	doc  *document
	kind kind
	// key is the value's name in the dictionary that holds it.
	key    string
	source string
	// start is the offset of source in the document.
	start int
	// decoded is a string's text, once it has been asked for.
	decoded string
	// inner is the document that a string holds, once it has been found.
	inner *Value
	// pages hold the items, once any has been asked for.
	pages []page
}

// scalar returns the text of a string or a literal, and "" for anything else.
func (v *Value) scalar() string {
	switch {
	case v == nil || v.hasItems():
		return ""
	case v.kind == literal:
		return v.source
	case v.decoded == "":
		v.decoded = unquote(v.source)
	}
	return v.decoded
}

func (v *Value) first(count int) iter.Seq2[int, *Value] {
	return func(yield func(int, *Value) bool) {
		for i := range count {
			item := v.item(i)
			if item == nil || !yield(i, item) {
				return
			}
		}
	}
}

func (v *Value) all() iter.Seq2[int, *Value] { return v.first(math.MaxInt) }

func (v *Value) member(key string) *Value {
	if !v.is(dictionary) || key == "" {
		return nil
	}
	for _, item := range v.first(mostFields) {
		if item.key == key {
			return item
		}
	}
	return nil
}

// Field returns the member of a record that a decoder would put in a field of that name, or nil.
func (v *Value) Field(name string) (found *Value) {
	for _, item := range v.all() {
		if strings.EqualFold(item.key, name) {
			found = item
		}
	}
	return found
}

func (v *Value) end() int { return v.start + len(v.source) }

func (v *Value) is(k kind) bool { return v != nil && v.kind == k }

func (v *Value) hasItems() bool { return v.is(list) || v.is(dictionary) }

// isContainer is false of a secret, whose items are never shown.
func (v *Value) isContainer() bool { return v.hasItems() && !v.isSecret() }

func (v *Value) isSecret() bool {
	if v == nil {
		return false
	}
	signature := v.member(v.doc.dialect.SecretKey)
	return signature != nil && signature.scalar() == v.doc.dialect.SecretSignature
}

func (v *Value) isUnknown() bool {
	return v.is(text) && v.doc.dialect.Unknown != "" && v.scalar() == v.doc.dialect.Unknown
}

// mayHoldSecret rules out most values without parsing them.
func (v *Value) mayHoldSecret() bool { return v != nil && v.mentions(v.doc.dialect.SecretSignature) }

func (v *Value) mayHoldUnknown() bool { return v != nil && v.mentions(v.doc.dialect.Unknown) }

func (v *Value) mentions(mark string) bool { return mark != "" && strings.Contains(v.source, mark) }

// embedded returns the document that a string holds, if it holds one in JSON.
func (v *Value) embedded() *Value {
	if !v.is(text) {
		return nil
	}
	source := strings.TrimSpace(v.scalar())
	if len(source) <= len("{}") || !isOneOf(source[0], "{[") {
		return nil
	}
	if v.inner == nil {
		v.inner = v.doc.dialect.parse(source)
	}
	return v.inner
}

func (v *Value) brackets() string {
	if v.kind == list {
		return "[]"
	}
	return "{}"
}

// scalars returns the strings and literals in v, and those that its secrets hold unencrypted.
func (v *Value) scalars() (found []string) {
	switch {
	case v == nil || v.isUnknown():
		return nil
	case v.isSecret():
		return v.plaintext().scalars()
	case !v.hasItems():
		return []string{strings.Clone(v.scalar())} // A part of the document would keep all of it in memory.
	}
	for _, item := range v.all() {
		found = append(found, item.scalars()...)
	}
	return found
}

// plaintext returns the value of a secret, or nil if it is encrypted.
func (v *Value) plaintext() *Value {
	held := v.member(v.doc.dialect.PlaintextKey)
	if parsed := v.doc.dialect.parse(held.scalar()); parsed != nil {
		return parsed
	}
	return held
}
