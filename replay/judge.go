package replay

import (
	"cmp"
	"slices"
	"strings"

	"stacktail/journal/entry"
)

// judge decides how a run ended and what failed in it, from its messages, its
// summary and its exit status.
type judge struct {
	*cursor
	nodes    *nodeSet
	operator *operator
	reporter *reporter

	evidence
}

// evidence is what the current epoch has shown so far.
type evidence struct {
	// runErrors are the positions of the errors that are about no one resource.
	runErrors []Position
	// verdict is the outcome that a message of the engine's own has announced.
	verdict    entry.Result
	hasErrors  bool
	hasSummary bool
	// changedUnseen is true if the engine has said that it changed the state without a step.
	changedUnseen bool
	// These keep a second closing of the epoch from repeating the first.
	hasExit, reported, reportedLeftovers bool
	reportedErrors                       int
	// incomplete is true once the epoch is known to lack entries.
	incomplete bool
}

func (j *judge) reset() { j.evidence = evidence{} }

func (j *judge) takeMessage(e *entry.Entry) {
	p, message := j.epoch, e.Detail
	p.messages = append(p.messages, j.now)
	if message.Severity == entry.Warning && !message.Ephemeral {
		p.warnings = append(p.warnings, j.now)
	}
	isError := message.Severity == entry.Error
	j.hasErrors = j.hasErrors || isError
	j.changedUnseen = j.changedUnseen || message.ChangesState
	if message.Result != "" && j.verdict != entry.Canceled {
		j.verdict = message.Result
	}
	if message.Result != "" && e.Format.EndsWithoutSummary {
		p.result.set(j.now, j.verdict)
	}
	node := j.nodes.nodeNamed(message.URN)
	if node == nil && isError && message.URN != "" {
		// A new resource whose inputs are refused has no step at all.
		node = j.nodes.nodeFor(&entry.Resource{URN: message.URN}, nil)
	}
	if isError && (node == nil || node.Role == entry.Root) {
		j.runErrors = append(j.runErrors, j.now)
	}
	namesNoStep := node == nil || node.Role == entry.Root || e.Format.StatesItsPlan && j.workSoFar(node).failure == nil
	if isError && namesNoStep && !message.OnlyVerdict {
		j.operator.noteUnplacedError()
	}
	if node == nil {
		return
	}
	j.concern(node, nil)
	node.withRarities().messages = append(node.Messages(), j.now)
	if message.Severity > entry.Info && !message.Ephemeral {
		j.operator.complain(node, message.Severity)
	}
}

func (j *judge) takeSummary(e *entry.Entry) {
	j.hasSummary, j.epoch.Command = true, e.Detail.Command
	j.epoch.result.set(j.now, cmp.Or(e.Detail.Result, j.inferredResult()))
	j.failAccused()
	j.nameUnchanged(e.Detail.Unchanged - j.epoch.totals[Unchanged].latest())
	j.epoch.countAtLeast(Unchanged, e.Detail.Unchanged, j.now)
}

// nameUnchanged takes the number of unchanged resources that a summary counts and no entry has
// named. If there are no more untouched resources than that, they are the ones.
func (j *judge) nameUnchanged(unnamed int32) {
	if unnamed <= 0 {
		return
	}
	var untouched []*Node
	for _, node := range j.nodes.all {
		if len(node.live) == 0 || j.isTouched(node) {
			continue
		}
		untouched = append(untouched, node)
		if node.Role.IsCounted() {
			unnamed--
		}
	}
	if unnamed < 0 {
		return
	}
	for _, node := range untouched {
		j.nodes.work(node).did = Unchanged
	}
}

func (j *judge) isTouched(node *Node) bool {
	w := j.workSoFar(node)
	return w.did != Absent || len(w.plan) > 0 || w.running > 0 || w.failure != nil
}

