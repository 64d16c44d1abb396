package e2e_test

import (
	"encoding/json"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"stacktail/e2e/rig"
	"stacktail/journal"
	"stacktail/journal/entry"
)

func (s *shop) exit() journal.Exit {
	s.t.Helper()
	lines := slices.Collect(strings.Lines(s.read(s.newest())))
	var last struct{ StacktailExit journal.Exit }
	s.must(json.Unmarshal([]byte(lines[len(lines)-1]), &last))
	return last.StacktailExit
}

func TestFailureBeforeAnyEvent(t *testing.T) {
	s := newShop(t)
	s.record("up")
	s.wantText(s.exit().Error, "--yes or --skip-preview")

	s.Env = append(s.Env, "PULUMI_CONFIG_PASSPHRASE=wrong")
	s.wantExit(s.onTerminal("run", "--", "pulumi", "up"), false, "incorrect passphrase")
	s.wantText(s.exit().Error, "incorrect passphrase")
	if exit := s.exit(); exit.Result != entry.Failed || exit.Lost != "" {
		t.Errorf("%+v", exit)
	}
}

func TestAnErrorInTheEventsIsNotRepeated(t *testing.T) {
	s := newShop(t)
	s.Named("db").Error = "the database is busy"
	for _, display := range []string{"--diff=false", "--diff"} {
		s.record("up", "--yes", display)
		if exit := s.exit(); exit.Result != entry.Failed || exit.Error != "" || exit.Lost != "" {
			t.Errorf("%s: %+v", display, exit)
		}
	}
}

func TestAnEventLogThatFills(t *testing.T) {
	s := newShop(t)
	// The events pass the limit on a file's size, and the state does not.
	s.Named("db").Statuses = slices.Repeat([]string{strings.Repeat("busy ", 2000)}, 20)
	s.must(s.Script(`ulimit -f 128; exec pulumi "$@"`))
	out := s.output("stacktail", "record", "--", rig.ScriptPath, "up", "--yes", "--skip-preview")
	s.wantWhole()
	if exit := s.exit(); exit.Status != 0 || exit.Lost == "" {
		t.Errorf("%+v after:\n%.2000s", exit, out)
	}
	lines := slices.Collect(strings.Lines(s.read(s.newest())))
	s.wantText(lines[len(lines)-2], `"deployment"`, "::app")
}

func TestAPausedRecorderKeepsTime(t *testing.T) {
	s := newShop(t)
	s.hold()
	cmd := s.startPlain()
	s.awaitRunning()
	s.must(cmd.Process.Signal(syscall.SIGSTOP))
	s.release()
	s.wantWhole()
	finished := time.Now()
	s.await("the pause to be long", func() bool { return time.Since(finished) > 4*time.Second })
	s.must(cmd.Process.Signal(syscall.SIGCONT))
	s.must(cmd.Wait())
	// An event's own stamp is in whole seconds.
	if late := time.UnixMilli(s.exit().Ended).Sub(finished); late > 2*time.Second {
		t.Errorf("the recording ends %v after the deployment", late)
	}
}
