package replay

import (
	"fmt"
	"slices"

	"stacktail/journal"
)

// loadBase starts an epoch from an export.
func (h *History) loadBase(base *journal.Snapshot) {
	for _, s := range h.fresh {
		h.vacate(s)
	}
	h.fresh, h.produced, h.marks = nil, nil, nil
	h.pruning.set(h.now, false)
	h.replaceBase(base.Resources, nil)
	h.trustBase()
	h.setExtras(base.Extras)
	h.closePending(func(*pendingFact) bool { return true })
	h.inheritPending(base.Pending)
}

func (h *History) trustBase() {
	h.hasBase.set(h.now, true)
	h.fromEvents.set(h.now, false)
}

// inheritBase starts an epoch from the end of the one before, if there is one.
func (h *History) inheritBase(before *Epoch) {
	if before == nil {
		h.setExtras(journal.Extras{})
		return
	}
	h.save()
	h.pruning.set(h.now, false)
	h.inheritPending(h.closePending(func(*pendingFact) bool { return true }))
}

// save makes the list the base, as Pulumi would save it: with the pruning and
// the aliases applied for good.
func (h *History) save() {
	affected := h.affectedByAliases()
	h.base = slices.DeleteFunc(slices.Insert(h.base, 0, h.fresh...), func(s *slot) bool { return s.current == nil })
	if h.pruning.latest() {
		affected = affected[:0]
		for _, s := range h.base {
			affected = append(affected, s.current)
		}
	}
	// Every view is taken before any is stored, since storing one changes the aliases.
	views := make([]*journal.Resource, len(affected))
	for i, v := range affected {
		views[i] = h.view(v, h.now)
	}
	extras := h.savedExtras(h.now)
	for i, v := range affected {
		if v.live() && views[i] != v.resource {
			h.fill(v.slot, views[i])
		}
	}
	h.setExtras(extras)
	h.fresh, h.produced, h.marks = nil, nil, nil
	h.generation++
}

func (h *History) savedExtras(at Position) journal.Extras {
	return h.extras.at(at).Saved(func(urn string) string { return h.renamed(urn, at) })
}

func (h *History) rebuild() {
	h.save()
	// Pulumi forgets what is running, and from here on treats it as pending in the base.
	h.closePending(func(f *pendingFact) bool {
		f.ofBase = true
		return f.Type != creating
	})
}

// write replaces the base. What entries have done to an index stays with that index.
func (h *History) write(base *journal.Snapshot) {
	resources, before := slices.Clone(base.Resources), h.base[:min(len(h.base), len(base.Resources))]
	for i, s := range before {
		if s.current != nil && h.marks[s]&overwritten != 0 {
			resources[i] = s.current.resource
		}
	}
	h.replaceBase(resources, before)
	h.trustBase()
	h.closePending(func(f *pendingFact) bool { return f.ofBase })
	h.inheritPending(base.Pending)
	h.dropPendingButCreates()
}

// replaceBase puts resources in place of the base. Each takes over the marks,
// or the removal, of the slot at its index in before, which may be nil or short.
func (h *History) replaceBase(resources []*journal.Resource, before []*slot) {
	old := h.base
	carried, removed := make([]marks, len(resources)), make([]bool, len(resources))
	for i, s := range before {
		if s != nil {
			carried[i], removed[i] = h.marks[s], s.current == nil
		}
	}
	for _, s := range old {
		h.vacate(s)
	}
	h.base = make([]*slot, 0, len(resources))
	for i, r := range resources {
		if removed[i] {
			h.appendToBase(before[i].instance)
			continue
		}
		r = marked(r, carried[i])
		s := h.appendToBase(h.reuseInstance(r))
		if carried[i] != 0 {
			h.addMarks(s, carried[i])
		}
		h.fill(s, r)
	}
	h.settleNames()
	for _, s := range h.base {
		if s.current != nil {
			h.requireAsInBase(s.current)
		}
	}
}

func (h *History) migrate(m *journal.Migration) {
	if !h.hasBase.latest() && len(h.base) == 0 || h.fromEvents.latest() {
		h.reportMissingBase()
		return
	}
	if fault := h.migrationFault(m); fault != "" {
		h.reportBadReference(fault)
		return
	}
	patched := map[*slot]*journal.Resource{}
	for _, patch := range m.Patches {
		if patch.Target.By == journal.ByOperation {
			h.overwrite(h.produced[patch.Target.N], patch.Target.By, patch.State)
			continue
		}
		s := h.base[patch.Target.N]
		patched[s] = patch.State
		if h.marks[s] != 0 {
			h.marks[s] &^= overwritten
		}
	}
	resources, before := make([]*journal.Resource, len(m.Layout)), make([]*slot, len(m.Layout))
	for i, place := range m.Layout {
		if resources[i] = place.Inserted; place.Inserted != nil {
			continue
		}
		before[i] = h.base[place.Index]
		if resources[i] = patched[before[i]]; resources[i] == nil && before[i].current != nil {
			resources[i] = before[i].current.resource
		}
	}
	h.replaceBase(resources, before)
}

// migrationFault says which index or operation in m does not exist, if any.
func (h *History) migrationFault(m *journal.Migration) string {
	if m.Fault != "" {
		return m.Fault
	}
	kept := make(map[int64]bool, len(m.Layout))
	for _, place := range m.Layout {
		if place.Inserted != nil {
			continue
		}
		if place.Index < 0 || place.Index >= int64(len(h.base)) || kept[place.Index] {
			return fmt.Sprintf("places base index %d twice, or the base's %d resources do not include it", place.Index, len(h.base))
		}
		kept[place.Index] = true
	}
	for _, patch := range m.Patches {
		target := patch.Target
		if s := h.produced[target.N]; target.By == journal.ByOperation && (s == nil || s.current == nil) {
			return fmt.Sprintf("patches the resource of operation %d, which has none", target.N)
		}
		if target.By == journal.ByIndex && !kept[target.N] {
			return fmt.Sprintf("patches base index %d, which its layout does not keep", target.N)
		}
	}
	return ""
}
