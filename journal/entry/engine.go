package entry

import (
	"io"
	"slices"

	"stacktail/journal/internal/spool"
	"stacktail/journal/property"
)

// Engine is all that the rest of stacktail needs to know of one deployment tool.
type Engine interface {
	Names

	// Terms are the engine's own words.
	Terms() *Terms
	// StateFormat is the format of a state that stands alone.
	StateFormat() *Format
	// NewReaders begins the reading of a series of inputs. The function that it
	// returns makes a reader for each goroutine that takes part. It is nil if another engine's readers serve.
	NewReaders(*spool.Spool) func() Reader

	// Dialect is how the engine marks secrets and unknown values.
	Dialect() *property.Dialect
	// Properties returns the inputs and outputs of r as JSON, with secrets as they are stored.
	Properties(r *Resource) (inputs, outputs []byte, err error)

	// Advise says what a person should do about a problem.
	Advise(Problem) Advice
	// WriteState writes a state in the form that the engine imports.
	WriteState(io.Writer, *Snapshot) error
}

// Names takes an engine's URNs apart. A URN is whatever string the engine knows a resource by.
type Names interface {
	// ShortName is the part that people know, which need not be unique.
	ShortName(urn string) string
	// QualifiedName is longer, and tells apart resources that have one short name.
	QualifiedName(urn string) string
	// LeafName is the name to show under the resource's parent.
	LeafName(urn string) string
	// FolderOf returns the [Folder] that a resource or a folder is in, or "".
	FolderOf(urn string) string
	// Type is the resource's type in full, and ShortType is as the engine displays it.
	Type(urn string) string
	ShortType(urn string) string
	// Role says what the resource is to its stack.
	Role(urn string) Role
	// StackOf names the stack that a resource belongs to, or is empty if its URN does not say.
	StackOf(urn string) string
	// UnderParent returns the URN that a resource gets when its parent is renamed
	// to parent, or "" if the rename leaves it alone.
	UnderParent(urn, parent string) string
}

// Role is what a resource is to its stack.
type Role uint8

// The roles.
const (
	// Ordinary resources are what a person deploys.
	Ordinary Role = iota
	// Root is the resource that stands for the stack itself.
	Root
	// Implicit resources are made by the engine for itself, and left out of its counts.
	Implicit
	// Folder is a parent that is only part of its children's names. It is never in the state.
	Folder
)

// IsCounted reports whether the engine includes such resources in its counts.
func (r Role) IsCounted() bool { return r == Ordinary || r == Root }

// Terms are the words that an engine's users know.
type Terms struct {
	// ID names the engine in recordings and JSON output, and Title in a sentence.
	ID, Title string
	// Preview and Update name the two phases of a run.
	Preview, Update string
	// UpdateCommand is the verb that runs an ordinary update.
	UpdateCommand string
	// URN is the word for the full name of a resource.
	URN string
	// OldCopy is the word for an instance that was replaced and awaits its delete.
	OldCopy, OldCopies string
	// Renamed is what a resource has been when its URN has changed.
	Renamed string
	// Folder is the word for a parent with that role.
	Folder string
	// Properties is the word for those of a resource. It is empty if the engine tells inputs from outputs.
	Properties string
	// LastLabel stands before a colon on the last line of the engine's own display of a run.
	LastLabel string
	// Inputs lists what can be read, for the error about a file that cannot be.
	Inputs string
}

// Problem is a situation that a person may have to act on.
type Problem struct {
	Kind ProblemKind
	// Stack is empty if it is not known.
	Stack string
	// Command is the verb of the run, such as "destroy". It is empty where a wrong guess could do harm.
	Command string
	// SavedPlan is true if the run carried out a plan that another command had made, which may be one to destroy.
	SavedPlan bool
	// Resource is nil unless the problem is about one.
	Resource *Resource
	// Op is the step that was left pending.
	Op Op
	// MayBeRunning is true unless the input shows that the run which began the step is over.
	MayBeRunning bool
	// WasKilled is true if that run is known to have died before it could tidy up.
	WasKilled bool
}

// ProblemKind classifies a [Problem].
type ProblemKind uint8

// The kinds of problem.
const (
	// LeftPending means that an operation began and never ended.
	LeftPending ProblemKind = iota
	// Unfinished means that the stack needs another run to become what its program describes.
	Unfinished
	// Doubtful means that the state which is shown may not be the real one.
	Doubtful
	// BrokenState means that the engine would refuse the state.
	BrokenState
	// LacksBase means that entries refer to a state that was not given.
	LacksBase
	// Inexact means that a state was asked for which only reports of steps describe.
	Inexact
)

// Advice is what to do about a [Problem].
type Advice struct {
	// Text is one or more full sentences.
	Text string
	// Commands are whole shell command lines, in the order in which Text refers to them.
	Commands []string
}

// AdviseRerun is the advice on an [Unfinished] run. verbs are those of the engine that
// make sense with no argument, and command makes a whole command of one.
func AdviseRerun(problem Problem, command func(...string) string, verbs ...string) Advice {
	if problem.SavedPlan {
		return Advice{Text: "To finish it, make the plan again with the command that made it, and apply the new one."}
	}
	advice := Advice{Text: "To finish it, run the same command again, with the flags that it had."}
	if slices.Contains(verbs, problem.Command) {
		advice.Commands = []string{command(problem.Command)}
	}
	return advice
}
