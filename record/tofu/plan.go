package tofu

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	json "github.com/goccy/go-json"

	"stacktail/journal/entry"
	"stacktail/journal/plain"
	"stacktail/record"
)

// planning is a plan command that has ended.
type planning struct {
	record.Outcome
	// file is the saved plan, as the tool is told it. It is empty if none was saved.
	file    string
	printed string
}

// plan runs the tool's own plan on the user's terminal, and has it saved.
func (j *job) plan() (planning, error) {
	file := cmp.Or(j.value("out"), filepath.Join(j.scratch, "plan"))
	cmd := j.command(planVerb, j.words(forPlan, forBoth, forVariables))
	if j.value("out") == "" {
		cmd.Args = append(cmd.Args, "-out="+file)
		cmd.Env = append(cmd.Env, "TF_IN_AUTOMATION=1") // Or it would advise applying that file.
	}
	if j.verb == destroyVerb {
		cmd.Args = append(cmd.Args, "-destroy")
	}
	if j.verb != planVerb {
		cmd.Args = append(cmd.Args, "-detailed-exitcode")
	}
	earlier, _ := os.Stat(j.resolve(file))
	process, err := j.session.Start(cmd)
	if err != nil {
		return planning{}, err
	}
	p := planning{Outcome: j.outcomeOf(process, j.verb != planVerb || j.isSet("detailed-exitcode"))}
	p.printed = process.Printed()
	// A plan that fails may save what it has, or may leave the file of an earlier one.
	saved, err := os.Stat(j.resolve(file))
	isNew := err == nil && (earlier == nil || p.Result == entry.Succeeded || saved.ModTime().After(earlier.ModTime()))
	switch {
	case isNew && saved.Mode().IsRegular():
		p.file = file
	case err != nil && p.Status == statusHasChanges:
		p.Result = entry.Failed // A crash or a broken launcher exits with that status too.
	}
	return p, nil
}

func (j *job) planOnly() (record.Outcome, error) {
	p, err := j.plan()
	if err != nil {
		return record.Outcome{}, err
	}
	return j.endAtPlan(p), nil
}

// endAtPlan records a plan that will not be applied.
func (j *job) endAtPlan(p planning) record.Outcome {
	if p.file != "" && p.Result != entry.Canceled {
		j.recordPlan(p.file)
	} else if p.Result == entry.Succeeded {
		j.recording.Lose("the plan was not saved in a file that can be read")
	}
	if p.Result == entry.Failed {
		p.Error = j.errorsIn(p.printed)
	}
	return p.Outcome
}

func (j *job) planAndApply() (record.Outcome, error) {
	p, err := j.plan()
	if err != nil {
		return record.Outcome{}, err
	}
	if p.Result != entry.Succeeded || p.file == "" {
		return j.endAtPlan(p), nil
	}
	graph := j.startGraph(p.file)
	defer graph.stop()
	shown := j.recordPlan(p.file)
	graph.release()
	// Some launchers turn the status for changes into 0, so the status alone must not waive the question.
	isEmpty := p.Status == 0 && shown != nil && !shown.hasChanges(j.isSet("refresh-only"))
	if !isEmpty && !j.isSet("auto-approve") {
		if approved, err := j.ask(); !approved {
			return canceled, err
		}
	}
	flags := j.words(forBoth)
	if shown == nil || shown.isSince(j.takesVariablesSince) {
		flags = j.words(forBoth, forVariables)
	}
	return j.apply(flags, p.file, graph)
}

func (j *job) applySaved() (record.Outcome, error) {
	graph := j.startGraph(j.savedPlan)
	defer graph.stop()
	j.recordPlan(j.savedPlan)
	graph.release()
	return j.apply(j.words(forPlan, forBoth, forVariables, forQuestion), j.savedPlan, graph)
}

func (j *job) ask() (approved bool, err error) {
	if j.session.Stopping() {
		return false, record.ErrInterrupted
	}
	stack := plain.Line(j.stack())
	subject := "Apply this plan to " + stack + "?"
	if j.destroys() {
		subject = "Destroy these resources of " + stack + "? This cannot be undone."
	}
	// Scripts that answer the tools wait for the last words.
	answer, err := j.session.Ask("\n" + subject + "\n  Type yes to go on; anything else cancels.\n\n  Enter a value: ")
	switch {
	case answer == "yes":
		_, _ = fmt.Fprintln(j.session.Stdout())
		return true, nil
	case errors.Is(err, io.EOF):
		_, _ = fmt.Fprintln(j.session.Stderr(),
			"\nNo answer came, so nothing was changed. -auto-approve skips the question.")
		return false, nil
	default:
		_, _ = fmt.Fprintln(j.session.Stdout(), "\nCanceled. Nothing was changed.")
		return false, err
	}
}

// recordPlan returns nil if the plan cannot be shown.
func (j *job) recordPlan(file string) *shownPlan {
	text, scrubbed, err := j.show(file)
	shown := new(shownPlan)
	if err == nil {
		err = json.Unmarshal(text, shown)
	}
	if err != nil {
		j.warnOfLack("the recording has no plan, so it lacks the attributes and the dependencies", err)
		return nil
	}
	j.write(scrubbed)
	j.session.NotePreview()
	return shown
}

// shownPlan is what decides how a plan is applied.
type shownPlan struct {
	Version   string `json:"terraform_version"`
	Resources []struct {
		From   string      `json:"previous_address"`
		Change shownChange `json:"change"`
	} `json:"resource_changes"`
	Drifts  []struct{}             `json:"resource_drift"`
	Outputs map[string]shownChange `json:"output_changes"`
}

// version is a tool's major and minor number.
type version struct{ major, minor int }

// isSince takes a version that it cannot read for a new one.
func (p *shownPlan) isSince(first version) bool {
	var v version
	_, err := fmt.Sscanf(p.Version, "%d.%d", &v.major, &v.minor)
	return err != nil || v.major > first.major || v.major == first.major && v.minor >= first.minor
}

type shownChange struct {
	Actions   []string  `json:"actions"`
	Importing *struct{} `json:"importing"`
}

// isIdle is also true of an ephemeral resource, which every run opens.
func (c shownChange) isIdle() bool {
	acts := func(action string) bool { return action != "no-op" && action != "open" }
	return c.Importing == nil && !slices.ContainsFunc(c.Actions, acts)
}

func (p *shownPlan) hasChanges(onlyRefreshes bool) bool {
	for _, r := range p.Resources {
		if r.From != "" || !r.Change.isIdle() {
			return true
		}
	}
	for _, output := range p.Outputs {
		if !output.isIdle() {
			return true
		}
	}
	return onlyRefreshes && len(p.Drifts) > 0
}
