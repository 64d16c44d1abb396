package record

import (
	"errors"
	"time"

	"stacktail/journal/entry"
)

// Driver reads a command line of one engine: the program, and at least one
// argument. It starts nothing.
type Driver func(command []string) (Job, error)

// ErrOtherEngine is how a [Driver] leaves a command to the next.
var ErrOtherEngine = errors.New("it is not a command of an engine that stacktail knows")

// Job is one command of an engine.
type Job interface {
	Describe() Description
	// Run begins the recording, runs the engine's processes in turn, records what they do and
	// tells the session's [Progress] of it. The session then writes the exit. An error means that
	// a process could not be started, or is [ErrInterrupted].
	Run(*Session) (Outcome, error)
}

// Description is what is known of a [Job] before it runs.
type Description struct {
	// Engine is the name in a recording's header, and Title the one for people.
	Engine, Title string
	// Verb is the command's main name, without any argument.
	Verb string
	// Directory is the project's, or empty for the working directory.
	Directory string
	// PreviewOnly is true if it was only ever going to preview.
	PreviewOnly bool
	// Approved is true if the command says to go ahead, so that no question will come.
	Approved bool
	// SavedPlan is true if it carries out a plan that another command made.
	SavedPlan bool
	// SuppressOutputs is true if the user asked not to see the stack's outputs.
	SuppressOutputs bool
	// StopNotice says what the first interrupt does, and AbortWarning what a second would.
	StopNotice, AbortWarning string
}

// Outcome is how a deployment ended.
type Outcome struct {
	Status int
	Result entry.Result
	// Ended is by the recording's [Clock]. The zero time means now.
	Ended time.Time
	// Error is what the engine printed of a failure outside its events. It is masked and shortened.
	Error string
}

func prepare(drivers []Driver, command []string) (Job, error) {
	if len(command) < 2 {
		return nil, ErrOtherEngine
	}
	for _, driver := range drivers {
		job, err := driver(command)
		if !errors.Is(err, ErrOtherEngine) {
			return job, err
		}
	}
	return nil, ErrOtherEngine
}
