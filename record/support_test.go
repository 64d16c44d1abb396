//go:build unix

package record_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"

	"stacktail/journal"
	"stacktail/record"
	"stacktail/runs"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !condition(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// job is a deployment of an engine that a test makes up.
type job func(*record.Session) (record.Outcome, error)

func (job) Describe() record.Description { return record.Description{Engine: "shell", Verb: "deploy"} }

func (j job) Run(s *record.Session) (record.Outcome, error) { return j(s) }

// newSession runs the test in a directory of its own, in which the job's scripts leave their marks.
func newSession(t *testing.T, j job) *record.Session {
	t.Helper()
	t.Chdir(t.TempDir())
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	drivers := []record.Driver{
		func([]string) (record.Job, error) { return nil, record.ErrOtherEngine },
		func([]string) (record.Job, error) { return j, nil },
	}
	s, err := record.NewSession(drivers, []string{"sh", "deploy"}, record.Options{Warn: func(m string) { t.Log(m) }})
	must(t, err)
	return s
}

// engine is a process that runs script behind a launcher that passes no signal on.
func engine(s *record.Session, script string) *exec.Cmd {
	scratch, _ := s.Scratch()
	_ = os.WriteFile("engine", []byte(script), 0o600)
	_ = os.WriteFile("launcher", []byte("#!/bin/sh\nsh engine \"$@\"; exit"), 0o700)
	return exec.Command("./launcher", "deploy", filepath.Join(scratch, "plan"))
}

// heldScript notes each signal, and ends once there is a file named gate.
const heldScript = `trap 'echo INT >> signals' INT; trap 'echo TERM >> signals' TERM
	echo $PPID > held; until [ -e gate ]; do sleep 0.02; done; echo finished > finished`

func finish(p *record.Process, err error) (record.Outcome, error) {
	if err != nil {
		return record.Outcome{}, err
	}
	status, ended := p.Wait()
	return record.Outcome{Status: status, Ended: ended, Error: p.Printed()}, nil
}

func contents(path string) string {
	text, _ := os.ReadFile(path)
	return string(text)
}

func awaitFile(t *testing.T, path string) string {
	t.Helper()
	eventually(t, path, func() bool { return contents(path) != "" })
	return strings.TrimSpace(contents(path))
}

func openGate(t *testing.T) { must(t, os.WriteFile("gate", nil, 0o600)) }

func exitOf(t *testing.T, s *record.Session) journal.Exit {
	t.Helper()
	<-s.Done()
	listing, err := runs.Describe(s.Recording().Path())
	must(t, err)
	return *listing.Exit
}

// terminal is the user's side of a pty.
type terminal struct {
	t             *testing.T
	user, program *os.File
	mu            sync.Mutex
	shown         string
}

func newTerminal(t *testing.T) *terminal {
	user, program, err := pty.Open()
	must(t, err)
	u := &terminal{t: t, user: user, program: program}
	t.Cleanup(func() { _ = errors.Join(program.Close(), user.Close()) })
	go func() {
		for buffer := make([]byte, 4096); ; {
			n, err := user.Read(buffer)
			u.mu.Lock()
			u.shown += string(buffer[:n])
			u.mu.Unlock()
			if err != nil {
				return
			}
		}
	}()
	return u
}

func (u *terminal) streams() record.Streams {
	return record.Streams{In: u.program, Out: u.program, Err: u.program}
}

func (u *terminal) shows(text string) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	return strings.Contains(u.shown, text)
}

// answer waits for a text, and then types keys.
func (u *terminal) answer(text, keys string) {
	u.t.Helper()
	eventually(u.t, text, func() bool { return u.shows(text) })
	_, err := u.user.WriteString(keys)
	must(u.t, err)
}

func (u *terminal) run(s *record.Session) *record.Console {
	console, err := s.RunOnTerminal(u.streams(), "the hint")
	must(u.t, err)
	u.t.Cleanup(func() { console.Close() })
	return console
}
