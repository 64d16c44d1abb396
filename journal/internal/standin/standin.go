// Package standin replaces the values in a recording with numbers that say only which of them were equal.
package standin

import (
	"bytes"
	"fmt"
	"iter"
	"maps"
	"strings"

	"github.com/goccy/go-json/jsontext"
	"github.com/zeebo/xxh3"

	"stacktail/journal/internal/object"
	"stacktail/journal/property"
)

// deepest bounds the nesting that is kept. Whatever lies deeper counts as one value.
const deepest = 32

// secretID is what a recording already has in place of an ID that is a secret.
const secretID = "[secret]"

// Table hands out stand-ins. They are counted in the order in which values are met, apart for each
// property of each resource, so no guess can be checked against one, and none ties two properties together.
type Table struct {
	dialect *property.Dialect
	// idProperty is the property that repeats a resource's ID, or is empty.
	idProperty string
	// redactor strikes secrets out of the names of properties.
	redactor *property.Redactor
	// Most sites only ever have one value, so numbers holds only those after the first.
	sites    map[site]siteValues
	numbers  map[sitedValue]int
	replaced map[string]struct{}
	tokens   *jsontext.Decoder
}

// site is the hash of a resource and a path in its properties. The items of a list share one, since they move.
type site uint64

// siteOfIDs is one for all resources, because others refer to an ID.
const siteOfIDs site = 0

func (p site) inside(key string) site { return site(xxh3.HashStringSeed(key, uint64(p))) }

// siteValues is the hash of a site's first value, and how many it has had.
type siteValues struct {
	first uint64
	count int
}

type sitedValue struct {
	site
	hash uint64
}

// NewTable returns a table that has met no value.
func NewTable(dialect *property.Dialect, idProperty string, redactor *property.Redactor) *Table {
	return &Table{
		dialect: dialect, idProperty: idProperty, redactor: redactor,
		sites: map[site]siteValues{}, numbers: map[sitedValue]int{}, replaced: map[string]struct{}{},
		tokens: object.NewTokens(strings.NewReader("")),
	}
}

// Replaced yields each value that has a stand-in, as a message would quote it.
func (t *Table) Replaced() iter.Seq[string] { return maps.Keys(t.replaced) }

// number counts a value by its identity. text is how a message would quote it.
func (t *Table) number(at site, identity, text string) int {
	key := sitedValue{at, xxh3.HashString(identity)}
	values := t.sites[at]
	switch {
	case values.count == 0:
		values.first = key.hash
	case values.first == key.hash:
		return 1
	case t.numbers[key] > 0:
		return t.numbers[key]
	default:
		t.numbers[key] = values.count + 1
	}
	values.count++
	t.sites[at] = values
	t.replaced[text] = struct{}{}
	return values.count
}

// ID returns the stand-in for a provider's ID.
func (t *Table) ID(id string) string {
	if id == "" || id == t.dialect.Unknown || id == secretID {
		return id
	}
	return fmt.Sprintf("[id %d]", t.number(siteOfIDs, id, id))
}

// Provider replaces the ID that follows the last two colons of a reference.
func (t *Table) Provider(reference string) string {
	id := 0
	if colons := strings.LastIndex(reference, "::"); colons >= 0 {
		id = colons + len("::")
	}
	return reference[:id] + t.ID(reference[id:])
}

// AppendProperties replaces every value in the JSON of a resource's properties, which is known to be valid.
func (t *Table) AppendProperties(out, text []byte, resource string) []byte {
	t.tokens.Reset(bytes.NewBuffer(text), object.Lenient()...)
	w := walk{Table: t, text: text, out: out}
	w.value(siteOfIDs.inside(resource), 0)
	return w.out
}

// walk copies one text in a single pass. The text is valid, so its tokens have no errors.
type walk struct {
	*Table
	text, out []byte
}

func (w *walk) value(at site, depth int) {
	switch kind := w.tokens.PeekKind(); {
	case kind == '{' && depth < deepest:
		w.dictionary(at, depth)
	case kind == '[' && depth < deepest:
		w.out = append(w.out, '[')
		_ = object.EachInside(w.tokens, '[', ']', func() error {
			w.out = Separate(w.out)
			w.value(at, depth+1)
			return nil
		})
		w.out = append(w.out, ']')
	default:
		text, _ := w.tokens.ReadValue()
		w.scalar(text, at)
	}
}

func (w *walk) scalar(text []byte, at site) {
	switch value := Text(text); {
	case string(text) == "null" || value == "":
		w.out = append(w.out, text...)
	case w.dialect.Unknown != "" && strings.Contains(value, w.dialect.Unknown):
		w.out = append(w.out, object.Encode(w.dialect.Unknown)...)
	default:
		// The first byte tells the number 1 from the string "1".
		w.out = fmt.Appendf(w.out, `"[value %d]"`, w.number(at, string(text[:1])+value, value))
	}
}

func (w *walk) dictionary(at site, depth int) {
	written, isSecret := len(w.out), false
	start := w.tokens.InputOffset()
	w.out = append(w.out, '{')
	_ = object.EachMember(w.tokens, func(name string) error {
		w.out = AppendName(w.out, property.MaskCredentials(w.redactor.RedactSecrets(name)))
		isString := w.tokens.PeekKind() == '"'
		switch {
		case isString && name == w.dialect.SecretKey:
			text, _ := w.tokens.ReadValue()
			isSecret = Text(text) == w.dialect.SecretSignature
			w.scalar(text, at.inside(name))
		case isString && depth == 0 && name == w.idProperty:
			text, _ := w.tokens.ReadValue()
			w.out = append(w.out, object.Encode(w.ID(Text(text)))...)
		default:
			w.value(at.inside(name), depth+1)
		}
		return nil
	})
	w.out = append(w.out, '}')
	if isSecret {
		whole := bytes.TrimLeft(w.text[start:w.tokens.InputOffset()], ":, \t\r\n")
		w.out = append(w.out[:written], object.Object{
			{Name: w.dialect.SecretKey, Value: object.Encode(w.dialect.SecretSignature)},
			{Name: "standIn", Value: fmt.Append(nil, w.number(at, string(whole), ""))},
		}.Text()...)
	}
}
