package journal

import (
	"cmp"
	"maps"
	"slices"

	"stacktail/journal/entry"
)

// intent is what a preview says of the changes that two states alone would misread. It is indexed by URN.
type intent map[string]plannedChange

type plannedChange struct {
	// An import looks like a create, and a discard or a resource that is gone looks like a delete.
	imports, discards, isGone bool
	// A replacement looks like an update if the ID stays, and so does drift.
	updates, replaces, hasDrifted bool
	// formerURN shows a rename even if the resource was replaced too, and so has another ID.
	formerURN string
}

func intentOf(preview *EpochRecords) intent {
	planned := intent{}
	for _, e := range preview.Entries {
		r := cmp.Or(e.State, e.Old)
		if !e.Kind.OfOperation() || r == nil || e.Op == entry.Same {
			continue
		}
		c := planned[r.URN]
		switch {
		case e.Op == entry.Import:
			c.imports = true
		case e.Op == entry.Discard || e.Op == entry.DiscardReplaced:
			c.discards = true
		case e.Op == entry.Update:
			c.updates = true
		case e.Kind == entry.Refreshed:
			c.isGone, c.hasDrifted = e.State == nil, e.Drifted
		case e.Op.Replaces():
			c.replaces = true
			if e.Old != nil && e.Old.URN != r.URN {
				c.formerURN = e.Old.URN
			}
		}
		planned[r.URN] = c
	}
	return planned
}

// showsBetween reports whether two states differ by more than their order, what the
// engine does not count, and the noise that a refresh leaves in properties.
func (planned intent) showsBetween(a, b *entry.Snapshot) bool {
	engine := b.Format.Engine
	isUncounted := func(r *entry.Resource) bool { return !engine.Role(r.URN).IsCounted() }
	before := slices.DeleteFunc(slices.Clone(a.Resources), isUncounted)
	after := slices.DeleteFunc(slices.Clone(b.Resources), isUncounted)
	former := pairResources(before, after)
	return len(before) != len(after) || slices.ContainsFunc(after, func(r *entry.Resource) bool {
		old := former[r]
		if old == nil || old.URN != r.URN || old.Tainted != r.Tainted || old.Delete != r.Delete || old.Modified != r.Modified {
			return true
		}
		if planned[r.URN] == (plannedChange{}) {
			return false
		}
		changed, _ := wasChanged(engine, old, r)
		return changed
	})
}

// separateRemade undoes the pairing of what was made anew under the same ID, where no time of creation shows that.
func (planned intent) separateRemade(engine entry.Engine, former pairing) {
	maps.DeleteFunc(former, func(r, old *entry.Resource) bool {
		if c := planned[r.URN]; !c.replaces && !c.isGone || r.Created != 0 || r.Delete {
			return false
		}
		changed, _ := wasChanged(engine, old, r)
		return changed
	})
}
