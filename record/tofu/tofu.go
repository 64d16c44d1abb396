// Package tofu is the driver that runs OpenTofu and Terraform.
//
// Neither tool can show a person its plan and write events in one command. So an
// apply is split: the tool's own plan is saved, the question is asked here, and
// that saved plan is applied with -json. A command that cannot be split with
// certainty runs untouched. All that is recorded passes through a scrubber.
package tofu

import (
	"errors"
	"fmt"
	"os/exec"

	"stacktail/journal"
	"stacktail/journal/entry"
	"stacktail/journal/tofu"
	"stacktail/record"
)

// The tools' exit statuses.
const (
	statusFailed = 1
	// statusHasChanges is a success, under -detailed-exitcode.
	statusHasChanges = 2
)

// canceled is how the tools end when they are refused or interrupted.
var canceled = record.Outcome{Status: statusFailed, Result: entry.Canceled}

// Driver is a [record.Driver] for a program whose name is that of one of the two tools.
func Driver(command []string) (record.Job, error) { return parseInvocation(command) }

func (in *invocation) Describe() record.Description {
	terms := in.engine.Terms()
	verb := in.verb
	if verb == applyVerb && in.destroys() {
		verb = destroyVerb
	}
	return record.Description{
		Engine: terms.ID, Title: terms.Title, Verb: verb, Directory: in.directory, PreviewOnly: verb == planVerb,
		Approved:     in.isSet("auto-approve") || in.savedPlan != "",
		SavedPlan:    in.savedPlan != "",
		StopNotice:   "Asked " + terms.Title + " to stop; it cancels running operations, and saves the state",
		AbortWarning: "A second interrupt abandons what is running, and the state may not list it.",
	}
}

// job is an invocation that is being run.
type job struct {
	*invocation
	session   *record.Session
	recording *record.Recording
	scrubber  *tofu.Scrubber
	// scratch is for raw files, and guarded for the stream, which may come to hold the only copy of the state.
	scratch, guarded string
}

func (in *invocation) Run(s *record.Session) (record.Outcome, error) {
	j := &job{invocation: in, session: s, recording: s.Begin(in.stack()), scrubber: in.engine.NewScrubber()}
	outcome, err := j.run()
	if errors.Is(err, record.ErrInterrupted) {
		return canceled, nil
	}
	return outcome, err
}

func (j *job) run() (record.Outcome, error) {
	obstacle := errors.Join(j.obstacle, j.checkBackend())
	if obstacle == nil {
		obstacle = j.makeRoom()
	}
	switch {
	case obstacle != nil:
		return j.runUntouched(obstacle)
	case j.verb == planVerb:
		return j.planOnly()
	case j.savedPlan != "":
		return j.applySaved()
	default:
		return j.planAndApply()
	}
}

func (j *job) makeRoom() (err error) {
	if j.recording.IsBroken() {
		return errors.New("nothing can be recorded")
	}
	if j.guarded, err = j.session.Guard(stateDumpMark); err != nil {
		return fmt.Errorf("there is no private place for the plan: %w", err)
	}
	j.scratch, err = j.session.Scratch()
	return err
}

// runUntouched records only the exit. With no plan to tell what is sensitive, none of the output is safe to keep.
func (j *job) runUntouched(obstacle error) (record.Outcome, error) {
	j.recording.Lose(fmt.Sprintf("%s runs untouched, since %v", j.session.Title, obstacle))
	process, err := j.session.Start(exec.Command(j.program, j.typed...))
	if err != nil {
		return record.Outcome{}, err
	}
	return j.outcomeOf(process, j.isSet("detailed-exitcode")), nil
}

// outcomeOf waits for a process. isDetailed is true if it was given -detailed-exitcode.
func (j *job) outcomeOf(process *record.Process, isDetailed bool) record.Outcome {
	status, ended := process.Wait()
	outcome := record.Outcome{Status: status, Result: entry.Failed, Ended: ended}
	if status == 0 || status == statusHasChanges && isDetailed {
		outcome.Result = entry.Succeeded
	} else if j.session.Stopping() {
		outcome.Result = entry.Canceled
	}
	return outcome
}

// write takes a record that has come from the scrubber.
func (j *job) write(scrubbed []byte) {
	j.recording.Write(func(w *journal.Writer) error { return w.AppendRecord(scrubbed) })
}
