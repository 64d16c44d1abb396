package analysis

import (
	"stacktail/replay"
)

// QuietSpell is how long no step must begin or end before the rest of a plan is taken to be
// waiting. A busy machine can stall a run for two seconds with nothing blocked.
const QuietSpell replay.Ticks = 4000

// Stall says what is waiting where dependencies are not known. It is inferred by elimination:
// an engine starts whatever it can, so what it has not started is behind what is running.
type Stall struct {
	// Running are named together, since nothing tells which of them a resource waits for.
	Running []*replay.Operation
	Waiting []*replay.Node
}

// InferStall returns the zero value unless the run has a plan with unknown
// dependencies, and has been quiet up to elapsed while something runs.
func InferStall(o *replay.Overview, elapsed replay.Ticks) Stall {
	if o.Epoch.Graph != nil || !o.Epoch.Timed || o.Closed() {
		return Stall{}
	}
	// After a failure, the rest may be behind that instead, or the engine may have stopped starting steps.
	if o.Count(replay.Failed) > 0 || o.Count(replay.NotStarted) == 0 || !isQuiet(o.Moment, elapsed) {
		return Stall{}
	}
	running := o.Unfinished()
	if len(running) == 0 || len(UnknownWaiters(o)) == 0 {
		return Stall{}
	}
	return Stall{Running: running, Waiting: o.With(replay.NotStarted)}
}

// isQuiet does not count messages, which a slow operation may send all along.
func isQuiet(m replay.Moment, elapsed replay.Ticks) bool {
	for at := m.Position; at > m.Epoch.Start; at-- {
		if elapsed-m.Tick(at) >= QuietSpell+replay.Ticks(m.Epoch.Resolution().Milliseconds()) {
			return true
		}
		if m.History().Step(at).Entry.Kind.OfOperation() {
			return false
		}
	}
	return false
}

// Matcher infers that one resource needs another when one of its inputs equals the other's ID
// or ARN. It cannot see a dependency that passes no value. The caller reads the values, and
// hands them over in the order of their entries. The zero value is ready to use.
type Matcher struct {
	owners       map[string]*replay.Node
	needs, users map[*replay.Node][]match
	matched      map[[2]*replay.Node]bool
}

type match struct {
	other *replay.Node
	since replay.Position
}

// Identify notes the values that stand for a resource. The first to have a value keeps it,
// because an attachment or a policy often takes the ID of the thing that it belongs to.
func (m *Matcher) Identify(node *replay.Node, identities []string) {
	// A shorter ID is as likely to be a count or a flag.
	const shortest = 4
	if m.owners == nil {
		m.owners, m.matched = map[string]*replay.Node{}, map[[2]*replay.Node]bool{}
		m.needs, m.users = map[*replay.Node][]match{}, map[*replay.Node][]match{}
	}
	for _, identity := range identities {
		if len(identity) >= shortest && m.owners[identity] == nil {
			m.owners[identity] = node
		}
	}
}

// Use notes the strings among the inputs with which a resource's step began.
func (m *Matcher) Use(node *replay.Node, at replay.Position, inputs []string) {
	for _, input := range inputs {
		owner := m.owners[input]
		pair := [2]*replay.Node{node, owner}
		if owner != nil && owner != node && !m.matched[pair] {
			m.matched[pair] = true
			m.needs[node] = append(m.needs[node], match{owner, at})
			m.users[owner] = append(m.users[owner], match{node, at})
		}
	}
}

// Needs lists the resources that node is seen to need by a position.
func (m *Matcher) Needs(node *replay.Node, at replay.Position) []*replay.Node {
	return matchedBy(m.needs[node], at)
}

// Users lists the resources that are seen to need node by a position.
func (m *Matcher) Users(node *replay.Node, at replay.Position) []*replay.Node {
	return matchedBy(m.users[node], at)
}

func matchedBy(matches []match, at replay.Position) (nodes []*replay.Node) {
	for _, found := range matches {
		if found.since <= at {
			nodes = append(nodes, found.other)
		}
	}
	return nodes
}
