package replay

import "stacktail/journal/entry"

// Outcome is how an operation stands.
type Outcome uint8

// The outcomes.
const (
	InProgress Outcome = iota
	Succeeded
	Errored
	// Abandoned means that the epoch ended and the operation did not.
	Abandoned
	// Deferred means that its provider has left it for a later run to finish.
	Deferred
)

func (o Outcome) String() string {
	return [...]string{
		InProgress: "running", Succeeded: "succeeded", Errored: "failed", Abandoned: "pending", Deferred: "awaiting",
	}[o]
}

// Ticks is a length on an epoch's axis: milliseconds if it is timed, and entries if not.
type Ticks int64

// Operation is one step on one resource. Its fields tell all that the history
// knows; [Moment.Outcome] tells how it stood at an earlier entry.
type Operation struct {
	// Node is nil while the entries have not said which resource it is about.
	Node       *Node
	Begin, End Position
	Op         entry.Op
	Outcome    Outcome
	// Planned marks a step of a preview.
	Planned bool
	// Inferred is true if Follows comes from the order of the entries, because dependencies were not known.
	Inferred bool

	drifted bool
	// confirmed is true once the engine has finished planning a planned step.
	confirmed bool
	// counted is the total that it has been added to, or Absent.
	counted Status
	// named is the position from which Node is known.
	named Position

	// Before and After are the states on either side; either may be nil.
	Before, After *entry.Resource
	// Follows is the operation before it on its longest chain, and Lead that chain's length.
	Follows *Operation
	Lead    Ticks

	id int64
	// subject is the instance that it works on or replaces, and made the one that it makes.
	subject, made *Instance
	pending       *pendingFact
	// from and to are its place on the axis.
	from, to Ticks
	// detail is that of its first entry, or nil.
	detail *entry.Detail
	// sequel is nil unless something was added to it after its end.
	sequel *sequel
}

// sequel is what later entries add to an operation.
type sequel struct {
	// outputs is the state that a later outputs entry gave the resource.
	outputs change[*entry.Resource]
	// failure is the finding about it, and errorText the masked message in that.
	failure   *Finding
	errorText string
}

func (o *Operation) withSequel() *sequel {
	if o.sequel == nil {
		o.sequel = new(sequel)
	}
	return o.sequel
}

// Error is the provider's message, masked, if the operation failed and there is one.
func (o *Operation) Error() string {
	if o.sequel == nil {
		return ""
	}
	return o.sequel.errorText
}

// Forced lists the properties that forced a replacement, if the format says.
func (o *Operation) Forced() []string {
	if o.detail == nil {
		return nil
	}
	return o.detail.Forced
}

// Reason is why the step is needed, where the format says so in words, as in "it is tainted".
func (o *Operation) Reason() string {
	if o.detail == nil || o.Op == entry.Other {
		return ""
	}
	return o.detail.Text
}

// Name is that of the step, as in "create-replacement".
func (o *Operation) Name() string {
	if o.Op == entry.Other && o.detail != nil {
		return o.detail.Text
	}
	return o.Op.String()
}

// Subject is the instance that the operation works on or replaces, or nil.
func (o *Operation) Subject() *Instance { return o.subject }

// Doing names the operation while it runs: "deleting the original".
func (o *Operation) Doing() string {
	switch {
	case o.retains(), o.Op == entry.RemovePendingReplace:
		return "dropping from the state"
	case o.Op == entry.CreateReplacement:
		return "creating the replacement"
	case o.Op == entry.DeleteReplaced:
		return "deleting the original"
	case o.Op == entry.Refresh:
		return "refreshing"
	case o.Op == entry.Replace:
		return "replacing"
	case o.Op == entry.Other:
		return "the step " + o.Name()
	case o.Op.Pending() != "":
		return o.Op.Pending()
	default:
		return "checking"
	}
}

// Changes reports whether the operation is more than a confirmation that
// nothing needs doing.
func (o *Operation) Changes() bool { return o.Op != entry.Same && o.Op != entry.NoOp }

func (o *Operation) creates() bool {
	return o.Op == entry.Create || o.Op == entry.Import || o.Op.Replaces()
}

// retains reports whether it takes a resource out of the state and leaves the real thing alone.
func (o *Operation) retains() bool {
	return o.Op == entry.Discard || o.Op == entry.DiscardReplaced ||
		o.Op.Deletes() && o.Before != nil && (o.Before.Retained || o.Before.External)
}

// makesWay reports whether it takes an instance out of the state before its replacement is made.
func (o *Operation) makesWay() bool {
	return (o.Op == entry.DeleteReplaced || o.Op == entry.DiscardReplaced) && o.Before != nil && !o.Before.Delete
}

// DeletesFirst reports whether it deletes a real resource before its replacement is made.
func (o *Operation) DeletesFirst() bool { return o.makesWay() && o.Before.Custom && !o.retains() }

// Destroys reports whether it deletes a real resource, or an old copy of one.
func (o *Operation) Destroys() bool { return o.Op.Deletes() && !o.retains() }

// Effect is the status that the operation gives its node, or in a preview would give it.
func (o *Operation) Effect() Status {
	switch {
	case o.Op == entry.Refresh && o.After == nil:
		return Gone
	case o.Op == entry.Refresh && o.drifted:
		return Drifted
	case o.Op == entry.Update, o.Op == entry.Other:
		return Updated
	case o.Op == entry.Create:
		return Created
	case o.Op == entry.Import:
		return Imported
	case o.Op.Replaces(), o.makesWay():
		return Replaced
	case o.Op == entry.DeleteReplaced, o.Op == entry.DiscardReplaced, o.Op == entry.RemovePendingReplace,
		o.Op.Deletes() && o.Before != nil && o.Before.Delete:
		return CleanedUp
	case o.retains():
		return Retained
	case o.Op.Deletes():
		return Deleted
	case o.Renames():
		return Renamed
	default:
		return Unchanged
	}
}

// Renames reports whether the step gives its resource another URN.
func (o *Operation) Renames() bool {
	return o.Before != nil && o.After != nil && len(o.After.Aliases()) > 0 && o.Before.URN != o.After.URN
}

// Length is that of the longest chain that ends with the operation, if the operation ends at to.
func (o *Operation) Length(to Ticks) Ticks {
	if !o.Changes() {
		return o.Lead
	}
	return o.Lead + to - o.from
}
