package analysis

import (
	"slices"

	"stacktail/journal/entry"
	"stacktail/replay"
)

// Waiter is a resource that cannot start until an operation has succeeded.
type Waiter struct {
	Node *replay.Node
	// Via is the waiter that it waits for, or nil if it waits for the operation directly.
	Via *replay.Node
}

// Waiters lists what is blocked behind op, nearest first, up to limit. It is as
// complete as the dependencies are known: see [UnknownWaiters].
func Waiters(o *replay.Overview, op *replay.Operation, limit int) []Waiter {
	if op.Node == nil || op.Planned || op.Op == entry.Refresh || o.Outcome(op) == replay.Succeeded {
		return nil
	}
	s := &waiterSearch{overview: o, limit: limit, seen: newNodeSet(o)}
	s.seen.add(op.Node)
	if vertex, ok := o.Epoch.Graph.VertexOf(op); ok {
		s.followGraph(vertex)
		return s.found
	}
	visit := s.waitingToRun
	if op.Op.Deletes() {
		visit = s.waitingToGo
	}
	visit(op.Node)
	for i := 0; i < len(s.found) && !s.isFull(); i++ {
		s.via = s.found[i].Node
		visit(s.via)
	}
	return s.found
}

// waiterSearch is a breadth-first search from one operation.
type waiterSearch struct {
	overview *replay.Overview
	limit    int
	seen     nodeSet
	found    []Waiter
	// via is the waiter whose own waiters are being added.
	via *replay.Node
}

func (s *waiterSearch) isFull() bool { return len(s.found) >= s.limit }

func (s *waiterSearch) add(node *replay.Node) {
	s.seen.add(node)
	s.found = append(s.found, Waiter{node, s.via})
}

// followGraph adds the nodes whose steps come after a vertex, and have yet to begin.
func (s *waiterSearch) followGraph(from int32) {
	type visit struct {
		vertex int32
		via    *replay.Node
	}
	o, graph := s.overview, s.overview.Epoch.Graph
	visited := map[int32]bool{from: true}
	for queue := []visit{{vertex: from}}; len(queue) > 0; queue = queue[1:] {
		for _, vertex := range graph.Dependents[queue[0].vertex] {
			if s.isFull() {
				return
			}
			if visited[vertex] {
				continue
			}
			next := visit{vertex, queue[0].via}
			node := o.History().Lookup(graph.Vertices[vertex].URN)
			if node != nil && !s.seen.has(node) && isToCome(o, node) {
				s.via, next.via = next.via, node
				s.add(node)
			}
			visited[vertex], queue = true, append(queue, next)
		}
	}
}

// isToCome reports whether the plan has a step for the node that has not begun.
func isToCome(o *replay.Overview, node *replay.Node) bool {
	standing := o.Standings[node.ID]
	return node.Role.IsCounted() && !standing.Status.Quiet() && !standing.Done()
}

// waitingToRun adds the nodes that the run has not come to and that declare a dependency on node.
func (s *waiterSearch) waitingToRun(node *replay.Node) {
	for _, other := range node.Dependents() {
		standing := s.overview.Standings[other.ID]
		if s.isFull() {
			return
		}
		if standing.Status == replay.Absent || standing.Reached() || s.seen.has(other) {
			continue
		}
		if needs, _ := other.Needs(s.overview.Position); slices.Contains(needs, node) {
			s.add(other)
		}
	}
}

// waitingToGo adds the nodes whose delete must wait because node requires them.
func (s *waiterSearch) waitingToGo(node *replay.Node) {
	o := s.overview
	for _, instance := range node.Instances(o.Position) {
		if instance.State(o.Position) == nil {
			continue
		}
		edges, _ := instance.Requires(o.Position)
		for _, e := range edges {
			other := e.Instance.Node
			standing := o.Standings[other.ID]
			isToGo := standing.Doomed() || o.MayBeDestroying() && standing.Status == replay.Idle
			if isToGo && e.Instance.State(o.Position) != nil && !s.seen.has(other) && !s.isFull() {
				s.add(other)
			}
		}
	}
}

// UnknownWaiters lists the planned resources that have not started and whose
// dependencies are not known: any of them may be waiting too.
func UnknownWaiters(o *replay.Overview) []*replay.Node {
	return slices.DeleteFunc(o.With(replay.NotStarted), func(node *replay.Node) bool {
		_, knowledge := node.Needs(o.Position)
		return knowledge != replay.NotKnown
	})
}

// nodeSet has one bit for each node of an overview.
type nodeSet []uint64

func newNodeSet(o *replay.Overview) nodeSet { return make(nodeSet, len(o.Standings)/64+1) }

func (s nodeSet) add(n *replay.Node) { s[n.ID/64] |= 1 << (n.ID % 64) }

func (s nodeSet) has(n *replay.Node) bool { return s[n.ID/64]&(1<<(n.ID%64)) != 0 }
