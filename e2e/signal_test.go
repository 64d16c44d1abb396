package e2e_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"stacktail/e2e/rig"
)

const cancelling, terminating = "received; cancelling", "received; terminating"

// wantStopped checks that one interrupt let db finish, or that two left it pending.
func (s *shop) wantStopped(interrupts int) {
	s.t.Helper()
	shown, recording := s.verify(), s.read(s.newest())
	if got := strings.Count(recording, cancelling) + strings.Count(recording, terminating); got != interrupts {
		s.t.Errorf("Pulumi had %d interrupts, and should have had %d", got, interrupts)
	}
	if finished := shown.named("db").ID != ""; finished != (interrupts == 1) || len(shown.Pending) != interrupts-1 ||
		len(s.locks()) > 0 {
		s.t.Errorf("after %d interrupts: %v, locks %v", interrupts, shown.identities(), s.locks())
	}
}

func eachCount(t *testing.T, name string, test func(s *shop, interrupts int)) {
	t.Helper()
	for i, count := range []string{"once", "twice"} {
		t.Run(name+" "+count, func(t *testing.T) {
			s := newShop(t)
			s.hold()
			test(s, i+1)
			s.wantStopped(i + 1)
		})
	}
}

func TestCtrlCInTheUI(t *testing.T) {
	for _, display := range []string{"--diff=false", "--diff"} {
		eachCount(t, display, func(s *shop, interrupts int) {
			terminal := s.onTerminal("run", "--", "pulumi", "up", "--yes", display)
			s.must(terminal.Await("● live", "● db "))
			s.awaitHeld()
			terminal.Type(ctrlC)
			s.awaitRecorded(cancelling)
			terminal.Type(ctrlC)
			s.must(terminal.Await("leaves it pending"))
			if interrupts == 2 {
				terminal.Type("y")
			} else {
				terminal.Type("n")
				s.must(terminal.Await("q quit"))
				s.release()
			}
			s.awaitRecorded("stacktailExit")
			terminal.Type("q")
			s.wantExit(terminal, false, "recorded in")
		})
	}
}

// interrupt sends Pulumi's first interrupt, and then a second or what it was waiting for.
func (s *shop) interrupt(interrupts int, send func()) {
	s.awaitRunning()
	send()
	s.awaitRecorded(cancelling)
	if interrupts == 2 {
		send()
	} else {
		s.release()
	}
}

func TestCtrlCWhileRecording(t *testing.T) {
	for _, display := range []string{"--diff=false", "--diff"} {
		eachCount(t, display, func(s *shop, interrupts int) {
			terminal := s.onTerminal("record", "--", "pulumi", "up", "--yes", display)
			s.interrupt(interrupts, func() { terminal.Type(ctrlC) })
			s.wantExit(terminal, false, "recorded in")
		})
	}
}

// startPlain starts a deployment that has no terminal, in a process group of its own.
func (s *shop) startPlain() *exec.Cmd {
	cmd := s.command("stacktail", "run", "--", "pulumi", "up", "--yes")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	s.must(cmd.Start())
	return cmd
}

func TestInterruptWithoutATerminal(t *testing.T) {
	eachCount(t, "the group", func(s *shop, interrupts int) {
		cmd := s.startPlain()
		s.interrupt(interrupts, func() { s.must(syscall.Kill(-cmd.Process.Pid, syscall.SIGINT)) })
		if cmd.Wait() == nil {
			s.t.Error("a canceled run should not succeed")
		}
	})
}

func TestKillingStacktail(t *testing.T) {
	for name, start := range map[string]func(*shop) *os.Process{
		"run":         func(s *shop) *os.Process { return s.onTerminal("run", "--", "pulumi", "up", "--yes").Cmd.Process },
		"no terminal": func(s *shop) *os.Process { return s.startPlain().Process },
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			s.hold()
			process := start(s)
			s.awaitRunning()
			if len(s.locks()) == 0 {
				t.Fatal("the running update holds no lock, so none could be seen to go")
			}
			s.must(process.Kill())
			_, _ = process.Wait()
			s.release()
			s.wantWhole()
			s.wantText(s.output("stacktail", "list"), "cut off")

			s.await("Pulumi to end", func() bool { return len(processesWith(t, s.Root+"/.local")) == 0 })
			s.deploy("up")
			if left := s.scratch(); len(left) > 0 {
				t.Errorf("the next run did not sweep %v", left)
			}
		})
	}
}

func TestClosingTheTerminal(t *testing.T) {
	s := newShop(t)
	s.hold()
	terminal := s.onTerminal("run", "--", "pulumi", "up", "--yes")
	s.must(terminal.Await("● db "))
	s.must(terminal.Pty.Close())
	s.must(terminal.Cmd.Process.Signal(syscall.SIGHUP))
	s.release()
	if status := terminal.Wait(); status != 0 {
		t.Errorf("status %d", status)
	}
	s.wantWhole()
	s.wantAlarms(s.verify())
}

func TestKillingPulumi(t *testing.T) {
	s := newShop(t)
	s.hold()
	s.must(s.Script(`printf $$ > pid; exec pulumi "$@"`))
	terminal := s.onTerminal("run", "--", rig.ScriptPath, "up", "--yes")
	s.awaitRunning()
	s.kill(filepath.Join(s.Project, "pid"))
	s.must(terminal.Await("interrupted while creating"))
	terminal.Type("q")
	if status := terminal.Wait(); status != 128+int(syscall.SIGKILL) {
		t.Errorf("status %d", status)
	}
	s.wantText(strings.Join(s.verify().alarms(), " "), "pending-operation")
}

func TestKillingTheProvider(t *testing.T) {
	s := newShop(t)
	s.hold()
	terminal := s.onTerminal("run", "--", "pulumi", "up", "--yes")
	s.awaitRunning()
	s.kill(s.Named("db").Gate + ".reached")
	s.must(terminal.Await("db: creating failed"))
	s.awaitRecorded("stacktailExit")
	terminal.Type("q")
	s.wantExit(terminal, false, "recorded in")
	// Pulumi sometimes reports the provider's end as a second error.
	if alarms := s.verify().alarms(); !slices.Equal(slices.Compact(alarms), []string{"operation-failed"}) {
		t.Errorf("the alarms are %v", alarms)
	}
}

func (s *shop) kill(pidFile string) {
	s.t.Helper()
	pid, err := strconv.Atoi(s.read(pidFile))
	s.must(err)
	s.must(syscall.Kill(pid, syscall.SIGKILL))
}
