package e2e_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"stacktail/e2e/cloud"
	"stacktail/e2e/rig"
)

// newCloudShop is a shop whose backend is the stand-in for Pulumi Cloud.
func newCloudShop(t *testing.T) (*shop, *cloud.Service) {
	t.Helper()
	const eventsInAPage = 6
	s, service := newShop(t), cloud.Start(eventsInAPage)
	t.Cleanup(service.Close)
	s.Env = append(s.Env,
		"PULUMI_BACKEND_URL="+service.URL, "PULUMI_API="+service.URL, "PULUMI_ACCESS_TOKEN="+cloud.DeployerToken)
	s.output("pulumi", "login", service.URL)
	s.output("pulumi", "stack", "init", "dev", "--secrets-provider=passphrase")
	return s, service
}

// background is a command that has been started, and the file that takes all its output.
type background struct {
	*exec.Cmd
	shop *shop
	log  string
}

func (s *shop) startInBackground(cmd *exec.Cmd) *background {
	s.t.Helper()
	log, err := os.CreateTemp(s.Root, "output-")
	s.must(err)
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	s.must(cmd.Start())
	s.t.Cleanup(func() { _ = cmd.Process.Kill() })
	return &background{cmd, s, log.Name()}
}

func (b *background) awaitText(text string) {
	b.shop.t.Helper()
	b.shop.await(text+" in "+b.log, func() bool { return strings.Contains(b.shop.read(b.log), text) })
}

// finish waits for an exit status, and returns the output.
func (b *background) finish(status int) string {
	b.shop.t.Helper()
	_ = b.Wait() // The status tells.
	out := b.shop.read(b.log)
	if got := b.ProcessState.ExitCode(); got != status {
		b.shop.t.Fatalf("%v: status %d, and should be %d:\n%s", b.Args, got, status, out)
	}
	return out
}

// startDeploying records a command on the spot, to a file outside the state directory.
func (s *shop) startDeploying(args ...string) (run *background, local string) {
	s.t.Helper()
	local = filepath.Join(s.t.TempDir(), "local.jsonl")
	args = slices.Concat([]string{"record", "-o", local, "--", "pulumi"}, args, []string{"--yes"})
	return s.startInBackground(s.command("stacktail", args...)), local
}

// startAttaching sets the variables that would do harm if they reached pulumi.
func (s *shop) startAttaching(args ...string) *background {
	s.t.Helper()
	cmd := s.Command("stacktail", append([]string{"attach"}, args...)...)
	cmd.Env = append(cmd.Env, "PULUMI_OPTION_METHOD=DELETE", "PULUMI_OPTION_SHOW_SECRETS=true")
	if slices.Contains(cmd.Env, "PULUMI_ACCESS_TOKEN="+cloud.DeployerToken) {
		cmd.Env = append(cmd.Env, "PULUMI_ACCESS_TOKEN="+cloud.ReaderToken)
	}
	return s.startInBackground(cmd)
}

// verdict is what two recordings of one update must agree on.
type verdict struct {
	Result    string
	Counts    map[string]int
	Failed    []string
	Resources []string `json:"-"`
	Alarms    []string `json:"-"`
}

func (s *shop) verdictOn(recording string) (v verdict) {
	s.t.Helper()
	report, err := rig.Output(s.Command("stacktail", "report", "--format", "json", recording))
	s.must(err)
	s.must(json.Unmarshal([]byte(report), &v))
	shown := s.show(recording)
	v.Resources, v.Alarms = shown.identities(), shown.alarms()
	return v
}

// wantAlike takes the counts that the attached recording cannot know.
func (s *shop) wantAlike(attached, local string, unknown ...string) {
	s.t.Helper()
	got, want := s.verdictOn(attached), s.verdictOn(local)
	for _, count := range unknown {
		got.Counts[count] = want.Counts[count]
	}
	if want.Result == "" || len(want.Counts) == 0 || !reflect.DeepEqual(got, want) {
		s.t.Errorf("attached: %+v\nlocal:    %+v", got, want)
	}
	if strings.Contains(s.read(attached), secret) {
		s.t.Error("the recording holds a secret")
	}
}

func (s *shop) wantRuns(count int) {
	s.t.Helper()
	listed, err := s.command("stacktail", "list", "--json").Output()
	s.must(err)
	if strings.Count(string(listed), `"id":`) != count {
		s.t.Errorf("there should be %d runs in %s", count, listed)
	}
}
