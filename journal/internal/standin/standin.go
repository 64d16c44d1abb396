// Package standin replaces the values in a recording with numbers that say only which of them were equal.
package standin

import (
	"fmt"
	"strings"

	json "github.com/goccy/go-json"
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
	redactor   *property.Redactor
	numbers    map[placedValue]int
	counts     map[place]int
}

// place is the hash of a resource and a path in its properties. The items of a list share one, since they move.
type place uint64

// placeOfIDs is one for all resources, because others refer to an ID.
const placeOfIDs place = 0

func (p place) inside(key string) place { return place(xxh3.HashStringSeed(key, uint64(p))) }

type placedValue struct {
	place
	hash xxh3.Uint128
}

// NewTable returns a table that teaches redactor each value that it replaces, since a message may quote it.
func NewTable(dialect *property.Dialect, idProperty string, redactor *property.Redactor) *Table {
	return &Table{dialect, idProperty, redactor, map[placedValue]int{}, map[place]int{}}
}

// number counts a value by its identity. text is how a message would quote it.
func (t *Table) number(at place, identity, text string) int {
	key := placedValue{at, xxh3.HashString128(identity)}
	if t.numbers[key] == 0 {
		t.counts[at]++
		t.numbers[key] = t.counts[at]
		t.redactor.Learn(nil, []string{text})
	}
	return t.numbers[key]
}

// ID returns the stand-in for a provider's ID.
func (t *Table) ID(id string) string {
	if id == "" || id == t.dialect.Unknown || id == secretID {
		return id
	}
	return fmt.Sprintf("[id %d]", t.number(placeOfIDs, id, id))
}

// Provider replaces the ID that follows the last two colons of a reference.
func (t *Table) Provider(reference string) string {
	id := 0
	if colons := strings.LastIndex(reference, "::"); colons >= 0 {
		id = colons + len("::")
	}
	return reference[:id] + t.ID(reference[id:])
}

// Properties replaces every value in the JSON of a resource's properties.
func (t *Table) Properties(text []byte, resource string) []byte {
	return t.value(text, placeOfIDs.inside(resource), 0)
}

func (t *Table) value(text []byte, at place, depth int) []byte {
	switch {
	case text[0] == '{' && depth < deepest:
		return t.dictionary(text, at, depth)
	case text[0] == '[' && depth < deepest:
		items := Items(text)
		for i, item := range items {
			items[i] = t.value(item, at, depth+1)
		}
		return object.List(items)
	case string(text) == "null" || string(text) == `""`:
		return text
	}
	value := Text(text)
	if t.dialect.Unknown != "" && strings.Contains(value, t.dialect.Unknown) {
		return object.Encode(t.dialect.Unknown)
	}
	// The first byte tells the number 1 from the string "1".
	return fmt.Appendf(nil, `"[value %d]"`, t.number(at, string(text[:1])+value, value))
}

func (t *Table) dictionary(text []byte, at place, depth int) []byte {
	members, _ := object.Parse(text) // The whole record has been parsed.
	if signature := members.Get(t.dialect.SecretKey); signature != nil && Text(signature) == t.dialect.SecretSignature {
		return object.Object{
			{Name: t.dialect.SecretKey, Value: signature},
			{Name: "standIn", Value: fmt.Append(nil, t.number(at, string(text), ""))},
		}.Text()
	}
	for i, m := range members {
		if depth == 0 && m.Name == t.idProperty && m.Value[0] == '"' {
			members[i].Value = object.Encode(t.ID(Text(m.Value)))
			continue
		}
		name := property.MaskCredentials(t.redactor.RedactSecrets(m.Name))
		members[i] = object.Member{Name: name, Value: t.value(m.Value, at.inside(m.Name), depth+1)}
	}
	return members.Text()
}

// Text returns what a JSON string holds, and any other value as it is written.
func Text(value []byte) string {
	var text string
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}

// Items returns the texts of the items of a JSON array that is known to be valid.
func Items(list []byte) [][]byte {
	var raw []json.RawMessage
	_ = json.Unmarshal(list, &raw)
	items := make([][]byte, len(raw))
	for i, item := range raw {
		items[i] = item
	}
	return items
}
