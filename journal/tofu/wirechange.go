package tofu

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	json "github.com/goccy/go-json"

	"stacktail/journal/entry"
	"stacktail/journal/internal/object"
)

// wireResourceChange is an element of a plan's resource_changes or resource_drift.
// It has only the fields that are safe to keep, and is also how a recording holds one.
type wireResourceChange struct {
	Address         string `json:"address"`
	PreviousAddress string `json:"previous_address,omitempty"`
	Type            string `json:"type,omitempty"`
	Provider        string `json:"provider_name,omitempty"`
	Deposed         string `json:"deposed,omitempty"`
	Reason          string `json:"action_reason,omitempty"`
	// These two are stacktail's own, and outlast the masks that they are worked out from.
	// UnknownSecrets names the attributes that will hold a sensitive value which is not known yet.
	UnknownSecrets   []string   `json:"unknown_secrets,omitempty"`
	HasUnknownSecret bool       `json:"has_unknown_secret,omitempty"`
	Change           wireChange `json:"change"`
}

type wireChange struct {
	Actions         []string            `json:"actions"`
	Before          json.RawMessage     `json:"before,omitempty"`
	After           json.RawMessage     `json:"after,omitempty"`
	AfterUnknown    json.RawMessage     `json:"after_unknown,omitempty"`
	BeforeSensitive json.RawMessage     `json:"before_sensitive,omitempty"`
	AfterSensitive  json.RawMessage     `json:"after_sensitive,omitempty"`
	ReplacePaths    [][]json.RawMessage `json:"replace_paths,omitempty"`
	Importing       *struct{}           `json:"importing,omitempty"`
}

// emptied keeps the memory of the values and their masks.
func (w *wireResourceChange) emptied() *wireResourceChange {
	was := w.Change
	*w = wireResourceChange{Change: wireChange{
		Before: reused(was.Before), After: reused(was.After), AfterUnknown: reused(was.AfterUnknown),
		BeforeSensitive: reused(was.BeforeSensitive), AfterSensitive: reused(was.AfterSensitive),
	}}
	return w
}

// conceal takes the sensitive values out of w. What is sensitive on one side is so on both.
func (w *wireResourceChange) conceal() (id identity, secrets []string) {
	var c concealer
	change, written := &w.Change, w.Change.Before
	sensitive := parseMask(change.BeforeSensitive).union(parseMask(change.AfterSensitive))
	if sensitive != nil {
		if unknown := parseMask(change.AfterUnknown); sensitive.overlaps(unknown) {
			w.HasUnknownSecret = true
			w.UnknownSecrets = slices.DeleteFunc(slices.Sorted(maps.Keys(unknown.inside)), func(name string) bool {
				return !sensitive.inside[name].overlaps(unknown.inside[name])
			})
		}
		before, after := c.conceal(written, nil, sensitive), c.conceal(change.After, written, sensitive)
		change.Before, change.After = c.concealCopies(before), c.concealCopies(after)
		w.concealKeys()
	}
	change.BeforeSensitive, change.AfterSensitive = change.BeforeSensitive[:0], change.AfterSensitive[:0]
	return identityOf(written, change.Before), c.secrets
}

// decodedChange is what one element of a plan's lists gives.
type decodedChange struct {
	*change
	provider string
}

func (r *reader) decodeChange(text []byte) (decodedChange, error) {
	w := r.change.emptied()
	if json.Unmarshal(text, w) != nil || w.Address == "" {
		return decodedChange{}, entry.ErrMalformed
	}
	id, secrets := w.conceal()
	c := &change{
		address: w.Address, from: w.PreviousAddress, deposed: w.Deposed != "", imports: w.Change.Importing != nil,
		actions: slices.DeleteFunc(w.Change.Actions, func(action string) bool { return action == noAction }),
		id:      id, idIsSafe: !w.HasUnknownSecret, secrets: secrets,
	}
	if c.from == c.address {
		c.from = ""
	}
	decoded := decodedChange{c, w.Provider}
	if len(c.actions) == 0 && c.from == "" && !c.imports {
		return decoded, nil
	}
	if r.shared.keeper.Spool != nil {
		kept, err := json.MarshalWithOption(w, json.DisableHTMLEscape())
		if err != nil {
			return decoded, entry.ErrMalformed
		}
		text = kept
	}
	c.raw = r.shared.keeper.Keep(text)
	c.before, c.after = newResource(c.address, id.shown), newResource(c.address, "")
	c.before.Raw, c.after.Raw = c.raw.At(changeBefore), c.raw.At(changeAfter)
	c.detail = entry.Detail{Text: reasons[w.Reason], Forced: formatPaths(w.Change.ReplacePaths)}
	c.detail.MayBeNeedless = c.has(updateAction) && parseMask(w.Change.AfterUnknown) != nil &&
		agreesWhereKnown(w.Change.Before, w.Change.After)
	return decoded, nil
}

// agreesWhereKnown reports whether every value that after has is in before too. It lacks those that are unknown.
func agreesWhereKnown(before, after []byte) bool {
	if !isContainer(before) || !isContainer(after) {
		return isEmpty(after) || bytes.Equal(before, after)
	}
	was := children(before)
	return !slices.ContainsFunc(children(after), func(m object.Member) bool {
		return !agreesWhereKnown(was.Get(m.Name), m.Value)
	})
}

func (r *reader) decodeDrift(text []byte) (decodedChange, error) {
	decoded, err := r.decodeChange(text)
	var w wireResourceChange
	if err == nil && json.Unmarshal(text, &w) == nil {
		decoded.drift = measureDrift(w.Change.Before, w.Change.After)
	}
	return decoded, err
}

// reasons puts into words the reasons for a replacement that no attribute shows. A stream has them without the prefix.
var reasons = map[string]string{
	"replace_because_tainted": "it is tainted", "tainted": "it is tainted",
	"replace_by_request": "that was asked for", "requested": "that was asked for",
	"replace_by_triggers": "replace_triggered_by says so", "replace_triggered_by": "replace_triggered_by says so",
}

func formatPaths(paths [][]json.RawMessage) (formatted []string) {
	for _, path := range paths {
		var text strings.Builder
		for _, step := range path {
			var name string
			if json.Unmarshal(step, &name) == nil {
				text.WriteString("." + name)
			} else if !isContainer(step) {
				text.WriteString("[" + string(step) + "]")
			}
		}
		formatted = append(formatted, strings.TrimPrefix(text.String(), "."))
	}
	return formatted
}

// driftSize grades what a refresh found. A greater value is more.
type driftSize uint8

const (
	// noDrift is a change from one kind of nothing to another, such as null to {}.
	noDrift driftSize = 0
	// filledIn is a value where there was none. Mostly it is what another resource of the same run attached.
	filledIn driftSize = 1
	// altered is a value that has changed or gone.
	altered driftSize = 2
)

func measureDrift(before, after []byte) (size driftSize) {
	switch {
	case bytes.Equal(before, after) || isEmpty(before) && isEmpty(after):
		return noDrift
	case isEmpty(before):
		return filledIn
	case !isContainer(before) || !isContainer(after):
		return altered
	}
	was, is := children(before), children(after)
	for _, member := range slices.Concat(was, is) {
		size = max(size, measureDrift(was.Get(member.Name), is.Get(member.Name)))
	}
	return size
}
