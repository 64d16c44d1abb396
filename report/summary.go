package report

import (
	"io"
	"slices"
	"strings"
	"time"

	"stacktail/journal"
	"stacktail/journal/plain"
	"stacktail/journal/property"
	"stacktail/replay"
)

// Summary writes the few lines that stay in the terminal after a run: how it
// went, what needs a person and, if asked, the stack's outputs. printed is what
// Pulumi wrote while the UI hid it.
func Summary(w io.Writer, m replay.Moment, printed string, withOutputs bool) error {
	const mostFindings = 5
	p := newPage(w)
	p.conclusion(m)
	shown := 0
	for _, f := range m.Findings() {
		if f.Severity == journal.Info {
			continue
		}
		if shown++; shown <= mostFindings {
			p.paragraph("", f.Severity.String()+": "+f.What)
		}
	}
	if shown > mostFindings {
		p.line("… and ", plain.Count(shown-mostFindings, "more finding", "more findings"))
	}
	if withOutputs {
		p.outputs(m)
	}
	for _, line := range outsideEvents(m, printed) {
		p.line(line)
	}
	return p.Flush()
}

// outsideEvents returns what Pulumi printed that no event holds: all that follows
// its display, such as the code that an import generates, or from an earlier error on.
func outsideEvents(m replay.Moment, printed string) []string {
	h := m.History()
	inEvents := func(text string) bool {
		return slices.ContainsFunc(m.Messages(), func(at replay.Position) bool { return strings.Contains(h.Step(at).Entry.Detail.Text, text) })
	}
	lines := plain.Lines(h.Redactor().Redact(strings.ReplaceAll(plain.Uncoloured(printed), "\r", "")))
	for i, line := range lines {
		switch label, text, _ := strings.Cut(line, ": "); {
		case label == "Duration":
			return lines[i+1:]
		case (label == "error" || label == "panic" || label == "fatal error") && !inEvents(strings.TrimSpace(text)):
			return lines[i:]
		}
	}
	return nil
}

func (p page) conclusion(m replay.Moment) {
	p.line(heading(m), " ", outcome(m, m.Elapsed(time.Time{})), ": ", tally(m.Overview()))
}

func (p page) outputs(m replay.Moment) {
	comparison, err := journal.Compare(nil, m.StackState())
	if err != nil {
		p.line("The outputs cannot be read: ", err.Error())
	}
	if _, lines := comparison.Show(property.Options{Redactor: m.History().Redactor()}); len(lines) > 0 {
		p.line("Outputs:")
		for _, line := range lines {
			p.line(strings.Repeat("  ", line.Depth+1), line.Text)
		}
	}
}
