package replay

import (
	"cmp"
	"slices"

	"stacktail/journal"
)

// Knowledge says how far a resource's dependencies are known.
type Knowledge uint8

// The degrees of knowledge.
const (
	// NotKnown: the resource comes from events, and no export holds it yet.
	NotKnown Knowledge = iota
	// LastKnown: the names are those of an earlier export.
	LastKnown
	// Declared: a journal or an export gives them.
	Declared
)

// Edge says that one instance requires another.
type Edge struct {
	// Instance is the other end of the edge.
	Instance *Instance
	// Uncertain is true while the requirement may or may not be in use.
	Uncertain bool
	// assumed is true if the edge rests on names that are only last known.
	assumed bool
}

// requirements is an instance's requirement set.
type requirements struct {
	edges     []Edge
	knowledge Knowledge
}

// needs is what a node waits for before its own step can begin.
type needs struct {
	nodes     []*Node
	knowledge Knowledge
}

func (h *History) nextStamp() uint32 {
	h.stamp++
	return h.stamp
}

// declare records the dependencies of r as what node waits for.
func (h *History) declare(node *Node, r *journal.Resource, knowledge Knowledge) {
	nodes, stamp := h.scratchNodes[:0], h.nextStamp()
	eachDependency(r, func(urn string) {
		if other := h.nodeNamed(urn); other != nil && other != node && other.stamp != stamp {
			other.stamp, nodes = stamp, append(nodes, other)
		}
	})
	h.scratchNodes = nodes
	before := cmp.Or(node.needs.latest(), &needs{})
	if before.knowledge == knowledge && slices.Equal(before.nodes, nodes) {
		return
	}
	node.needs.set(h.now, &needs{slices.Clone(nodes), knowledge})
	h.noteDependent(node, before.nodes, nodes)
}

// noteDependent adds node to the dependents of those it did not need before.
// One that needs another, stops and starts again is listed twice.
func (h *History) noteDependent(node *Node, before, now []*Node) {
	stamp := h.nextStamp()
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
func (h *History) resolve(r *journal.Resource, pick func(holders []*version, v *version) bool) []Edge {
	edges, stamp := h.scratchEdges[:0], h.nextStamp()
	eachDependency(r, func(urn string) {
		n, first := h.byURN[urn], len(edges)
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
	h.scratchEdges = edges
	return edges
}

// newSet resolves the dependencies of r to the current instances.
func (h *History) newSet(r *journal.Resource, knowledge Knowledge) []Edge {
	edges := h.resolve(r, func(holders []*version, v *version) bool {
		return !v.resource.Delete || !slices.ContainsFunc(holders, func(v *version) bool { return !v.resource.Delete })
	})
	for i := range edges {
		edges[i].assumed = knowledge != Declared
	}
	return edges
}

func (h *History) require(instance *Instance, edges []Edge, knowledge Knowledge) {
	if before := instance.requires.latest(); before == nil || before.knowledge != knowledge || !slices.Equal(before.edges, edges) {
		instance.requires.set(h.now, &requirements{slices.Clone(edges), knowledge})
	}
}

// widen makes the instance require its old set and edges. An edge that is in
// only one of the two is uncertain.
func (h *History) widen(instance *Instance, edges []Edge, knowledge Knowledge) {
	before := cmp.Or(instance.requires.latest(), &requirements{})
	union := slices.Clone(before.edges)
	inOld := h.nextStamp()
	for _, e := range union {
		e.Instance.stamp = inOld
	}
	inNew := h.nextStamp()
	for _, e := range edges {
		if e.Instance.stamp != inOld {
			union = append(union, Edge{e.Instance, true, e.assumed})
		}
		e.Instance.stamp = inNew
	}
	for i, e := range union {
		union[i].Uncertain = e.Uncertain || e.Instance.stamp != inNew
	}
	instance.unsettled = true
	h.require(instance, union, knowledge)
}

// requireAsInBase gives a resource of the base the instances of its
// dependencies that come before it, and what failed updates have added.
func (h *History) requireAsInBase(v *version) {
	instance := v.slot.instance
	edges := h.resolve(v.resource, func(_ []*version, other *version) bool { return other.slot.order < v.slot.order })
	if before := instance.requires.latest(); instance.unsettled && before != nil {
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
	h.require(instance, edges, Declared)
	if v.resource.Delete && instance.Node.needs.latest() != nil {
		targets := make([]*Node, len(edges))
		for i, e := range edges {
			targets[i] = e.Instance.Node
		}
		h.noteDependent(instance.Node, instance.Node.needs.latest().nodes, targets)
	} else {
		h.declare(instance.Node, v.resource, Declared)
	}
}

// withDependencies gives a state from an event the dependencies that it lacks:
// those of the export after the run, or else those last known.
func (h *History) withDependencies(r *journal.Resource, old *Instance) (*journal.Resource, Knowledge) {
	if !r.FromEvent {
		return r, Declared
	}
	from, knowledge := h.finalState(r.URN, r.ID), Declared
	if from == nil {
		if old == nil || old.slot() == nil || old.requires.latest() == nil || old.requires.latest().knowledge == NotKnown {
			return r, NotKnown
		}
		renamed := *old.slot().current.resource
		rename := func(urn string) string { return h.renamed(urn, h.now) }
		renamed.Dependencies = rewrite(renamed.Dependencies, rename)
		from, knowledge = &renamed, LastKnown
	}
	completed := *r
	copyReferences(&completed, from)
	return &completed, knowledge
}

// Requires returns the instance's requirement set at a position. It may hold
// instances that have left the state.
func (i *Instance) Requires(at Position) ([]Edge, Knowledge) {
	if set := i.requires.at(at); set != nil {
		return set.edges, set.knowledge
	}
	return nil, NotKnown
}

// RequiredBy lists the instances in the state that require i at a position, up
// to limit. They are what blocks its delete.
func (i *Instance) RequiredBy(at Position, limit int) (edges []Edge) {
	// A node whose dependencies have changed may be listed twice.
	seen := map[*Instance]bool{}
	for _, node := range i.Node.dependents {
		if len(edges) >= limit {
			break
		}
		for _, other := range node.instances {
			required, _ := other.Requires(at)
			k := slices.IndexFunc(required, func(e Edge) bool { return e.Instance == i })
			if k < 0 || seen[other] {
				continue
			}
			// One that awaits its replacement has been deleted already.
			if r := other.State(at); r != nil && !r.PendingReplacement {
				edges = append(edges, Edge{other, required[k].Uncertain, required[k].assumed})
				if len(node.needs) > 1 || len(node.instances) > 1 {
					seen[other] = true
				}
			}
		}
	}
	return edges
}

// Needs lists the nodes that n declares dependencies on at a position.
func (n *Node) Needs(at Position) ([]*Node, Knowledge) {
	if needs := n.needs.at(at); needs != nil {
		return needs.nodes, needs.knowledge
	}
	return nil, NotKnown
}
