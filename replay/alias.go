package replay

import (
	"slices"

	"stacktail/journal"
)

// aliased is the part of a name that aliases need.
type aliased struct {
	// claims say what the name stands for. The last in list order counts.
	claims  []claim
	changed bool
	listed  bool
	// standsFor is nil while the name stands for itself.
	standsFor timeline[*name]
	// standIns are the names that stand for this one.
	standIns []*name
}

type claim struct {
	by *version
	to *name
	// derived is true if the claim follows from the rename of a parent.
	derived bool
}

func (n *name) aliasing() *aliased {
	if n.aliased == nil {
		n.aliased = new(aliased)
	}
	return n.aliased
}

func (n *name) targetAt(at Position) *name {
	if n.aliased != nil {
		if to := n.aliased.standsFor.at(at); to != nil {
			return to
		}
	}
	return n
}

// target is the name that n stands for now. As in Pulumi, that is one hop.
func (n *name) target() *name { return n.targetAt(never) }

// claimUpTo returns what the resources up to a place in the list make of n.
func (n *name) claimUpTo(order int64) claim {
	return n.lastClaim(func(c claim) bool { return c.by.slot.order <= order })
}

func (n *name) lastClaim(counts func(claim) bool) (last claim) {
	if n == nil || n.aliased == nil {
		return last
	}
	for _, c := range n.aliased.claims {
		if counts(c) && (last.by == nil || c.by.slot.order > last.by.slot.order || c.by == last.by && c.derived) {
			last = c
		}
	}
	return last
}

func (h *History) claim(n *name, c claim) {
	a := n.aliasing()
	a.claims, a.changed = append(a.claims, c), true
	if !a.listed {
		a.listed, h.claimed = true, append(h.claimed, n)
	}
	h.queue(n)
}

func (h *History) withdraw(n *name, by *version, derived bool) {
	a := n.aliasing()
	a.claims = slices.DeleteFunc(a.claims, func(c claim) bool { return c.by == by && c.derived == derived })
	a.changed = true
	h.queue(n)
}

// derive renames v if its parent has been renamed: a URN holds its parent's type.
func (h *History) derive(v *version) {
	var derived *name
	if len(h.claimed) > 0 {
		derived = h.derivedName(v)
	}
	if derived == v.derived {
		return
	}
	if v.derived != nil {
		h.withdraw(v.declared, v, true)
	}
	if v.derived = derived; derived != nil {
		h.claim(v.declared, claim{by: v, to: derived, derived: true})
	}
}

func (h *History) derivedName(v *version) *name {
	parent := h.byURN[v.resource.Parent]
	if parent == nil || h.pruning.latest() && len(parent.declarers) == 0 {
		return nil
	}
	// Its own derived claim is not there yet when Pulumi looks at the parent.
	c := parent.lastClaim(func(c claim) bool { return c.by.slot.order <= v.slot.order && (c.by != v || !c.derived) })
	if c.by == nil {
		return nil
	}
	above, parentOK := journal.ParseURN(c.to.urn)
	own, ownOK := journal.ParseURN(v.resource.URN)
	if !parentOK || !ownOK || above.QualifiedType == journal.StackType {
		return nil
	}
	own.QualifiedType = above.QualifiedType + "$" + own.Type()
	return h.name(own.String())
}

func (h *History) settleAlias(n *name) {
	const wholeList = 1 << 62
	a, before := n.aliased, n.target()
	a.changed = false
	after := n
	if c := n.claimUpTo(wholeList); c.by != nil {
		after = c.to
	}
	if after != before {
		h.redirect(n, before, after)
	}
	h.checkClaims(n)
	h.revisitReferrers(n)
}

func (h *History) redirect(n, before, after *name) {
	if before != n {
		before.aliased.standIns = without(before.aliased.standIns, n)
		h.aliases--
	}
	if after == n {
		n.aliased.standsFor.set(h.now, nil)
	} else {
		n.aliased.standsFor.set(h.now, after)
		after.aliasing().standIns = append(after.aliasing().standIns, n)
		h.aliases++
		h.checkCycle(n)
	}
	for _, v := range n.declarers {
		h.moveOut(v)
		h.moveIn(v, after)
	}
}

// checkClaims reports a resource that claims a name which another has claimed.
func (h *History) checkClaims(n *name) {
	for _, c := range n.aliased.claims {
		if c.derived || c.by.from != h.now && len(n.aliased.claims) > 2 {
			continue
		}
		if other := n.claimUpTo(c.by.slot.order - 1); other.by != nil && other.to != c.to && !h.sameRow(c, other) {
			h.reportAliasClash(n.urn, other.to.urn, c.by)
		}
	}
}

// sameRow excuses the claim that a resource's own old copy derives from its parent.
func (h *History) sameRow(a, b claim) bool {
	return b.derived && a.by.slot.instance.Node == b.by.slot.instance.Node
}

func (h *History) checkCycle(n *name) {
	if len(n.aliased.standIns) == 0 {
		return
	}
	at := n.target()
	for range h.aliases {
		if at == n {
			h.reportAliasCycle(n)
			return
		}
		if at.target() == at {
			return
		}
		at = at.target()
	}
}

// affectedByAliases lists the live versions that have aliases or that aliases
// rewrite. It may list one twice.
func (h *History) affectedByAliases() (affected []*version) {
	h.claimed = slices.DeleteFunc(h.claimed, func(n *name) bool {
		n.aliased.listed = len(n.aliased.claims) > 0
		return !n.aliased.listed
	})
	for _, n := range h.claimed {
		affected = append(append(affected, n.declarers...), n.liveReferrers()...)
		for _, c := range n.aliased.claims {
			affected = append(affected, c.by)
		}
	}
	return affected
}
