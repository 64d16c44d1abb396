package replay

import (
	"fmt"

	"stacktail/journal"
)

// harmlessIn grades something that endangers a journal's state but not an event log's.
func harmlessIn(format journal.Format) journal.Severity {
	if format == journal.Events {
		return journal.Info
	}
	return journal.Warning
}

// takeNotices reports what the log noticed up to the current entry.
func (h *History) takeNotices(notices []journal.Notice) {
	p, reached := h.epoch, int64(-1)
	if e := h.steps[h.now].Entry; e != nil {
		reached = e.Seq
	}
	for ; p.nextNotice < len(notices) && notices[p.nextNotice].After <= reached; p.nextNotice++ {
		h.reportNotice(notices[p.nextNotice])
	}
}

func (h *History) reportNotice(n journal.Notice) {
	f := Finding{Severity: journal.Warning, Position: h.now, Source: n.Source, Line: n.Line, label: fmt.Sprintf("line %d", n.Line)}
	place := fmt.Sprintf("%s line %d", n.Source, n.Line)
	switch n.Kind {
	case journal.Resent:
		f.Code, f.Severity, f.What = Resend, journal.Info, place+" repeats an earlier entry"
		f.Advice = "A writer that retries does this; the repeat was ignored, and nothing needs doing."
		h.add(f, foldAlways, "")
	case journal.Newer:
		f.Code, f.What, f.Advice = UnknownRecord, place+" has "+n.Reason+", which is not known", upgradeAdvice
		h.add(f, foldAlways, n.Reason)
	case journal.PlainText, journal.Broken:
		f.Code, f.What = BadRecord, place+" was skipped: "+n.Reason
		f.Advice = "If it held a record, the state may be incomplete; look at that line."
		if n.Kind == journal.PlainText && h.epoch.Format == journal.Events {
			f.Severity, f.Advice = journal.Info, "Pulumi mixes warnings into its JSON output, so nothing is likely to be lost."
		}
		h.add(f, foldMany, "")
	}
}

const upgradeAdvice = "It probably comes from a newer Pulumi, and what it does is missing from the state; upgrade stacktail."

func (h *History) reportUnknown(e *journal.Entry) {
	h.add(Finding{
		Code: UnknownRecord, Severity: harmlessIn(e.Format), Position: h.now,
		What: fmt.Sprintf("entry %d has %s, which is not known", e.Seq, e.Detail.Text), Advice: upgradeAdvice,
	}, foldAlways, e.Detail.Text)
}

func (h *History) reportSecondSecrets() {
	h.add(Finding{
		Code: BadRecord, Severity: journal.Error, Position: h.now,
		What:   fmt.Sprintf("entry %d is a second secrets entry, which a draft journal may not have", h.Sequence(h.now)),
		Advice: "It was ignored, so later secrets may not decrypt; compare with `pulumi stack export`.",
	}, foldAlways, "")
}

func (h *History) reportReset(source *journal.Epoch, before *Epoch) {
	why := [...]string{
		journal.NextFile: "the next file began", journal.Exported: "a stack export closed the run before",
		journal.Finished: "the run before had ended", journal.Renumbered: "the writer restarted its numbering",
		journal.Truncated: "the file was truncated", journal.Replaced: "the file was replaced",
	}[source.Cause]
	f := Finding{
		Code: EpochReset, Severity: journal.Info, Position: h.now,
		What:   fmt.Sprintf("epoch %d began: %s", h.epoch.Number, why),
		Advice: fmt.Sprintf("Epoch %d can still be browsed.", before.Number),
	}
	// Pulumi truncates a preview's log so soon that its last events may be missed.
	if !source.Expected && (!before.Preview || source.Cause != journal.Truncated && before.Command == "") {
		f.Severity = journal.Warning
		f.Advice = fmt.Sprintf("Epoch %d stops without an end, so what it left may differ from what this run started with; "+
			"look at its last entries.", before.Number)
	}
	h.add(f, foldAlways, "")
}
