package tofu

import (
	"bytes"
	"maps"
	"slices"

	json "github.com/goccy/go-json"

	"stacktail/journal/entry"
	"stacktail/journal/internal/object"
)

// The places at which a kept record holds a resource's attributes.
const (
	// shownValues are from `show -json`, and storedValues from a state file, which may not mark all that is sensitive.
	shownValues entry.Part = iota
	storedValues
	changeBefore
	changeAfter
)

// Properties gives a resource's attributes as its inputs, since these tools do not tell inputs from outputs.
func (*Engine) Properties(r *entry.Resource) (inputs, outputs []byte, err error) {
	inputs, err = attributesOf(r)
	return withoutNulls(inputs), nil, err
}

func attributesOf(r *entry.Resource) ([]byte, error) {
	text, err := r.Raw.Record(nil)
	if err != nil {
		return nil, err
	}
	if r.Raw.Part == shownValues || r.Raw.Part == storedValues {
		return unwrapDynamic(text), nil
	}
	var w wireResourceChange
	if err := json.Unmarshal(text, &w); err != nil {
		return nil, err
	}
	if r.Raw.Part == changeBefore {
		return w.Change.Before, nil
	}
	var outcome []byte
	final := r.Optional().OutputsFrom
	if final != nil && (final.Raw.Part == shownValues || !w.HasUnknownSecret) {
		outcome, err = attributesOf(final)
	}
	return withUnknowns(w.Change.After, parseMask(w.Change.AfterUnknown), outcome), err
}

// withUnknowns puts the values that a plan leaves out, because they are not known yet, back into after.
// outcome is the same value once the plan was applied, or nil. The rest stays as planned, with the plan's secrets.
func withUnknowns(after []byte, unknown *mask, outcome []byte) []byte {
	switch {
	case unknown == nil:
		return after
	case unknown.whole && outcome == nil:
		return object.Encode(dialect.Unknown)
	case unknown.whole:
		return outcome
	case isSecret(after):
		return after
	case isSecret(outcome):
		return outcome
	case isArray(after) && outcome != nil && !bytes.Contains(after, []byte(secretKey)):
		return outcome // It may be a set, whose order and length depend on the values.
	case isArray(after) && !agreesWhereKnown(outcome, after):
		outcome = nil
	}
	items, outcomes := children(after), children(outcome)
	for _, key := range slices.Sorted(maps.Keys(unknown.inside)) {
		items.Set(key, withUnknowns(items.Get(key), unknown.inside[key], outcomes.Get(key)))
	}
	return withChildren(after, items)
}

// withoutNulls leaves out the attributes that are not set, which are most of a resource's.
func withoutNulls(attributes []byte) []byte {
	if !isContainer(attributes) {
		return attributes
	}
	set := slices.DeleteFunc(children(attributes), func(m object.Member) bool { return string(m.Value) == "null" })
	return withChildren(attributes, set)
}
