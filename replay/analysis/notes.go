package analysis

import "stacktail/replay"

// epochNotes keeps what has been looked up by name for one epoch, which is most of the cost of an estimate.
type epochNotes struct {
	epoch *replay.Epoch
	usual map[*replay.Operation]usualTime
	// byName and needs hold for as long as the history has that number of nodes.
	nodes  int
	byName map[string]*replay.Node
	needs  map[*replay.Node]inferredNeeds
}

type usualTime struct {
	length replay.Ticks
	known  bool
}

type inferredNeeds struct {
	nodes []*replay.Node
	known bool
}

func (n *epochNotes) prepare(o *replay.Overview) {
	if n.epoch != o.Epoch {
		*n = epochNotes{epoch: o.Epoch, usual: map[*replay.Operation]usualTime{}}
	}
	if n.nodes != len(o.Standings) {
		n.nodes, n.byName, n.needs = len(o.Standings), nil, map[*replay.Node]inferredNeeds{}
	}
}

func (n *epochNotes) named(m replay.Moment, name string) *replay.Node {
	if n.byName == nil {
		n.byName = make(map[string]*replay.Node, n.nodes)
		for _, node := range m.History().Nodes() {
			n.byName[qualifiedName(node, m.Epoch.Start)] = node
		}
	}
	return n.byName[name]
}

func (f *forecast) noteOf(op *replay.Operation) usualTime {
	usual, noted := f.notes.usual[op]
	if !noted {
		usual.length, usual.known = f.usual(f.Moment, op)
		f.notes.usual[op] = usual
	}
	return usual
}

// needsOf takes the dependencies that the run has not shown yet from earlier runs.
func (f *forecast) needsOf(node *replay.Node) (needs []*replay.Node, inferred, known bool) {
	needs, knowledge := node.Needs(f.Position)
	if knowledge != replay.NotKnown {
		return needs, false, true
	}
	recalled, noted := f.notes.needs[node]
	if !noted {
		recalled = f.recallNeeds(node)
		f.notes.needs[node] = recalled
	}
	return recalled.nodes, true, recalled.known
}

func (f *forecast) recallNeeds(node *replay.Node) (recalled inferredNeeds) {
	for _, known := range f.acquaintances(f.Moment, node) {
		if known.needs == nil {
			continue
		}
		for _, name := range known.needs {
			if need := f.notes.named(f.Moment, name); need != nil {
				recalled.nodes = append(recalled.nodes, need)
			}
		}
		recalled.known = true
		break
	}
	return recalled
}
