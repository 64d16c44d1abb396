// Package rig sets up the real Pulumi CLI, offline, on a file backend.
package rig

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"stacktail/e2e/program"
)

// Tools is a directory that holds stacktail and the other programs that were asked for.
type Tools string

// The packages of the programs.
const (
	Pulumi   = "github.com/pulumi/pulumi/pkg/v3/cmd/pulumi"
	Plugin   = "stacktail/e2e/plugin"
	Launcher = "stacktail/e2e/launcher"
	Peer     = "stacktail/e2e/bench/peer"
)

// Build builds stacktail and packages into the directory bin of the e2e module,
// where a later call finds them up to date.
func Build(packages ...string) (Tools, error) {
	module, err := Output(exec.Command("go", "list", "-m", "-f", "{{.Dir}}"))
	if err != nil {
		return "", err
	}
	module = strings.TrimSpace(module)
	bin := filepath.Join(module, "bin")
	// Without the build's version control stamp, an unchanged program is not linked again.
	_, err = Output(
		exec.Command("go", append([]string{"build", "-C", module, "-buildvcs=false", "-o", bin + "/"}, packages...)...),
	)
	if err == nil {
		_, err = Output(exec.Command("go", "build", "-C", filepath.Dir(module), "-o", bin+"/", "."))
	}
	return Tools(bin), err
}

// Path is that of one of the programs.
func (t Tools) Path(name string) string { return filepath.Join(string(t), name) }

// Output runs cmd, and puts all that it said into any error.
func Output(cmd *exec.Cmd) (string, error) {
	out, err := cmd.Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%v: %w\n%s%s", cmd.Args, err, out, failure.Stderr)
	}
	return string(out), err
}

// Stack is a project "shop" with its own backend, home and state directory.
type Stack struct {
	Tools
	// Root holds everything, and Project is where commands run.
	Root, Project string
	Env           []string
}

// NewStack sets up a project in root. Its stack is made by [Stack.Init].
func (t Tools) NewStack(root string) (*Stack, error) {
	s := &Stack{Tools: t, Root: root, Project: filepath.Join(root, "project")}
	// Nothing else is inherited, so no credential or address of the user's can be reached.
	s.Env = []string{
		"PATH=" + string(t) + ":/usr/bin:/bin",
		"HOME=" + root,
		"USER=tester",
		"TMPDIR=" + filepath.Join(root, "tmp"),
		"PULUMI_HOME=" + filepath.Join(root, "home"),
		"PULUMI_BACKEND_URL=file://" + filepath.Join(root, "backend"),
		"PULUMI_CONFIG_PASSPHRASE=passphrase",
		"PULUMI_SKIP_UPDATE_CHECK=true",
		"PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION=true",
		program.Variable + "=" + filepath.Join(root, "program.json"),
	}
	var err error
	for _, directory := range []string{"project", "backend", "tmp"} {
		err = errors.Join(err, os.MkdirAll(filepath.Join(root, directory), 0o700))
	}
	for _, name := range []string{"language-script", "resource-cloud"} {
		directory := filepath.Join(root, "home", "plugins", name+"-v1.0.0")
		err = errors.Join(
			err,
			os.MkdirAll(directory, 0o700),
			os.Symlink(t.Path("plugin"), filepath.Join(directory, "pulumi-"+name)),
		)
	}
	return s, errors.Join(
		err,
		os.WriteFile(filepath.Join(s.Project, "Pulumi.yaml"), []byte("name: shop\nruntime: script\n"), 0o600),
	)
}

// Init makes a stack and selects it.
func (s *Stack) Init(name string) error {
	_, err := Output(s.Command("pulumi", "stack", "init", name))
	return err
}

// Write makes p the program that the next command deploys.
func (s *Stack) Write(p program.Program) error {
	text, err := json.Marshal(p)
	return errors.Join(err, os.WriteFile(filepath.Join(s.Root, "program.json"), text, 0o600))
}

// ScriptPath is where [Stack.Script] writes, relative to the project.
const ScriptPath = "./wrapper"

// NoExport is a script that is Pulumi, except that it cannot export.
const NoExport = `[ "$1" = stack ] && exit 9; exec pulumi "$@"`

// Script writes a shell script.
func (s *Stack) Script(body string) error {
	return os.WriteFile(filepath.Join(s.Project, ScriptPath), []byte("#!/bin/sh\n"+body+"\n"), 0o700)
}

// Command returns a command of one of the tools, in the project.
func (s *Stack) Command(tool string, args ...string) *exec.Cmd {
	cmd := exec.Command(s.Path(tool), args...)
	cmd.Dir, cmd.Env = s.Project, slices.Clip(s.Env)
	return cmd
}