// inferredResult is for an engine whose summary does not say how the run ended.
// An error that a program merely logs fails nothing.
func (j *judge) inferredResult() entry.Result {
	neverFinished := func(node *Node) bool { return node.Role != entry.Root && j.isAccused(node) && !node.work.succeeded }
	switch {
	case j.verdict != "":
		return j.verdict
	case j.epoch.hasFailure || slices.ContainsFunc(j.epoch.involved, neverFinished):
		return entry.Failed
	default:
		return entry.Succeeded
	}
}

// isAccused reports whether an error names the node, and no failure has taken it up.
func (j *judge) isAccused(node *Node) bool {
	return slices.ContainsFunc(node.work.complaints, func(at Position) bool {
		return j.steps[at].Entry.Detail.Severity == entry.Error
	})
}

// failAccused marks every resource that an error names, once the run is known to have failed.
// A failure while inputs are checked or compared, or in a preview, has no entry but that error.
func (j *judge) failAccused() {
	if result := j.epoch.result.latest(); result != entry.Failed && result != entry.Canceled {
		return
	}
	for _, node := range j.epoch.involved {
		if node.Role != entry.Root && j.isAccused(node) {
			j.operator.failWithoutEntry(node)
		}
	}
}

// isExplained reports whether it is no surprise that the final state differs from the entries about a node.
func (j *judge) isExplained(node *Node) bool {
	work := j.nodes.work(node)
	return j.changedUnseen || !node.Role.IsCounted() || work.failure != nil || work.running > 0
}

// takeFinalState is given the nodes whose changes only the final state showed, although entries should have.
func (j *judge) takeFinalState(missed []*Node) {
	if len(missed) > 0 {
		j.incomplete = true
		j.reporter.reportMissedChanges(missed)
	}
}

func (j *judge) takeExit(exit *entry.Exit) {
	if j.hasExit {
		return
	}
	j.hasExit = true
	p := j.epoch
	if said := p.result.latest(); said == "" || said == entry.Succeeded {
		p.result.set(j.now, cmp.Or(j.resultOf(exit), said))
	}
	// A command that failed before it began has no entries to lose.
	gaveUp := p.hasEnd && !p.HasOperations() && exit.Status != 0
	lacksSummary := !j.hasSummary && p.Format.Narrated && !p.Format.EndsWithoutSummary
	endsEarly := lacksSummary && !gaveUp || p.applied == 0 && exit.Status == 0
	if !j.incomplete && (exit.Lost != "" || endsEarly) {
		j.incomplete = true
		j.reporter.reportEarlyEnd(exit.Lost)
	}
}

// takeEndOfInput notices a last run that leaves something out, or that stops short.
func (j *judge) takeEndOfInput() {
	p := j.epoch
	if p.base != nil && !p.hasEntries && p.Header == nil && !j.reportedLeftovers {
		j.reportedLeftovers = true
		for _, r := range p.base.Resources {
			j.reporter.reportLeftovers(r, j.nodes.nodeNamed(r.URN))
		}
	}
	if p.lack != "" && !j.incomplete {
		j.incomplete = true
		j.reporter.add(Finding{
			Code: IncompleteRecording, Severity: entry.Warning, What: p.lack,
			Advice: "A recording of the same command has every step.",
		}, foldAlways, "")
	}
	if j.stopsShort() {
		j.reportCut()
	}
}

// takeNextRun notices that the run before it stops short, where its format has no mark that would show a restart.
func (j *judge) takeNextRun() {
	p := j.epoch
	if !p.Format.EndsWithoutSummary || !j.stopsShort() {
		return
	}
	// The engine's other commands begin like a run, and go on with entries that are not known.
	isUnknown := func(s Step) bool { return s.Entry.Kind == entry.Unknown }
	if p.HasOperations() || !slices.ContainsFunc(j.steps[p.Start+1:], isUnknown) {
		j.reportCut()
	}
}

// stopsShort reports whether the entries stop before the end of their run, and nothing has said so.
func (j *judge) stopsShort() bool {
	p := j.epoch
	if p.applied == 0 || j.incomplete || j.hasSummary || j.hasExit || p.hasEnd || p.result.latest() != "" {
		return false
	}
	if p.Format.EndsWithoutSummary {
		return true // Each of its runs ends with a summary or an error.
	}
	isPending := func(op *Operation) bool { return op.Outcome == Abandoned && !op.Planned }
	// A log that has no prelude was cut down on purpose.
	hasBegun := j.steps[p.Start+1].Entry.Kind == entry.Prelude
	return hasBegun && !p.hasFailure && !slices.ContainsFunc(p.operations, isPending)
}

