package cli

import (
	"fmt"
	"os"
	"os/exec"
	"slices"

	"stacktail/journal"
	"stacktail/journal/plain"
	"stacktail/record"
	"stacktail/record/pulumi"
	"stacktail/record/tofu"
	"stacktail/runs"
)

// engine is what the commands need to know of a deployment tool.
type engine struct {
	// id is its name in a recording, and program its name in a shell.
	id, program string
	// verbs are the commands that can be recorded, the most usual first.
	verbs []string
	// project names the project that it would use in a directory, or returns "".
	project func(directory string) string
	driver  record.Driver
}

var engines = []engine{
	{"pulumi", "pulumi", []string{"up", "preview", "refresh", "destroy", "import"}, pulumi.Project, pulumi.Driver},
	{"opentofu", "tofu", []string{"apply", "plan", "destroy"}, tofu.Project, tofu.Driver},
	{"terraform", "terraform", []string{"apply", "plan", "destroy"}, tofu.Project, tofu.Driver},
}

// drivers are asked in turn whether a command is theirs. The first engine is
// asked last, because it takes any program that the others do not.
func drivers() (all []record.Driver) {
	for _, e := range slices.Backward(engines) {
		all = append(all, e.driver)
	}
	return all
}

// project has, for each engine that has a project in one directory, that project's name. It is empty outside any.
type project map[string]string

// projectHere is that of the working directory.
func projectHere() project {
	here := project{}
	directory, err := os.Getwd()
	if err != nil {
		return here
	}
	for _, e := range engines {
		if name := e.project(directory); name != "" {
			here[e.id] = name
		}
	}
	return here
}

// has reports whether a run is the project's. Outside a project, every run is.
func (p project) has(run runs.Listing) bool {
	name, isEngines := p[journal.EngineNamed(run.Engine).Terms().ID]
	return len(p) == 0 || isEngines && name == runs.ProjectOf(run.Stack)
}

// misplacedDeployment keeps `stacktail up` and `stacktail tofu apply` from waiting for files of those names.
func misplacedDeployment(args []string) error {
	if len(args) > 0 && args[0] == "--" {
		args = args[1:]
	}
	if len(args) == 0 {
		return nil
	}
	command := deploymentMeant(args)
	if info, err := os.Stat(args[0]); command == nil || err == nil && !info.IsDir() {
		return nil
	}
	return fmt.Errorf("there is no command or file %q. To deploy and watch, run\n  stacktail run -- %s",
		args[0], plain.Command(command...))
}

// deploymentMeant completes words that start with an engine's program or verb. It returns nil for any others.
func deploymentMeant(words []string) (command []string) {
	for _, e := range engines {
		switch {
		case words[0] == e.program && len(words) == 1:
			return []string{e.program, e.verbs[0]}
		case words[0] == e.program:
			return words
		case !slices.Contains(e.verbs, words[0]):
		case e.isUsedHere():
			return append([]string{e.program}, words...)
		case command == nil:
			command = append([]string{e.program}, words...)
		}
	}
	return command
}

func (e engine) isUsedHere() bool {
	_, err := exec.LookPath(e.program)
	return err == nil && projectHere()[e.id] != ""
}
