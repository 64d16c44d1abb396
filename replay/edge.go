package replay

import "slices"

// Knowledge says how far a resource's dependencies are known.
type Knowledge uint8

// The degrees of knowledge.
const (
	// NotKnown means that only a report of steps has shown the resource.
	NotKnown Knowledge = iota
	// LastKnown means that the names are those of an earlier state.
	LastKnown
	// Declared means that a state, or an entry that has references, gives them.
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
