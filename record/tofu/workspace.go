package tofu

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"stacktail/journal/tofu"
)

// readDataFile reads a file that `init` or `workspace` has written. One that is missing means the default.
func (in *invocation) readDataFile(name string) []byte {
	text, _ := os.ReadFile(filepath.Join(in.resolve(cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform")), name))
	return text
}

// stack names the project and its workspace.
func (in *invocation) stack() string {
	selected := strings.TrimSpace(string(in.readDataFile("environment")))
	directory, _ := filepath.Abs(in.directory)
	return filepath.Base(directory) + "/" + cmp.Or(os.Getenv("TF_WORKSPACE"), selected, tofu.DefaultWorkspace)
}

const localBackend = "local"

func (in *invocation) backend() string {
	var initialised struct{ Backend struct{ Type string } }
	_ = json.Unmarshal(in.readDataFile("terraform.tfstate"), &initialised) // The tool will say what is wrong with it.
	return cmp.Or(initialised.Backend.Type, localBackend)
}

// checkBackend refuses those that run elsewhere, and so take no saved plan or write no stream.
func (in *invocation) checkBackend() error {
	if backend := in.backend(); backend == "cloud" || backend == "remote" {
		return fmt.Errorf("the %s backend does its work elsewhere", backend)
	}
	return nil
}

// stateFile holds the argument with which `show` finds the state after the run, if it needs one.
func (in *invocation) stateFile() []string {
	if path := cmp.Or(in.value("state-out"), in.value("state")); path != "" && in.backend() == localBackend {
		return []string{path}
	}
	return nil
}
