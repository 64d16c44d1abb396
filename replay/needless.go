package replay

import (
	"slices"

	"stacktail/journal/entry"
)

// dropNeedlessUpdates takes off the plan, at the end of a run, the updates that
// were passed over because they changed nothing once their inputs were known.
// Nothing reports those, so they are told from blocked ones by what else ran.
func (or *operator) dropNeedlessUpdates() {
	p := or.epoch
	var candidates []*Node
	for _, node := range p.involved {
		if plan := node.work.plan; !p.Preview && len(plan) == 1 && plan[0].detail != nil && plan[0].detail.MayBeNeedless {
			candidates = append(candidates, node)
		}
	}
	if len(candidates) == 0 {
		return
	}
	wasReached := or.reachedByDependencies(candidates)
	if p.Graph != nil {
		wasReached = or.reachedByGraph(candidates)
	}
	for _, node := range candidates {
		if p.result.latest() == entry.Succeeded || wasReached(node) {
			work := or.nodes.work(node)
			or.needless = append(or.needless, work.plan[0])
			work.plan, work.reached, work.did = nil, true, graver(work.did, Unchanged)
			p.count(node, Unchanged, 1, or.now)
		}
	}
}

// noteUnplacedError takes an error that names no step. Errors come one by one after the
// end of a run, so it may be what blocked the updates that have been taken for needless.
func (or *operator) noteUnplacedError() {
	p := or.epoch
	if p.hasUnplacedError {
		return
	}
	p.hasUnplacedError = true
	if len(or.needless) == 0 {
		return
	}
	for _, op := range or.needless {
		work := or.nodes.work(op.Node)
		work.plan, work.reached = []*Operation{op}, false
		if work.did == Unchanged {
			work.did = Absent
		}
		p.count(op.Node, Unchanged, -1, or.now)
	}
	or.needless = nil
	or.dropNeedlessUpdates()
}

// obstacles lists the nodes, other than the candidates, whose steps failed or never ended or began.
func (or *operator) obstacles(candidates []*Node) (nodes []*Node) {
	isCandidate := make(map[*Node]bool, len(candidates))
	for _, node := range candidates {
		isCandidate[node] = true
	}
	for _, node := range or.epoch.involved {
		if w := node.work; !isCandidate[node] && (w.failure != nil || w.running > 0 || plannedChange(w.plan) != nil) {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// reachedByGraph knows that a run which merely failed has done all that was not
// blocked, and that any run has passed what a step that began was waiting for.
func (or *operator) reachedByGraph(candidates []*Node) func(*Node) bool {
	p := or.epoch
	vertices := func(operations []*Operation) (indices []int32) {
		for _, op := range operations {
			if index, ok := p.Graph.VertexOf(op); ok {
				indices = append(indices, index)
			}
		}
		return indices
	}
	unfinished := slices.DeleteFunc(slices.Clone(p.operations), func(op *Operation) bool { return op.Outcome == Succeeded })
	for _, node := range or.obstacles(candidates) {
		unfinished = append(unfinished, node.work.plan...)
	}
	tookNoTime := func(op *Operation) bool { return op.Planned || op.Begin == op.End }
	begun := slices.DeleteFunc(slices.Clone(p.operations), tookNoTime)
	blocked, passed := reachable(p.Graph.Dependents, vertices(unfinished)), reachable(p.Graph.Prerequisites, vertices(begun))
	return func(node *Node) bool {
		index, ok := p.Graph.VertexOf(node.work.plan[0])
		return ok && (passed[index] || !blocked[index] && p.failedOnlyInSteps())
	}
}

// reachedByDependencies is for a run without a graph.
func (or *operator) reachedByDependencies(candidates []*Node) func(*Node) bool {
	blocked := map[*Node]bool{}
	for queue := or.obstacles(candidates); len(queue) > 0; queue = queue[1:] {
		// An old copy that awaits its delete holds nothing up.
		if w := queue[0].work; !blocked[queue[0]] && w.failure == nil && w.running == 0 && w.reached {
			continue
		}
		for _, dependent := range queue[0].dependents {
			if !blocked[dependent] {
				blocked[dependent], queue = true, append(queue, dependent)
			}
		}
	}
	return func(node *Node) bool {
		_, knowledge := node.Needs(or.now)
		return knowledge != NotKnown && !blocked[node] && or.epoch.failedOnlyInSteps()
	}
}

// failedOnlyInSteps is true of a run that has done all that its failed steps did not block.
func (p *Epoch) failedOnlyInSteps() bool {
	return p.result.latest() == entry.Failed && !p.hasUnplacedError
}
