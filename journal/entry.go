package journal

// Format is the kind of stream that an entry came from.
type Format uint8

// The formats that carry entries. The zero value is that of an epoch with none.
const (
	Shipping Format = iota + 1
	Draft
	Events
)

func (f Format) String() string {
	return [...]string{"state", "journal", "draft journal", "event log"}[f]
}

// FirstSequence is the number that a run in this format begins with.
func (f Format) FirstSequence() int64 {
	if f == Events {
		return 0
	}
	return 1
}

// Kind says what an entry does.
type Kind uint8

// The kinds of entry. Those from Prelude on leave the state as it is.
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
	// Write replaces the base with Detail.Snapshot.
	Write
	// Rebuild makes the current state the base.
	Rebuild
	// Migrate rearranges the base as Detail.Migration says.
	Migrate
	// Secrets, Extension and Snippets change the state's [Extras].
	Secrets
	Extension
	Snippets
	// Prelude, Summary and End frame a run in an event log.
	Prelude
	Summary
	End
	// Message is a diagnostic, a policy violation or program output.
	Message
	// Note is known, and has no effect.
	Note
	// Unknown comes from a newer Pulumi.
	Unknown
)

func (k Kind) String() string {
	return [...]string{
		"begin", "success", "failure", "refreshed", "outputs", "mark", "write", "rebuild", "migrate",
		"secrets", "extension", "snippets", "prelude", "summary", "end", "message", "note", "unknown",
	}[k]
}

// Entry is one journal entry or event. It is not changed once a [Log] has it.
type Entry struct {
	// Seq is the sequence number; in an unsequenced log, the position from 0.
	Seq int64
	// Time is in Unix milliseconds, or 0 if the format has no clock.
	Time int64
	// Operation is the same on the begin and the end of one operation.
	Operation int64
	Line      int32

	Format Format
	Kind   Kind
	// Op is NoOp where the format does not say.
	Op Op
	// Planning marks a step of a preview, which changes nothing.
	Planning bool
	// Partial marks a Success that left a resource behind but failed.
	Partial bool
	// Drifted marks the end of a refresh that says it found changes.
	Drifted bool
	// Instant marks a Success that has no begin by design.
	Instant bool
	// OutputsOnly limits an Outputs entry to the outputs of State.
	OutputsOnly bool
	byteStrings bool

	// State is the resource that a Begin works on, or that an end produced.
	State *Resource
	// Old is the resource before the step, in formats that repeat it.
	Old *Resource

	Remove, MarkDelete, MarkPending Ref

	// Detail is nil on most entries.
	Detail *Detail
	raw    rawValue
	digest uint64
}

// Detail holds what only a few kinds of entry have.
type Detail struct {
	// Text is a Message, or names what a Note or an Unknown entry is.
	Text     string
	URN      string
	Severity Severity
	// Ephemeral marks a status line that the next one supersedes.
	Ephemeral bool
	// Policy marks a message from a policy pack.
	Policy bool
	// Result is the outcome that a Summary gives, if it gives one.
	Result Result
	// Forced lists the properties that forced a replacement.
	Forced []string

	Snapshot  *Snapshot
	Migration *Migration

	amendment Extras
}

// Severity grades a message or a finding.
type Severity uint8

// The severities, in rising order.
const (
	Info Severity = iota
	Warning
	Error
)

func (s Severity) String() string { return [...]string{"info", "warning", "error"}[s] }

// Result is the outcome of a run, or empty if the input does not say.
type Result string

// The outcomes that Pulumi reports.
const (
	Succeeded Result = "succeeded"
	Failed    Result = "failed"
	Canceled  Result = "canceled"
)

// Ref names a resource in the state. The zero value names none.
type Ref struct {
	N    int64
	By   Address
	When Condition
}

// Address is the way in which a [Ref] names its resource.
type Address uint8

// The ways to name a resource.
const (
	// ByIndex: N is an index into the base, from 0.
	ByIndex Address = iota + 1
	// ByOperation: N is the operation that produced the resource.
	ByOperation
	// ByOld: the resource with the URN and ID of the entry's Old.
	ByOld
	// ByName: the live resource with the URN of the entry's State, if there is one.
	ByName
)

// Condition limits a [Ref] to resources in a certain state.
type Condition uint8

// The conditions. The zero value is no condition.
const (
	IfPendingReplacement Condition = iota + 1
	UnlessPendingReplacement
)

// Migration describes the base that a state migration leaves.
type Migration struct {
	// Layout lists the new base in order.
	Layout []Placement
	// Patches give new states to resources that stay.
	Patches []Patch
	// Fault says why the migration cannot be applied to any base, or is empty.
	Fault string
}

// Placement is a new resource or, if Inserted is nil, the old base's at Index.
type Placement struct {
	Index    int64
	Inserted *Resource
}

// Patch replaces the state of one resource.
type Patch struct {
	Target Ref
	State  *Resource
}
