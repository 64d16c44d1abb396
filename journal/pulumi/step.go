package pulumi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"stacktail/journal/entry"
)

// partialFailure is the status of a failed step that left a resource behind.
const partialFailure = 1

type wireStep struct {
	Planning bool `json:"planning"`
	Status   int  `json:"status"`
	Awaited  bool `json:"awaited"`
	Metadata struct {
		Op           string              `json:"op"`
		URN          string              `json:"urn"`
		Type         string              `json:"type"`
		Old          *wireResource       `json:"old"`
		New          *wireResource       `json:"new"`
		Keys         []string            `json:"keys"`
		Diffs        []string            `json:"diffs"`
		DetailedDiff map[string]wireDiff `json:"detailedDiff"`
	} `json:"metadata"`
}

// stepMemory is what one step event after another is decoded into.
type stepMemory struct {
	pre, outputs, failed wireStep
	old, new             wireResource
}

func (m *stepMemory) offer(w *wireEvent) {
	m.pre = wireStep{}
	m.pre.Metadata.Old, m.pre.Metadata.New = m.old.emptied(), m.new.emptied()
	m.outputs, m.failed = m.pre, m.pre
	w.Pre, w.Outputs, w.Failed = &m.pre, &m.outputs, &m.failed
}

// takeBackUnused leaves nil what the record did not have.
func (m *stepMemory) takeBackUnused(w *wireEvent) {
	for _, step := range []**wireStep{&w.Pre, &w.Outputs, &w.Failed} {
		if *step == nil || (*step).Metadata.Op == "" && (*step).Metadata.URN == "" {
			*step = nil
			continue
		}
		if m.old.URN == "" {
			(*step).Metadata.Old = nil
		}
		if m.new.URN == "" {
			(*step).Metadata.New = nil
		}
	}
}

// wireDiff has the name of its kind as an event spells it, and as a preview digest does.
type wireDiff struct {
	InEvent  string `json:"diffKind"`
	InDigest string `json:"kind"`
}

// setStep gives e the step with a name, and reports whether that step does anything to a resource.
func (c *reader) setStep(e *entry.Entry, name string) (acts bool) {
	e.Op = entry.ParseOp(name)
	if e.Op != entry.NoOp {
		return e.Op != entry.Replace
	}
	inert := name == "diff" || name == "extend-parameterize"
	e.Op, e.Detail = entry.Other, &entry.Detail{Unknown: !inert}
	e.Detail.Text = c.strings.Keep(fmt.Sprintf("%.40s", name))
	return !inert
}

// setForced notes the properties that force a replacement. keys are the top-level ones.
func (c *reader) setForced(e *entry.Entry, diffs map[string]wireDiff, keys []string) {
	var paths []string
	for path, diff := range diffs {
		if strings.HasSuffix(cmp.Or(diff.InEvent, diff.InDigest), "-replace") {
			paths = append(paths, path)
		}
	}
	if len(paths) == 0 {
		paths = keys
	}
	if len(paths) > 0 {
		slices.Sort(paths)
		e.Detail = cmp.Or(e.Detail, new(entry.Detail))
		e.Detail.Forced = c.strings.KeepAll(paths)
	}
}

func (c *reader) setNote(e *entry.Entry, urn string) {
	e.Kind, e.Detail = entry.Note, cmp.Or(e.Detail, new(entry.Detail))
	e.Detail.URN = c.strings.Keep(urn)
}

func (c *reader) eventResource(w *wireResource, raw entry.Raw) *entry.Resource {
	r := c.resource(w, raw)
	if r != nil {
		r.LacksReferences = true
	}
	return r
}

func (c *reader) eventStep(w *wireEvent, e *entry.Entry) error {
	step := w.step()
	m := &step.Metadata
	e.Planning = step.Planning
	acts := c.setStep(e, m.Op)
	c.setForced(e, m.DetailedDiff, m.Keys)
	if !acts && w.Failed == nil {
		c.setNote(e, m.URN)
		e.Instant = w.Outputs != nil
		return nil
	}
	e.Old = c.eventResource(m.Old, e.Raw.At(eventOld))
	e.State = c.eventResource(m.New, e.Raw.At(eventNew))
	if e.Old == nil && e.State == nil {
		if m.URN == "" {
			return entry.ErrMalformed
		}
		// Trimmed logs name the resource and leave out its states.
		e.State = c.eventResource(&wireResource{URN: m.URN, Type: m.Type, Custom: m.Type != stackType}, entry.Raw{})
	}
	// Not every provider gives a detailed diff.
	arrangeStates(e, m.URN, len(m.DetailedDiff) > 0 || len(m.Diffs) > 0)
	setEffect(w, e)
	return nil
}

// arrangeStates leaves in e the states that its step has, and pairs its begin with its end.
func arrangeStates(e *entry.Entry, urn string, hasDiff bool) {
	switch {
	case (e.Op == entry.Import || e.Op == entry.ImportReplacement) && e.State != nil:
		e.Old = nil // It is what was read, and was never in the stack.
	case e.Op.Deletes() || e.Op == entry.RemovePendingReplace:
		e.Old, e.State = cmp.Or(e.Old, e.State), nil
	}
	// A refresh that runs the program ends every component and provider as an update.
	subject := cmp.Or(e.State, e.Old)
	e.Drifted = !subject.IsProvider && (hasDiff || e.Op == entry.Update && subject.Custom)
	oldID := ""
	if e.Old != nil {
		oldID = e.Old.ID
		if e.State != nil && e.Old.URN != e.State.URN {
			e.State.SetAliases(e.Old.URN)
		}
	}
	e.Operation = int64(xxh3.HashStringSeed(urn, xxh3.HashString(oldID)))
}

// setEffect says what a step event does to the state.
func setEffect(w *wireEvent, e *entry.Entry) {
	subject := cmp.Or(e.State, e.Old)
	// A component's step has no end of its own: its outputs event comes late,
	// twice or never. Only its deletes and refreshes are reported in full.
	instant := !subject.Custom && e.Op != entry.Delete && e.Op != entry.Refresh
	switch {
	case w.Failed != nil && (w.Failed.Status != partialFailure || e.State == nil && !e.Op.Deletes()):
		e.Kind, e.Old, e.State, e.Awaited = entry.Failure, cmp.Or(e.Old, e.State), nil, w.Failed.Awaited
		if instant && e.Op == entry.Create {
			e.Remove = entry.Ref{By: entry.ByOld}
		}
	case w.Pre != nil && !instant:
		e.Kind, e.State = entry.Begin, subject
	case w.Outputs != nil && instant:
		e.Kind, e.Remove = entry.Outputs, entry.Ref{By: entry.ByName}
	default:
		e.Partial, e.Instant = w.Failed != nil, instant
		e.SetSucceeded()
	}
}
