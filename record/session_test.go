//go:build unix

package record_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"stacktail/journal/entry"
	"stacktail/record"
	"stacktail/tui/termtest"
)

// staged plans, asks and then applies apart.
func staged(apply string) job {
	return func(s *record.Session) (record.Outcome, error) {
		s.Begin("shop/dev")
		if outcome, err := finish(s.Start(engine(s, "echo the plan"))); err != nil {
			return outcome, err
		}
		s.NotePreview()
		answer, err := s.Ask("Go on? ")
		if errors.Is(err, record.ErrInterrupted) {
			return record.Outcome{}, err
		} else if answer != "yes" {
			return record.Outcome{Status: 1, Result: entry.Canceled}, nil
		}
		s.NoteChange()
		_, _ = fmt.Fprintln(s.Stdout(), "applying")
		return finish(s.StartApart(engine(s, apply)))
	}
}

func held(s *record.Session) (record.Outcome, error) {
	s.NoteChange()
	return finish(s.Start(engine(s, heldScript)))
}

func inBackground(s *record.Session) {
	go func() { _, _ = s.Run(record.Streams{Out: io.Discard, Err: io.Discard}) }()
}

func signalSelf(t *testing.T, sig syscall.Signal) { must(t, syscall.Kill(os.Getpid(), sig)) }

func TestStagesOnATerminal(t *testing.T) {
	s := newSession(t, staged(`printf 'Password: ' > /dev/tty; read -r word < /dev/tty; exit "$word"`))
	u := newTerminal(t)
	console := u.run(s)
	u.answer("Go on? ", "y\x14no\r")
	<-console.Switches()
	console.Detach()
	console.Attach()
	u.answer("Go on? y", "es\r")
	u.answer("applying\r\n", "")
	u.answer("Password: ", "9\r")
	if exit := exitOf(t, s); exit.Status != 9 || !u.shows("the hint\r\nthe plan\r\nthe hint\r\nGo on?") {
		t.Errorf("%+v after %q", exit, u.shown)
	}
}

// This needs a controlling terminal, so the test runs itself on one.
func TestAProcessApartBorrowsTheTerminal(t *testing.T) {
	const inner = "RECORD_TEST_ON_A_TERMINAL"
	if os.Getenv(inner) != "" {
		s := newSession(t, staged(`stty -echo < /dev/tty; printf 'Password: ' > /dev/tty; read -r n < /dev/tty; exit $n`))
		status, err := s.Run(record.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr})
		fmt.Println("\nstatus plus one:", status+1, err)
		return
	}
	cmd := exec.Command(os.Args[0], "-test.run", t.Name())
	cmd.Env = append(os.Environ(), inner+"=1")
	terminal, err := termtest.Start(cmd, 80, 24)
	must(t, err)
	defer terminal.Close()
	must(t, terminal.Await("the plan", "Go on?"))
	terminal.Type("yes\r")
	must(t, terminal.Await("applying", "Password:"))
	terminal.Type("77\r")
	must(t, terminal.Await("status plus one: 78 <nil>"))
	if status := terminal.Wait(); status != 0 || strings.Contains(terminal.Screen(), "77") {
		t.Errorf("status %d, and the password should not show:\n%s", status, terminal.Screen())
	}
}

func TestAnswersWithoutATerminal(t *testing.T) {
	for answer, want := range map[string]int{"yes\nmore": 4, "yes": 1, "no\n": 1, "": 1} {
		s := newSession(t, staged("exit 4"))
		var out strings.Builder
		status, err := s.Run(record.Streams{In: lateReader{s, strings.NewReader(answer)}, Out: &out, Err: io.Discard})
		if status != want || err != nil || !strings.HasPrefix(out.String(), "the plan\nGo on? ") {
			t.Errorf("%q: status %d, %v, after %q", answer, status, err, out.String())
		}
	}
}

// lateReader has nothing for the plan, whose input package exec would copy whether it is read or not.
type lateReader struct {
	s *record.Session
	io.Reader
}

func (r lateReader) Read(p []byte) (int, error) {
	if !r.s.HasSteps() {
		return 0, io.EOF
	}
	return r.Reader.Read(p)
}

func TestTheQuestionCanBeInterrupted(t *testing.T) {
	for name, interrupt := range map[string]func(*testing.T, *record.Session, *terminal){
		"Ctrl-C":    func(_ *testing.T, _ *record.Session, u *terminal) { u.answer("", "\x03") },
		"the UI":    func(_ *testing.T, s *record.Session, _ *terminal) { s.Interrupt() },
		"a signal":  func(t *testing.T, _ *record.Session, _ *terminal) { signalSelf(t, syscall.SIGTERM) },
		"a hang-up": func(t *testing.T, _ *record.Session, _ *terminal) { signalSelf(t, syscall.SIGHUP) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newSession(t, staged("echo applied > applied"))
			u := newTerminal(t)
			u.run(s)
			u.answer("Go on? ", "")
			interrupt(t, s, u)
			if exit := exitOf(t, s); exit.Result != entry.Canceled || contents("applied") != "" {
				t.Errorf("%+v", exit)
			}
		})
	}
}

