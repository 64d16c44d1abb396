package report

import (
	"io"
	"strings"
	"time"

	"stacktail/journal"
	"stacktail/journal/plain"
	"stacktail/journal/property"
	"stacktail/replay"
)

// Summary writes the few lines that stay in the terminal after a run: how it
// went, what needs a person and, if asked, the stack's outputs.
func Summary(w io.Writer, m replay.Moment, withOutputs bool) error {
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
	return p.Flush()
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
