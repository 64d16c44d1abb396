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
	objectValues entry.Part = iota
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
	if r.Raw.Part == objectValues {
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
	if final := r.Optional().OutputsFrom; final != nil {
		outcome, err = attributesOf(final)
		outcome = concealAttributes(outcome, w.UnknownSecrets)
	}
	return withUnknowns(w.Change.After, parseMask(w.Change.AfterUnknown), outcome), err
}

// concealAttributes is needed because a state file may not mark all that its plan did.
func concealAttributes(attributes []byte, names []string) []byte {
	var sensitive *mask
	for _, name := range names {
		sensitive = sensitive.with(name, &mask{whole: true})
	}
	var c concealer
	return c.concealCopies(c.conceal(attributes, nil, sensitive))
}

// withUnknowns puts the values that a plan leaves out, because they are not known yet, back into after.
// outcome is the same value once the plan was applied, or nil. The rest stays as planned, with the plan's secrets.
func withUnknowns(after []byte, unknown *mask, outcome []byte) []byte {
	switch {
	case unknown == nil:
		return after
	case unknown.whole && outcome == nil:
		return object.Encode(dialect.Unknown)
	case isSecret(outcome):
		return changedSecretValue // The two cannot be compared, and the plan lists it as a change.
	case unknown.whole:
		return outcome
	case isSecret(after):
		return after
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
