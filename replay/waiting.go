package replay

import (
	"slices"

	"stacktail/journal"
)

// Waiter is a resource that cannot start until an operation has succeeded.
type Waiter struct {
	Node *Node
	// Via is the waiter that it waits for, or nil if it waits for the operation directly.
	Via *Node
}

// Waiters lists what is blocked behind op, nearest first, up to limit. It is as
// complete as the dependencies are known: see [Overview.UnknownWaiters].
func (o *Overview) Waiters(op *Operation, limit int) (waiters []Waiter) {
	if op.Node == nil || op.Planned || op.Op == journal.Refresh || o.Outcome(op) == Succeeded {
		return nil
	}
	next := o.waitingToRun
	if op.Op.Deletes() {
		next = o.waitingToGo
	}
	seen := make([]uint64, len(o.Standings)/64+1)
	seen[op.Node.ID/64] |= 1 << (op.Node.ID % 64)
	isNew := func(n *Node) bool { return seen[n.ID/64]&(1<<(n.ID%64)) == 0 }
	var via *Node
	add := func(n *Node) bool {
		seen[n.ID/64] |= 1 << (n.ID % 64)
		waiters = append(waiters, Waiter{n, via})
		return len(waiters) < limit
	}
	next(op.Node, isNew, add)
	for i := 0; i < len(waiters) && len(waiters) < limit; i++ {
		via = waiters[i].Node
		next(via, isNew, add)
	}
	return waiters
}

// waitingToRun yields the nodes that the run has not come to and that declare a
// dependency on node.
func (o *Overview) waitingToRun(node *Node, isNew, yield func(*Node) bool) {
	for _, other := range node.dependents {
		if s := o.Standings[other.ID]; s.Status == Absent || s.reached || !isNew(other) {
			continue
		}
		if needs, _ := other.Needs(o.Position); slices.Contains(needs, node) && !yield(other) {
			return
		}
	}
}

// waitingToGo yields the nodes whose delete must wait because node requires them.
func (o *Overview) waitingToGo(node *Node, isNew, yield func(*Node) bool) {
	destroying := o.Position < o.Epoch.notDestroy && !o.Epoch.Planned
	for _, instance := range node.instances {
		if instance.State(o.Position) == nil {
			continue
		}
		edges, _ := instance.Requires(o.Position)
		for _, e := range edges {
			other := e.Instance.Node
			s := o.Standings[other.ID]
			if (s.doomed || destroying && s.Status == Idle) && e.Instance.State(o.Position) != nil && isNew(other) && !yield(other) {
				return
			}
		}
	}
}

// UnknownWaiters lists the planned resources that have not started and whose
// dependencies are not known: any of them may be waiting too.
func (o *Overview) UnknownWaiters() []*Node {
	return slices.DeleteFunc(o.With(NotStarted), func(node *Node) bool {
		_, knowledge := node.Needs(o.Position)
		return knowledge != NotKnown
	})
}

// With lists the nodes that have a status.
func (o *Overview) With(status Status) []*Node {
	nodes := make([]*Node, 0, o.Counts[status])
	for id := 0; len(nodes) < cap(nodes); id++ {
		if o.Standings[id].Status == status {
			nodes = append(nodes, o.history.nodes[id])
		}
	}
	return nodes
}

// NeverStarted lists the nodes for which the preview planned a change that has not begun.
func (o *Overview) NeverStarted() (nodes []*Node) {
	for id, s := range o.Standings {
		if s.outstanding {
			nodes = append(nodes, o.history.nodes[id])
		}
	}
	return nodes
}

// LeftBehind lists the old copies that await deletion.
func (o *Overview) LeftBehind() (copies []*Instance) {
	for id, s := range o.Standings {
		if !s.doomed {
			continue
		}
		for _, instance := range o.history.nodes[id].instances {
			if r := instance.State(o.Position); r != nil && r.Delete {
				copies = append(copies, instance)
			}
		}
	}
	return copies
}
