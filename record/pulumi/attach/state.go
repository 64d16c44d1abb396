package attach

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"

	json "github.com/goccy/go-json"
	"github.com/zeebo/xxh3"

	"stacktail/journal"
	"stacktail/journal/entry"
	"stacktail/record"
)

// The members of a deployment that are compared.
const resourcesMember, pendingMember = "resources", "pending_operations"

// state is a stack's state, read only as far as it takes to tell what has changed.
type state struct {
	version  int
	features []string
	// others are the members of the deployment besides its two lists.
	others             map[string]json.RawMessage
	resources, pending []item
	// saved is when Pulumi wrote it.
	saved time.Time
}

// item is a resource, or a pending operation with the URN of its resource.
type item struct {
	URN, ID, Modified string
	text              json.RawMessage
}

var errNoState = errors.New("it is no state of a stack")

// parseState takes an export or a checkpoint. It leaves out the configuration, which a checkpoint has too.
func parseState(text []byte) (*state, error) {
	var document struct {
		Version    int
		Features   []string
		Deployment map[string]json.RawMessage
		Checkpoint struct{ Latest map[string]json.RawMessage }
	}
	if json.Unmarshal(text, &document) != nil || document.Version == 0 {
		return nil, errNoState
	}
	s := &state{version: document.Version, features: document.Features, others: document.Deployment}
	if s.others == nil {
		s.others = document.Checkpoint.Latest
	}
	var manifest struct{ Time time.Time }
	_ = json.Unmarshal(s.others["manifest"], &manifest) // A new stack has none.
	s.saved = manifest.Time
	var resourcesErr, pendingErr error
	s.resources, resourcesErr = parseItems(s.others[resourcesMember])
	s.pending, pendingErr = parseItems(s.others[pendingMember])
	delete(s.others, resourcesMember)
	delete(s.others, pendingMember)
	if resourcesErr != nil || pendingErr != nil {
		return nil, errNoState
	}
	return s, nil
}

func parseItems(list json.RawMessage) ([]item, error) {
	if len(list) == 0 {
		return nil, nil
	}
	var texts []json.RawMessage
	if err := json.Unmarshal(list, &texts); err != nil {
		return nil, err
	}
	items := make([]item, len(texts))
	for i, text := range texts {
		var decoded struct {
			URN, ID, Modified string
			Resource          struct{ URN string }
		}
		if err := json.Unmarshal(text, &decoded); err != nil {
			return nil, err
		}
		items[i] = item{cmp.Or(decoded.URN, decoded.Resource.URN), decoded.ID, decoded.Modified, text}
	}
	return items, nil
}

func newEmptyState() *state { return &state{version: 3} }

// text returns the state as an export.
func (s *state) text() []byte {
	deployment := map[string]json.RawMessage{resourcesMember: listOf(s.resources)}
	if len(s.pending) > 0 {
		deployment[pendingMember] = listOf(s.pending)
	}
	maps.Copy(deployment, s.others)
	// Every part has been parsed, so it encodes.
	text, _ := json.MarshalWithOption(struct {
		Version    int                        `json:"version"`
		Features   []string                   `json:"features,omitempty"`
		Deployment map[string]json.RawMessage `json:"deployment"`
	}{s.version, s.features, deployment}, json.DisableHTMLEscape())
	return text
}

func listOf(items []item) json.RawMessage {
	list := []byte{'['}
	for i, item := range items {
		if i > 0 {
			list = append(list, ',')
		}
		list = append(list, item.text...)
	}
	return append(list, ']')
}

func (s *state) withoutPending() *state {
	settled := *s
	settled.pending = nil
	return &settled
}

// caughtUp returns s with what later shows to have happened before a time, such as the work of a killed run.
func (s *state) caughtUp(later *state, until time.Time) *state {
	type version struct{ id, modified string }
	known, places := map[version]bool{}, map[string]int{}
	for i, r := range s.resources {
		known[version{r.ID, r.Modified}], places[r.URN] = true, i
	}
	caughtUp := *s
	caughtUp.resources = slices.Clone(s.resources)
	for _, r := range later.resources {
		modified, err := time.Parse(time.RFC3339, r.Modified)
		if err != nil || !modified.Before(until) || known[version{r.ID, r.Modified}] {
			continue
		}
		if i, ok := places[r.URN]; ok {
			caughtUp.resources[i] = r
		} else {
			caughtUp.resources = append(caughtUp.resources, r)
		}
	}
	return &caughtUp
}

// difference returns the items of each URN whose items differ, and the URNs that have none any more.
func difference(before, after []item) (changed []item, gone []string) {
	old, now := digestByURN(before), digestByURN(after)
	for _, item := range after {
		if old[item.URN] != now[item.URN] {
			changed = append(changed, item)
		}
	}
	for _, item := range before {
		if _, ok := now[item.URN]; !ok {
			gone = append(gone, item.URN)
		}
	}
	return changed, gone
}

func digestByURN(items []item) map[string]uint64 {
	digests := make(map[string]uint64, len(items))
	for _, item := range items {
		digests[item.URN] = digestOf(item.text, digests[item.URN])
	}
	return digests
}

// digestOf leaves out secrets, which Pulumi encrypts anew at each rewrite. A real change of one moves a time too.
func digestOf(text []byte, digest uint64) uint64 {
	for len(text) > 0 {
		var outside []byte
		outside, text, _ = bytes.Cut(text, []byte(`"ciphertext":`))
		digest = xxh3.HashSeed(outside, digest)
		_, text, _ = bytes.Cut(text, []byte("}"))
	}
	return digest
}

// changeWriter records successive states by what changes between them.
type changeWriter struct {
	recording *record.Recording
	latest    *state
	// time is that of the last change, which the next must not precede.
	time time.Time
}

// beginChanges writes the base, and an empty change that marks the start.
func beginChanges(recording *record.Recording, base *state, started time.Time) *changeWriter {
	recording.Write(func(w *journal.Writer) error { return w.WriteBase(base.text()) })
	c := &changeWriter{recording: recording, latest: base}
	c.write(entry.StateChange{}, &state{version: base.version}, started)
	return c
}

func (c *changeWriter) advance(next *state, at time.Time) {
	var change entry.StateChange
	part := &state{version: next.version}
	part.resources, change.Gone = difference(c.latest.resources, next.resources)
	part.pending, change.Settled = difference(c.latest.pending, next.pending)
	c.latest = next
	if len(part.resources)+len(part.pending)+len(change.Gone)+len(change.Settled) > 0 {
		c.write(change, part, at)
	}
}

// conclude writes the backend's account of the update, and the latest state as the final one.
func (c *changeWriter) conclude(a account) record.Outcome {
	outcome := a.outcome()
	summary := entry.StateChange{Result: outcome.Result, Unchanged: a.ResourceChanges["same"]}
	c.write(summary, &state{version: c.latest.version}, outcome.Ended)
	c.recording.WriteFinal(c.latest.text())
	outcome.Ended = c.time
	return outcome
}

func (c *changeWriter) write(change entry.StateChange, part *state, at time.Time) {
	if at.After(c.time) {
		c.time = at
	}
	change.Time = c.time.UnixMilli()
	c.recording.Write(func(w *journal.Writer) error { return w.AppendChange(change, part.text()) })
}
