package record

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"time"

	"stacktail/journal"
)

// Options say what is run, and where its recording goes.
type Options struct {
	// Command is the Pulumi program and its arguments.
	Command []string
	// Output is the path of the recording; if empty, a new file in the state directory.
	Output string
	// Warn is told, from any goroutine, of what the recording lacks.
	Warn func(message string)
}

// Session is one Pulumi command and its recording.
type Session struct {
	invocation
	warn func(string)
	cmd  *exec.Cmd

	// file is nil if no recording could be created.
	file    *os.File
	writer  *journal.Writer
	tap     *tap
	decoder journal.Decoder
	// broken is closed once the recording cannot be written.
	broken    chan struct{}
	breakOnce sync.Once

	progress
	// exited is closed when Pulumi has ended, and done when the recording has.
	exited, done chan struct{}
	status       int
	// exporting bounds the final export, which a signal cuts short.
	exporting  context.Context
	stopExport context.CancelFunc
}

// Begin starts a recording with the stack's present state. It fails only if the
// command cannot be run at all.
func Begin(options Options) (*Session, error) {
	in, err := parseInvocation(options.Command)
	if err != nil {
		return nil, err
	}
	if _, err := exec.LookPath(in.program); err != nil {
		return nil, fmt.Errorf("cannot run %s: %w", in.program, errors.Unwrap(err))
	}
	s := &Session{invocation: in, warn: options.Warn, broken: make(chan struct{}), exited: make(chan struct{}), done: make(chan struct{})}
	s.updating = make(chan struct{})
	s.exporting, s.stopExport = context.WithCancel(context.Background())
	s.cmd = exec.Command(in.program, in.args...)
	if s.file, err = s.create(options.Output); err != nil {
		s.check(err)
		return s, nil
	}
	s.writer = journal.NewWriter(s.file)
	s.check(s.writer.WriteHeader(journal.Header{Command: in.verb, Started: time.Now().UnixMilli()}))
	if base, err := s.export(); err != nil {
		s.warn("the recording has no base, so it lacks the dependencies of what exists: " + err.Error())
	} else {
		s.check(s.writer.WriteBase(base))
	}
	if s.tap, err = newTap(in.ownEventLog(), s.cmd); err != nil {
		s.check(err)
	}
	return s, nil
}

func (s *Session) create(output string) (*os.File, error) {
	if output != "" {
		file, err := createHeld(output)
		if err == nil {
			return file, nil
		}
		s.warn(fmt.Sprintf("recording to the usual place instead: %v", err))
	}
	return createRecording(s.verb, time.Now())
}

// check reports the first failure of the recording.
func (s *Session) check(err error) {
	if errors.Is(err, journal.ErrNotJSON) {
		s.warn("the recording lacks a record that Pulumi cut off or garbled")
	} else if err != nil {
		s.breakOnce.Do(func() {
			s.warn("Pulumi runs without being recorded: " + err.Error())
			close(s.broken)
		})
	}
}

// start starts Pulumi. afterExit runs between its end and the end of the recording.
func (s *Session) start(afterExit func()) error {
	if err := s.cmd.Start(); err != nil {
		s.finish(0)
		return fmt.Errorf("cannot run %s: %w", s.program, err)
	}
	if s.tap != nil {
		go s.tap.read(s.take, s.check)
	}
	go func() {
		_ = s.cmd.Wait() // The status says all.
		close(s.exited)
		ended := time.Now()
		afterExit()
		s.record(exitStatus(s.cmd.ProcessState), ended)
	}()
	return nil
}

func (s *Session) take(event []byte) {
	arrived := time.Now()
	s.observe(s.decoder.Entry(event))
	s.check(s.writer.AppendEvent(event, arrived))
}

// record ends the recording with the rest of the events, the final state and the exit.
func (s *Session) record(status int, ended time.Time) {
	defer s.finish(status)
	if s.tap == nil {
		return
	}
	s.tap.finish()
	if final, err := s.exportFinal(); err == nil {
		s.check(s.writer.WriteFinal(final))
	} else if isClosed(s.updating) && s.verb != "destroy" { // `destroy --remove` leaves nothing to export.
		s.warn("the recording has no final state: " + err.Error())
	}
	s.check(s.writer.WriteExit(journal.Exit{Status: status, Result: s.result(status, s.previewOnly), Ended: ended.UnixMilli()}))
}

func (s *Session) finish(status int) {
	if s.tap != nil {
		s.tap.close()
	}
	if s.file != nil {
		s.check(s.file.Close())
	}
	s.stopExport()
	s.status = status
	close(s.done)
}

// Path is that of the recording, or empty if there is none.
func (s *Session) Path() string {
	if s.file == nil {
		return ""
	}
	return s.file.Name()
}

// Broken is closed if the recording stops before Pulumi does.
func (s *Session) Broken() <-chan struct{} { return s.broken }

// Recording is false once Broken is closed.
func (s *Session) Recording() bool { return !isClosed(s.broken) }

// AwaitChanges waits until the prompts are over. It reports whether there is
// anything to show: an update that has begun, or the preview that was asked for.
func (s *Session) AwaitChanges() bool {
	select {
	case <-s.updating:
	case <-s.done:
	}
	return isClosed(s.updating) || s.previewOnly && s.now().stack != ""
}

// Done is closed when Pulumi has ended and the recording is whole.
func (s *Session) Done() <-chan struct{} { return s.done }

// Wait returns Pulumi's exit status once the session is done.
func (s *Session) Wait() int {
	<-s.done
	return s.status
}

// PreviewOnly reports whether the command was only ever going to preview.
func (s *Session) PreviewOnly() bool { return s.previewOnly }

// SuppressesOutputs reports whether the user asked not to see the stack's outputs.
func (s *Session) SuppressesOutputs() bool { return s.suppressOutputs }

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
