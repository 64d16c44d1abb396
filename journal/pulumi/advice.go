package pulumi

import (
	"strings"

	"stacktail/journal/entry"
	"stacktail/journal/plain"
)

// Advise gives commands that name the stack, since another may be selected by now.
func (Engine) Advise(problem entry.Problem) entry.Advice {
	command := func(words ...string) string {
		if _, stack, ok := strings.Cut(problem.Stack, "/"); ok {
			words = append(words, "--stack="+stack)
		}
		return plain.Command(append([]string{"pulumi"}, words...)...)
	}
	switch problem.Kind {
	case entry.LeftPending:
		return advisePending(problem, command)
	case entry.Unfinished:
		return entry.AdviseRerun(problem, command, "up", "destroy", "refresh")
	case entry.Doubtful:
		return entry.Advice{Text: "A stack export has the real state.", Commands: []string{command("stack", "export")}}
	case entry.BrokenState:
		return entry.Advice{
			Text:     "Pulumi refuses to load such a state. If the stack itself has it, repair it.",
			Commands: []string{command("state", "repair")},
		}
	case entry.LacksBase:
		return entry.Advice{Text: "Name the stack export from before the run first, and then the journal."}
	case entry.Inexact:
		return entry.Advice{Text: "this state is known only from events or changes, which do not give all of it; " +
			"only a stack export from before the run (--at 0) or after it can be given"}
	default:
		return entry.Advice{}
	}
}

func advisePending(problem entry.Problem, command func(...string) string) (advice entry.Advice) {
	if problem.MayBeRunning {
		advice.Text = "If a run is still in progress, leave it alone; the rest applies only if none is. "
	}
	if problem.WasKilled {
		advice.Text += "The run was killed and has left the stack locked, so cancel it first. "
		advice.Commands = []string{command("cancel")}
	}
	if problem.Op != entry.Create {
		advice.Text += "The resource may differ from the state, which a refresh corrects."
		advice.Commands = append(advice.Commands, command("refresh"))
		return advice
	}
	// At v3.277.0, `refresh --import-pending-creates` drops the pending create and imports nothing.
	advice.Text += "The resource may exist without being in the state, so look for it. " +
		"Clear the pending create and then, if the resource exists, import it with its own ID in place of ID."
	advice.Commands = append(advice.Commands,
		command("refresh", "--clear-pending-creates"), importCommand(problem.Resource, command))
	return advice
}

// importCommand names the parent and the provider, without which the resource would get another URN or account.
func importCommand(r *entry.Resource, command func(...string) string) string {
	var engine Engine
	words := []string{"import", "--protect=false", "--generate-code=false"}
	if r.Parent != "" && engine.Role(r.Parent) != entry.Root {
		words = append(words, "--parent=parent="+r.Parent)
	}
	if r.Provider != nil && r.Provider.URN != "" {
		words = append(words, "--provider=provider="+r.Provider.URN)
	}
	operands := []string{engine.Type(r.URN), engine.ShortName(r.URN), "ID"}
	if strings.HasPrefix(operands[1], "-") {
		operands = append([]string{"--"}, operands...)
	}
	return command(words...) + " " + plain.Command(operands...)
}
