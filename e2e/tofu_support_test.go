package e2e_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"stacktail/e2e/rig"
	"stacktail/tui/termtest"
)

// project is one of OpenTofu or Terraform under test.
type project struct {
	*rig.Project
	t *testing.T
	// backend is nil if the state is local.
	backend *httpBackend
	// recording is the path of the latest, and recorded counts them.
	recording string
	recorded  int
}

// withBothTools runs a test on a new project of each tool.
func withBothTools(t *testing.T, configuration string, test func(*project)) {
	t.Parallel()
	for _, program := range []string{"tofu", "terraform"} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			test(newProject(t, program, configuration))
		})
	}
}

func newProject(t *testing.T, program, configuration string) *project {
	t.Helper()
	made, err := tools().NewProject(t.TempDir(), program)
	if errors.Is(err, exec.ErrNotFound) {
		t.Skip(program + " is not on the PATH")
	}
	p := &project{Project: made, t: t}
	p.must(err)
	p.write("main.tf", configuration)
	return p
}

func (p *project) tool() string { return filepath.Base(p.Program) }

func (p *project) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *project) write(name, text string) { p.must(p.Write(name, text)) }

func (p *project) read(path string) string {
	p.t.Helper()
	text, err := os.ReadFile(path)
	p.must(err)
	return string(text)
}

func (p *project) has(name string) bool {
	_, err := os.Stat(filepath.Join(p.Directory, name))
	return err == nil
}

func (p *project) output(cmd *exec.Cmd) string {
	p.t.Helper()
	out, err := rig.Output(cmd)
	p.must(err)
	return out
}

// ended is a command's status, and all that it printed.
type ended struct {
	status int
	out    string
}

func finished(cmd *exec.Cmd, input string) ended {
	cmd.Stdin = strings.NewReader(input)
	out, _ := cmd.CombinedOutput() // The status says all.
	return ended{cmd.ProcessState.ExitCode(), string(out)}
}

func (p *project) nextRecording() string {
	p.recorded++
	p.recording = filepath.Join(p.Root, fmt.Sprintf("run-%d.jsonl", p.recorded))
	return p.recording
}

// record runs the tool under stacktail with no terminal.
func (p *project) record(input string, args ...string) ended {
	return finished(p.Recorded(p.nextRecording(), args...), input)
}

func (p *project) stacktail(args ...string) ended {
	return finished(p.Command(p.Path("stacktail"), args...), "")
}

func (p *project) want(got ended, status int, parts ...string) {
	p.t.Helper()
	if got.status != status {
		p.t.Errorf("the status is %d, and should be %d:\n%s", got.status, status, got.out)
	}
	for _, part := range parts {
		if !strings.Contains(got.out, part) {
			p.t.Errorf("%q is not in:\n%s", part, got.out)
		}
	}
}

// deploy records a command that must succeed and leave a recording without an alarm.
func (p *project) deploy(args ...string) ended {
	p.t.Helper()
	got := p.record("yes\n", args...)
	p.want(got, 0)
	p.want(p.stacktail("check", p.recording), 0)
	return got
}

// decode reads the JSON that a command of stacktail prints, whatever its verdict.
func (p *project) decode(into any, args ...string) {
	p.t.Helper()
	out, _ := p.Command(p.Path("stacktail"), args...).Output()
	if err := json.Unmarshal(out, into); err != nil {
		p.t.Fatalf("%v: %v in %q", args, err, out)
	}
}

// onTerminal starts `run` or `record`.
func (p *project) onTerminal(mode string, args ...string) *termtest.Terminal {
	p.t.Helper()
	args = append([]string{mode, "-o", p.nextRecording(), "--", p.Program}, args...)
	terminal, err := termtest.Start(p.Command(p.Path("stacktail"), args...), 120, 40)
	p.must(err)
	p.t.Cleanup(terminal.Close)
	return terminal
}

// privateFiles lists what runs have left in their private directories.
func (p *project) privateFiles() (paths []string) {
	p.must(filepath.WalkDir(p.Root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.Contains(path, ".stacktail-run-") {
			paths = append(paths, path)
		}
		return nil
	}))
	return paths
}

