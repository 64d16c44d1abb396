package replay

import (
	"cmp"
	"slices"

	"stacktail/journal/entry"
)

// dependencyTracker keeps what each node waits for, and the requirement set of each instance.
type dependencyTracker struct {
	*cursor
	names *nameIndex
	nodes *nodeSet

	// stamp marks instances and nodes during one pass, in place of a set.
	stamp        uint32
	scratchNodes []*Node
	scratchEdges []Edge
	// unsettled holds an instance from the begin of an update until an update or a same succeeds.
	unsettled map[*Instance]bool
	// undeclared holds the planned steps that wait for declareFromGraph.
	undeclared []*Operation
}

func (dt *dependencyTracker) nextStamp() uint32 {
	dt.stamp++
	return dt.stamp
}

// operationBegins takes the state r that op is about to give its resource.
func (dt *dependencyTracker) operationBegins(op *Operation, r *entry.Resource) {
	if op.Op != entry.Update && !op.creates() && op.Op != entry.Read {
		return
	}
	r, knowledge := dt.withDependencies(r, op.subject)
	dt.declare(op.Node, r, knowledge)
	if op.creates() || op.subject == nil {
		op.made = &Instance{Node: op.Node}
		dt.require(op.made, dt.newSet(r, knowledge), knowledge)
	} else if op.Op == entry.Update {
		dt.widen(op.subject, dt.newSet(r, knowledge), knowledge)
	}
}

// declarePlanned records what a planned step will wait for, if the state after
// the run or the planned state, which may be nil, says.
func (dt *dependencyTracker) declarePlanned(op *Operation, planned *entry.Resource) {
	if final := dt.finalState(op.Node.name.urn, ""); final != nil {
		dt.declare(op.Node, final, Declared)
	} else if planned != nil && !planned.LacksReferences {
		dt.declare(op.Node, planned, Declared)
	} else if _, knowledge := op.Node.Needs(dt.now); planned != nil && knowledge == NotKnown && dt.epoch.Graph != nil {
		dt.undeclared = append(dt.undeclared, op)
	}
}

// declareFromGraph gives new resources the dependencies that the graph shows, once the whole plan has named them.
func (dt *dependencyTracker) declareFromGraph() {
	for _, op := range dt.undeclared {
		if r := dt.fromGraph(op.After); r != nil {
			dt.declare(op.Node, r, Declared)
		}
	}
	dt.undeclared = nil
}

// fromGraph returns a resource that has the dependencies which the graph gives r, or nil.
func (dt *dependencyTracker) fromGraph(r *entry.Resource) *entry.Resource {
	// Each of many instances may wait for each of many others. The graph itself has the rest.
	const most = 32
	if dt.epoch.Graph == nil || r == nil {
		return nil
	}
	vertex, ok := dt.epoch.Graph.index[entry.Vertex{URN: r.URN}]
	if !ok {
		return nil
	}
	return &entry.Resource{Dependencies: dt.epoch.Graph.nearestSteps(vertex, most)}
}

// declare records the dependencies of r as what node waits for.
func (dt *dependencyTracker) declare(node *Node, r *entry.Resource, knowledge Knowledge) {
	nodes, stamp := dt.scratchNodes[:0], dt.nextStamp()
	eachDependency(r, func(urn string) {
		if other := dt.nodes.nodeNamed(urn); other != nil && other != node && other.stamp != stamp {
			other.stamp, nodes = stamp, append(nodes, other)
		}
	})
	dt.scratchNodes = nodes
	before := cmp.Or(node.needs.latest(), &needs{})
	if before.knowledge == knowledge && slices.Equal(before.nodes, nodes) {
		return
	}
	node.needs.set(dt.now, &needs{slices.Clone(nodes), knowledge})
	dt.noteDependent(node, before.nodes, nodes)
}

// noteDependent adds node to the dependents of those it did not need before.
// One that needs another, stops and starts again is listed twice.
func (dt *dependencyTracker) noteDependent(node *Node, before, now []*Node) {
	stamp := dt.nextStamp()
	for _, other := range before {
		other.stamp = stamp
	}
	for _, other := range now {
		if other.stamp != stamp {
			other.stamp, other.dependents = stamp, append(other.dependents, node)
		}
	}
}

