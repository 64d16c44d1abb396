package replay

import "stacktail/journal/entry"

// StepGraph is the order that an epoch's steps must keep, where the input gives one.
type StepGraph struct {
	*entry.Graph
	index map[entry.Vertex]int32
}

func newStepGraph(g *entry.Graph) *StepGraph {
	index := make(map[entry.Vertex]int32, len(g.Vertices))
	for i, v := range g.Vertices {
		if v.URN != "" {
			index[v] = int32(i)
		}
	}
	return &StepGraph{g, index}
}

// VertexOf finds an operation in the graph, which may be nil.
func (g *StepGraph) VertexOf(op *Operation) (index int32, ok bool) {
	if g == nil || op.Node == nil {
		return 0, false
	}
	v := entry.Vertex{URN: op.Node.name.urn, Action: op.action()}
	if op.After != nil {
		v.URN = op.After.URN
	}
	index, ok = g.index[v]
	return index, ok
}

func (o *Operation) action() entry.Action {
	switch {
	case !o.Op.Deletes():
		return entry.Make
	case o.Before != nil && o.Before.Delete:
		return entry.DeleteOldCopy
	default:
		return entry.DeleteLive
	}
}

// nearestSteps lists the URNs of up to limit resources that a vertex waits for through nothing but junctions.
func (g *StepGraph) nearestSteps(from int32, limit int) (urns []string) {
	seen := map[int32]bool{from: true}
	for queue := []int32{from}; len(queue) > 0; queue = queue[1:] {
		for _, next := range g.Prerequisites[queue[0]] {
			v := g.Vertices[next]
			switch {
			case len(urns) == limit:
				return urns
			case seen[next]:
			case v.URN == "":
				queue = append(queue, next)
			case v.Action == entry.Make:
				urns = append(urns, v.URN)
			}
			seen[next] = true
		}
	}
	return urns
}

// reachable marks the vertices that can be reached from any of some, along edges.
func reachable(edges [][]int32, from []int32) []bool {
	found := make([]bool, len(edges))
	for ; len(from) > 0; from = from[1:] {
		for _, next := range edges[from[0]] {
			if !found[next] {
				found[next], from = true, append(from, next)
			}
		}
	}
	return found
}
