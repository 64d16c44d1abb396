package replay

import (
	"cmp"
	"fmt"

	"stacktail/journal/entry"
)

// find returns the slot that ref names, or nil. op is the operation that the
// entry ends, if any.
func (rl *resourceList) find(e *entry.Entry, ref entry.Ref, op *Operation) *slot {
	var s *slot
	switch ref.By {
	case entry.ByIndex:
		s = rl.findIndex(e, int64(ref.N))
		if s == nil && rl.epoch.missingBase {
			s = rl.guess(e, op)
		} else if s != nil && s.current != nil {
			rl.checkIdentity(e, op, s.current)
		}
	case entry.ByOperation:
		s = rl.produced[int64(ref.N)]
		if s == nil {
			rl.reporter.reportBadReference(fmt.Sprintf("names operation %d, which has produced no resource", ref.N))
		}
	case entry.ByOld:
		if op != nil && op.subject != nil && op.subject.slot() != nil {
			s = op.subject.slot()
		} else {
			s = rl.findLike(e.Old)
		}
	case entry.ByName:
		if e.State != nil {
			s = rl.findCurrent(e.State)
		}
	}
	if s == nil || s.current == nil || ref.When == 0 {
		return s
	}
	if s.current.resource.PendingReplacement != (ref.When == entry.IfPendingReplacement) {
		return nil
	}
	return s
}

func (rl *resourceList) findIndex(e *entry.Entry, index int64) *slot {
	// A report of steps does not give the order of the list, so an index means nothing after one.
	known := !rl.inexact.latest()
	switch {
	case known && index >= 0 && index < int64(len(rl.base)):
		return rl.base[index]
	case known && rl.hasBase.latest():
		index += e.Format.FirstIndex
		rl.reporter.reportBadReference(fmt.Sprintf("names base index %d, but the base has %d resources", index, len(rl.base)))
	default:
		rl.reporter.reportMissingBase()
	}
	return nil
}

// checkIdentity notices a base from another run, in which an index exists but
// names another resource. Whatever could be a rename is let through.
func (rl *resourceList) checkIdentity(e *entry.Entry, op *Operation, found *version) {
	meant := e.State
	if meant == nil && op != nil && op.pending != nil {
		meant = op.pending.Resource
	}
	if meant == nil || meant.URN == found.resource.URN || len(meant.Aliases()) > 0 {
		return
	}
	if meant.ID != "" && meant.ID == found.resource.ID {
		return
	}
	shortName := rl.engine().ShortName
	name, foundName := shortName(meant.URN), shortName(found.resource.URN)
	if name != shortName(found.home.urn) && name != foundName {
		rl.reporter.reportBadReference(fmt.Sprintf("is about %s, but names the place in the base where %s is", name, foundName))
	}
}

// guess stands in for an index when the base is missing.
func (rl *resourceList) guess(e *entry.Entry, op *Operation) *slot {
	switch {
	case op != nil && op.subject != nil:
		return op.subject.slot()
	case e.State != nil:
		return rl.findCurrent(e.State)
	default:
		return nil
	}
}

// findCurrent returns the resource that is not marked for deletion and has r's
// URN, or else one of its aliases.
func (rl *resourceList) findCurrent(r *entry.Resource) *slot {
	v := rl.names.byURN[r.URN].current()
	for _, alias := range r.Aliases() {
		if n := rl.names.byURN[alias]; v == nil && n != nil {
			v = n.target().current()
		}
	}
	if v == nil {
		return nil
	}
	return v.slot
}

// findLike returns the resource that old is a copy of.
func (rl *resourceList) findLike(old *entry.Resource) *slot {
	n := rl.names.byURN[old.URN]
	if n == nil {
		return nil
	}
	var sameID *slot
	for _, v := range n.target().holders {
		if v.resource.ID == old.ID {
			if v.resource.Delete == old.Delete {
				return v.slot
			}
			sameID = v.slot
		}
	}
	if v := n.target().current(); v != nil && !old.Delete {
		return cmp.Or(sameID, v.slot)
	}
	return sameID
}
