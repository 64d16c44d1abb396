package entry

// Format is one kind of stream or state that an engine writes. Other packages
// ask about its traits, and never which format it is.
type Format struct {
	// Name is what a person calls it, such as "event log".
	Name   string
	Engine Engine
	// Rules are those that its states must keep. They are nil if none is checked.
	Rules Rules

	// FirstSequence is the number that a run begins with.
	FirstSequence int64
	// FirstIndex is the number that the format itself gives to the first resource of a base.
	FirstIndex int64
	// ChangesStatus is the exit status with which a preview may say that it found changes, or 0.
	ChangesStatus int

	// Exact is true if the entries give the whole state, in its order, as the
	// engine would save it. Otherwise they only report steps.
	Exact bool
	// Inferred is true if no engine wrote the entries: they were worked out from successive states.
	Inferred bool
	// Narrated is true if a run has times, messages and an end.
	Narrated bool
	// SkipsNumbers is true if some numbers never appear, by design.
	SkipsNumbers bool
	// MayBeUnnumbered is true if some writers give every entry the first number.
	MayBeUnnumbered bool
	// UnnamedSteps is true if a replacement looks like a plain create or delete,
	// so that only the state tells them apart.
	UnnamedSteps bool
	// DeletesLast is true if a delete waits until all else is done, unless it makes way for a replacement.
	DeletesLast bool
	// ReportsSkippedCreates is true if a create that a targeted run leaves out is reported as unchanged.
	ReportsSkippedCreates bool
	// StatesItsPlan is true if a run begins by listing the steps that it means to take.
	StatesItsPlan bool
	// EndsWithoutSummary is true if a run that fails has neither a summary nor an end.
	EndsWithoutSummary bool
	// OmitsStateEdits is true if renames, imports and other steps that only edit the state may go unreported.
	OmitsStateEdits bool
	// RevisedLater is true if what follows in the input nearly always changes how it has to be replayed.
	RevisedLater bool
	// LacksProgramOutput is true if every message that names no resource is the engine's own.
	LacksProgramOutput bool
	// StateOmitsPending is true if the engine's states do not say what was left half done.
	StateOmitsPending bool
}

// Rules say when an engine would refuse to load a state. That a resource comes
// after what it refers to, and is there only once, is checked for all of them.
type Rules interface {
	// OwnFlaw returns the rule that r breaks whatever else is in the state, or "".
	OwnFlaw(r Resource) string
	// Serves reports whether provider, which has the right URN, is the one that reference means.
	Serves(provider *Resource, reference *Provider) bool
	// FlawWithoutProvider returns the rule that r breaks when nothing before it serves it, or "".
	FlawWithoutProvider(r Resource) string
	// ChecksEveryReference is false if only parents, providers and plain dependencies must exist.
	ChecksEveryReference() bool
}
