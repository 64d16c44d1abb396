package replay

import (
	"cmp"
	"slices"
	"sort"

	"stacktail/journal"
)

// Moment is a history at one position: the state after one entry.
type Moment struct {
	history  *History
	Position Position
	Epoch    *Epoch
}

// At returns the moment at a position from 0 to [History.Last].
func (h *History) At(at Position) Moment {
	i := sort.Search(len(h.epochs), func(i int) bool { return h.epochs[i].End >= at })
	return Moment{history: h, Position: at, Epoch: h.epochs[i]}
}

// History returns the history that the moment is part of.
func (m Moment) History() *History { return m.history }

// Sequence is the number of the entry, or 0 at the start of the epoch.
func (m Moment) Sequence() int64 { return m.history.Sequence(m.Position) }

// Sequence is the number of the entry at a position, or 0 at the start of an epoch.
func (h *History) Sequence(at Position) int64 {
	if e := h.steps[at].Entry; e != nil {
		return e.Seq
	}
	return 0
}

// Closed reports whether the epoch is over.
func (m Moment) Closed() bool { return m.Position >= m.Epoch.closed }

// Ended reports whether the input says that the run is over, rather than just stopping.
func (m Moment) Ended() bool { return m.Closed() && m.Epoch.ended }

// Result is the outcome of the run, or empty if the input has not said.
func (m Moment) Result() journal.Result { return m.Epoch.result.at(m.Position) }

// Resource is one item of the state, with references as Pulumi would save them.
type Resource struct {
	*journal.Resource
	Instance *Instance
}

// Resources lists the state in order.
func (m Moment) Resources() []Resource {
	type placed struct {
		order int64
		*version
	}
	var live []placed
	for _, v := range upTo(m.history.versions, m.Position, func(v *version) Position { return v.from }) {
		if v.holds(m.Position) {
			live = append(live, placed{v.slot.order, v})
		}
	}
	slices.SortFunc(live, func(a, b placed) int { return cmp.Compare(a.order, b.order) })
	resources := make([]Resource, len(live))
	for i, p := range live {
		resources[i] = Resource{m.history.view(p.version, m.Position), p.slot.instance}
	}
	return resources
}

// Stack returns "project/stack", or "" if no resource has been named yet.
func (m Moment) Stack() string {
	if len(m.history.nodes) == 0 {
		return ""
	}
	return journal.StackOf(cmp.Or(m.history.root.at(m.Position), m.history.nodes[0]).URN(m.Position))
}

// Lookup returns the node that has or had a URN, or nil.
func (h *History) Lookup(urn string) *Node { return h.nodeNamed(urn) }

// Hops lists every rename so far, in all epochs, oldest first.
func (m Moment) Hops() []*Hop { return upTo(m.history.hops, m.Position, hopPosition) }

// Messages lists the positions of the epoch's messages so far.
func (m Moment) Messages() []Position { return upTo(m.Epoch.messages, m.Position, identity) }

func identity(at Position) Position { return at }

// LatestMessage returns the last thing said about a running operation, as one masked line, or "".
func (m Moment) LatestMessage(op *Operation) string {
	if said := upTo(op.Node.messages, m.Position, identity); len(said) > 0 && said[len(said)-1] > op.Begin {
		return m.history.brief(m.history.steps[said[len(said)-1]].Entry.Detail.Text)
	}
	return ""
}

// Operations lists the epoch's operations that have begun and are known to
// change something, in the order of their begins.
func (m Moment) Operations() []*Operation {
	begun := m.begun()
	operations := make([]*Operation, 0, len(begun))
	for _, op := range begun {
		if op.named <= m.Position && op.Changes() {
			operations = append(operations, op)
		}
	}
	return operations
}

func (m Moment) begun() []*Operation {
	return upTo(m.Epoch.operations, m.Position, func(op *Operation) Position { return op.Begin })
}

