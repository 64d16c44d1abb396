package tofu

import (
	"bytes"
	"slices"
	"strconv"

	json "github.com/goccy/go-json"

	"stacktail/journal/internal/object"
)

// children returns the members of a JSON object, or the elements of an array under their indices.
func children(value []byte) object.Object {
	if !isArray(value) {
		members, _ := object.Parse(value) // Any other value has none.
		return members
	}
	var elements []json.RawMessage
	_ = json.Unmarshal(value, &elements) // It was valid when it was read.
	items := make(object.Object, len(elements))
	for i, element := range elements {
		items[i] = object.Member{Name: strconv.Itoa(i), Value: element}
	}
	return items
}

// reused returns the memory of a value, for the next to be decoded into. A stand-in's is shared, and must stay.
func reused(value []byte) []byte {
	if isSecret(value) {
		return nil
	}
	return value[:0]
}

func isArray(value []byte) bool { return len(value) > 0 && value[0] == '[' }

func isContainer(value []byte) bool { return isArray(value) || len(value) > 0 && value[0] == '{' }

// withChildren returns a value of the same kind as container that holds items.
func withChildren(container []byte, items object.Object) []byte {
	if !isArray(container) {
		return items.Text()
	}
	elements := make([][]byte, len(items))
	for i, item := range items {
		elements[i] = item.Value
	}
	return object.List(elements)
}

// mapChildren returns value with each of its children changed. Any other value is returned as it is.
func mapChildren(value []byte, change func(key string, child []byte) []byte) []byte {
	if !isContainer(value) {
		return value
	}
	items := children(value)
	for i, item := range items {
		items[i].Value = change(item.Name, item.Value)
	}
	return withChildren(value, items)
}

// spelling returns the text by which a copy of a value is known: a string's content, a number's digits, or an
// object's JSON without spaces. It is "" for a value that has nothing of its own to give away.
func spelling(value []byte) (text string) {
	switch {
	case isArray(value) || isEmpty(value):
		return ""
	case value[0] == '"':
		_ = json.Unmarshal(value, &text) // It was valid when it was read.
	case value[0] == '{':
		var compact bytes.Buffer
		_ = json.Compact(&compact, value)
		text = compact.String()
	case value[0] >= '0' && value[0] <= '9':
		text = string(value)
	}
	return text
}

// withoutCopies returns value with a stand-in for each object and number whose spelling is secret, and with the JSON
// of each string changed. An object goes whole, because its keys are as sensitive as its values.
func withoutCopies(value []byte, isKnown func(string) bool, change func(text string, encoded []byte) []byte) []byte {
	switch text := spelling(value); {
	case isSecret(value):
		return value
	case text != "" && value[0] == '"':
		return change(text, value)
	case isKnown(text):
		return secretValue
	default:
		return mapChildren(value, func(_ string, child []byte) []byte { return withoutCopies(child, isKnown, change) })
	}
}

// isEmpty reports whether a value is absent, null or has nothing in it. Providers use those interchangeably.
func isEmpty(value []byte) bool {
	if isContainer(value) {
		return !slices.ContainsFunc(children(value), func(m object.Member) bool { return !isEmpty(m.Value) })
	}
	return len(value) == 0 || string(value) == "null" || string(value) == `""`
}

// unwrapDynamic removes the {"value","type"} that a state file puts around an attribute of no fixed type.
func unwrapDynamic(attributes []byte) []byte {
	if !bytes.Contains(attributes, []byte(`"type"`)) {
		return attributes
	}
	return mapChildren(attributes, func(_ string, attribute []byte) []byte {
		if members := children(attribute); len(members) == 2 && isTypeName(members.Get("type")) && members.Get("value") != nil {
			return members.Get("value")
		}
		return attribute
	})
}

func isTypeName(value []byte) bool {
	if items := children(value); isArray(value) && len(items) > 1 {
		return slices.Contains([]string{`"object"`, `"tuple"`, `"list"`, `"set"`, `"map"`}, string(items[0].Value))
	}
	return slices.Contains([]string{`"string"`, `"number"`, `"bool"`}, string(value))
}

// mask selects places in a value. A nil mask selects none.
type mask struct {
	whole  bool
	inside map[string]*mask
}

// parseMask reads the form that has the shape of a value, with true at the places that it selects.
func parseMask(text []byte) (m *mask) {
	if string(text) == "true" {
		return &mask{whole: true}
	}
	if !bytes.Contains(text, []byte("true")) {
		return nil
	}
	for _, child := range children(text) {
		m = m.with(child.Name, parseMask(child.Value))
	}
	return m
}

// with returns m with what inner selects added under a key. It may change m.
func (m *mask) with(key string, inner *mask) *mask {
	if inner == nil {
		return m
	}
	if m == nil {
		m = new(mask)
	}
	if m.inside == nil {
		m.inside = map[string]*mask{}
	}
	m.inside[key] = m.inside[key].union(inner)
	return m
}

// union may change m.
func (m *mask) union(other *mask) *mask {
	if m == nil || other != nil && other.whole {
		return other
	}
	if other != nil {
		for key, inner := range other.inside {
			m.with(key, inner)
		}
	}
	return m
}

func (m *mask) overlaps(other *mask) bool {
	if m == nil || other == nil {
		return false
	}
	for key, inner := range m.inside {
		if inner.overlaps(other.inside[key]) {
			return true
		}
	}
	return m.whole || other.whole
}
