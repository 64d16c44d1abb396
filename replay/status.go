package replay

import "slices"

// Status is where a resource stands in an epoch.
type Status uint8

// The statuses. Their order means nothing; see [Statuses].
const (
	// Absent means that the node is not part of the stack at this position.
	Absent Status = iota
	// Idle means that it exists, and the run has not come to it.
	Idle
	Unchanged
	Drifted
	Renamed
	// CleanedUp means that an old copy of it was deleted.
	CleanedUp
	Updated
	Imported
	// Gone means that a refresh found that it no longer exists.
	Gone
	Created
	Replaced
	// Retained means that it left the state, and was not deleted.
	Retained
	Deleted
	// OldCopy means that an instance which was replaced still awaits its delete.
	OldCopy
	// AwaitingReplacement means that it was deleted first, and the run has yet to make its replacement.
	AwaitingReplacement
	// NotRecreated means that it was deleted first, and no run is making its replacement.
	NotRecreated
	// NotStarted means that the preview planned a change of which no step has begun.
	NotStarted
	Running
	// Awaited means that its provider has left an operation for a later run to finish.
	Awaited
	// Interrupted means that an operation on it began and never ended.
	Interrupted
	Failed
	statusCount
)

var gravestFirst = []Status{
	Failed, NotRecreated, Interrupted, Awaited, Running, AwaitingReplacement, OldCopy, NotStarted,
	Deleted, Retained, Replaced, Created, Gone, Imported, Updated, CleanedUp, Renamed, Drifted, Unchanged, Idle,
}

// Statuses lists every status but [Absent], the one that most needs a person first.
func Statuses() []Status { return slices.Clone(gravestFirst) }

var gravity = func() (gravity [statusCount]int) {
	for i, status := range gravestFirst {
		gravity[status] = len(gravestFirst) - i
	}
	return gravity
}()

// Outweighs reports whether s comes before other in [Statuses].
func (s Status) Outweighs(other Status) bool { return gravity[s] > gravity[other] }

func graver(a, b Status) Status {
	if b.Outweighs(a) {
		return b
	}
	return a
}

// Quiet reports whether the status is of no interest until someone asks.
func (s Status) Quiet() bool { return s == Absent || s == Idle || s == Unchanged }

// Urgent reports whether the resource is running or needs a person now.
func (s Status) Urgent() bool {
	return s == Failed || s == NotRecreated || s == Interrupted || s == Awaited || s == Running
}

// isWork reports whether a step with this effect changes a resource or takes it out of the state.
func (s Status) isWork() bool { return !s.Quiet() && s != Drifted && s != Renamed && s != Gone }
