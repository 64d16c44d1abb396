package e2e_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"stacktail/tui/termtest"
)

const (
	ctrlC, ctrlZ, up, enter = "\x03", "\x1a", "\x1b[A", "\r"
	question                = "Do you want to perform this update?"
)

func (s *shop) wantExit(terminal *termtest.Terminal, success bool, texts ...string) {
	s.t.Helper()
	if status := terminal.Wait(); (status == 0) != success || !terminal.Restored() {
		s.t.Errorf("status %d, terminal restored: %v\n%s", status, terminal.Restored(), terminal.Screen())
	}
	s.wantText(terminal.Screen(), texts...)
	if strings.Contains(terminal.Raw(), secret) {
		s.t.Error("a secret reached the terminal")
	}
}

func TestPromptAnsweredYes(t *testing.T) {
	s := newShop(t)
	s.hold()
	terminal := s.onTerminal("run", "--", "pulumi", "up")
	s.must(terminal.Await("Previewing update", question, "> no"))
	terminal.Type(up)
	s.must(terminal.Await("> yes"))
	terminal.Type(enter)
	s.must(terminal.Await("● live", "3/5", "● db ", "create not started", "inferred"))
	s.release()
	s.must(terminal.Await("✔ succeeded", "5/5"))
	s.await("the notification of the end", func() bool {
		return strings.Contains(terminal.Raw(), "\x1b]9;stacktail: shop/dev update succeeded")
	})
	terminal.Type("h")
	s.must(terminal.Await("paused"))
	terminal.Type("q")
	s.wantExit(terminal, true, "shop/dev update succeeded", "5 created", `url: "https://shop.example"`,
		"dbPassword: [secret]", "recorded in")
	s.wantAlarms(s.verify())
}

func TestPromptAnsweredNo(t *testing.T) {
	s := newShop(t)
	terminal := s.onTerminal("run", "--", "pulumi", "up")
	s.must(terminal.Await(question, "> no"))
	terminal.Type(enter)
	s.wantExit(terminal, false, "confirmation declined")
	if shown := s.verify(); len(shown.Resources) > 0 || !slices.Equal(shown.alarms(), []string{"canceled"}) {
		t.Errorf("nothing should have happened: %+v", shown)
	}
	s.wantText(s.output("stacktail", "list"), "canceled")
}

// The UI must never take a step of a preview for the start of the update, and hide the prompt.
func TestEveryCommandPromptsFirst(t *testing.T) {
	s := newShop(t)
	s.deploy("up")
	for i, command := range []string{"up --refresh", "refresh", "import cloud:index:Bucket found bucket-1 --protect=false --generate-code=false", "destroy"} {
		s.Named("db").Drift = map[string]string{"size": strconv.Itoa(i)}
		terminal := s.onTerminal(strings.Fields("run -- pulumi " + command)...)
		s.must(terminal.Await("Do you want to perform this", "> no"))
		terminal.Type(up)
		s.must(terminal.Await("> yes"))
		terminal.Type(enter)
		s.must(terminal.Await("✔ succeeded"))
		s.awaitRecorded("stacktailExit")
		terminal.Type("q")
		s.wantExit(terminal, true, "succeeded after")
		s.wantAlarms(s.verify())
		if command == "destroy" {
			// It is printed after the display, like the code of an import.
			s.wantText(terminal.Screen(), "pulumi stack rm dev")
		}
	}
}

func TestPreviewOpensWhenItEnds(t *testing.T) {
	s := newShop(t)
	terminal := s.onTerminal("run", "--", "pulumi", "preview")
	s.must(terminal.Await("q quit", "to be created"))
	terminal.Type("q")
	s.wantExit(terminal, true, "Previewing update", "to create")
	s.wantAlarms(s.verify())
}

func TestSummaryShowsErrorsOutsideEvents(t *testing.T) {
	s := newShop(t)
	s.hold()
	terminal := s.onTerminal("run", "--", "pulumi", "up", "--yes", "--skip-preview", "--expect-no-changes",
		"--suppress-outputs")
	s.must(terminal.Await("● live"))
	s.release()
	s.must(terminal.Await("✖ failed"))
	terminal.Type("q")
	s.wantExit(terminal, false, "no changes were expected")
	if strings.Contains(terminal.Screen(), "shop.example") {
		t.Errorf("the outputs were not suppressed:\n%s", terminal.Screen())
	}
}

func TestQuittingEarlyReturnsToPulumi(t *testing.T) {
	s := newShop(t)
	s.hold()
	terminal := s.onTerminal("run", "--", "pulumi", "up", "--yes", "--diff")
	s.must(terminal.Await("● live", "● db "))
	terminal.Type("q")
	s.must(terminal.Await(`firewall: "firewall-`, "Updating (dev)"))
	s.await("the echo of Ctrl-Z, which must stop nothing", func() bool {
		terminal.Type(ctrlZ)
		return strings.Count(terminal.Raw(), "^Z") >= 5
	})
	s.release()
	s.wantExit(terminal, true, "Duration:", "recorded in")
	s.wantWhole()
	s.verify()
}

func TestSecondTerminalFollowsRecordings(t *testing.T) {
	s := newShop(t)
	viewer := s.onTerminal()
	s.must(viewer.Await("Waiting for a recording"))
	s.deploy("up")
	s.must(viewer.Await("shop/dev  update", "✔ succeeded"))
	s.deploy("destroy")
	s.must(viewer.Await("shop/dev  destroy", "✔ succeeded"))
	viewer.Type("q")
	s.wantExit(viewer, true)
}
