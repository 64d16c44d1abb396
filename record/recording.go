package record

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"stacktail/journal"
	"stacktail/journal/property"
	"stacktail/runs"
)

// Options say where a recording goes.
type Options struct {
	// Output is the path of the recording; if empty, a new file in the state directory.
	Output string
	// Warn is told, from any goroutine, of what the recording lacks.
	Warn func(message string)
}

// Recording is a file that is being recorded. It is safe for concurrent use. Its failures are
// warnings: from the first on it is broken, and tries to take only the final state and the exit.
type Recording struct {
	Clock
	warn   func(string)
	header journal.Header
	// file is nil if none could be created.
	file   *os.File
	writer *journal.Writer

	begun  sync.Once
	broken latch
	// mu guards lost, which says why events are missing.
	mu   sync.Mutex
	lost string
}

// NewRecording creates the file of a recording. [Recording.Begin] writes the
// header, which starts now unless it says otherwise.
func NewRecording(header journal.Header, options Options) *Recording {
	now := time.Now()
	header.Started = cmp.Or(header.Started, now.UnixMilli())
	r := &Recording{Clock: Clock{started: now, earliest: now}, warn: options.Warn, header: header}
	file, err := r.create(options.Output)
	if err != nil {
		r.fail(err)
		return r
	}
	r.file, r.writer = file, journal.NewWriter(file)
	return r
}

func (r *Recording) create(output string) (*os.File, error) {
	if output != "" {
		file, movedTo, err := runs.CreateAt(output)
		if movedTo != "" {
			r.warn(fmt.Sprintf("the earlier recording in %s is now %s", output, movedTo))
		}
		if err == nil {
			return file, nil
		}
		r.warn(fmt.Sprintf("recording to the usual place instead: %v", err))
	}
	return runs.Create(r.header.Command, r.started)
}

// Begin writes the header, before anything else. stack is empty if it is not known yet.
func (r *Recording) Begin(stack string) {
	r.begun.Do(func() {
		r.header.Stack = cmp.Or(stack, r.header.Stack)
		r.Write(func(w *journal.Writer) error { return w.WriteHeader(r.header) })
	})
}

// Write calls write unless the recording is broken, and deals with its error.
func (r *Recording) Write(write func(*journal.Writer) error) {
	if r.IsBroken() {
		return
	}
	err := write(r.writer)
	if errors.Is(err, journal.ErrNotJSON) {
		r.Lose("the engine cut off or garbled a record")
	} else if err != nil {
		r.fail(err)
	}
}

// WriteFinal writes the state after the run.
func (r *Recording) WriteFinal(state []byte) {
	r.writeLast(func(w *journal.Writer) error { return w.WriteFinal(state) })
}

// writeLast tries even if the recording is broken: a disk that was full may have room again.
func (r *Recording) writeLast(write func(*journal.Writer) error) {
	if !r.IsBroken() {
		r.Write(write)
	} else if r.file != nil {
		_, _ = r.file.WriteString("\n") // This ends a torn line. The user has been told of failures.
		_ = write(journal.NewWriter(r.file))
	}
}

// Lose notes why events are missing. The first reason is told, and kept in the exit.
func (r *Recording) Lose(reason string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.lost == "" {
		r.lost = reason
		r.warn("the recording lacks events: " + reason)
	}
}

func (r *Recording) whyLost() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.lost
}

// Warn tells the user of something else that the recording lacks.
func (r *Recording) Warn(message string) { r.warn(message) }

func (r *Recording) fail(err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.IsBroken() {
		r.lost = "the recording could not be written for a time"
		r.warn("the deployment runs without being recorded: " + err.Error())
		r.broken.set()
	}
}

// End writes the exit and closes the file.
func (r *Recording) End(outcome Outcome) {
	if outcome.Ended.IsZero() {
		outcome.Ended = r.Now()
	}
	exit := journal.Exit{
		Status: outcome.Status, Result: outcome.Result, Ended: outcome.Ended.UnixMilli(), Error: excerpt(outcome.Error),
	}
	r.Begin("")
	exit.Lost = r.whyLost()
	r.writeLast(func(w *journal.Writer) error { return w.WriteExit(exit) })
	r.Close()
}

// Close closes the file without an exit, for a deployment that goes on elsewhere.
func (r *Recording) Close() {
	if r.file == nil {
		return
	}
	if err := r.file.Close(); err != nil {
		r.fail(err)
	}
}

// excerpt masks before it cuts, since half a credential is no longer recognised.
func excerpt(printed string) string {
	const longest = 1000
	return ansi.Truncate(property.MaskCredentials(strings.TrimSpace(printed)), longest, "…")
}

// Path is that of the file, or empty if there is none.
func (r *Recording) Path() string {
	if r.file == nil {
		return ""
	}
	return r.file.Name()
}

// Broken is closed once the file cannot be written.
func (r *Recording) Broken() <-chan struct{} { return r.broken.done() }

// IsBroken reports whether Broken is closed.
func (r *Recording) IsBroken() bool { return r.broken.isSet() }
