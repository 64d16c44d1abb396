package analysis

import "stacktail/replay"

// epochNotes keeps what has been looked up by name for one epoch. Without them, an
// estimate for 30,000 resources takes over ten times as long.
type epochNotes struct {
	epoch *replay.Epoch
	// nodes is indexed by node ID.
	nodes []nodeNotes
	// byName is nil until it is needed.
	byName map[string]*replay.Node
}

type nodeNotes struct {
	usual []usualTime
	// needs is nil until they have been looked up.
	needs *inferredNeeds
}

type usualTime struct {
	op     *replay.Operation
	length replay.Ticks
	known  bool
}

type inferredNeeds struct {
	nodes []*replay.Node
	known bool
}

// prepare starts afresh when a node has been added, since another may need it.
func (n *epochNotes) prepare(o *replay.Overview) {
	if n.epoch != o.Epoch || len(n.nodes) != len(o.Standings) {
		*n = epochNotes{epoch: o.Epoch, nodes: make([]nodeNotes, len(o.Standings))}
	}
}

func (n *epochNotes) named(m replay.Moment, name string) *replay.Node {
	if n.byName == nil {
		n.byName = make(map[string]*replay.Node, len(n.nodes))
		for _, node := range m.History().Nodes() {
			n.byName[qualifiedName(node, m.Epoch.Start)] = node
		}
	}
	return n.byName[name]
}

func (f *forecast) noteOf(op *replay.Operation) usualTime {
	notes := &f.notes.nodes[op.Node.ID]
	for _, usual := range notes.usual {
		if usual.op == op {
			return usual
		}
	}
	length, known := f.usual(f.Moment, op)
	usual := usualTime{op, length, known}
	notes.usual = append(notes.usual, usual)
	return usual
}

// needsOf takes the dependencies that the run has not shown yet from earlier runs.
func (f *forecast) needsOf(node *replay.Node) (needs []*replay.Node, inferred, known bool) {
	needs, knowledge := node.Needs(f.Position)
	if knowledge != replay.NotKnown {
		return needs, false, true
	}
	notes := &f.notes.nodes[node.ID]
	if notes.needs == nil {
		notes.needs = f.recallNeeds(node)
	}
	return notes.needs.nodes, true, notes.needs.known
}

func (f *forecast) recallNeeds(node *replay.Node) *inferredNeeds {
	for _, known := range f.acquaintances(f.Moment, node) {
		if known.needs == nil {
			continue
		}
		recalled := &inferredNeeds{known: true}
		for _, name := range known.needs {
			if need := f.notes.named(f.Moment, name); need != nil {
				recalled.nodes = append(recalled.nodes, need)
			}
		}
		return recalled
	}
	return new(inferredNeeds)
}
