package property

import (
	"iter"
	"slices"
)

// ShowRecord lists a whole entry or event. The states in it share their
// secrets with each other and with related, the resource's other versions.
func ShowRecord(options Options, record *Value, related ...*Value) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		view := NewView(options, slices.Concat(related, record.propertySets())...)
		if record.isContainer() {
			top := row{scope: scope{record: view.secrets, typeName: options.Type}}
			printer{view, yield}.showItems(record, top, Unchanged)
		}
	}
}

// propertySets returns the members of a record, at any depth, that hold a resource's properties.
func (v *Value) propertySets() (found []*Value) {
	for _, item := range v.all() {
		switch dialect := v.doc.dialect; {
		case slices.Contains(dialect.PropertyKeys, item.key):
			found = append(found, item)
		case !slices.Contains(dialect.NameKeys, item.key):
			found = append(found, item.propertySets()...)
		}
	}
	return found
}

// Sensitive returns what a record holds in the clear and a view of it would mask, for [Redactor.Learn]: a message
// may repeat any of it. Values that are too short for a [Redactor] to match are left out.
func (v *Value) Sensitive() (secrets, credentials []string) {
	found := sensitiveValues{secrets: v.Plaintexts()}
	paths := new(secretPaths)
	for _, properties := range v.propertySets() {
		paths.add(properties)
	}
	found.collect(v, scope{record: paths})
	return distinctive(found.secrets), distinctive(found.credentials)
}

type sensitiveValues struct{ secrets, credentials []string }

func (found *sensitiveValues) collect(v *Value, at scope) {
	inProperties := at.record == nil
	switch {
	case v == nil || v.isSecret() || !inProperties && !v.hasItems():
	case inProperties && at.secrets.covers(v):
		found.secrets = append(found.secrets, v.scalars()...)
	case v.hasItems():
		for i, item := range v.all() {
			found.collect(item, at.inside(v, i))
		}
	default:
		found.collectScalar(v, at)
	}
}

func (found *sensitiveValues) collectScalar(v *Value, at scope) {
	if at.hides(v) {
		found.credentials = append(found.credentials, v.scalars()...)
		// A message may quote what a Kubernetes Secret's base64 stands for.
		if at.suspicion == certain {
			found.credentials = append(found.credentials, decodeText(v.scalar()))
		}
	}
	if document := v.embedded(); document != nil {
		found.collect(document, at)
	} else {
		found.credentials = append(found.credentials, credentialsIn(v.scalar())...)
	}
}

func distinctive(values []string) []string {
	slices.Sort(values)
	return slices.DeleteFunc(slices.Compact(values), func(value string) bool { return !isDistinctive(value) })
}
