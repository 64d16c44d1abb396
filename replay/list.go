package replay

import "stacktail/journal/entry"

// resourceList is the engine's list of resources: what this run produced, in order, then what
// remains of the base.
type resourceList struct {
	*cursor
	names        *nameIndex
	verifier     *verifier
	nodes        *nodeSet
	dependencies *dependencyTracker
	pending      *pendingSet
	reporter     *reporter

	versions    []*version
	fresh, base []*slot
	// produced finds a fresh slot by the operation that made it.
	produced map[int64]*slot
	// marks are those that entries have put on the base, by index.
	marks map[*slot]marks
	// generation counts the times that the list has become the base.
	generation int64
	// hasBase is false until an export or a write entry supplies the state.
	hasBase varying[bool]
	// inexact is true while the list holds what a mere report of steps said.
	inexact varying[bool]
	// metadata holds pointers, since not every engine's can be compared.
	metadata varying[*entry.Metadata]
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
	interval
	resource *entry.Resource
	slot     *slot
	// declared is the name in resource, and home the name that aliases make of it.
	declared, home *name
	suspect        bool
	// usurps is true if it has a name that is also another's alias.
	usurps bool
}

func (v *version) live() bool { return v.to == never }

type marks uint8

const (
	markedDelete marks = 1 << iota
	markedPending
	// overwritten marks a base resource that was replaced in place, on which the engine ignores the others.
	overwritten
)

// fill makes r the slot's state from now on.
func (rl *resourceList) fill(s *slot, r *entry.Resource) {
	rl.vacate(s)
	v := &version{interval: interval{rl.now, never}, resource: r, slot: s}
	rl.versions = push(rl.versions, v)
	s.current = v
	rl.nodes.enter(s.instance, v)
	rl.names.index(v)
}

func (rl *resourceList) vacate(s *slot) {
	if s == nil || s.current == nil {
		return
	}
	v := s.current
	v.to, s.current = rl.now, nil
	rl.nodes.leave(s.instance, v)
	rl.names.unindex(v)
}

// produce appends the result of an operation to the fresh part of the list.
func (rl *resourceList) produce(operation int64, r *entry.Resource, instance *Instance) {
	s := &slot{order: -(rl.generation+1)<<32 + int64(len(rl.fresh)), instance: instance}
	rl.fresh = push(rl.fresh, s)
	if rl.produced == nil {
		rl.produced = map[int64]*slot{}
	}
	rl.produced[operation] = s
	rl.fill(s, r)
}

// appendToBase returns the new last slot of the base, still empty.
func (rl *resourceList) appendToBase(instance *Instance) *slot {
	s := &slot{order: int64(len(rl.base)), instance: instance}
	if n := len(rl.base); n > 0 {
		s.order = max(rl.base[n-1].order+1, 0)
	}
	rl.base = append(rl.base, s)
	return s
}

func (rl *resourceList) addMarks(s *slot, m marks) {
	if rl.marks == nil {
		rl.marks = map[*slot]marks{}
	}
	rl.marks[s] |= m
}

func (rl *resourceList) mark(s *slot, m marks) {
	if s == nil || s.current == nil {
		return
	}
	rl.concern(s.instance.Node, nil)
	rl.addMarks(s, m)
	if r := marked(s.current.resource, rl.marks[s]&(m|overwritten)); r != s.current.resource {
		rl.fill(s, r)
	}
}

func marked(r *entry.Resource, m marks) *entry.Resource {
	toDelete, toReplace := r.Delete || m&markedDelete != 0, r.PendingReplacement || m&markedPending != 0
	if m&overwritten != 0 || toDelete == r.Delete && toReplace == r.PendingReplacement {
		return r
	}
	copied := *r
	copied.Delete, copied.PendingReplacement, copied.Edited = toDelete, toReplace, true
	return &copied
}

// overwrite replaces a state in place, unless the resource has been removed.
func (rl *resourceList) overwrite(s *slot, by entry.Lookup, r *entry.Resource) {
	if s == nil || s.current == nil {
		return
	}
	if by == entry.ByIndex {
		rl.addMarks(s, overwritten)
	}
	if r.LacksReferences {
		// Its format does not repeat these.
		old, copied := s.current.resource, *r
		copyReferences(&copied, old)
		copied.SetAliases(old.Aliases()...)
		copied.PendingReplacement = old.PendingReplacement
		r = &copied
	}
	rl.fill(s, r)
}

func copyReferences(to, from *entry.Resource) {
	to.Dependencies, to.PropertyDependencies = from.Dependencies, from.PropertyDependencies
	optional := to.Optional()
	optional.DeletedWith = from.Optional().DeletedWith
	to.SetOptional(optional)
}

func (rl *resourceList) setMetadata(metadata entry.Metadata) {
	rl.metadata.set(rl.now, &metadata)
	rl.verifier.verifyMetadata(metadata)
}

// metadataAt returns nil if there is none.
func (rl *resourceList) metadataAt(at Position) entry.Metadata {
	if metadata := rl.metadata.at(at); metadata != nil {
		return *metadata
	}
	return nil
}

func (rl *resourceList) savedMetadata(at Position) entry.Metadata {
	metadata := rl.metadataAt(at)
	if metadata == nil {
		return nil
	}
	return metadata.Saved(func(urn string) string { return rl.names.renamed(urn, at) })
}
