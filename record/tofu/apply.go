package tofu

import (
	"fmt"
	"os"
	"path/filepath"

	"stacktail/journal/entry"
	"stacktail/record"
)

// apply carries out a saved plan. The tools lose the state if their output closes or their
// terminal hangs up, so they write to regular files, in a session of their own.
func (j *job) apply(flags []string, planFile string, graph *grapher) (record.Outcome, error) {
	stream, err := os.Create(filepath.Join(j.guarded, "apply.jsonl"))
	if err != nil {
		return record.Outcome{}, fmt.Errorf("nothing was applied: %w", err)
	}
	defer stream.Close()
	others, err := os.Create(filepath.Join(j.scratch, "errors"))
	if err != nil {
		return record.Outcome{}, fmt.Errorf("nothing was applied: %w", err)
	}
	defer others.Close()
	if j.session.Stopping() {
		return record.Outcome{}, record.ErrInterrupted
	}
	cmd := j.command(applyVerb, flags, []string{"-json", planFile})
	cmd.Stdout, cmd.Stderr = stream, others
	j.session.NoteChange()
	process, err := j.session.StartApart(cmd)
	if err != nil {
		return record.Outcome{}, err
	}
	t := j.startTap(stream.Name(), others.Name())
	outcome := j.outcomeOf(process, false)
	j.session.NoteSaving()
	t.finish()

	outcome.Ended = j.recording.Ending(outcome.Ended)
	if outcome.Result == entry.Failed && j.session.Stopping() {
		outcome.Result = entry.Canceled // Only the stream told of the interrupt.
	}
	if outcome.Result == entry.Failed && !t.hasError {
		outcome.Error = j.errorsIn(t.lastErrors)
	}
	if outcome.Status == 0 && !t.hasSummary {
		j.recording.Lose(j.session.Title + "'s output ends early, as it does when its disk is full")
	}
	// After a refusal, such as that of a stale plan, the state would show another run's work as this one's.
	if wasRefused := t.hasError && !t.hasBegun; !wasRefused {
		j.recordEnd(t, graph)
	}
	return outcome, nil
}

// recordEnd writes the lines that have waited for the final state, and then that state.
func (j *job) recordEnd(t *tap, graph *grapher) {
	_, scrubbed, err := j.show(j.stateFile()...)
	graph.stop()
	t.recordWaiting()
	if err != nil {
		j.warnOfLack("the recording has no final state", err)
		return
	}
	j.recording.WriteFinal(scrubbed)
}
