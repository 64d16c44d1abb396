package entry

// Graph says which steps of a run wait for which. It is exact where the
// dependencies of resources are not, and takes the place of those.
type Graph struct {
	Vertices []Vertex
	// Prerequisites and Dependents are indexed like Vertices, and hold indices of Vertices.
	Prerequisites, Dependents [][]int32
}

func (*Graph) isRecord() {}

// Vertex is a step on a resource or, if its URN is empty, a junction that only passes the waiting on.
type Vertex struct {
	URN    string
	Action Action
}

// Action tells apart the steps that one resource may have in a run.
type Action uint8

// The actions.
const (
	// Make creates, updates or reads the resource.
	Make Action = iota
	DeleteLive
	DeleteOldCopy
)

// Add returns the index of a new vertex.
func (g *Graph) Add(v Vertex) int32 {
	g.Vertices = append(g.Vertices, v)
	g.Prerequisites, g.Dependents = append(g.Prerequisites, nil), append(g.Dependents, nil)
	return int32(len(g.Vertices) - 1)
}

// Link makes one vertex wait for another.
func (g *Graph) Link(waiter, prerequisite int32) {
	g.Prerequisites[waiter] = append(g.Prerequisites[waiter], prerequisite)
	g.Dependents[prerequisite] = append(g.Dependents[prerequisite], waiter)
}
