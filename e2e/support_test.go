package e2e_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"stacktail/e2e/program"
	"stacktail/e2e/rig"
	"stacktail/tui/termtest"
)

var tools = sync.OnceValue(func() rig.Tools {
	built, err := rig.Build(rig.Pulumi, rig.Plugin, rig.Launcher)
	if err != nil {
		log.Fatal(err)
	}
	return built
})

const secret = "s3cr3t-pa55"

// shop is a stack under test, and the program that it deploys.
type shop struct {
	*rig.Stack
	program.Program
	t *testing.T
}

func newShop(t *testing.T) *shop {
	t.Helper()
	t.Parallel()
	return setUpShop(t)
}

func setUpShop(t *testing.T) *shop {
	t.Helper()
	stack, err := tools().NewStack(t.TempDir())
	s := &shop{Stack: stack, t: t}
	s.must(err)
	s.must(stack.Init("dev"))
	s.Outputs = map[string]string{"url": "https://shop.example", "dbPassword": "!" + secret}
	s.Resources = []program.Resource{
		{Name: "data", Type: "shop:index:Data"},
		{
			Name:       "firewall",
			Type:       "cloud:index:Firewall",
			Parent:     "data",
			ReplacedBy: "port",
			Inputs:     map[string]string{"port": "5432"},
		},
		{
			Name:   "db",
			Type:   "cloud:index:Database",
			Parent: "data",
			Inputs: map[string]string{"firewall": "@firewall", "key": "!" + secret},
		},
		{Name: "app", Type: "cloud:index:Function", Inputs: map[string]string{"db": "@db"}},
	}
	return s
}

func (s *shop) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *shop) command(tool string, args ...string) *exec.Cmd {
	s.t.Helper()
	s.must(s.Write(s.Program))
	return s.Command(tool, args...)
}

func (s *shop) output(tool string, args ...string) string {
	s.t.Helper()
	out, err := rig.Output(s.command(tool, args...))
	s.must(err)
	return out
}

// record runs Pulumi under stacktail with no terminal, and returns its status and all its output.
func (s *shop) record(args ...string) (int, string) {
	cmd := s.command("stacktail", append([]string{"record", "--", "pulumi"}, args...)...)
	out, _ := cmd.CombinedOutput()
	return cmd.ProcessState.ExitCode(), string(out)
}

// deploy records a command that must succeed, and checks the recording.
func (s *shop) deploy(args ...string) state {
	s.t.Helper()
	if status, out := s.record(append(args, "--yes")...); status != 0 {
		s.t.Fatalf("status %d:\n%s", status, out)
	}
	return s.verify()
}

func (s *shop) onTerminal(args ...string) *termtest.Terminal {
	s.t.Helper()
	terminal, err := termtest.Start(s.command("stacktail", args...), 120, 40)
	s.must(err)
	s.t.Cleanup(terminal.Close)
	return terminal
}

func (s *shop) await(what string, condition func() bool) {
	s.t.Helper()
	await(s.t, what, condition)
}

