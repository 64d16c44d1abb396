package entry

import "math"

// Kind says what an entry does.
type Kind uint8

// The kinds of entry.
const (
	// Begin starts an operation.
	Begin Kind = iota
	// Success ends an operation: State joins the state, and the references apply.
	Success
	// Failure ends an operation that failed.
	Failure
	// Refreshed ends a refresh: State takes the place of Remove, or it is gone.
	Refreshed
	// Outputs puts State in the place of Remove.
	Outputs
	// Mark applies MarkDelete or MarkPending outside any operation.
	Mark
	// Write replaces the base with the Snapshot of its [Change].
	Write
	// Rebuild makes the current state the base.
	Rebuild
	// Migrate rearranges the base as the Migration of its [Change] says.
	Migrate
	// Amend changes only the state's [Metadata].
	Amend
	// Prelude, Summary and End frame a run in a narrated format.
	Prelude
	Summary
	End
	// Message is a diagnostic, a policy violation or program output.
	Message
	// Note is known, and has no effect.
	Note
	// Unknown comes from a newer engine.
	Unknown
)

var kindNames = [...]string{
	Begin: "begin", Success: "success", Failure: "failure", Refreshed: "refreshed", Outputs: "outputs",
	Mark: "mark", Write: "write", Rebuild: "rebuild", Migrate: "migrate", Amend: "amend",
	Prelude: "prelude", Summary: "summary", End: "end", Message: "message", Note: "note", Unknown: "unknown",
}

func (k Kind) String() string { return kindNames[k] }

// OfOperation reports whether entries of this kind are about a step on one resource.
func (k Kind) OfOperation() bool {
	return k == Begin || k == Success || k == Failure || k == Refreshed || k == Outputs
}

// Entry is one thing that happened in a run. It is not changed once a log has it.
type Entry struct {
	Format *Format
	// Seq is the sequence number. In an unnumbered stream it is the position.
	Seq int64
	// Time is in Unix milliseconds, or 0 if the format has no clock.
	Time int64
	// Operation is the same on the begin and the end of one operation.
	Operation int64
	Line      int32

	Kind Kind
	// Op is NoOp where the format does not say.
	Op Op
	// Planning marks a step of a preview, which changes nothing.
	Planning bool
	// Partial marks a Success that left a resource behind but failed.
	Partial bool
	// Awaited marks a Failure that is none: the provider has left the step for a later run.
	Awaited bool
	// Drifted marks the end of a refresh that says it found changes.
	Drifted bool
	// Instant marks a Success that has no begin by design, or the Note of a step that is done.
	Instant bool
	// OutputsOnly limits an Outputs entry to the outputs of State.
	OutputsOnly bool

	// State is the resource that a Begin works on, or that an end produced.
	State *Resource
	// Old is the resource before the step, in formats that repeat it.
	Old *Resource

	Remove, MarkDelete, MarkPending Ref

	// Detail is nil on most entries.
	Detail *Detail
	// Raw is the record that the entry was read from.
	Raw    Raw
	Digest Digest
}

// LatestTime is in the year 2255, which keeps every length of time within a time.Duration.
const LatestTime = 9_000_000_000_000

// SetUnknown makes e an entry that has something, named by what, that is not understood.
func (e *Entry) SetUnknown(what string) { e.Kind, e.Detail = Unknown, &Detail{Text: what} }

// IsOutput reports whether e is a message that tells nothing of the state or the outcome.
func (e *Entry) IsOutput() bool {
	d := e.Detail
	return e.Kind == Message && d.Severity == Info && !d.Policy && !d.ChangesState && !d.HoldsOutputs && d.Result == ""
}

// Change returns what e does to the state as a whole, or nil.
func (e *Entry) Change() *Change {
	if e.Detail == nil {
		return nil
	}
	return e.Detail.Change
}

