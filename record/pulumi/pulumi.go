// Package pulumi is the driver that runs and taps the Pulumi CLI.
//
// It exports the state before and after the user's command, and has that command
// write its events to a regular file, which never makes it wait.
package pulumi

import (
	"os/exec"

	"stacktail/journal"
	"stacktail/journal/entry"
	"stacktail/journal/pulumi"
	"stacktail/record"
)

// engine reads the names that Pulumi gives.
var engine pulumi.Engine

// Driver is a [record.Driver]. It takes a program of any name, since that may
// be a launcher, so it comes last in a list of drivers.
func Driver(command []string) (record.Job, error) { return parseInvocation(command) }

func (in invocation) Describe() record.Description {
	return record.Description{
		Engine: "pulumi", Title: "Pulumi", Verb: in.verb, Directory: in.cwd,
		PreviewOnly: in.previewOnly, Approved: in.yes, SuppressOutputs: in.suppressOutputs,
		StopNotice:   "Asked Pulumi to stop; it lets running operations finish",
		AbortWarning: "A second interrupt abandons what is running and leaves it pending.",
	}
}

func (in invocation) Run(s *record.Session) (record.Outcome, error) {
	recording := in.begin(s)
	cmd := exec.Command(in.program, in.args...)
	run := &progress{session: &s.Progress}
	events, err := startTap(s, in.ownEventLog(), cmd, run)
	if err != nil {
		recording.Lose(err.Error())
	}
	process, err := s.Start(cmd)
	if err != nil {
		events.finish()
		return record.Outcome{}, err
	}
	status, ended := process.Wait()
	s.NoteSaving()
	logged := events.finish()
	cutShort := logged && !run.ended && !process.Killed()
	lacksUpdate := status == 0 && !in.previewOnly && run.planned && !run.changed
	if cutShort || lacksUpdate {
		recording.Lose("Pulumi's event log ends early, as it does when its disk is full")
	}
	outcome := record.Outcome{Status: status, Result: run.result(status, in), Ended: recording.Ending(ended)}
	if outcome.Result == entry.Failed {
		outcome.Error = run.errorOutsideEvents(process.Printed())
	}
	in.end(s, run)
	return outcome, nil
}

// begin records the header and the state before the run.
func (in invocation) begin(s *record.Session) *record.Recording {
	if s.Recording().IsBroken() {
		return s.Recording()
	}
	base, err := in.export(s.Context())
	recording := s.Begin(firstStack(base))
	if err == nil {
		recording.Write(func(w *journal.Writer) error { return w.WriteBase(base) })
	} else if !s.Stopping() {
		recording.Warn("the recording has no base, so it lacks the dependencies of what exists: " + err.Error())
	}
	return recording
}

// end records the state after the run.
func (in invocation) end(s *record.Session, run *progress) {
	recording := s.Recording()
	if recording.Path() == "" {
		return
	}
	final, err := in.exportFinal(s.Context(), run)
	if err == nil {
		recording.WriteFinal(final)
	} else if run.changed && in.verb != "destroy" { // `destroy --remove` leaves nothing to export.
		recording.Warn("the recording has no final state: " + err.Error())
	}
}
