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
	for _, line := range strayErrors(m, printed) {
		p.line(line)
	}
	if withOutputs {
		p.outputs(m)
	}
	return p.Flush()
}

// strayErrors returns what Pulumi printed from its first error or panic that no event holds.
func strayErrors(m replay.Moment, printed string) []string {
	const mostLines = 40
	h := m.History()
	inEvents := func(text string) bool {
		return slices.ContainsFunc(m.Messages(), func(at replay.Position) bool { return strings.Contains(h.Step(at).Entry.Detail.Text, text) })
	}
	lines := strings.Split(strings.ReplaceAll(plain.Uncoloured(printed), "\r", ""), "\n")
	first := slices.IndexFunc(lines, func(line string) bool {
		label, text, _ := strings.Cut(line, ": ")
		return (label == "error" || label == "panic" || label == "fatal error") && !inEvents(strings.TrimSpace(text))
	})
	if first < 0 {
		return nil
	}
	lines = plain.Lines(h.Mask(strings.Join(lines[first:], "\n")))
	return lines[:min(len(lines), mostLines)]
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
