package pulumi

import (
	"cmp"
	"slices"

	json "github.com/goccy/go-json"

	"stacktail/journal/entry"
)

type wireDigestStep struct {
	Op             string              `json:"op"`
	URN            string              `json:"urn"`
	Old            *wireResource       `json:"oldState"`
	New            *wireResource       `json:"newState"`
	ReplaceReasons []string            `json:"replaceReasons"`
	DiffReasons    []string            `json:"diffReasons"`
	DetailedDiff   map[string]wireDiff `json:"detailedDiff"`
}

// digestStep is one step as a digest lists it.
type digestStep struct {
	listed *entry.Entry
	// halves are the create and the delete of a "replace", which a digest
	// lists only if it was made with --show-replacement-steps.
	halves []*entry.Entry
}

func (c *reader) readDigestStep(body []byte) (step digestStep, err error) {
	var w wireDigestStep
	if err := json.UnmarshalOf(body, &w, json.DecodeNoCopyString()); err != nil || w.URN == "" {
		return step, entry.ErrMalformed
	}
	raw := c.shared.keeper.Keep(body)
	step.listed = c.digestEntry(&w, w.Op, raw)
	if step.listed.Op == entry.Replace && w.Old != nil {
		// The old state is written once the first half has marked it.
		deletesFirst := w.Old.PendingReplacement && !w.Old.Delete
		w.Old.PendingReplacement, w.Old.Delete = false, false
		creation := c.digestEntry(&w, entry.CreateReplacement.String(), raw)
		w.Old.Delete = !deletesFirst
		step.halves = []*entry.Entry{creation, c.digestEntry(&w, entry.DeleteReplaced.String(), raw)}
		if deletesFirst {
			slices.Reverse(step.halves)
		}
	}
	return step, c.lateError()
}

func (c *reader) digestEntry(w *wireDigestStep, op string, raw entry.Raw) *entry.Entry {
	e := &entry.Entry{Planning: true, Instant: true, Raw: raw}
	acts := c.setStep(e, op)
	c.setForced(e, w.DetailedDiff, w.ReplaceReasons)
	if !acts {
		c.setNote(e, w.URN)
		return e
	}
	e.Old, e.State = c.resource(w.Old, e.Raw.At(digestOld)), c.resource(w.New, e.Raw.At(digestNew))
	if e.Old == nil && e.State == nil {
		e.State = c.eventResource(&wireResource{URN: w.URN, Custom: true}, entry.Raw{})
	}
	if e.Op == entry.Refresh {
		e.State = cmp.Or(e.State, e.Old) // It lists a refresh as it begins, which says nothing of the outcome.
	}
	arrangeStates(e, w.URN, len(w.DetailedDiff) > 0 || len(w.DiffReasons) > 0)
	e.SetSucceeded()
	return e
}

// wholeSteps gives each replacement its two halves, where the digest does not list them itself.
func wholeSteps(steps []digestStep) (entries []*entry.Entry) {
	hasHalves := map[string]bool{}
	for _, step := range steps {
		if e := step.listed; e.Op.Replaces() && e.State != nil {
			hasHalves[e.State.URN] = true
		}
	}
	for _, step := range steps {
		if step.halves != nil && !hasHalves[step.listed.Detail.URN] {
			entries = append(entries, step.halves...)
		} else {
			entries = append(entries, step.listed)
		}
	}
	return entries
}

// restoreRefreshes undoes what Pulumi does to a refresh that finds something: it
// puts a delete or an update in its place, which would read as a planned change.
func restoreRefreshes(steps []*entry.Entry) {
	refreshed := map[string]bool{}
	for _, e := range steps {
		if e.Op == entry.Refresh {
			refreshed[e.State.URN] = true
		}
	}
	for _, e := range steps {
		switch {
		case len(refreshed) == 0 || e.Op == entry.Same:
			return // The program has begun, so the refresh is over.
		case (e.Op == entry.Delete || e.Op == entry.Update) && e.Old != nil && e.Old.Custom && !refreshed[e.Old.URN]:
			e.Op, e.Drifted = entry.Refresh, true
			e.SetSucceeded()
		}
	}
}

// unnamedDrift counts, in a digest of nothing but a refresh, the drift that only its summary shows.
func unnamedDrift(steps []*entry.Entry, changes *wireChanges) int {
	unnamed := int(changes.Update)
	for _, e := range steps {
		switch {
		case e.Op != entry.Refresh:
			return 0
		case e.Drifted && e.State != nil:
			unnamed--
		}
	}
	return unnamed
}
