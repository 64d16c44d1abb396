package replay

import (
	"stacktail/journal"
)

// Outcome is how an operation stands.
type Outcome uint8

// The outcomes.
const (
	InProgress Outcome = iota
	Succeeded
	Errored
	// Abandoned: the epoch ended and the operation did not.
	Abandoned
)

func (o Outcome) String() string {
	return [...]string{"running", "succeeded", "failed", "pending"}[o]
}

// Operation is one step on one resource. Its fields tell all that the history
// knows; [Moment.Outcome] tells how it stood at an earlier entry.
type Operation struct {
	// Node is nil while the journal has not said which resource it is about.
	Node       *Node
	Begin, End Position
	Op         journal.Op
	Outcome    Outcome
	// Planned marks a step of a preview.
	Planned bool

	drifted  bool
	inferred bool
	// named is the position from which Node is known.
	named Position

	// Before and After are the states on either side; either may be nil.
	Before, After *journal.Resource
	// Forced lists the properties that forced a replacement, if the format says.
	Forced []string
	// Error is the provider's message, masked, if it failed and there is one.
	Error string

	id int64
	// subject is the instance that it works on or replaces, and made the one that it makes.
	subject, made *Instance
	pending       *pendingFact
	// outputs is the state that a later outputs entry gave the resource.
	outputs change[*journal.Resource]
	// follows is the operation before it on its longest chain, and lead that chain's length.
	follows *Operation
	lead    Ticks
	// from and to are its place on the axis.
	from, to Ticks
}

// Doing names the operation while it runs: "deleting the original".
func (o *Operation) Doing() string {
	switch o.Op {
	case journal.CreateReplacement:
		return "creating the replacement"
	case journal.DeleteReplaced:
		return "deleting the original"
	case journal.Discard, journal.DiscardReplaced, journal.RemovePendingReplace:
		return "dropping from the state"
	case journal.Refresh:
		return "refreshing"
	case journal.Replace:
		return "replacing"
	default:
		if pending := o.Op.Pending(); pending != "" {
			return pending
		}
		return "checking"
	}
}

// Changes reports whether the operation is more than a confirmation that
// nothing needs doing.
func (o *Operation) Changes() bool { return o.Op != journal.Same && o.Op != journal.NoOp }

func (o *Operation) creates() bool {
	return o.Op == journal.Create || o.Op == journal.Import || o.Op.Replaces()
}

// beforeReplacing reports whether it is the delete of a delete-before-replace.
func (o *Operation) beforeReplacing() bool {
	return (o.Op == journal.DeleteReplaced || o.Op == journal.DiscardReplaced) && o.Before != nil && !o.Before.Delete
}

// result is the status that its success gives a node.
func (o *Operation) result() Status {
	switch {
	case o.Op == journal.Refresh && o.After == nil:
		return Gone
	case o.Op == journal.Refresh && o.drifted:
		return Drifted
	case o.Op == journal.Update:
		return Updated
	case o.Op == journal.Create:
		return Created
	case o.Op == journal.Import:
		return Imported
	case o.Op.Replaces(), o.beforeReplacing():
		return Replaced
	case o.Op.Deletes(), o.Op == journal.RemovePendingReplace:
		return CleanedUp
	default:
		return Unchanged
	}
}

// Effect is the status that the operation gives its node, or in a preview would give it.
func (o *Operation) Effect() Status {
	status := o.result()
	switch {
	case status == CleanedUp && (o.Op == journal.Delete || o.Op == journal.Discard) && (o.Before == nil || !o.Before.Delete):
		return Deleted
	case status == Unchanged && o.Before != nil && o.After != nil && len(o.After.Aliases) > 0 && o.Before.URN != o.After.URN:
		return Renamed
	default:
		return status
	}
}
