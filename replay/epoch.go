package replay

import (
	"time"

	"stacktail/journal/entry"
)

// Epoch is one run, from its base to its last entry.
type Epoch struct {
	// Number counts from 1.
	Number int
	// Start is the position of the base, and End that of the last entry so far.
	Start, End Position
	// Format is that of its entries or, if it has none, of a state.
	Format *entry.Format
	Source string
	// Stack names what was deployed, or is empty if nothing has said.
	Stack string
	// Command is the verb that its summary gives, such as "destroy". It is empty for an ordinary update.
	Command string
	Preview bool
	// Timed is true if the entries have a clock.
	Timed bool
	// Planned is true if what the run means to do is known, from a preview just before it.
	Planned bool
	// Graph is nil unless the input says which of its steps wait for which.
	Graph *StepGraph
	// Header is nil unless the epoch comes from a recording, and Exit until its command has ended.
	Header *entry.Header
	Exit   *entry.Exit

	base, final *entry.Snapshot
	// planFrom is the position after which its plan is found.
	planFrom   Position
	operations []*Operation
	// warnings are some of the messages.
	messages, warnings []Position
	result             varying[entry.Result]
	totals             [statusCount]varying[int32]
	// closed is the position from which nothing runs any more.
	closed Position
	// ended is true if the run itself said that it was over.
	ended bool
	// lack is what its input leaves out, which matters only if no run follows to show it.
	lack string
	// hasUnplacedError is true once an error has named no step, so that what it blocks is not known.
	hasUnplacedError bool
	// notDestroy is the first position that shows that this is no destroy.
	notDestroy Position
	// firstPending is the index of its first fact in the pendingSet.
	firstPending int
	findings

	progress
}

// progress is what the replayer notes while it applies an epoch. No query needs it.
type progress struct {
	// applied and nextNotice count the entries and the notices that have been taken.
	applied, nextNotice int
	// hasEntries is true if the log has any, whether or not they have been applied.
	hasEntries bool
	// started is true once the state is no longer the base.
	started bool
	// involved lists the nodes whose standing is particular to this epoch.
	involved []*Node
	// finalByURN indexes the state that closes an epoch whose entries lack references.
	finalByURN map[string][]*entry.Resource
	// afterCommand is the state that the recorded command left, which may be a later epoch's final state.
	afterCommand *entry.Snapshot
	missingBase  bool
	reconciled   bool
	// hasEnd is true once an entry has ended the run.
	hasEnd     bool
	hasFailure bool
	// amended holds the kinds of amendment that may come only once, and have.
	amended map[string]bool
}

// Entries is the number of entries so far.
func (p *Epoch) Entries() int { return int(p.End - p.Start) }

// Base is the state that the epoch began with. It is nil if the epoch started
// from the end of the one before, or from nothing.
func (p *Epoch) Base() *entry.Snapshot { return p.base }

// HasFinal reports whether a state from after the run closed the epoch.
func (p *Epoch) HasFinal() bool { return p.final != nil }

// NeverBegan reports whether the epoch is a recorded command that ended without a single entry of its own.
func (p *Epoch) NeverBegan() bool { return p.Exit != nil && p.applied == 0 }

// Resolution is how far the epoch's times may be off, or 0 if each entry was timed as it came.
func (p *Epoch) Resolution() time.Duration {
	if p.Header == nil {
		return 0
	}
	return time.Duration(p.Header.Resolution) * time.Millisecond
}

// Terms are the words of the epoch's engine.
func (p *Epoch) Terms() *entry.Terms { return p.Format.Engine.Terms() }

func (p *Epoch) isOpen() bool { return p.closed == never }

// HasOperations reports whether it has any step on a resource, planned or real.
func (p *Epoch) HasOperations() bool { return len(p.operations) > 0 }