// resolve maps each dependency of r to the instances that pick chooses among
// the holders of its name.
func (dt *dependencyTracker) resolve(r *entry.Resource, pick func(holders []*version, v *version) bool) []Edge {
	edges, stamp := dt.scratchEdges[:0], dt.nextStamp()
	eachDependency(r, func(urn string) {
		n, first := dt.names.byURN[urn], len(edges)
		if n == nil {
			return
		}
		holders := n.target().holders
		for _, v := range holders {
			if instance := v.slot.instance; instance.stamp != stamp && pick(holders, v) {
				instance.stamp, edges = stamp, append(edges, Edge{Instance: instance})
			}
		}
		if several := edges[first:]; len(several) > 1 {
			slices.SortFunc(several, func(a, b Edge) int { return cmp.Compare(a.Instance.Number, b.Instance.Number) })
			for i := range several {
				several[i].Uncertain = true
			}
		}
	})
	dt.scratchEdges = edges
	return edges
}

// newSet resolves the dependencies of r to the current instances.
func (dt *dependencyTracker) newSet(r *entry.Resource, knowledge Knowledge) []Edge {
	edges := dt.resolve(r, func(holders []*version, v *version) bool {
		return !v.resource.Delete || !slices.ContainsFunc(holders, func(v *version) bool { return !v.resource.Delete })
	})
	for i := range edges {
		edges[i].assumed = knowledge != Declared
	}
	return edges
}

func (dt *dependencyTracker) require(instance *Instance, edges []Edge, knowledge Knowledge) {
	before := instance.requires.latest()
	if before == nil || before.knowledge != knowledge || !slices.Equal(before.edges, edges) {
		instance.requires.set(dt.now, &requirements{slices.Clone(edges), knowledge})
	}
}

// widen makes the instance require its old set and edges. An edge that is in
// only one of the two is uncertain.
func (dt *dependencyTracker) widen(instance *Instance, edges []Edge, knowledge Knowledge) {
	before := cmp.Or(instance.requires.latest(), &requirements{})
	union := slices.Clone(before.edges)
	inOld := dt.nextStamp()
	for _, e := range union {
		e.Instance.stamp = inOld
	}
	inNew := dt.nextStamp()
	for _, e := range edges {
		if e.Instance.stamp != inOld {
			union = append(union, Edge{e.Instance, true, e.assumed})
		}
		e.Instance.stamp = inNew
	}
	for i, e := range union {
		union[i].Uncertain = e.Uncertain || e.Instance.stamp != inNew
	}
	dt.unsettled[instance] = true
	dt.require(instance, union, knowledge)
}

// requireAsInBase gives a resource of the base the instances of its
// dependencies that come before it, and what failed updates have added.
func (dt *dependencyTracker) requireAsInBase(v *version) {
	instance := v.slot.instance
	isOrdered := dt.epoch.Format.Rules != nil
	edges := dt.resolve(v.resource, func(_ []*version, other *version) bool {
		return !isOrdered || other.slot.order < v.slot.order
	})
	if before := instance.requires.latest(); dt.unsettled[instance] && before != nil {
		for _, kept := range before.edges {
			i := slices.IndexFunc(edges, func(e Edge) bool { return e.Instance == kept.Instance })
			switch {
			case !kept.Uncertain || kept.Instance.slot() == nil:
			case i >= 0:
				edges[i].Uncertain = true
			default:
				edges = append(edges, kept)
			}
		}
	}
	dt.require(instance, edges, Declared)
	if v.resource.Delete && instance.Node.needs.latest() != nil {
		targets := make([]*Node, len(edges))
		for i, e := range edges {
			targets[i] = e.Instance.Node
		}
		dt.noteDependent(instance.Node, instance.Node.needs.latest().nodes, targets)
	} else {
		dt.declare(instance.Node, v.resource, Declared)
	}
}

// withDependencies gives a reported state the dependencies that it lacks:
// those of the state after the run, or else those last known.
func (dt *dependencyTracker) withDependencies(r *entry.Resource, old *Instance) (*entry.Resource, Knowledge) {
	if !r.LacksReferences {
		return r, Declared
	}
	from, knowledge := dt.finalState(r.URN, r.ID), Declared
	if from == nil && old == nil {
		from = dt.fromGraph(r)
	}
	if from == nil {
		if old == nil || old.slot() == nil || old.requires.latest() == nil || old.requires.latest().knowledge == NotKnown {
			return r, NotKnown
		}
		renamed := *old.slot().current.resource
		rename := func(urn string) string { return dt.names.renamed(urn, dt.now) }
		renamed.Dependencies = rewrite(renamed.Dependencies, rename)
		from, knowledge = &renamed, LastKnown
	}
	completed := *r
	copyReferences(&completed, from)
	return &completed, knowledge
}

// finalState finds a resource in the state that closes the epoch.
func (dt *dependencyTracker) finalState(urn, id string) (found *entry.Resource) {
	for _, r := range dt.epoch.finalByURN[urn] {
		if id != "" && r.ID == id {
			return r
		}
		if !r.Delete {
			found = r
		}
	}
	return found
}
