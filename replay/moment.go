package replay

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"stacktail/journal/entry"
)

// Moment is a history at one position: the state after one entry.
type Moment struct {
	history  *History
	Position Position
	Epoch    *Epoch
}

// At returns the moment at a position from 0 to [History.Last].
func (h *History) At(at Position) Moment {
	i := sort.Search(len(h.Epochs()), func(i int) bool { return h.Epochs()[i].End >= at })
	return Moment{history: h, Position: at, Epoch: h.Epochs()[i]}
}

// History returns the history that the moment is part of.
func (m Moment) History() *History { return m.history }

// Sequence is the number of the entry, or 0 at the start of the epoch.
func (m Moment) Sequence() int64 { return m.history.Sequence(m.Position) }

// Closed reports whether the epoch is over.
func (m Moment) Closed() bool { return m.Position >= m.Epoch.closed }

// Ended reports whether the input says that the run is over, rather than just stopping.
func (m Moment) Ended() bool { return m.Closed() && m.Epoch.ended }

// Result is the outcome of the run, or empty if the input has not said.
func (m Moment) Result() entry.Result { return m.Epoch.result.at(m.Position) }

// StateItem is one resource of the state, with references as the engine would save them.
type StateItem struct {
	*entry.Resource
	Instance *Instance
}

// Resources lists the state in order.
func (m Moment) Resources() []StateItem {
	type placed struct {
		order int64
		*version
	}
	live := make([]placed, 0, len(m.history.nodes.all))
	for _, v := range upTo(m.history.list.versions, m.Position, func(v *version) Position { return v.from }) {
		if v.holds(m.Position) {
			live = append(live, placed{v.slot.order, v})
		}
	}
	slices.SortFunc(live, func(a, b placed) int { return cmp.Compare(a.order, b.order) })
	resources := make([]StateItem, len(live))
	for i, p := range live {
		resources[i] = StateItem{m.history.names.view(p.version, m.Position), p.slot.instance}
	}
	return resources
}

// Stack names what was deployed, or is empty if nothing has said.
func (m Moment) Stack() string { return m.Epoch.Stack }

// Node returns the node with an ID.
func (m Moment) Node(id int32) *Node { return m.history.nodes.all[id] }

// Hops lists every rename so far, in all epochs, oldest first.
func (m Moment) Hops() []*Hop { return upTo(m.history.nodes.hops, m.Position, hopPosition) }

// Messages lists the positions of the epoch's messages so far.
func (m Moment) Messages() []Position { return upTo(m.Epoch.messages, m.Position, identity) }

// EngineWarnings lists the positions of the messages so far that are warnings. They are not findings.
func (m Moment) EngineWarnings() []Position { return upTo(m.Epoch.warnings, m.Position, identity) }

func identity(at Position) Position { return at }

// LatestMessage returns the last thing said about a running operation, as one masked line, or "".
func (m Moment) LatestMessage(op *Operation) string {
	for _, at := range slices.Backward(upTo(op.Node.Messages(), m.Position, identity)) {
		if at < op.Begin {
			break
		}
		if message := m.history.steps[at].Entry.Detail; !message.Debug {
			return m.history.Brief(message.Text)
		}
	}
	return ""
}

// Elapsed is the moment's place on the axis. For a run that is still going, pass
// the present time, so that clocks move between entries; else pass the zero time.
func (m Moment) Elapsed(now time.Time) Ticks {
	elapsed := m.history.tick(m.Epoch, m.Position)
	p, started := m.Epoch, m.history.steps[m.Epoch.Start].Clock
	switch {
	case !p.Timed:
	case !m.Closed() && !now.IsZero():
		elapsed = max(elapsed, Ticks(now.UnixMilli()-started))
	case m.Closed() && p.Exit != nil && !p.hasEnd && p.Resolution() == 0:
		elapsed = max(elapsed, Ticks(min(p.Exit.Ended, entry.LatestTime)-started)) // It was killed, and worked until then.
	}
	return elapsed
}

// Tick places a position of the moment's epoch on its axis.
func (m Moment) Tick(at Position) Ticks { return m.history.tick(m.Epoch, at) }

// MayBeDestroying reports whether the run has no plan, and has done nothing so far but delete.
func (m Moment) MayBeDestroying() bool { return m.Position < m.Epoch.notDestroy && !m.Epoch.Planned }

// ID is the provider's ID for an instance as last seen by this moment, masked if it is a secret.
func (m Moment) ID(i *Instance) string { return m.history.masker.redactor.Redact(i.id(m.Position)) }

// Renames lists the renames of this epoch so far.
func (m Moment) Renames() []*Hop {
	hops := m.Hops()
	return hops[len(upTo(hops, m.Epoch.Start-1, hopPosition)):]
}

// Chains lists the nodes that have been renamed, the most recently renamed first.
func (m Moment) Chains() (nodes []*Node) {
	for _, hop := range slices.Backward(m.Hops()) {
		if hop.next == 0 || hop.next > m.Position {
			nodes = append(nodes, hop.Node)
		}
	}
	return nodes
}

// StackState returns the stack's own resource, which holds its outputs, or nil.
// At the end of a recording it comes from the final export, which is not cut.
func (m Moment) StackState() *entry.Resource {
	if final := m.Epoch.final; final != nil && m.Position == m.Epoch.End {
		isRoot := func(r *entry.Resource) bool { return final.Format.Engine.Role(r.URN) == entry.Root }
		if i := slices.IndexFunc(final.Resources, isRoot); i >= 0 {
			return final.Resources[i]
		}
		return nil
	}
	if root := m.history.nodes.root.at(m.Position); root != nil && len(root.instances) > 0 {
		return root.instances[len(root.instances)-1].State(m.Position)
	}
	return nil
}
