package analysis

import (
	"cmp"
	"slices"

	"stacktail/journal/entry"
	"stacktail/replay"
)

// Change is what a run does to one resource, or in a preview would do.
type Change struct {
	Node *replay.Node
	// Effect is the status that it gives the resource.
	Effect replay.Status
	// Operation is the step whose states show the difference.
	Operation *replay.Operation
	// Removal is the step that takes an instance out of the state, or nil.
	Removal *replay.Operation
	Harm    Harm
}

// Harm grades a change. A greater value is graver.
type Harm uint8

// The grades.
const (
	// Harmless changes destroy nothing.
	Harmless Harm = 0
	// Cleanup deletes only an old copy.
	Cleanup Harm = 1
	// Replacement makes a new instance, and then deletes the old one.
	Replacement Harm = 2
	// Deletion deletes a resource for good.
	Deletion Harm = 3
	// Outage deletes a resource before its replacement exists.
	Outage Harm = 4
)

// Changes lists what the epoch has changed, or tried to, the most harmful first.
// It leaves out what the engine leaves out of its counts.
func Changes(m replay.Moment) (changes []Change) {
	for _, node := range m.History().Nodes() {
		if change, ok := ChangeOf(m, node); ok && node.Role.IsCounted() {
			changes = append(changes, change)
		}
	}
	slices.SortFunc(changes, byHarm)
	return changes
}

func byHarm(a, b Change) int {
	switch {
	case a.Harm != b.Harm:
		return cmp.Compare(b.Harm, a.Harm)
	case a.Effect == b.Effect:
		return cmp.Compare(a.Node.ID, b.Node.ID)
	case a.Effect.Outweighs(b.Effect):
		return -1
	default:
		return 1
	}
}

// UpdateChanges turns the [Changes] of another moment into those of m, and may reuse their memory.
// If m is a few steps away it looks only at the resources of those steps, which keeps a frame short.
func UpdateChanges(changes []Change, other, m replay.Moment) []Change {
	const fewSteps = 64
	from, to := min(other.Position, m.Position), max(other.Position, m.Position)
	if other.Epoch != m.Epoch || to-from > fewSteps || other.Closed() || m.Closed() {
		return Changes(m)
	}
	for at := from + 1; at <= to; at++ {
		step := m.History().Step(at)
		if kind := step.Entry.Kind; !kind.OfOperation() && kind != entry.Message {
			return Changes(m) // It may concern any number of resources.
		}
		node := step.Node
		if step.Operation != nil {
			node = step.Operation.Node
		}
		if node == nil {
			continue
		}
		changes = slices.DeleteFunc(changes, func(c Change) bool { return c.Node == node })
		if change, ok := ChangeOf(m, node); ok && node.Role.IsCounted() {
			i, _ := slices.BinarySearchFunc(changes, change, byHarm)
			changes = slices.Insert(changes, i, change)
		}
	}
	return changes
}

// ChangeOf sums up the node's operations in the epoch, and reports whether any of them changes it.
func ChangeOf(m replay.Moment, node *replay.Node) (change Change, ok bool) {
	change.Node = node
	for _, op := range m.OperationsOf(node) {
		effect := op.Effect()
		if effect.Quiet() || m.IsUnfinishedRefresh(op) {
			continue
		}
		if op.Op.Deletes() && (change.Removal == nil || harmOf(op) > harmOf(change.Removal)) {
			change.Removal = op
		}
		// The delete of a replacement has no new state to compare with.
		if effect.Outweighs(change.Effect) || effect == change.Effect && op.After != nil {
			change.Effect, change.Operation = effect, op
		}
		change.Harm = max(change.Harm, harmOf(op))
	}
	return change, change.Operation != nil
}

func harmOf(op *replay.Operation) Harm {
	switch effect := op.Effect(); {
	case op.DeletesFirst():
		return Outage
	case effect == replay.Deleted:
		return Deletion
	case effect == replay.Replaced:
		return Replacement
	case effect == replay.CleanedUp && op.Destroys():
		return Cleanup
	default:
		return Harmless
	}
}

// Endangered lists, up to limit, the resources that required what a change
// removes or replaces, as things stood just before its step.
func Endangered(m replay.Moment, change Change, limit int) (users []*replay.Node) {
	op := cmp.Or(change.Removal, change.Operation)
	if change.Effect == replay.Replaced && change.Harm != Outage {
		op = change.Operation
	}
	if op.Subject() == nil {
		return PlannedUsers(m, change.Node, limit)
	}
	for _, e := range op.Subject().RequiredBy(op.Begin-1, limit) {
		users = append(users, e.Instance.Node)
	}
	return slices.Compact(users)
}

// PlannedUsers lists up to limit of the existing resources whose planned steps declare a dependency
// on node. A preview without a base has no instances to ask.
func PlannedUsers(m replay.Moment, node *replay.Node, limit int) (users []*replay.Node) {
	exists := func(n *replay.Node) bool {
		return slices.ContainsFunc(m.OperationsOf(n), func(op *replay.Operation) bool { return op.Before != nil })
	}
	if !exists(node) {
		return nil
	}
	for _, user := range slices.Compact(slices.Clone(node.Dependents())) {
		if needs, _ := user.Needs(m.Position); exists(user) && slices.Contains(needs, node) {
			if users = append(users, user); len(users) == limit {
				break
			}
		}
	}
	return users
}