// Detail holds what only a few kinds of entry have.
type Detail struct {
	// Text is a Message, or the reason for a step, or names what any other entry is.
	Text     string
	URN      string
	Severity Severity
	// Ephemeral marks a status line that the next one supersedes.
	Ephemeral bool
	// Policy marks a message from a policy pack.
	Policy bool
	// Debug marks a message that was meant for the engine's own developers.
	Debug bool
	// OnlyVerdict marks a message that says nothing but how the run ended.
	OnlyVerdict bool
	// ChangesState marks a message that announces a change to the state which no entry describes.
	ChangesState bool
	// HoldsOutputs marks a message that lists the stack's outputs.
	HoldsOutputs bool
	// MayBeNeedless marks a planned update that is passed over in silence if it turns out to change nothing.
	MayBeNeedless bool
	// Unknown marks a step whose name, in Text, is not known.
	Unknown bool
	// Unchanged is the number of unchanged resources that a Summary gives.
	Unchanged int32
	// Result is the outcome that a Summary or a Message announces, if it announces one.
	Result Result
	// Command is the engine's verb for the run, such as "destroy", if a Summary gives it.
	Command string
	// Forced lists the properties that forced a replacement.
	Forced []string
	Change *Change
}

// Change is what an entry does to the state as a whole.
type Change struct {
	Snapshot  *Snapshot
	Migration *Migration
	// Amend returns the metadata after the entry, given that before it, which may be nil.
	Amend func(Metadata) Metadata
	// OnlyOnce is true if a second Amend entry with the same Text is a fault.
	OnlyOnce bool
}

// Severity grades a message or a finding. A greater value is graver.
type Severity uint8

// The severities.
const (
	Info    Severity = 0
	Warning Severity = 1
	Error   Severity = 2
)

func (s Severity) String() string {
	return [...]string{Info: "info", Warning: "warning", Error: "error"}[s]
}

// Result is the outcome of a run, or empty if the input does not say.
type Result string

// The outcomes.
const (
	Succeeded Result = "succeeded"
	Failed    Result = "failed"
	Canceled  Result = "canceled"
)

// ParseResult returns "" for a text that names no outcome.
func ParseResult(text string) Result {
	for _, result := range []Result{Succeeded, Failed, Canceled} {
		if text == string(result) {
			return result
		}
	}
	return ""
}

// Ref names a resource in the state. The zero value names none.
type Ref struct {
	N    int32
	By   Lookup
	When Condition
}

// NewRef returns a reference by a number. One that is out of range stays one that names nothing.
func NewRef(by Lookup, n int64) Ref {
	return Ref{By: by, N: int32(max(math.MinInt32, min(n, math.MaxInt32)))}
}

// Lookup is the way in which a [Ref] names its resource.
type Lookup uint8

// The ways to name a resource.
const (
	// ByIndex means that N is an index into the base, from 0.
	ByIndex Lookup = iota + 1
	// ByOperation means that N is the operation that produced the resource.
	ByOperation
	// ByOld means the resource with the URN and ID of the entry's Old.
	ByOld
	// ByName means the live resource with the URN of the entry's State, if there is one.
	ByName
)

// Condition limits a [Ref] to resources in a certain state.
type Condition uint8

// The conditions. The zero value is no condition.
const (
	IfPendingReplacement Condition = iota + 1
	UnlessPendingReplacement
)

// SetSucceeded makes e the successful end of its step, in a format that only
// reports steps. It sets what the step does to the resource that Old or State names.
func (e *Entry) SetSucceeded() {
	old := Ref{By: ByOld}
	if e.Old == nil {
		old = Ref{By: ByName}
	}
	e.Kind = Success
	switch {
	case e.Op == Refresh:
		e.Kind, e.Remove = Refreshed, old
	case (e.Op == DeleteReplaced || e.Op == DiscardReplaced) && !e.Old.Delete:
		e.MarkPending = old
	case e.Op.Replaces():
		e.MarkDelete = old
		old.When = IfPendingReplacement
		e.Remove = old
	default:
		e.Remove = old
	}
}
