package replay

import (
	"fmt"

	"stacktail/journal"
	"stacktail/journal/entry"
)

// gradeLoss grades something that endangers an exact state, but not a mere report of steps.
func gradeLoss(format *entry.Format) entry.Severity {
	if format.Exact {
		return entry.Warning
	}
	return entry.Info
}

// takeNotices reports what the log noticed up to the current entry.
func (rp *reporter) takeNotices(notices []entry.Notice) {
	p, reached := rp.epoch, int64(-1)
	if e := rp.steps[rp.now].Entry; e != nil {
		reached = e.Seq
	} else {
		rp.reportForeignStates()
	}
	for ; p.nextNotice < len(notices) && notices[p.nextNotice].After <= reached; p.nextNotice++ {
		rp.reportNotice(notices[p.nextNotice])
	}
}

func (rp *reporter) reportNotice(n entry.Notice) {
	f := Finding{Code: BadRecord, Severity: entry.Warning, Source: n.Source, Line: n.Line}
	f.label = fmt.Sprintf("line %d", n.Line)
	place, apart, subject := n.Source+" "+f.label, foldMany, ""
	switch n.Kind {
	case entry.Resent:
		f.Code, f.Severity, f.What, apart = Resend, entry.Info, place+" repeats an earlier entry", foldAlways
		f.Advice = "A writer that retries does this; the repeat was ignored, and nothing needs doing."
	case entry.Newer:
		f.Code, f.What, f.Advice = UnknownRecord, place+" has "+n.Reason+", which is not known", rp.upgradeAdvice()
		apart, subject = foldAlways, n.Reason
	case entry.Unusable:
		f.What, f.Advice = place+" was not used: "+n.Reason, "What is shown is without it."
	case entry.Mismatched:
		f.Code, f.Advice = MismatchedInput, mismatchAdvice
		f.What = n.Source + " does not belong with the other files: " + rp.masker.maskToKeep(n.Reason)
	case entry.Foreign:
		f.Code, f.What = MismatchedInput, n.Source+" does not belong with the other files: "+n.Reason
		f.Advice, f.label = "What is shown is without it; name only the files of one run.", n.Source
	case entry.Superfluous:
		f.Code, f.Severity, f.What = UnusedInput, entry.Info, n.Source+" adds nothing: "+n.Reason
		f.Advice, f.label = "What is shown is the same without it.", n.Source
	case entry.Lacking:
		rp.epoch.lack = n.Source + " is incomplete: " + n.Reason
		return
	case entry.EmptyInput:
		f.What, f.Line = n.Source+" is empty", 0
		f.Advice = "A command that failed while its output was redirected leaves such a file. What is shown is without it."
	case entry.PrintedError:
		if rp.repeatsAMessage(n.Reason) {
			return
		}
		f.What, subject = place+" says: "+rp.masker.maskToKeep(n.Reason), "error"
		f.Advice = "This was printed outside the entries, so the run may have ended worse than they say."
	case entry.PlainText, entry.Broken:
		f.What = place + " was skipped: " + n.Reason
		f.Advice = "If it held a record, the state may be incomplete; look at that line."
		if n.Kind == entry.PlainText && rp.epoch.Format.Narrated {
			f.Severity = entry.Info
			f.Advice = rp.epoch.Terms().Title + " mixes other text into its JSON output, so nothing is likely to be lost."
		}
	}
	rp.add(f, apart, subject)
}

const mismatchAdvice = "What is shown mixes them, and may be wrong; name only the files of one run."

// reportForeignStates notices a state of another engine.
func (rp *reporter) reportForeignStates() {
	p := rp.epoch
	for _, state := range []*entry.Snapshot{p.base, p.final} {
		if state == nil || journal.ShareInputs(state.Format.Engine, p.Format.Engine) {
			continue
		}
		what := fmt.Sprintf("%s is %s's, but a state that was named with it is %s's",
			p.Source, p.Terms().Title, state.Format.Engine.Terms().Title)
		rp.addOnce(what, Finding{Code: MismatchedInput, Severity: entry.Warning, What: what, Advice: mismatchAdvice}, foldMany)
	}
}

func (rp *reporter) upgradeAdvice() string {
	return "It probably comes from a newer " + rp.epoch.Terms().Title +
		", and what it does may be missing from the state; upgrade stacktail."
}

// reportUnknown takes the node that the entry is about, or nil.
func (rp *reporter) reportUnknown(what string, node *Node) {
	f := Finding{
		Code: UnknownRecord, Severity: gradeLoss(rp.epoch.Format), Node: node, Advice: rp.upgradeAdvice(),
		What: fmt.Sprintf("entry %d has %s, which is not known", rp.sequence(rp.now), what),
	}
	if node != nil {
		f.Severity, f.label = entry.Warning, node.Name(rp.now)
		f.What = fmt.Sprintf("%s had %s, which is not known", f.label, what)
	}
	rp.add(f, foldAlways, what)
}

func (rp *reporter) reportSecondAmendment(what string) {
	f := Finding{
		Code: BadRecord, Severity: entry.Error,
		What: fmt.Sprintf("entry %d is a second %s entry, which a %s may not have",
			rp.sequence(rp.now), what, rp.epoch.Format.Name),
	}
	rp.advise(&f, "It was ignored.", entry.Problem{Kind: entry.Doubtful})
	rp.add(f, foldAlways, "")
}

var resetCauses = [...]string{
	journal.NextFile: "the next file began", journal.Exported: "a state closed the run before it",
	journal.Finished: "another run began", journal.Renumbered: "the writer restarted its numbering",
	journal.Truncated: "the file was truncated", journal.Replaced: "the file was replaced",
}

func (rp *reporter) reportReset(source *journal.EpochRecords, before *Epoch) {
	f := Finding{
		Code: EpochReset, Severity: entry.Info,
		What:   fmt.Sprintf("epoch %d began: %s", rp.epoch.Number, resetCauses[source.Cause]),
		Advice: fmt.Sprintf("Epoch %d can still be browsed.", before.Number),
	}
	// An engine may truncate a preview's log so soon that its last entries are missed.
	followsPreview := before.Preview && (source.Cause == journal.Truncated || before.Header != nil)
	if !source.Expected && !followsPreview && before.result.latest() == "" {
		f.Severity = entry.Warning
		f.Advice = fmt.Sprintf("Epoch %d stops without an end, so what it left may differ from what this run started with; "+
			"look at its last entries.", before.Number)
	}
	f.Routine = f.Severity == entry.Info && before.Preview
	rp.add(f, foldAlways, "")
}

func (rp *reporter) reportShedOutput() {
	rp.addOnce(string(ShedOutput), Finding{
		Code: ShedOutput, Severity: entry.Info, What: "the input has so much output that its older lines are not shown",
		Advice: "The last lines of each resource are kept, and the file itself has all of them.",
	}, foldAlways)
}
