package replay

import (
	"slices"

	"stacktail/journal/entry"
)

// chainLinker gives each operation, as it begins, the longest chain of finished
// operations that it had to wait for. The critical path is then only a walk back.
type chainLinker struct {
	*cursor
	nodes *nodeSet
	// longest ends the longest finished chain of steps that are not deletes.
	longest, lastEnded *Operation
	// behind holds, for each vertex of the graph that has been passed, the operation that ends its longest chain.
	behind map[int32]*Operation
}

func (cl *chainLinker) reset() {
	cl.longest, cl.lastEnded, cl.behind = nil, nil, map[int32]*Operation{}
}

func (cl *chainLinker) link(op *Operation) {
	op.Follows, op.Lead, op.Inferred = nil, 0, false
	cl.considerAll(op, op.Node)
	if op.End == op.Begin && cl.epoch.Graph != nil {
		return // It only edits the state, and did not wait for its turn.
	}
	if vertex, ok := cl.epoch.Graph.VertexOf(op); ok {
		for _, prerequisite := range cl.epoch.Graph.Prerequisites[vertex] {
			cl.consider(op, cl.longestTo(prerequisite))
		}
		return
	}
	needs, knowledge := op.Node.Needs(cl.now)
	switch {
	case op.Op == entry.Refresh:
		needs = nil
	case knowledge == NotKnown && op.Node.Role != entry.Root:
		// What ended just before it began is most likely what it waited for.
		cl.consider(op, cl.lastEnded)
		needs, op.Inferred = nil, op.Follows != nil
	case op.Op.Deletes():
		needs = op.Node.dependents
	}
	for _, node := range needs {
		cl.considerAll(op, node)
	}
	if op.Op.Deletes() && !op.makesWay() && cl.epoch.Format.DeletesLast {
		cl.consider(op, cl.longest)
	}
}

// longestTo returns the operation that ends the longest chain up to a vertex which
// the run has passed, or nil. Nothing before such a vertex changes any more.
func (cl *chainLinker) longestTo(vertex int32) *Operation {
	if known, ok := cl.behind[vertex]; ok {
		return known
	}
	cl.behind[vertex] = nil // This ends a cycle.
	graph, through := cl.epoch.Graph, &Operation{Begin: cl.now}
	if node := cl.nodes.nodeNamed(graph.Vertices[vertex].URN); node != nil {
		for _, op := range node.operations {
			if op.Begin > cl.epoch.Start && op.action() == graph.Vertices[vertex].Action && op.Begin < op.End {
				cl.consider(through, op)
			}
		}
	}
	if through.Follows == nil {
		for _, prerequisite := range graph.Prerequisites[vertex] {
			cl.consider(through, cl.longestTo(prerequisite))
		}
	}
	cl.behind[vertex] = through.Follows
	return through.Follows
}

func (cl *chainLinker) considerAll(op *Operation, node *Node) {
	for _, other := range slices.Backward(node.operations) {
		if other.Begin <= cl.epoch.Start {
			break
		}
		cl.consider(op, other)
	}
}

// consider makes op follow other, if that has ended and its chain is the longest so far.
func (cl *chainLinker) consider(op, other *Operation) {
	if other == nil || other == op || other.Planned || other.End > op.Begin {
		return
	}
	lead := other.Length(other.to)
	if op.Follows == nil || lead > op.Lead || lead == op.Lead && other.End > op.Follows.End {
		op.Follows, op.Lead = other, lead
	}
}

func (cl *chainLinker) ended(op *Operation) {
	if op.Begin < op.End {
		cl.lastEnded = op
	}
	if !op.Op.Deletes() && (cl.longest == nil || op.Length(op.to) >= cl.longest.Length(cl.longest.to)) {
		cl.longest = op
	}
}
