package tui

import (
	"time"

	"stacktail/replay"
	"stacktail/replay/analysis"
	"stacktail/replay/live"
	"stacktail/tui/scene"
)

// Archive is the runs that were recorded earlier. Its methods are called in the
// background, perhaps several at once, and may take their time.
type Archive interface {
	// Runs lists the recordings, the newest first.
	Runs() ([]PastRun, error)
	// Open starts to read a recording, and follows it if it is still being written.
	Open(run PastRun) (*live.Feed, error)
	// Experience returns what the runs before one say about its times, or nil if they say nothing.
	Experience(run RunKey) Experience
	// Changes lists the recorded changes of a resource in the run's stack, the oldest first.
	Changes(run RunKey, urn string) []PastChange
}

// RunKey identifies the run that is on the screen.
type RunKey struct {
	// Engine is the engine's ID, and Source the file that the run is read from.
	Engine, Stack, Source string
	// Started is in Unix milliseconds, or 0 if it is not known.
	Started int64
}

// Experience estimates times. Its methods are called while a frame is drawn, so they do no I/O.
type Experience interface {
	// Usual is how long an operation like op has taken before.
	Usual(m replay.Moment, op *replay.Operation) (took time.Duration, known bool)
	// Left is how much longer the run will take. It is called at most once a second.
	Left(o *replay.Overview, elapsed replay.Ticks) (left analysis.Estimate, known bool)
}

// PastRun is one row of the picker.
type PastRun struct {
	ID, Stack, Command string
	Started            time.Time
	Took               time.Duration
	// Result is "succeeded", "failed", "canceled", "running" or any other word for how it stands.
	Result string
	// Changes are its counts in words, and Error is its first error. Any of these may be empty.
	Changes, Error, Commit string
}

// PastChange is one change of a resource in a recorded run.
type PastChange = scene.PastChange
