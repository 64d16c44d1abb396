package replay

import (
	"slices"

	"stacktail/journal/entry"
)

// Operations lists the epoch's operations that have begun and are known to
// change something, in the order of their begins.
func (m Moment) Operations() []*Operation {
	begun := m.begun()
	operations := make([]*Operation, 0, len(begun))
	for _, op := range begun {
		if op.named <= m.Position && op.Planned == m.Epoch.Preview && (op.Changes() || op.Outcome == Errored) {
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

// Produced returns the state that op has produced by this moment, with any outputs
// that were registered later, and whether its outputs are known.
func (m Moment) Produced(op *Operation) (r *entry.Resource, hasOutputs bool) {
	if op.sequel != nil && op.sequel.outputs.value != nil && op.sequel.outputs.at <= m.Position {
		return op.sequel.outputs.value, true
	}
	hasOutputs = op.After != nil && op.End <= m.Position && !op.Planned && op.Outcome == Succeeded && op.After.Custom
	return op.After, hasOutputs || op.Op == entry.Refresh && op.End <= m.Position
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

// Forced lists the properties that force the node's replacement in this epoch,
// as far as the format says.
func (m Moment) Forced(node *Node) []string {
	for _, op := range m.since(node, m.Epoch.planFrom) {
		if len(op.Forced()) > 0 {
			return op.Forced()
		}
	}
	return nil
}

// Extent is where op lies on the axis. One that has not ended reaches to elapsed.
func (m Moment) Extent(op *Operation, elapsed Ticks) (from, to Ticks) {
	if op.End <= m.Position {
		elapsed = op.to
	}
	return op.from, elapsed
}

// since lists the node's operations that were named after a position and by this moment.
func (m Moment) since(node *Node, from Position) []*Operation {
	named := func(op *Operation) Position { return op.named }
	all := upTo(node.operations, m.Position, named)
	return all[len(upTo(all, from, named)):]
}

// OperationsOf lists the node's operations in this epoch so far. In a preview, those are planned ones.
func (m Moment) OperationsOf(node *Node) []*Operation {
	operations := m.since(node, m.Epoch.Start)
	// A run that states its plan does so before it carries any of it out.
	for !m.Epoch.Preview && len(operations) > 0 && operations[0].Planned {
		operations = operations[1:]
	}
	return operations
}

// PlanFor lists the steps that were planned for the node, in this epoch or in the preview that it carries out.
func (m Moment) PlanFor(node *Node) []*Operation {
	operations := m.since(node, m.Epoch.planFrom)
	if i := slices.IndexFunc(operations, func(op *Operation) bool { return !op.Planned }); i >= 0 {
		return operations[:i:i]
	}
	return slices.Clip(operations)
}

// DeletesFirst reports whether the node is deleted before its replacement is made, or is to be.
func (m Moment) DeletesFirst(node *Node) bool {
	return slices.ContainsFunc(m.since(node, m.Epoch.planFrom), (*Operation).DeletesFirst)
}

// Subject returns the operation that best explains the node's status: the one
// that failed, the one that runs, the last that changed it, or the one that is
// planned for it. It is nil if there is none.
func (m Moment) Subject(node *Node) *Operation {
	subject := m.gravest(m.OperationsOf(node))
	if m.Epoch.Planned && (subject == nil || subject.Op == entry.Refresh && m.Outcome(subject) == Succeeded) {
		if planned := m.gravest(m.PlanFor(node)); planned != nil && planned.Effect().isWork() {
			return planned
		}
	}
	return subject
}

func (m Moment) gravest(operations []*Operation) (gravest *Operation) {
	explains := func(op *Operation) Status {
		switch outcome := m.Outcome(op); {
		case outcome == Errored:
			return Failed
		case outcome != Succeeded:
			return Running
		case op.Op.Deletes():
			return CleanedUp // A replacement says more than the delete that goes with it.
		default:
			return op.Effect()
		}
	}
	for _, op := range operations {
		if gravest == nil || explains(op).Outweighs(explains(gravest)) {
			gravest = op
		}
	}
	return gravest
}

// IsUnfinishedRefresh reports whether op is a refresh that has not said what it found.
func (m Moment) IsUnfinishedRefresh(op *Operation) bool {
	return op.Op == entry.Refresh && (m.Outcome(op) != Succeeded || op.Planned && !op.confirmed)
}
