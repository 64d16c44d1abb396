package entry

// Record is one thing that a [Reader] found. It is one of the types of this
// package that have the method isRecord.
type Record interface{ isRecord() }

func (*Entry) isRecord()     {}
func (*Snapshot) isRecord()  {}
func (*Notice) isRecord()    {}
func (*Header) isRecord()    {}
func (*Exit) isRecord()      {}
func (*Sensitive) isRecord() {}
func (Several) isRecord()    {}
func (InOrder) isRecord()    {}

// Several is any number of records that one piece of text gave.
type Several []Record

// InOrder makes records that depend on what came before. It is called once,
// after the records before it, and never at the same time as another.
type InOrder func(emit func(Record))

// Sensitive holds values that the input has in the clear, so that they can be
// masked wherever else they turn up.
type Sensitive struct {
	// Secrets were marked as such by the engine, and Credentials only look like them.
	Secrets, Credentials []string
}

// NoticeKind classifies a [Notice].
type NoticeKind uint8

// What a notice can be about.
const (
	// Broken is text that starts like a record and is not one.
	Broken NoticeKind = iota
	// PlainText is a line that does not start like a record.
	PlainText
	// PrintedError is a plain line that reports an error. The reason is the line itself.
	PrintedError
	// Unusable is something that is recognised and cannot be used. The reason says what it is.
	Unusable
	// EmptyInput is an input that holds nothing at all.
	EmptyInput
	// Newer is a state in a version that is not known.
	Newer
	// Lacking is a record that shows that it leaves something out.
	Lacking
	// Mismatched is a record that was used, although it cannot belong with those before it.
	Mismatched
	// Foreign is a state or a graph that was not used, because it cannot belong with the other inputs.
	Foreign
	// Superfluous is a state or a graph that was not used, because it adds nothing where it stands.
	Superfluous
	// Resent is an entry that had arrived before.
	Resent
)

// Notice is something in the input that is not an entry.
type Notice struct {
	Kind NoticeKind
	// After is the highest sequence number that had arrived, or -1 if none had.
	After  int64
	Source string
	Line   int
	Reason string
	// FromEngine marks plain text that an engine prints before or among its records.
	FromEngine bool
}

// IsFlaw reports whether the notice stands for text that could not be read.
func (n *Notice) IsFlaw() bool {
	switch n.Kind {
	case Broken, PlainText, PrintedError, Unusable, EmptyInput:
		return true
	default:
		return false
	}
}

// Header is the first line of a recording.
type Header struct {
	Version int64 `json:"version"`
	// Command is the engine's verb, such as "up", without any argument.
	Command string `json:"command"`
	// Started is in Unix milliseconds.
	Started int64 `json:"started"`
	// Engine is the [Terms.ID] of the tool that ran. It is empty in the earliest recordings.
	Engine string `json:"engine,omitempty"`
	// Stack names what was deployed, where the recorder knew that at the start.
	Stack string `json:"stack,omitempty"`
	// Commit and Branch are those of the git checkout that was deployed, if there was one.
	Commit string `json:"commit,omitempty"`
	Branch string `json:"branch,omitempty"`
	// SavedPlan is true if the command carried out a plan that another command had made.
	SavedPlan bool `json:"savedPlan,omitempty"`
	// Update identifies a run that was started elsewhere. Two recordings with the same one are of one run.
	Update string `json:"update,omitempty"`
	// Resolution is how far its times may be off, in milliseconds. It is 0 if the recorder saw each entry as it came.
	Resolution int64 `json:"resolution,omitempty"`
	// Shared marks a copy from which the values of properties have been removed.
	Shared bool `json:"shared,omitempty"`
}

// StateChange is how a state differs from the one before it in a recording.
type StateChange struct {
	// Time is in Unix milliseconds.
	Time int64 `json:"time"`
	// Gone lists the URNs that no resource has any more, and Settled those that no pending operation has.
	Gone    []string `json:"gone,omitempty"`
	Settled []string `json:"settled,omitempty"`
	// Result and Unchanged are the engine's own account of the run, which the last change may have.
	Result    Result `json:"result,omitempty"`
	Unchanged int32  `json:"unchanged,omitempty"`
	// Part holds all the resources of each URN whose resources differ, and likewise the pending operations.
	Part *Snapshot `json:"-"`
}

func (*StateChange) isRecord() {}

// Exit is the last line of a recording whose command ended.
type Exit struct {
	Status int    `json:"status"`
	Result Result `json:"result"`
	// Ended is in Unix milliseconds.
	Ended int64 `json:"ended"`
	// Error is what a command that failed printed outside its events, where the recorder saw it.
	Error string `json:"error,omitempty"`
	// Lost says why events are missing, where the recorder knows that some are.
	Lost string `json:"lost,omitempty"`
}

// Unfold passes on a record or, if it stands for others, each of those.
func Unfold(record Record, emit func(Record)) {
	switch r := record.(type) {
	case nil:
	case Several:
		for _, inner := range r {
			Unfold(inner, emit)
		}
	case InOrder:
		r(func(inner Record) { Unfold(inner, emit) })
	default:
		emit(record)
	}
}

// CannotUse returns the notice about something that is recognised and cannot be used.
func CannotUse(reason string) *Notice { return &Notice{Kind: Unusable, Reason: reason} }

// NewRun says that the entries after it belong to another run than any before it.
type NewRun struct{}

func (NewRun) isRecord() {}

// GraphRead says that a graph was read. The [Graph] follows once there are steps for it to order, if ever.
type GraphRead struct{ Engine Engine }

func (GraphRead) isRecord() {}
