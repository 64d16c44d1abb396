package replay

import (
	"fmt"
	"slices"
)

// aliased is the part of a name that aliases need.
type aliased struct {
	// claims say what the name stands for. The last in list order counts.
	claims  []claim
	changed bool
	listed  bool
	// standsFor is nil while the name stands for itself.
	standsFor varying[*name]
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

// target is the name that n stands for now. That is one hop, as in the engine.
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

func (nx *nameIndex) claim(n *name, c claim) {
	a := n.aliasing()
	a.claims, a.changed = append(a.claims, c), true
	if !a.listed {
		a.listed, nx.claimed = true, append(nx.claimed, n)
	}
	nx.queue(n)
}

func (nx *nameIndex) withdraw(n *name, by *version, derived bool) {
	a := n.aliasing()
	a.claims = slices.DeleteFunc(a.claims, func(c claim) bool { return c.by == by && c.derived == derived })
	a.changed = true
	nx.queue(n)
}

// derive renames v if its parent has been renamed, since a URN may hold part of its parent's.
func (nx *nameIndex) derive(v *version) {
	var derived *name
	if len(nx.claimed) > 0 {
		derived = nx.derivedName(v)
	}
	before := v.declared.derivedBy(v)
	if derived == before {
		return
	}
	if before != nil {
		nx.withdraw(v.declared, v, true)
	}
	if derived != nil {
		nx.claim(v.declared, claim{by: v, to: derived, derived: true})
	}
}

// derivedBy returns the name that the rename of its parent gives a declarer of n, or nil.
func (n *name) derivedBy(v *version) *name {
	return n.lastClaim(func(c claim) bool { return c.by == v && c.derived }).to
}

func (nx *nameIndex) derivedName(v *version) *name {
	parent := nx.byURN[v.resource.Parent]
	if parent == nil || nx.pruning.latest() && len(parent.declarers) == 0 {
		return nil
	}
	// Its own derived claim is not there yet when the engine looks at the parent.
	c := parent.lastClaim(func(c claim) bool { return c.by.slot.order <= v.slot.order && (c.by != v || !c.derived) })
	if c.by == nil {
		return nil
	}
	if urn := nx.engine().UnderParent(v.resource.URN, c.to.urn); urn != "" {
		return nx.name(urn)
	}
	return nil
}

func (nx *nameIndex) settleAlias(n *name) {
	const wholeList = 1 << 62
	a, before := n.aliased, n.target()
	a.changed = false
	after := n
	if c := n.claimUpTo(wholeList); c.by != nil {
		after = c.to
	}
	if after != before {
		nx.redirect(n, before, after)
	}
	nx.checkClaims(n)
	nx.revisitReferrers(n)
}

func (nx *nameIndex) redirect(n, before, after *name) {
	if before != n {
		before.aliased.standIns = without(before.aliased.standIns, n)
		nx.aliases--
	}
	if after == n {
		n.aliased.standsFor.set(nx.now, nil)
	} else {
		n.aliased.standsFor.set(nx.now, after)
		after.aliasing().standIns = append(after.aliasing().standIns, n)
		nx.aliases++
		nx.checkCycle(n)
	}
	for _, v := range n.declarers {
		nx.moveOut(v)
		nx.moveIn(v, after)
	}
}

// checkClaims reports a resource that claims a name which another has claimed.
func (nx *nameIndex) checkClaims(n *name) {
	for _, c := range n.aliased.claims {
		if c.derived || c.by.from != nx.now && len(n.aliased.claims) > 2 {
			continue
		}
		if other := n.claimUpTo(c.by.slot.order - 1); other.by != nil && other.to != c.to && !nx.sameRow(c, other) {
			what := fmt.Sprintf("%s and %s both claim the alias %s", other.to.urn, c.by.resource.URN, n.urn)
			nx.reporter.reportAliasConflict(c.by.slot.instance.Node, c.by.resource.URN, what)
		}
	}
}

// isAlias reports whether a resource with another name has declared n as its alias.
func (n *name) isAlias() bool { return n.declaredAlias().by != nil }

func (n *name) declaredAlias() claim {
	return n.lastClaim(func(c claim) bool { return !c.derived && c.to != n })
}

// homeOf returns the name that aliases make of v's. A new resource that takes a
// name which another has as its alias is a conflict, and is left with that name.
func (nx *nameIndex) homeOf(v *version) *name {
	n, node := v.declared, v.slot.instance.Node
	c := n.declaredAlias()
	if c.by == nil || node.name != n || len(node.allHops()) > 0 || c.by.slot.instance.Node == node {
		return n.target()
	}
	v.usurps = true
	what := fmt.Sprintf("%s is declared, and is also an alias of %s", n.urn, c.to.urn)
	nx.reporter.reportAliasConflict(node, n.urn, what)
	return n
}

// sameRow excuses the claim that a resource's own old copy derives from its parent.
func (nx *nameIndex) sameRow(a, b claim) bool {
	return b.derived && a.by.slot.instance.Node == b.by.slot.instance.Node
}

func (nx *nameIndex) checkCycle(n *name) {
	if len(n.aliased.standIns) == 0 {
		return
	}
	at := n.target()
	for range nx.aliases {
		if at == n {
			what := fmt.Sprintf("aliases form a cycle: %s stands for %s, which leads back to it", n.urn, n.target().urn)
			nx.reporter.reportAliasConflict(n.node, n.urn, what)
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
func (nx *nameIndex) affectedByAliases() (affected []*version) {
	nx.claimed = slices.DeleteFunc(nx.claimed, func(n *name) bool {
		n.aliased.listed = len(n.aliased.claims) > 0
		return !n.aliased.listed
	})
	for _, n := range nx.claimed {
		affected = append(append(affected, n.declarers...), n.liveReferrers()...)
		for _, c := range n.aliased.claims {
			affected = append(affected, c.by)
		}
	}
	return affected
}
