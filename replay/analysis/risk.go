package analysis

import (
	"cmp"
	"maps"
	"slices"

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
	type kind struct {
		harm   Harm
		effect replay.Status
	}
	// There are few kinds, so only they are sorted.
	byKind, count := map[kind][]Change{}, 0
	for _, node := range m.History().Nodes() {
		if change, ok := ChangeOf(m, node); ok && node.Role.IsCounted() {
			k := kind{change.Harm, change.Effect}
			byKind[k] = append(byKind[k], change)
			count++
		}
	}
	changes = make([]Change, 0, count)
	statuses := replay.Statuses()
	for _, k := range slices.SortedFunc(maps.Keys(byKind), func(a, b kind) int {
		return cmp.Or(cmp.Compare(b.harm, a.harm), slices.Index(statuses, a.effect)-slices.Index(statuses, b.effect))
	}) {
		changes = append(changes, byKind[k]...)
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
func Endangered(change Change, limit int) (users []*replay.Node) {
	op := cmp.Or(change.Removal, change.Operation)
	if change.Effect == replay.Replaced && change.Harm != Outage {
		op = change.Operation
	}
	if op.Subject() == nil {
		return nil
	}
	for _, e := range op.Subject().RequiredBy(op.Begin-1, limit) {
		users = append(users, e.Instance.Node)
	}
	return slices.Compact(users)
}
