// Package tofu reads what OpenTofu and Terraform write: the -json stream of a
// plan or an apply, a plan or a state from `show -json`, a state file, and the
// output of `graph`. It also holds their names, secrets and advice.
//
// No one of those tells a whole run. A stream has no attributes, no keys for
// deposed objects and no plain moves, so each input is read in the light of
// those before it. The two tools differ only in their words.
package tofu

import (
	"errors"
	"io"
	"strings"

	"stacktail/journal/entry"
	"stacktail/journal/plain"
	"stacktail/journal/property"
)

// Engine is one of the two tools, as an [entry.Engine].
type Engine struct {
	addresses

	program                               string
	terms                                 entry.Terms
	stateFormat, planFormat, streamFormat entry.Format
}

// The two tools.
var (
	OpenTofu  = newEngine("opentofu", "OpenTofu", "tofu")
	Terraform = newEngine("terraform", "Terraform", "terraform")
)

func newEngine(id, title, program string) *Engine {
	e := &Engine{program: program}
	e.terms = entry.Terms{
		ID: id, Title: title, Preview: "plan", Update: "apply", UpdateCommand: "apply", URN: "address",
		OldCopy: "deposed object", OldCopies: "deposed objects", Renamed: "moved", Folder: "module",
		Properties: "attributes",
		Inputs:     "the JSON of an OpenTofu or Terraform run, plan or state",
	}
	const changesStatus = 2 // With -detailed-exitcode.
	e.stateFormat = entry.Format{Name: "state", Engine: e, RevisedLater: true}
	e.planFormat = entry.Format{Name: "plan", Engine: e, Narrated: true, ChangesStatus: changesStatus, RevisedLater: true}
	e.streamFormat = entry.Format{
		Name: "stream", Engine: e, Narrated: true, ChangesStatus: changesStatus, RevisedLater: true,
		StatesItsPlan: true, EndsWithoutSummary: true, OmitsStateEdits: true, StateOmitsPending: true,
		LacksProgramOutput: true,
	}
	return e
}

// secretKey and secretSignature make the object that stands in for a sensitive value.
const secretKey, secretSignature = "stacktail:sensitive", "yes"

var dialect = &property.Dialect{
	SecretKey: secretKey, SecretSignature: secretSignature, CiphertextKey: "version", SecretsCompare: true,
	Unknown:      "stacktail:known-after-apply",
	PropertyKeys: []string{"before", "after", "values"}, TypeKey: "type",
	NameKeys: []string{"after_unknown"},
}

// Terms are the tool's words.
func (e *Engine) Terms() *entry.Terms { return &e.terms }

// StateFormat is that of a state file.
func (e *Engine) StateFormat() *entry.Format { return &e.stateFormat }

// Dialect is how sensitive and unknown values stand in what has been read.
func (*Engine) Dialect() *property.Dialect { return dialect }

// WriteState refuses: only part of a state is read, and pushing that would lose the rest.
func (e *Engine) WriteState(io.Writer, *entry.Snapshot) error {
	return errors.New(e.Advise(entry.Problem{Kind: entry.Inexact}).Text)
}

// DefaultWorkspace is the one that a project has until another is made.
const DefaultWorkspace = "default"

// InStack has a command line name the workspace of a stack, unless that is the default. Another may be selected.
func InStack(stack, commandLine string) string {
	if _, workspace, ok := strings.Cut(stack, "/"); ok && workspace != DefaultWorkspace {
		return "TF_WORKSPACE=" + plain.Command(workspace) + " " + commandLine
	}
	return commandLine
}

// Advise gives the tool's own commands.
func (e *Engine) Advise(problem entry.Problem) entry.Advice {
	command := func(words ...string) string {
		return InStack(problem.Stack, plain.Command(append([]string{e.program}, words...)...))
	}
	switch problem.Kind {
	case entry.LeftPending:
		return advisePending(problem, command)
	case entry.Unfinished:
		return entry.AdviseRerun(problem, command, "apply", "destroy")
	case entry.Doubtful:
		return entry.Advice{
			Text: "A new plan compares the configuration with what really exists.", Commands: []string{command("plan")},
		}
	case entry.Inexact:
		return entry.Advice{Text: "stacktail keeps only part of " + e.terms.Title + "'s state, and none of its secrets, " +
			"so what it wrote could not be pushed back; `" + command("state", "pull") + "` prints the real state"}
	default:
		return entry.Advice{}
	}
}

func advisePending(problem entry.Problem, command func(...string) string) (advice entry.Advice) {
	if problem.MayBeRunning {
		advice.Text = "If a run is still in progress, leave it alone; the rest applies only if none is. "
	}
	if problem.Op != entry.Create {
		advice.Text += "The object may differ from the state, and a new plan shows how."
		advice.Commands = []string{command("plan")}
		return advice
	}
	advice.Text += "The object may be half made, and the state does not say so. If the state lists it, replace it. " +
		"If it exists and the state lacks it, import it with its own ID in place of ID."
	address := problem.Resource.URN
	advice.Commands = []string{command("apply", "-replace="+address), command("import", address, "ID")}
	return advice
}
