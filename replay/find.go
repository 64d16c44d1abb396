package replay

import (
	"cmp"
	"fmt"

	"stacktail/journal"
)

// find returns the slot that ref names, or nil. op is the operation that the
// entry ends, if any.
func (h *History) find(e *journal.Entry, ref journal.Ref, op *Operation) *slot {
	var s *slot
	switch ref.By {
	case journal.ByIndex:
		s = h.findIndex(e, ref.N)
		if s == nil && h.epoch.missingBase {
			s = h.guess(e, op)
		} else if s != nil && s.current != nil {
			h.checkIdentity(e, op, s.current)
		}
	case journal.ByOperation:
		if s = h.produced[ref.N]; s == nil {
			h.reportBadReference(fmt.Sprintf("names operation %d, which has produced no resource", ref.N))
		}
	case journal.ByOld:
		if op != nil && op.subject != nil && op.subject.slot() != nil {
			s = op.subject.slot()
		} else {
			s = h.findLike(e.Old)
		}
	case journal.ByName:
		if e.State != nil {
			s = h.findCurrent(e.State)
		}
	}
	if s == nil || s.current == nil || ref.When == 0 {
		return s
	}
	if s.current.resource.PendingReplacement != (ref.When == journal.IfPendingReplacement) {
		return nil
	}
	return s
}

func (h *History) findIndex(e *journal.Entry, index int64) *slot {
	// Events do not give the order of the list, so an index means nothing after them.
	known := !h.fromEvents.latest()
	switch {
	case known && index >= 0 && index < int64(len(h.base)):
		return h.base[index]
	case known && h.hasBase.latest():
		if e.Format == journal.Draft {
			index++
		}
		h.reportBadReference(fmt.Sprintf("names base index %d, but the base has %d resources", index, len(h.base)))
	default:
		h.reportMissingBase()
	}
	return nil
}

// checkIdentity notices a base from another run, in which an index exists but
// names another resource. Whatever could be a rename is let through.
func (h *History) checkIdentity(e *journal.Entry, op *Operation, found *version) {
	meant := e.State
	if meant == nil && op != nil && op.pending != nil {
		meant = op.pending.Resource
	}
	if meant == nil || meant.URN == found.resource.URN || len(meant.Aliases) > 0 || meant.ID != "" && meant.ID == found.resource.ID {
		return
	}
	if name := journal.NameOf(meant.URN); name != journal.NameOf(found.home.urn) && name != journal.NameOf(found.resource.URN) {
		h.reportBadReference(fmt.Sprintf("is about %s, but names the place in the base where %s is", name, journal.NameOf(found.resource.URN)))
	}
}

// guess stands in for an index when the base is missing.
func (h *History) guess(e *journal.Entry, op *Operation) *slot {
	switch {
	case op != nil && op.subject != nil:
		return op.subject.slot()
	case e.State != nil:
		return h.findCurrent(e.State)
	default:
		return nil
	}
}

// findCurrent returns the resource that is not marked for deletion and has r's
// URN, or else one of its aliases.
func (h *History) findCurrent(r *journal.Resource) *slot {
	v := h.byURN[r.URN].current()
	for _, alias := range r.Aliases {
		if n := h.byURN[alias]; v == nil && n != nil {
			v = n.target().current()
		}
	}
	if v == nil {
		return nil
	}
	return v.slot
}

// findLike returns the resource that old is a copy of.
func (h *History) findLike(old *journal.Resource) *slot {
	n := h.byURN[old.URN]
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
