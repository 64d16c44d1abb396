package replay

import (
	"slices"

	"stacktail/journal/entry"
)

// loadBase starts an epoch from a state.
func (rl *resourceList) loadBase(base *entry.Snapshot) {
	for _, s := range rl.fresh {
		rl.vacate(s)
	}
	rl.fresh, rl.produced, rl.marks = nil, nil, nil
	rl.names.pruning.set(rl.now, false)
	rl.replaceBase(base.Resources, nil)
	rl.trustBase()
	rl.setMetadata(base.Metadata)
	rl.pending.closePending(func(*pendingFact) bool { return true })
	rl.pending.inheritPending(base.Pending)
}

func (rl *resourceList) trustBase() {
	rl.hasBase.set(rl.now, true)
	rl.inexact.set(rl.now, false)
}

// inheritBase starts an epoch from the end of the one before.
func (rl *resourceList) inheritBase() {
	rl.save()
	rl.names.pruning.set(rl.now, false)
	rl.pending.inheritPending(rl.pending.closePending(func(*pendingFact) bool { return true }))
}

// save makes the list the base, as the engine would save it: with the pruning and
// the aliases applied for good.
func (rl *resourceList) save() {
	affected := rl.names.affectedByAliases()
	rl.base = slices.DeleteFunc(slices.Insert(rl.base, 0, rl.fresh...), func(s *slot) bool { return s.current == nil })
	if rl.names.pruning.latest() {
		affected = affected[:0]
		for _, s := range rl.base {
			affected = append(affected, s.current)
		}
	}
	// Every view is taken before any is stored, since storing one changes the aliases.
	views := make([]*entry.Resource, len(affected))
	for i, v := range affected {
		views[i] = rl.names.view(v, rl.now)
	}
	metadata := rl.savedMetadata(rl.now)
	for i, v := range affected {
		if v.live() && views[i] != v.resource {
			rl.fill(v.slot, views[i])
		}
	}
	rl.setMetadata(metadata)
	rl.fresh, rl.produced, rl.marks = nil, nil, nil
	rl.generation++
}

func (rl *resourceList) rebuild() {
	rl.save()
	// The engine forgets what is running, and from here on treats it as pending in the base.
	rl.pending.closePending(func(f *pendingFact) bool {
		f.ofBase = true
		return f.Type != entry.Create.Pending()
	})
}

// write replaces the base. What entries have done to an index stays with that index.
func (rl *resourceList) write(base *entry.Snapshot) {
	resources, before := slices.Clone(base.Resources), rl.base[:min(len(rl.base), len(base.Resources))]
	for i, s := range before {
		if s.current != nil && rl.marks[s]&overwritten != 0 {
			resources[i] = s.current.resource
		}
	}
	rl.replaceBase(resources, before)
	rl.trustBase()
	rl.pending.closePending(func(f *pendingFact) bool { return f.ofBase })
	rl.pending.inheritPending(base.Pending)
	rl.pending.dropPendingButCreates()
}

// replaceBase puts resources in place of the base. Each takes over the marks,
// or the removal, of the slot at its index in before, which may be nil or short.
func (rl *resourceList) replaceBase(resources []*entry.Resource, before []*slot) {
	old := rl.base
	carried, removed := make([]marks, len(resources)), make([]bool, len(resources))
	for i, s := range before {
		if s != nil {
			carried[i], removed[i] = rl.marks[s], s.current == nil
		}
	}
	for _, s := range old {
		rl.vacate(s)
	}
	rl.base = make([]*slot, 0, len(resources))
	for i, r := range resources {
		if removed[i] {
			rl.appendToBase(before[i].instance)
			continue
		}
		r = marked(r, carried[i])
		s := rl.appendToBase(rl.nodes.reuseInstance(r))
		if carried[i] != 0 {
			rl.addMarks(s, carried[i])
		}
		rl.fill(s, r)
	}
	rl.names.settleNames()
	for _, s := range rl.base {
		if s.current != nil {
			rl.dependencies.requireAsInBase(s.current)
		}
	}
}
