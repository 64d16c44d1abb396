package tofu

import (
	"cmp"
	"slices"
)

// streamedPlan is a plan that a stream has listed whole, and has not carried out.
type streamedPlan struct {
	*plan
	refreshed map[string]bool
}

// recallStreamedPlan completes the apply of a saved plan from the stream that made that plan.
// Such an apply lists its steps again, but not plain moves, plain imports or what the refresh found.
func (t *translator) recallStreamedPlan() {
	earlier := t.streamedPlan
	if earlier == nil || t.plan.isComplete || t.stream.hasOwnPlan() || !t.stream.hasVersion {
		return
	}
	if address := cmp.Or(firstLacking(earlier.plan, t.plan), firstLacking(t.plan, earlier.plan)); address != "" {
		t.reportMismatch(notOfPlan, address)
		return
	}
	t.stream.refreshed = earlier.refreshed
	for _, c := range earlier.changes {
		if len(c.actions) == 0 && t.plan.live(c.address) == nil {
			t.addPlanned(c)
		}
	}
	for _, c := range earlier.drifts {
		t.addGone(c)
	}
}

// firstLacking returns the address of a step of p that other does not have, or "".
func firstLacking(p, other *plan) string {
	for _, c := range p.changes {
		if len(c.actions) > 0 && isManaged(c.address) && !slices.ContainsFunc(other.byAddress[c.address], c.isLike) {
			return c.address
		}
	}
	return ""
}