func await(t *testing.T, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !condition(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// hold makes the provider stop at db until release is called.
func (s *shop) hold() { s.Named("db").Gate = filepath.Join(s.Root, "gate") }

func (s *shop) release() { s.must(os.WriteFile(s.Named("db").Gate, nil, 0o600)) }

func (s *shop) awaitHeld() {
	s.t.Helper()
	s.await("the provider to reach db", func() bool {
		info, err := os.Stat(s.Named("db").Gate + ".reached")
		return err == nil && info.Size() > 0
	})
}

// awaitRunning waits until the recording shows db held.
func (s *shop) awaitRunning() {
	s.t.Helper()
	s.awaitHeld()
	s.await("db in the recording", func() bool {
		return slices.ContainsFunc(s.show(s.newest()).Pending,
			func(p resource) bool { return strings.HasSuffix(p.URN, "::db") })
	})
}

func (s *shop) recordings() []string {
	paths, _ := filepath.Glob(filepath.Join(s.Root, ".local", "state", "stacktail", "*.jsonl"))
	return paths
}

// scratch lists the private directories of runs.
func (s *shop) scratch() []string {
	paths, _ := filepath.Glob(filepath.Join(s.Root, ".local", "state", "stacktail", ".stacktail-*"))
	return paths
}

func (s *shop) newest() string { return slices.Max(s.recordings()) }

func (s *shop) read(path string) string {
	s.t.Helper()
	text, err := os.ReadFile(path)
	s.must(err)
	return string(text)
}

func (s *shop) awaitRecorded(text string) {
	s.t.Helper()
	s.await(text, func() bool { return strings.Contains(s.read(s.newest()), text) })
}

func (s *shop) locks() []string {
	paths, _ := filepath.Glob(filepath.Join(s.Root, "backend", ".pulumi", "locks", "*", "*", "*", "*.json"))
	return paths
}

type resource struct {
	URN, ID            string
	Delete             bool
	PendingReplacement bool
	Aliases            []string
	RequiresKnown      string
	Requires           []struct {
		URN       string
		Uncertain bool
	}
}

type state struct {
	Resources, Pending []resource
	Findings           []struct{ Code, Severity, Message string }
}

func (s *shop) show(args ...string) (shown state) {
	s.t.Helper()
	s.must(json.Unmarshal([]byte(s.output("stacktail", append([]string{"show", "--json"}, args...)...)), &shown))
	return shown
}

func (s state) named(name string) resource {
	i := slices.IndexFunc(s.Resources, func(r resource) bool { return strings.HasSuffix(r.URN, "::"+name) && !r.Delete })
	if i >= 0 {
		return s.Resources[i]
	}
	return resource{}
}

func (s state) alarms() (codes []string) {
	for _, f := range s.Findings {
		if f.Severity != "info" {
			codes = append(codes, f.Code)
		}
	}
	return codes
}

func (s state) identities() (all []string) {
	for _, r := range s.Resources {
		all = append(all, fmt.Sprint(r.URN, " ", r.ID, " ", r.Delete))
	}
	for _, p := range s.Pending {
		all = append(all, "pending "+p.URN)
	}
	slices.Sort(all)
	return all
}

// exported is the stack as Pulumi has it.
func (s *shop) exported() state {
	s.t.Helper()
	var export struct {
		Deployment struct {
			Resources []resource
			Pending   []struct{ Resource resource } `json:"pending_operations"`
		}
	}
	s.must(json.Unmarshal([]byte(s.output("pulumi", "stack", "export")), &export))
	exported := state{Resources: export.Deployment.Resources}
	for _, p := range export.Deployment.Pending {
		exported.Pending = append(exported.Pending, p.Resource)
	}
	return exported
}

// verify replays the newest recording without its final export, and compares that with the stack.
func (s *shop) verify() state {
	s.t.Helper()
	recording := s.read(s.newest())
	if strings.Contains(recording, secret) {
		s.t.Error("the recording holds a secret")
	}
	lines := slices.Collect(bytes.Lines([]byte(recording)))
	events := slices.DeleteFunc(lines[2:], func(line []byte) bool { return bytes.HasPrefix(line, []byte(`{"version"`)) })
	path := filepath.Join(s.Root, "events-alone.jsonl")
	s.must(os.WriteFile(path, bytes.Join(slices.Concat(lines[:2], events), nil), 0o600))
	if replayed, want := s.show(path).identities(), s.exported().identities(); !slices.Equal(replayed, want) {
		s.t.Errorf("replayed:\n%s\nbut the stack has:\n%s", strings.Join(replayed, "\n"), strings.Join(want, "\n"))
	}
	return s.show(s.newest())
}

// wantWhole checks that the deployment finished: everything exists, and nothing is pending or locked.
func (s *shop) wantWhole() {
	s.t.Helper()
	s.await("the lock to go", func() bool { return len(s.locks()) == 0 })
	if stack := s.exported(); stack.named("app").ID == "" || len(stack.Pending) > 0 {
		s.t.Errorf("the deployment did not finish: %v", stack.identities())
	}
}

func (s *shop) wantText(text string, parts ...string) {
	s.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			s.t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func (s *shop) wantAlarms(shown state, codes ...string) {
	s.t.Helper()
	if !slices.Equal(shown.alarms(), codes) {
		s.t.Errorf("the alarms are %v, and should be %v: %+v", shown.alarms(), codes, shown.Findings)
	}
}