// Outcome is how op stands.
func (m Moment) Outcome(op *Operation) Outcome {
	switch {
	case op.End <= m.Position:
		return op.Outcome
	case m.Closed():
		return Abandoned
	default:
		return InProgress
	}
}

// Unfinished lists the operations that have begun and not ended, oldest first.
func (m Moment) Unfinished() (unfinished []*Operation) {
	for _, op := range m.begun() {
		if op.End > m.Position && op.named <= m.Position && (op.pending != nil || !m.Closed()) {
			unfinished = append(unfinished, op)
		}
	}
	return unfinished
}

// OperationsOf lists the node's operations in this epoch so far.
func (m Moment) OperationsOf(node *Node) []*Operation {
	named := func(op *Operation) Position { return op.named }
	all := upTo(node.operations, m.Position, named)
	return all[len(upTo(all, m.Epoch.Start, named)):]
}

// Subject returns the operation that best explains the node's status: the one
// that failed, the one that runs, the last that changed it, or the one that is
// planned for it. It is nil if there is none.
func (m Moment) Subject(node *Node) (subject *Operation) {
	weight := func(op *Operation) int {
		switch outcome := m.Outcome(op); {
		case outcome == Errored:
			return int(Failed)
		case outcome != Succeeded:
			return int(Running)
		case op.Op.Deletes():
			return int(CleanedUp)
		default:
			return int(op.Effect())
		}
	}
	heaviest := func(operations []*Operation) {
		for _, op := range operations {
			if subject == nil || weight(op) > weight(subject) {
				subject = op
			}
		}
	}
	heaviest(m.OperationsOf(node))
	if m.Epoch.Planned && (subject == nil || subject.Op == journal.Refresh && m.Outcome(subject) == Succeeded) {
		preview := m.history.At(m.Epoch.Start - 1)
		if planned := preview.Subject(node); planned != nil && plannedChange([]*Operation{planned}) != nil {
			return planned
		}
	}
	return subject
}

// Produced returns the state that op has produced by this moment, with any outputs
// that were registered later, and whether its outputs are known.
func (m Moment) Produced(op *Operation) (r *journal.Resource, hasOutputs bool) {
	if op.outputs.value != nil && op.outputs.at <= m.Position {
		return op.outputs.value, true
	}
	hasOutputs = op.After != nil && op.End <= m.Position && !op.Planned && op.Outcome == Succeeded && op.After.Custom
	return op.After, hasOutputs || op.Op == journal.Refresh && op.End <= m.Position
}

// Instances lists the node's instances that are in the state or being made.
func (m Moment) Instances(node *Node) []*Instance {
	instances := slices.DeleteFunc(node.Instances(m.Position), func(i *Instance) bool { return i.State(m.Position) == nil })
	for _, op := range m.OperationsOf(node) {
		if op.made != nil && m.Outcome(op) != Succeeded && op.made.State(m.Position) == nil {
			instances = append(instances, op.made)
		}
	}
	return instances
}

// ID is the provider's ID for an instance as last seen by this moment, masked if it is a secret.
func (m Moment) ID(i *Instance) string { return m.history.redactor.Redact(i.id(m.Position)) }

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
func (m Moment) StackState() *journal.Resource {
	if final := m.Epoch.final; final != nil && m.Position == m.Epoch.End {
		if i := slices.IndexFunc(final.Resources, func(r *journal.Resource) bool { return r.Type == journal.StackType }); i >= 0 {
			return final.Resources[i]
		}
		return nil
	}
	if root := m.history.root.at(m.Position); root != nil && len(root.instances) > 0 {
		return root.instances[len(root.instances)-1].State(m.Position)
	}
	return nil
}

// Forced lists the properties that force the node's replacement in this epoch,
// as far as the format says.
func (m Moment) Forced(node *Node) []string {
	for _, op := range append(slices.Clip(m.OperationsOf(node)), m.Subject(node)) {
		if op != nil && len(op.Forced) > 0 {
			return op.Forced
		}
	}
	return nil
}
