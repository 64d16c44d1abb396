package tofu

import (
	"bytes"
	"slices"
	"strings"

	json "github.com/goccy/go-json"
)

// secretText stands in for a sensitive value where only a string can.
const secretText = "[secret]"

var (
	secretValue = []byte(`{"` + secretKey + `":"` + secretSignature + `"}`)
	// changedSecretValue differs from secretValue, so that a diff shows that a secret has changed.
	changedSecretValue = []byte(`{"` + secretKey + `":"` + secretSignature + `","version":"new"}`)
)

func isSecret(value []byte) bool { return bytes.HasPrefix(value, []byte(`{"`+secretKey+`"`)) }

// copyAttributes are those in which providers repeat other attributes, and forget that those were sensitive.
var copyAttributes = []string{"id", "arn", "tags_all", "output"}

// concealer takes the sensitive values out of one resource, and collects them.
type concealer struct{ secrets []string }

// conceal returns value with a stand-in at each place that sensitive selects.
// earlier is the value that it is to be compared with, or nil.
func (c *concealer) conceal(value, earlier []byte, sensitive *mask) []byte {
	switch {
	case sensitive == nil || isSecret(value) || len(value) == 0 || string(value) == "null":
		return value
	case sensitive.whole || !isContainer(value):
		c.collect(value)
		if len(earlier) > 0 && !bytes.Equal(value, earlier) {
			return changedSecretValue
		}
		return secretValue
	}
	earlierItems := children(earlier)
	return mapChildren(value, func(key string, child []byte) []byte {
		return c.conceal(child, earlierItems.Get(key), sensitive.inside[key])
	})
}

func (c *concealer) collect(value []byte) {
	if text := spelling(value); text != "" {
		c.secrets = append(c.secrets, text)
	}
	for _, child := range children(value) {
		c.collect(child.Value)
	}
}

func (c *concealer) hasCollected(text string) bool { return slices.Contains(c.secrets, text) }

// concealCopies hides what the resource's own provider has made of the values collected so far.
func (c *concealer) concealCopies(attributes []byte) []byte {
	if len(c.secrets) == 0 {
		return attributes
	}
	return mapChildren(attributes, func(key string, attribute []byte) []byte {
		if !slices.Contains(copyAttributes, key) {
			return attribute
		}
		if key == "tags_all" && !isEmpty(attribute) && isSecret(children(attributes).Get("tags")) {
			return secretValue // It has the keys of tags among others.
		}
		return withoutCopies(attribute, c.hasCollected, func(text string, encoded []byte) []byte {
			if c.isCopy(text) {
				return secretValue
			}
			return encoded
		})
	})
}

// isCopy reports whether text holds one of the values. A very short one would be found by chance, so it must be the whole.
func (c *concealer) isCopy(text string) bool {
	const shortest = 4
	return slices.ContainsFunc(c.secrets, func(secret string) bool {
		return text == secret || len(secret) >= shortest && strings.Contains(text, secret)
	})
}

// unknownsWithoutKeys takes the keys inside each secret of after out of a plan's after_unknown, which has the same
// shape. It still says whether any part of the secret is unknown.
func unknownsWithoutKeys(unknown, after []byte) []byte {
	switch {
	case !isContainer(unknown) || !bytes.Contains(after, []byte(secretKey)):
		return unknown
	case !isSecret(after):
		items := children(after)
		return mapChildren(unknown, func(key string, child []byte) []byte {
			return unknownsWithoutKeys(child, items.Get(key))
		})
	case parseMask(unknown) == nil:
		return []byte(`{}`)
	default:
		return []byte(`{"` + secretText + `":true}`)
	}
}

// pathUpToSecret cuts off the steps of a path that lie inside a secret of value.
func pathUpToSecret(path []json.RawMessage, value []byte) []json.RawMessage {
	for i, step := range path {
		if isSecret(value) {
			return path[:i]
		}
		value = children(value).Get(spelling(step))
	}
	return path
}

// concealKeys takes the keys of sensitive maps out of the fields that describe the concealed values.
func (w *wireResourceChange) concealKeys() {
	change := &w.Change
	change.AfterUnknown = unknownsWithoutKeys(change.AfterUnknown, change.After)
	for i, path := range change.ReplacePaths {
		change.ReplacePaths[i] = pathUpToSecret(pathUpToSecret(path, change.Before), change.After)
	}
}

// wirePathStep is one step of a path in a state file's sensitive_attributes.
type wirePathStep struct {
	Value json.RawMessage `json:"value"`
}

func maskOfPaths(paths [][]wirePathStep) (all *mask) {
	for _, path := range paths {
		m := &mask{whole: true}
		for _, step := range slices.Backward(path) {
			key := step.Value
			if isContainer(key) {
				key = children(key).Get("value")
			}
			var name string
			switch {
			case isContainer(key):
				m = &mask{whole: true} // An element of a set is named by its own value, so all of the set is taken.
			case json.Unmarshal(key, &name) == nil:
				m = new(mask).with(name, m)
			default:
				m = new(mask).with(string(key), m)
			}
		}
		all = all.union(m)
	}
	return all
}

// identity is the ID of an object as it was written, which tells objects apart, and as it may be shown.
type identity struct{ written, shown string }

// isComparable is false if the ID is not known or is sensitive, in which case a stream gives something else.
func (id identity) isComparable() bool {
	return id.written != "" && id.shown != secretText && !strings.Contains(id.written, secretText)
}

// identityOf takes an object's attributes before and after they were concealed.
func identityOf(written, concealed []byte) identity {
	id := identity{written: idAttribute(written)}
	id.shown = id.written
	if !bytes.Equal(written, concealed) {
		id.shown = idAttribute(concealed)
	}
	return id
}

func idAttribute(attributes []byte) string {
	var w struct {
		ID json.RawMessage `json:"id"`
	}
	var id string
	if json.UnmarshalOf(attributes, &w) == nil && isSecret(w.ID) {
		return secretText
	}
	_ = json.UnmarshalOf(w.ID, &id) // Not every resource has an ID.
	return id
}

// sensitiveVariables returns the values of the root variables that the configuration calls sensitive.
func sensitiveVariables(values, declarations []byte) []string {
	var c concealer
	given := children(values)
	for _, declared := range children(declarations) {
		if fields := children(declared.Value); string(fields.Get("sensitive")) == "true" {
			c.collect(children(given.Get(declared.Name)).Get("value"))
			c.collect(fields.Get("default"))
		}
	}
	return c.secrets
}

// sensitiveOutputs returns the sensitive values among the outputs of a state, or the output changes of a plan.
func sensitiveOutputs(outputs []byte) []string {
	var c concealer
	for _, output := range children(outputs) {
		fields := children(output.Value)
		marksOf := map[string]string{"value": "sensitive", "before": "before_sensitive", "after": "after_sensitive"}
		for value, marks := range marksOf {
			// A sensitive object may have ordinary members, which must not be struck out of everything else.
			if text := fields.Get(value); !isContainer(text) {
				c.conceal(text, nil, parseMask(fields.Get(marks)))
			}
		}
	}
	return c.secrets
}