func TestOneRequestReachesTheEngineOnce(t *testing.T) {
	for name, start := range map[string]func(*testing.T) *record.Session{
		"directly": func(t *testing.T) *record.Session {
			s := newSession(t, held)
			inBackground(s)
			return s
		},
		"on a pty": func(t *testing.T) *record.Session {
			s := newSession(t, held)
			newTerminal(t).run(s)
			return s
		},
		"apart": func(t *testing.T) *record.Session {
			s := newSession(t, func(s *record.Session) (record.Outcome, error) {
				s.NoteChange()
				return finish(s.StartApart(engine(s, heldScript)))
			})
			inBackground(s)
			return s
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t)
			awaitFile(t, "held")
			signalSelf(t, syscall.SIGTERM)
			awaitFile(t, "signals")
			<-s.Dismissed()
			s.Interrupt()
			eventually(t, "the second request", func() bool { return strings.Contains(contents("signals"), "INT") })
			s.NoteSaving()
			s.Interrupt()
			openGate(t)
			if exit := exitOf(t, s); exit.Status != 0 || contents("signals") != "TERM\nINT\n" || !s.Stopping() {
				t.Errorf("%+v, after %q", exit, contents("signals"))
			}
		})
	}
}

// A fork has its parent's arguments until it runs a program, and so looks like an engine behind a launcher.
func TestAForkIsNotTakenForTheEngine(t *testing.T) {
	const idle = `until [ -e gate ]; do sleep 0.02; done`
	const fork = `(: > forked; ` + idle + `) & until [ -e forked ]; do sleep 0.02; done; `
	s := newSession(t, func(s *record.Session) (record.Outcome, error) {
		s.NoteChange()
		return finish(s.Start(engine(s, fork+heldScript)))
	})
	inBackground(s)
	awaitFile(t, "held")
	s.Interrupt()
	awaitFile(t, "signals")
	openGate(t)
	if exit := exitOf(t, s); exit.Status != 0 || contents("signals") != "INT\n" {
		t.Errorf("%+v, after %q", exit, contents("signals"))
	}
}

func TestALaunchersSubshellStopsBeforeItStartsTheEngine(t *testing.T) {
	s := newSession(t, func(s *record.Session) (record.Outcome, error) {
		cmd := engine(s, "echo deployed > deployed")
		const launcher = `(echo yes > held; until [ -e gate ]; do sleep 0.02; done; sh engine "$@"); exit`
		err := os.WriteFile("launcher", []byte("#!/bin/sh\n"+launcher), 0o700)
		if err != nil {
			return record.Outcome{}, err
		}
		return finish(s.Start(cmd))
	})
	inBackground(s)
	awaitFile(t, "held")
	signalSelf(t, syscall.SIGTERM)
	if exit := exitOf(t, s); exit.Status != 143 || contents("deployed") != "" {
		t.Errorf("%+v, and the engine left %q", exit, contents("deployed"))
	}
}

func TestTheEngineIsAwaitedWhenItsLauncherDies(t *testing.T) {
	s := newSession(t, held)
	newTerminal(t).run(s)
	launcher, err := strconv.Atoi(awaitFile(t, "held"))
	must(t, err, syscall.Kill(launcher, syscall.SIGKILL))
	eventually(t, "the launcher to go", func() bool { return syscall.Kill(launcher, 0) != nil })
	openGate(t)
	if exit := exitOf(t, s); exit.Status != 137 || contents("finished") == "" {
		t.Errorf("%+v, and the engine has not finished", exit)
	}
}

func TestAHangUpEndsAPrompt(t *testing.T) {
	s := newSession(t, func(s *record.Session) (record.Outcome, error) {
		return finish(s.Start(engine(s, "stty raw; printf 'Go on? '; head -c1 > key")))
	})
	u := newTerminal(t)
	u.run(s)
	u.answer("Go on? ", "")
	signalSelf(t, syscall.SIGHUP)
	if <-s.Done(); contents("key") != "\x03" {
		t.Errorf("the prompt got %q", contents("key"))
	}
}

func TestErrorsArePassedOnAndKeptShort(t *testing.T) {
	s := newSession(t, func(s *record.Session) (record.Outcome, error) {
		return finish(s.Start(engine(s, `echo one; echo password=hunter2hunter2 >&2; printf '%05000d' 0; exit 3`)))
	})
	var out strings.Builder
	status, err := s.Run(record.Streams{Out: &out, Err: &out})
	kept := exitOf(t, s).Error
	if status != 3 || err != nil || !strings.HasPrefix(out.String(), "one\npassword=hunter2hunter2\n000") {
		t.Errorf("status %d, %v, after %.50q", status, err, out.String())
	}
	if !strings.HasPrefix(kept, "one\npassword=") || strings.Contains(kept, "hunter2") || len(kept) > 2000 {
		t.Errorf("the exit holds %q", kept)
	}
}

func TestAProcessThatCannotStart(t *testing.T) {
	s := newSession(t, func(s *record.Session) (record.Outcome, error) {
		return finish(s.Start(exec.Command("./missing", "deploy")))
	})
	if _, err := s.RunOnTerminal(record.Streams{}, ""); !errors.Is(err, record.ErrNoTerminal) {
		t.Errorf("with no terminal: %v", err)
	}
	_, err := s.Run(record.Streams{Out: io.Discard, Err: io.Discard})
	if exit := exitOf(t, s); err == nil || exit.Result != entry.Failed || !strings.Contains(exit.Error, "./missing") {
		t.Errorf("%v, %+v", err, exit)
	}
}
