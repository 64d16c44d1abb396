package replay

import (
	"stacktail/journal"
)

// state is Pulumi's resource list: what this run produced, in order, then what
// remains of the base.
type state struct {
	versions    []*version
	fresh, base []*slot
	// produced finds a fresh slot by the operation that made it.
	produced map[int64]*slot
	// marks are those that entries have put on the base, by index.
	marks map[*slot]marks
	// generation counts the times that the list has become the base.
	generation int64
	// pruning is true while Pulumi drops dangling references: after a refresh.
	pruning timeline[bool]
	// hasBase is false until an export or a write entry supplies the state.
	hasBase timeline[bool]
	// fromEvents is true while the state holds what an event log said.
	fromEvents timeline[bool]
}

// slot is a place in the list, which successive versions fill.
type slot struct {
	// current is nil once the resource is removed.
	current *version
	// order sorts the list. Each generation sorts before the last, so a slot
	// keeps its order when the list becomes the base.
	order    int64
	instance *Instance
}

// version is one state of a resource, with references as they were declared.
type version struct {
	span
	resource *journal.Resource
	slot     *slot
	// declared is the name in resource, and home the name that aliases make of it.
	declared, home *name
	// derived is the name that the rename of its parent gives it, or nil.
	derived *name
	// fault is the open fact about the integrity rule that it breaks, or nil.
	fault   *fault
	suspect bool
}

func (v *version) live() bool { return v.to == never }

type marks uint8

const (
	markedDelete marks = 1 << iota
	markedPending
	// overwritten: Pulumi ignores the marks on a base resource that was replaced in place.
	overwritten
)

// fill makes r the slot's state from now on.
func (h *History) fill(s *slot, r *journal.Resource) {
	h.vacate(s)
	v := &version{span: span{h.now, never}, resource: r, slot: s}
	h.versions = append(h.versions, v)
	s.current = v
	h.enter(s.instance, v)
	h.index(v)
}

func (h *History) vacate(s *slot) {
	if s == nil || s.current == nil {
		return
	}
	v := s.current
	v.to, s.current = h.now, nil
	h.leave(s.instance, v)
	h.unindex(v)
}

// produce appends the result of an operation to the fresh part of the list.
func (h *History) produce(operation int64, r *journal.Resource, instance *Instance) {
	s := &slot{order: -(h.generation+1)<<32 + int64(len(h.fresh)), instance: instance}
	h.fresh = append(h.fresh, s)
	if h.produced == nil {
		h.produced = map[int64]*slot{}
	}
	h.produced[operation] = s
	h.fill(s, r)
}

// appendToBase returns the new last slot of the base, still empty.
func (h *History) appendToBase(instance *Instance) *slot {
	s := &slot{order: int64(len(h.base)), instance: instance}
	if n := len(h.base); n > 0 {
		s.order = max(h.base[n-1].order+1, 0)
	}
	h.base = append(h.base, s)
	return s
}

func (h *History) addMarks(s *slot, m marks) {
	if h.marks == nil {
		h.marks = map[*slot]marks{}
	}
	h.marks[s] |= m
}

func (h *History) mark(s *slot, m marks) {
	if s == nil || s.current == nil {
		return
	}
	h.about(s.instance.Node, nil)
	h.addMarks(s, m)
	if r := marked(s.current.resource, h.marks[s]&(m|overwritten)); r != s.current.resource {
		h.fill(s, r)
	}
}

func marked(r *journal.Resource, m marks) *journal.Resource {
	toDelete, toReplace := r.Delete || m&markedDelete != 0, r.PendingReplacement || m&markedPending != 0
	if m&overwritten != 0 || toDelete == r.Delete && toReplace == r.PendingReplacement {
		return r
	}
	copied := *r
	copied.Delete, copied.PendingReplacement, copied.Edited = toDelete, toReplace, true
	return &copied
}

// overwrite replaces a state in place, unless the resource has been removed.
func (h *History) overwrite(s *slot, by journal.Address, r *journal.Resource) {
	if s == nil || s.current == nil {
		return
	}
	if by == journal.ByIndex {
		h.addMarks(s, overwritten)
	}
	if r.FromEvent {
		// An event does not repeat these.
		old, copied := s.current.resource, *r
		copyReferences(&copied, old)
		copied.Aliases, copied.PendingReplacement = old.Aliases, old.PendingReplacement
		r = &copied
	}
	h.fill(s, r)
}

func copyReferences(to, from *journal.Resource) {
	to.Dependencies, to.PropertyDependencies = from.Dependencies, from.PropertyDependencies
	to.DeletedWith = from.DeletedWith
}

func (h *History) setExtras(extras journal.Extras) {
	h.extras.set(h.now, &extras)
	h.verifyExtras(&extras)
}
