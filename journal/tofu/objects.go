package tofu

import (
	"slices"

	"stacktail/journal/entry"
)

// objectSet holds what is known to be at each address. A stream never says which
// of an address's objects a step is about, so this is what tells.
type objectSet map[string]*objectsAt

type objectsAt struct {
	// live is nil if there is none, or none is known of.
	live    *knownObject
	deposed []*knownObject

	// The rest is what the current run has done here.
	running, presumedDone []*runningStep
	// hasMadeWay is true once the live object's delete has begun, and hasCreated once a create has.
	hasMadeWay, hasCreated bool
	// hasApplied is true once a step other than a delete has succeeded.
	hasApplied, hasFailed bool
}

type knownObject struct {
	resource *entry.Resource
	// writtenID is as the tool has it, and must never be shown.
	writtenID string
	// isReplaced is true if the current run deposed it, and isGoing once its delete has begun.
	isReplaced, isGoing bool
}

// runningStep is a step whose begin has been passed on.
type runningStep struct {
	action string
	begin  *entry.Entry
	// object is the one that it works on or replaces, or nil.
	object        *knownObject
	isProvisioned bool
	// isUnreported is true once another step at its address has ended. The tool reports only one of their ends.
	isUnreported bool
}

func newObjectSet(objects []stateObject) objectSet {
	set := make(objectSet, len(objects))
	for _, o := range objects {
		known, at := &knownObject{resource: o.resource, writtenID: o.id.written}, set.at(o.resource.URN)
		if o.resource.Delete {
			at.deposed = append(at.deposed, known)
		} else {
			at.live = known
		}
	}
	return set
}

func (s objectSet) at(address string) *objectsAt {
	if s[address] == nil {
		s[address] = new(objectsAt)
	}
	return s[address]
}

func (s objectSet) forgetRun() {
	for _, at := range s {
		*at = objectsAt{live: at.live, deposed: at.deposed}
		for _, o := range append(slices.Clip(at.deposed), at.live) {
			if o != nil {
				o.isReplaced, o.isGoing = false, false
			}
		}
	}
}

// hasUnplannedDeposed reports whether an address has more deposed objects than p deletes so far.
func (s objectSet) hasUnplannedDeposed(address string, p *plan) bool {
	planned := 0
	for _, c := range p.byAddress[address] {
		if c.deposed {
			planned++
		}
	}
	return s[address] != nil && len(s[address].deposed) > planned
}

// move takes the objects at one address to another, and returns the live one's state before, or nil.
func (s objectSet) move(from, to string) (before *entry.Resource) {
	at := s.at(from)
	delete(s, from)
	s[to] = at
	if at.live != nil {
		before = at.live.resource
	}
	for _, o := range append(slices.Clip(at.deposed), at.live) {
		if o != nil {
			moved := *o.resource
			moved.URN, moved.Parent, moved.LacksReferences = to, addresses{}.FolderOf(to), true
			o.resource = &moved
		}
	}
	return before
}

// depose makes the live object a deposed one.
func (at *objectsAt) depose() {
	old := *at.live.resource
	old.Delete = true
	at.live.resource, at.live.isReplaced = &old, true
	at.deposed, at.live = append(at.deposed, at.live), nil
}

func (at *objectsAt) remove(o *knownObject) {
	if at.live == o {
		at.live = nil
	}
	at.deposed = slices.DeleteFunc(at.deposed, func(other *knownObject) bool { return other == o })
}

// toDelete picks the object that a delete with an ID is about. wantsLive is true if the plan deletes the live one.
func (at *objectsAt) toDelete(address, id string, wantsLive bool) *knownObject {
	mayBeLive := wantsLive && !at.hasMadeWay && !at.hasCreated
	if mayBeLive && at.live != nil && at.live.writtenID == id {
		return at.live
	}
	waiting := slices.DeleteFunc(slices.Clone(at.deposed), func(o *knownObject) bool { return o.isGoing })
	if i := slices.IndexFunc(waiting, func(o *knownObject) bool { return o.writtenID == id }); i >= 0 {
		return waiting[i]
	}
	// From here on the ID has not helped, because it or the object is not known.
	isUnidentified := func(o *knownObject) bool { return o.writtenID == "" || o.writtenID == secretText || id == "" }
	switch i := slices.IndexFunc(waiting, isUnidentified); {
	case mayBeLive && at.live == nil:
		at.live = &knownObject{resource: newResource(address, ""), writtenID: id}
		return at.live
	case mayBeLive && (isUnidentified(at.live) || len(waiting) == 0):
		return at.live
	case i >= 0:
		return waiting[i]
	}
	unseen := &knownObject{resource: newResource(address, ""), writtenID: id}
	unseen.resource.Delete = true
	at.deposed = append(at.deposed, unseen)
	return unseen
}