func (j *judge) reportCut() {
	j.incomplete = true
	j.reporter.reportIncomplete("the entries stop before the end of the run, which was killed or is still going")
}

// resultOf takes no other status than zero for a success, unless the format gives it that meaning.
func (j *judge) resultOf(exit *entry.Exit) entry.Result {
	p := j.epoch
	// Recordings that name no engine are from a recorder that could not always tell a declined prompt.
	declined := p.Preview && p.Header != nil && p.Header.Engine == "" && p.Header.Command != p.Terms().Preview &&
		j.hasSummary && !j.hasErrors && !j.incomplete
	switch {
	case exit.Status == 0, p.Preview && exit.Status == p.Format.ChangesStatus && exit.Result == entry.Succeeded:
		return exit.Result
	case exit.Result == entry.Canceled || declined:
		return entry.Canceled
	default:
		return entry.Failed
	}
}

// reportFailures covers what made a run fail besides its operations: its program, a policy or the engine.
func (j *judge) reportFailures() {
	p := j.epoch
	if p.result.latest() == "" && j.verdict != "" && p.ended {
		p.result.set(j.now, j.verdict)
	}
	j.failAccused()
	result := p.result.latest()
	exitedBadly := p.Exit != nil && p.Exit.Status != 0
	isNews := !j.reported || j.reportedErrors < len(j.runErrors)
	if !isNews || result != entry.Failed && result != entry.Canceled && (result != "" || !p.ended || !j.hasErrors) {
		return
	}
	// The engine's own verdict adds nothing to a failure that has a cause.
	isVerdict := func(at Position) bool { return j.steps[at].Entry.Detail.OnlyVerdict }
	causes := slices.DeleteFunc(slices.Clone(j.runErrors[j.reportedErrors:]), isVerdict)
	outside := j.errorOutsideEntries()
	switch {
	case len(causes) > 0 || outside != "":
		j.reporter.reportFailedRun(causes, outside)
	case j.reported || j.operator.hasAwaited || p.hasFailure && result != entry.Canceled:
		return
	case result == entry.Failed && j.verdict != entry.Canceled:
		j.reporter.reportFailedRun(j.runErrors, "")
	case exitedBadly || j.verdict == entry.Canceled:
		j.reporter.reportCanceledRun(j.runErrors)
	default:
		return
	}
	j.reported, j.reportedErrors = true, len(j.runErrors)
}

// errorOutsideEntries is what the recorder saw the command print, unless a message says the same.
func (j *judge) errorOutsideEntries() string {
	p := j.epoch
	if j.reported || p.Exit == nil || p.Exit.Error == "" || p.result.latest() == entry.Canceled {
		return ""
	}
	if j.repeatsAMessage(p.Exit.Error) {
		return ""
	}
	return p.Exit.Error
}

// repeatsAMessage reports whether the first line of a printed error is in one of the epoch's errors.
func (c *cursor) repeatsAMessage(printed string) bool {
	line, _, _ := strings.Cut(printed, "\n")
	line = strings.TrimSpace(strings.TrimPrefix(line, "error:"))
	return slices.ContainsFunc(c.epoch.messages, func(at Position) bool {
		message := c.steps[at].Entry.Detail
		return message.Severity == entry.Error && strings.Contains(message.Text, line)
	})
}

// reportOutages finds what the run deleted in order to replace it, and did not try to make again.
func (j *judge) reportOutages() {
	for _, node := range j.epoch.involved {
		if deleted := node.work.deletedFirst; deleted != nil && !j.epoch.Preview && !node.work.failedToRecreate() {
			j.nodes.touch(node)
			j.reporter.reportNotRecreated(deleted)
		}
	}
}
