package e2e_test

import (
	"strings"
	"testing"

	"stacktail/tui/termtest"
)

const (
	ctrlT = "\x14"
	// inUI is on the screen whenever the UI is.
	inUI = "q quit"
)

// reviewing opens the UI while Pulumi's prompt waits.
func (s *shop) reviewing(args ...string) *termtest.Terminal {
	terminal := s.onTerminal(args...)
	s.must(terminal.Await("Ctrl-T", question, "> no"))
	terminal.Type(ctrlT)
	s.must(terminal.Await(inUI, "firewall"))
	return terminal
}

func TestReviewBeforeSayingYes(t *testing.T) {
	s := newShop(t)
	terminal := s.reviewing("run", "--exit", "--", "pulumi", "up")
	s.must(terminal.Await("Pulumi is waiting for your answer", "not applied", "All changes (5)"))
	terminal.Type(ctrlT)
	s.must(terminal.Await("Previewing update", "5 to create", question, "> no"))
	// The UI reads on for a moment as it closes. Ctrl-W clears the prompt's filter.
	s.await("the prompt to take keys", func() bool {
		terminal.Type("\x17y")
		return strings.Contains(terminal.Screen(), "> yes")
	})
	terminal.Type(enter)
	s.wantExit(terminal, true, "5 created", "recorded in")
	s.wantAlarms(s.verify())
	for _, status := range []string{"working", "clear"} {
		if n := strings.Count(terminal.Raw(), "\x1b]7501;state="+status+":id=pulumi/operation"); n != 2 {
			t.Errorf("the terminal got the status %q %d times, and should have for the preview and the update", status, n)
		}
	}
}

func TestCtrlCWhileReviewing(t *testing.T) {
	s := newShop(t)
	terminal := s.reviewing("run", "--exit", "--", "pulumi", "up")
	terminal.Type(ctrlC)
	s.wantExit(terminal, false, "canceled")
	if stack := s.exported(); len(stack.Resources) > 0 || len(s.locks()) > 0 {
		t.Errorf("it left %v, and the locks %v", stack.identities(), s.locks())
	}
}
