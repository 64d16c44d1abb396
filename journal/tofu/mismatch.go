package tofu

import (
	"slices"

	"stacktail/journal/entry"
)

// What is said of files that cannot be from one run.
const (
	notFromState  = "it was not planned from the state that was named before it"
	notOfPlan     = "it does not carry out the plan that was named before it"
	notAfterRun   = "it holds nothing of what the apply that was named before it made"
	notAfterPlan  = "it holds none of the resources of the run that was named before it"
	notPlansGraph = "it is not the graph of the plan that was named before it"
	notOfGraph    = "its steps are not those of the graph that was named before it"
	otherLineage  = "it is a state of another lineage than the one that was named before it"
)

func mismatch(reason string) *entry.Notice {
	return &entry.Notice{Kind: entry.Mismatched, Reason: reason}
}

// differsAt names the first resource that shows a mismatch.
func differsAt(reason, address string) *entry.Notice {
	return mismatch(reason + "; the two differ about " + address)
}

// isManaged is false of data sources and the like, which the files list or leave out as they please.
func isManaged(address string) bool { return addresses{}.Role(address).IsCounted() }

// lacksSubjectOf reports whether a change needs an object that is not there.
func (s objectSet) lacksSubjectOf(c *change) bool {
	if c.isNew() || c.imports || !isManaged(c.address) {
		return false
	}
	at := s[c.addressBefore()]
	return at == nil || at.live == nil && len(at.deposed) == 0
}

// contradiction returns an address which shows that the changes of a plan file do not start from the last state, or "".
// A refresh may change an ID, so IDs are evidence only if none agrees.
func (t *translator) contradiction(changes, drifts []*change) (address string) {
	if !t.hasFreshState {
		return ""
	}
	// An object may have been moved away, or have changed or vanished outside the tool.
	isExplained := map[string]bool{}
	for _, c := range slices.Concat(changes, drifts) {
		if c.from != "" {
			isExplained[c.from] = true
		}
	}
	for _, c := range drifts {
		isExplained[c.address] = true
	}
	anyAgrees := false
	for _, c := range changes {
		at := t.objects[c.addressBefore()]
		switch {
		case isExplained[c.address] || !isManaged(c.address):
		case t.objects.lacksSubjectOf(c):
			return c.address
		case at == nil || at.live == nil || c.deposed:
		case c.isNew():
			return c.address
		case c.id.isComparable() && at.live.writtenID == c.id.written:
			anyAgrees = true
		case c.id.isComparable() && address == "":
			address = c.address
		}
	}
	if anyAgrees {
		return ""
	}
	return address
}

// matchPlanned compares a change that a stream lists with the plan file or the state before it.
func (t *translator) matchPlanned(c *change) {
	if !isManaged(c.address) || len(c.actions) == 0 {
		return
	}
	switch {
	case t.plan.isComplete && !slices.ContainsFunc(t.plan.byAddress[c.address], c.isLike):
		t.reportMismatch(notOfPlan, c.address)
	case !t.plan.isComplete && t.hasFreshState && t.objects.lacksSubjectOf(c):
		t.reportMismatch(notFromState, c.address)
	}
	t.stream.listed[c.address] = true
}

// matchWholePlan notices a step of the plan file that the stream has left out of its own list.
func (t *translator) matchWholePlan() {
	// Without the list or its beginning, nothing shows.
	if !t.plan.isComplete || len(t.stream.listed) == 0 || !t.stream.hasVersion {
		return
	}
	for _, c := range t.plan.changes {
		hasStep := c.has(createAction) || c.has(updateAction) || c.has(deleteAction)
		if hasStep && isManaged(c.address) && !t.stream.listed[c.address] {
			t.reportMismatch(notOfPlan, c.address)
		}
	}
}

func (t *translator) reportMismatch(reason, address string) {
	if !t.stream.isMismatched {
		t.stream.isMismatched = true
		t.emit(differsAt(reason, address))
	}
}

// lacksAllThatWasMade reports whether a state has none of the objects that a successful apply created or updated.
func (t *translator) lacksAllThatWasMade(state []stateObject) bool {
	if t.stream == nil || !t.stream.hasSucceeded {
		return false
	}
	wasMade := func(address string) bool {
		at := t.objects[address]
		return at != nil && at.hasApplied && at.live != nil && isManaged(address)
	}
	isKept := func(o stateObject) bool {
		if !wasMade(o.resource.URN) {
			return false
		}
		made := identity{written: t.objects[o.resource.URN].live.writtenID}
		return !made.isComparable() || !o.id.isComparable() || made.written == o.id.written
	}
	return slices.ContainsFunc(t.plan.changes, func(c *change) bool { return wasMade(c.address) }) &&
		!slices.ContainsFunc(state, isKept)
}

// sharesNothingWithRun reports whether a state cannot be from before, during or after the last run, however that ended.
func (t *translator) sharesNothingWithRun(state []stateObject) bool {
	if !t.followsRun {
		return false
	}
	// Objects are compared by their IDs where they can be, since a move may have gone unreported.
	ids, addresses, holdsAny := map[string]bool{}, map[string]bool{}, false
	for _, o := range state {
		if isManaged(o.resource.URN) {
			ids[o.id.written], addresses[o.resource.URN], holdsAny = true, true, true
		}
	}
	if !holdsAny && t.stream != nil && t.stream.isApplying {
		return false // The apply of a saved plan does not say what had vanished.
	}
	mayChange := map[string]bool{}
	for _, c := range slices.Concat(t.plan.changes, t.plan.drifts) {
		mayChange[c.address], mayChange[c.addressBefore()] = true, true
	}
	lacksUntouched := false
	for address, at := range t.objects {
		if at.live == nil || !isManaged(address) {
			continue
		}
		if id := (identity{written: at.live.writtenID}); id.isComparable() && ids[id.written] ||
			addresses[address] && (!id.isComparable() || ids[""] || ids[secretText]) {
			return false
		}
		lacksUntouched = lacksUntouched || !mayChange[address]
	}
	isPlanned := func(c *change) bool { return addresses[c.address] || addresses[c.addressBefore()] }
	return lacksUntouched || t.hasFreshState && holdsAny && !slices.ContainsFunc(t.plan.changes, isPlanned)
}
