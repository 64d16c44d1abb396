package record

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"sync"

	"stacktail/journal"
	"stacktail/journal/entry"
)

// ErrInterrupted is the error for a process or a question that an interrupt came before.
var ErrInterrupted = errors.New("interrupted")

// Streams are the user's. Each may be a terminal.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// Session is one [Job] and its recording.
type Session struct {
	Description
	Progress

	job       Job
	recording *Recording
	checkout  <-chan checkout
	streams   Streams
	// scratch is nil if scratchErr says why.
	scratch    *Scratch
	scratchErr error
	// helping is the context of the job's helper commands.
	helping     context.Context
	stopHelping context.CancelFunc

	// mu guards running and console, and keeps a process from starting after an interrupt.
	mu      sync.Mutex
	running *Process
	// console is nil while processes use the streams directly.
	console *Console

	dismissed, ended latch
	status           int
	err              error
}

// NewSession prepares a command with the first driver that takes it. It fails
// only if the command cannot be run at all.
func NewSession(drivers []Driver, command []string, options Options) (*Session, error) {
	job, err := prepare(drivers, command)
	if err != nil {
		return nil, err
	}
	if _, err := exec.LookPath(command[0]); err != nil {
		return nil, fmt.Errorf("cannot run %s: %w", command[0], errors.Unwrap(err))
	}
	s := &Session{Description: job.Describe(), job: job}
	s.checkout = findCheckout(s.Directory)
	s.recording = NewRecording(journal.Header{Command: s.Verb, Engine: s.Engine, SavedPlan: s.SavedPlan}, options)
	s.scratch, s.scratchErr = NewScratch(scratchRoots(s.recording.Path())...)
	s.helping, s.stopHelping = context.WithCancel(context.Background())
	if s.scratch != nil {
		for _, directory := range s.scratch.spared {
			options.Warn("an earlier run could not save its state, and left the only copy in " + directory +
				"; delete that directory once the state is restored")
		}
	}
	return s, nil
}

// Run runs the job on the user's streams, and returns its exit status.
func (s *Session) Run(streams Streams) (int, error) {
	s.streams = streams
	stopCatching := s.catchSignals()
	defer stopCatching()
	s.run()
	return s.Wait()
}

// RunOnTerminal starts the job on ptys, so that the terminal can be taken from it and given back.
// It returns once the engine has started. If the error is [ErrNoTerminal], use [Session.Run].
func (s *Session) RunOnTerminal(streams Streams, hint string) (*Console, error) {
	keyboard, screen := terminalOf(streams.In), terminalOf(streams.Out)
	if keyboard == nil || screen == nil || !canRelay(keyboard) {
		return nil, ErrNoTerminal
	}
	console := newConsole(s, keyboard, screen)
	console.hint = hint
	s.streams, s.console = streams, console
	// The UI may stay open after the job, and a signal must then still restore the terminal.
	stopCatching := s.catchSignals()
	go func() {
		s.run()
		<-console.closed.done()
		stopCatching()
	}()
	select {
	case <-console.used.done():
	case <-s.Done():
	}
	return console, nil
}

func (s *Session) run() {
	defer s.ended.set()
	defer s.stopHelping()
	outcome, err := s.job.Run(s)
	s.NoteSaving()
	switch {
	case errors.Is(err, ErrInterrupted):
		outcome = Outcome{Status: statusInterrupted, Result: entry.Canceled}
	case err != nil:
		outcome, s.err = Outcome{Status: statusNotStarted, Result: entry.Failed, Error: err.Error()}, err
	}
	if s.scratch != nil {
		s.scratch.Remove()
	}
	s.recording.End(outcome)
	s.status = outcome.Status
}

// Begin writes the recording's header, and returns the recording. A job calls it
// before it records anything. stack is empty if it is not known yet.
func (s *Session) Begin(stack string) *Recording {
	found := <-s.checkout
	s.recording.header.Commit, s.recording.header.Branch = found.commit, found.branch
	s.recording.Begin(stack)
	return s.recording
}

// Recording is the session's. It is broken from the start if no file could be created.
func (s *Session) Recording() *Recording { return s.recording }

// Scratch is a directory that only this user can enter, and that goes with the session.
func (s *Session) Scratch() (string, error) {
	if s.scratch == nil {
		return "", s.scratchErr
	}
	return s.scratch.Path, nil
}

// Context bounds the commands that only serve the recording, such as an export. It is
// done a few seconds after a signal that found no process of the engine to stop.
func (s *Session) Context() context.Context { return s.helping }

// Dismissed is closed once a signal has asked this process to end, and not only the engine.
func (s *Session) Dismissed() <-chan struct{} { return s.dismissed.done() }

// Done is closed when the job has ended and the recording is whole.
func (s *Session) Done() <-chan struct{} { return s.ended.done() }

// Wait returns the engine's exit status once the session is done.
func (s *Session) Wait() (int, error) {
	<-s.Done()
	return s.status, s.err
}

func (s *Session) currentConsole() *Console {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.console
}
