package e2e_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"stacktail/e2e/rig"
)

// awkward is a name that a shell would split, expand or run.
const awkward = `it's a "db"; $(touch pwned) *`

// newAwkwardShop gives the firewall that name. It is a child of a component, so its URN depends on its parent.
func newAwkwardShop(t *testing.T) *shop {
	s := newShop(t)
	s.Named("firewall").Name, s.Named("db").Inputs["firewall"] = awkward, "@"+awkward
	return s
}

// advice returns the commands that `check` gives for the findings with a code.
func (s *shop) advice(code, recording string) (commands []string) {
	s.t.Helper()
	out, _ := s.command("stacktail", "check", "--json", recording).Output() // Its status is 1 if it finds anything.
	var checked struct {
		Findings []struct {
			Code     string
			Commands []string
		}
	}
	s.must(json.Unmarshal(out, &checked))
	for _, f := range checked.Findings {
		if f.Code == code {
			commands = append(commands, f.Commands...)
		}
	}
	if len(commands) == 0 {
		s.t.Fatalf("there is no command for %s in:\n%s", code, out)
	}
	return commands
}

// follow runs commands as a user who pastes them and says yes. It returns what the last one printed.
func (s *shop) follow(commands []string) (out string) {
	s.t.Helper()
	s.must(s.Write(s.Program))
	for _, command := range commands {
		cmd := exec.Command("sh", "-c", regexp.MustCompile(`\bID\b`).ReplaceAllString(command, "found-1"))
		cmd.Dir, cmd.Env = s.Project, append(slices.Clip(s.Env), "PULUMI_OPTION_YES=true")
		var err error
		out, err = rig.Output(cmd)
		s.must(err)
		s.t.Log(command)
	}
	if _, err := os.Stat(filepath.Join(s.Project, "pwned")); err == nil {
		s.t.Errorf("a name was run as a command in %q", commands)
	}
	return out
}

// killDuring kills Pulumi while it works on the awkward resource, which leaves its lock too.
func (s *shop) killDuring() {
	s.t.Helper()
	gate := filepath.Join(s.Root, "gate")
	s.Named(awkward).Gate = gate
	s.must(s.Script(`printf $$ > pid; exec pulumi "$@"`))
	cmd := s.command("stacktail", "record", "--", rig.ScriptPath, "up", "--yes", "--skip-preview")
	s.must(cmd.Start())
	s.await("the operation to be recorded", func() bool {
		_, err := os.Stat(gate + ".reached")
		return err == nil && slices.ContainsFunc(s.show(s.newest()).Pending, func(p resource) bool {
			return strings.HasSuffix(p.URN, awkward)
		})
	})
	s.kill(filepath.Join(s.Project, "pid"))
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 128+int(syscall.SIGKILL) {
		s.t.Fatalf("it ended with %v", cmd.ProcessState)
	}
	s.Named(awkward).Gate = ""
}

func (s *shop) wantNothingPending() {
	s.t.Helper()
	if stack := s.exported(); len(stack.Pending) > 0 || len(s.locks()) > 0 {
		s.t.Errorf("the advice left %v, and the locks %v", stack.identities(), s.locks())
	}
}

func TestAdviceForAPendingCreate(t *testing.T) {
	s := newAwkwardShop(t)
	s.killDuring()
	urn := s.exported().Pending[0].URN
	s.Named(awkward).Drift = s.Named(awkward).Inputs // The cloud has it as it was asked for.
	s.follow(s.advice("pending-operation", s.newest()))
	s.wantNothingPending()
	s.wantAlarms(s.deploy("up"))
	if adopted := s.exported().named(awkward); adopted.URN != urn || adopted.ID != "found-1" {
		t.Errorf("the next update should keep what was imported as %s: %+v", urn, adopted)
	}
	s.deploy("destroy") // An import protects the resource unless it is told not to.
}

func TestAdviceForAPendingUpdate(t *testing.T) {
	s := newAwkwardShop(t)
	s.deploy("up")
	s.Named(awkward).Inputs["note"] = "changed"
	s.killDuring()
	s.follow(s.advice("pending-operation", s.newest()))
	s.wantNothingPending()
}

func TestAdviceForWhatWasNotRecreated(t *testing.T) {
	s := newAwkwardShop(t)
	s.deploy("up")
	firewall := s.Named(awkward)
	firewall.Inputs["port"], firewall.DeleteFirst, firewall.CreateError = "5433", true, "the quota is used up"
	s.record("up", "--yes")
	firewall.CreateError = ""
	s.follow(s.advice("not-recreated", s.newest()))
	if made := s.exported().named(awkward); made.ID == "" || made.PendingReplacement {
		t.Errorf("it still does not exist: %+v", made)
	}
}

func TestAdviceForABrokenState(t *testing.T) {
	s := newAwkwardShop(t)
	s.deploy("up")
	var export struct {
		Version    int                        `json:"version"`
		Deployment map[string]json.RawMessage `json:"deployment"`
	}
	var resources []json.RawMessage
	s.must(json.Unmarshal([]byte(s.output("pulumi", "stack", "export")), &export))
	s.must(json.Unmarshal(export.Deployment["resources"], &resources))
	// The last resource now comes before the one that it depends on.
	slices.Reverse(resources[len(resources)-2:])
	export.Deployment["resources"], _ = json.Marshal(resources)
	broken, _ := json.Marshal(export)
	path := filepath.Join(s.Root, "broken.json")
	s.must(os.WriteFile(path, broken, 0o600))
	s.output("pulumi", "stack", "import", "--force", "--disable-integrity-checking", "--file", path)
	if s.command("pulumi", "preview").Run() == nil {
		t.Fatal("Pulumi should refuse the state")
	}
	s.follow(s.advice("integrity", path))
	s.output("pulumi", "preview", "--expect-no-changes")
}

func TestAdviceForLostEvents(t *testing.T) {
	s := newAwkwardShop(t)
	s.deploy("up", "--skip-preview")
	lines := slices.Collect(strings.Lines(s.read(s.newest())))
	path := filepath.Join(s.Root, "gap.jsonl")
	s.must(os.WriteFile(path, []byte(strings.Join(slices.Delete(lines, 6, 8), "")), 0o600))
	s.wantText(s.follow(s.advice("sequence-gap", path)), `"deployment"`, s.exported().named("app").ID)
}