// heldConfiguration has a resource that waits until it is released, and one that can begin only after it.
const heldConfiguration = `
variable "mark" { default = "" }
resource "terraform_data" "firewall" {}
resource "terraform_data" "db" {
  input = terraform_data.firewall.id
  provisioner "local-exec" {
    command = "touch reached; while [ -e reached ] && [ ! -e gate ]; do sleep 0.05; done; sleep 0.3"
  }
}
resource "terraform_data" "app" { input = terraform_data.db.id }
`

func (p *project) awaitHeld() {
	await(p.t, "the provisioner to start", func() bool { return p.has("reached") })
}

func (p *project) release() { p.write("gate", "") }

// object is a resource instance as a state file has it.
type object struct {
	address, id        string
	deposed, isTainted bool
}

func (p *project) stateText() []byte {
	if p.backend != nil {
		return p.backend.saved()
	}
	text, _ := os.ReadFile(filepath.Join(p.Directory, "terraform.tfstate")) // There is none at first.
	return text
}

// objects reads the state without the help of stacktail or the tool.
func (p *project) objects() (objects []object) {
	var saved struct {
		Resources []struct {
			Module, Type, Name string
			Instances          []struct {
				Key             json.RawMessage `json:"index_key"`
				Deposed, Status string
				Attributes      struct{ ID string }
			}
		}
	}
	if text := p.stateText(); len(text) > 0 {
		p.must(json.Unmarshal(text, &saved))
	}
	for _, r := range saved.Resources {
		for _, i := range r.Instances {
			address := strings.TrimPrefix(r.Module+"."+r.Type+"."+r.Name, ".")
			if i.Key != nil {
				address += "[" + strings.ReplaceAll(string(i.Key), "${", "$${") + "]"
			}
			objects = append(objects, object{address, i.Attributes.ID, i.Deposed != "", i.Status == "tainted"})
		}
	}
	return objects
}

func (p *project) addresses() (addresses []string) {
	for _, o := range p.objects() {
		addresses = append(addresses, o.address)
	}
	slices.Sort(addresses)
	return addresses
}

// wantResources takes names of terraform_data, in order.
func (p *project) wantResources(names ...string) {
	p.t.Helper()
	got := strings.ReplaceAll(strings.Join(p.addresses(), " "), "terraform_data.", "")
	if got != strings.Join(names, " ") {
		p.t.Errorf("the state has [%s], and should have %v", got, names)
	}
}

// httpBackend keeps a state and its lock, on loopback.
type httpBackend struct {
	mu    sync.Mutex
	state []byte
	// lock is nil while no one holds it.
	lock []byte
	// refusesWrites makes it a backend that has gone wrong.
	refusesWrites bool
}

func (p *project) useHTTPBackend() {
	p.backend = new(httpBackend)
	server := httptest.NewServer(p.backend)
	p.t.Cleanup(server.Close)
	p.write("backend.tf", fmt.Sprintf(`terraform {
  backend "http" {
    address        = %[1]q
    lock_address   = %[1]q
    unlock_address = %[1]q
  }
}`, server.URL))
	p.output(p.Bare("init"))
}

func (b *httpBackend) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case err != nil, r.Method == http.MethodPost && b.refusesWrites:
		w.WriteHeader(http.StatusForbidden)
	case r.Method == http.MethodPost:
		b.state = body
	case r.Method == "LOCK" && b.lock != nil:
		w.WriteHeader(http.StatusLocked)
		_, _ = w.Write(b.lock)
	case r.Method == "LOCK":
		b.lock = body
	case r.Method == "UNLOCK":
		b.lock = nil
	default:
		_, _ = w.Write(b.state)
	}
}

func (b *httpBackend) saved() []byte {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.state
}

func (b *httpBackend) locks() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return min(len(b.lock), 1)
}

func (b *httpBackend) refuseWrites(refuse bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.refusesWrites = refuse
}
