package replay

import (
	"slices"

	"stacktail/journal"
)

const creating = "creating"

// pendingFact is an item of the state's pending operations.
type pendingFact struct {
	span
	journal.Pending
	node *Node
	// ofBase is true if no end in this epoch can clear it.
	ofBase bool
}

func (h *History) addPending(p journal.Pending, node *Node) *pendingFact {
	f := &pendingFact{span: span{h.now, never}, Pending: p, node: node}
	h.pending = append(h.pending, f)
	h.open = append(h.open, f)
	return f
}

// closePending ends and returns the pending operations that drop selects.
func (h *History) closePending(drop func(*pendingFact) bool) (closed []journal.Pending) {
	h.open = slices.DeleteFunc(h.open, func(f *pendingFact) bool {
		if f.to == never && drop(f) {
			f.to, closed = h.now, append(closed, f.Pending)
			h.touch(f.node)
		}
		return f.to != never
	})
	return closed
}

// inheritPending takes over the operations that an earlier run left.
func (h *History) inheritPending(pending []journal.Pending) {
	for _, p := range pending {
		node := h.nodeFor(p.Resource, nil)
		f := h.addPending(p, node)
		f.ofBase, h.work(node).inherited = true, f
		h.reportInherited(f)
	}
}

// dropPendingButCreates does what Pulumi does with the base's pending
// operations once a run starts.
func (h *History) dropPendingButCreates() {
	h.closePending(func(f *pendingFact) bool { return f.ofBase && f.Type != creating })
}

// Pending lists the operations that the state holds as pending: those of this
// run, then those of its base.
func (m Moment) Pending() []journal.Pending {
	var own, inherited []journal.Pending
	for _, f := range upTo(m.history.pending[m.Epoch.firstFact:], m.Position, func(f *pendingFact) Position { return f.from }) {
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
