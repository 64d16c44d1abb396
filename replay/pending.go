package replay

import (
	"slices"

	"stacktail/journal/entry"
)

// pendingSet records the state's pending operations over time.
type pendingSet struct {
	*cursor
	nodes    *nodeSet
	reporter *reporter

	facts []*pendingFact
	// open holds the facts that have not been seen to end.
	open []*pendingFact
}

// pendingFact is an item of the state's pending operations.
type pendingFact struct {
	interval
	entry.Pending
	node *Node
	// ofBase is true if no end in this epoch can clear it.
	ofBase bool
}

func (ps *pendingSet) addPending(p entry.Pending, node *Node) *pendingFact {
	f := &pendingFact{interval: interval{ps.now, never}, Pending: p, node: node}
	ps.facts = push(ps.facts, f)
	ps.open = push(ps.open, f)
	return f
}

// closePending ends and returns the pending operations that drop selects.
func (ps *pendingSet) closePending(drop func(*pendingFact) bool) (closed []entry.Pending) {
	ps.open = slices.DeleteFunc(ps.open, func(f *pendingFact) bool {
		if f.to == never && drop(f) {
			f.to, closed = ps.now, append(closed, f.Pending)
			ps.nodes.touch(f.node)
		}
		return f.to != never
	})
	return closed
}

// inheritPending takes over the operations that an earlier run left.
func (ps *pendingSet) inheritPending(pending []entry.Pending) {
	for _, p := range pending {
		node := ps.nodes.nodeFor(p.Resource, nil)
		f := ps.addPending(p, node)
		f.ofBase, ps.nodes.work(node).inherited = true, f
		ps.reporter.reportInherited(f)
	}
}

// dropPendingButCreates does what the engine does with the base's pending
// operations once a run starts.
func (ps *pendingSet) dropPendingButCreates() {
	ps.closePending(func(f *pendingFact) bool { return f.ofBase && f.Type != entry.Create.Pending() })
}

// Pending lists the operations that the state holds as pending: those of this
// run, then those of its base.
func (m Moment) Pending() []entry.Pending {
	var own, inherited []entry.Pending
	facts := m.history.pending.facts[m.Epoch.firstPending:]
	for _, f := range upTo(facts, m.Position, func(f *pendingFact) Position { return f.from }) {
		switch {
		case !f.holds(m.Position):
		case f.from == m.Epoch.Start:
			inherited = append(inherited, f.Pending)
		default:
			own = append(own, f.Pending)
		}
	}
	return append(own, inherited...)
}

// isSettled reports whether the recorded command left a state without an operation that was pending before it.
func (p *Epoch) isSettled(f *pendingFact) bool {
	if !p.hasEntries || p.afterCommand == nil {
		return false
	}
	return !slices.ContainsFunc(p.afterCommand.Pending, func(later entry.Pending) bool {
		return later.Resource.URN == f.Resource.URN
	})
}
