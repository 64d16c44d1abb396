package report

import (
	"io"
	"slices"
	"strings"
	"time"

	"stacktail/journal/entry"
	"stacktail/journal/plain"
	"stacktail/journal/property"
	"stacktail/replay"
	"stacktail/replay/words"
)

// Summary writes the few lines that stay in the terminal after a run: how it
// went, what must be dealt with, the engine's warnings and, if asked, the stack's
// outputs. printed is what the engine wrote while the UI hid it.
func Summary(w io.Writer, m replay.Moment, printed string, withOutputs bool) error {
	const mostFindings = 5
	p := newPage(w)
	p.conclusion(m)
	shown, advised := 0, map[string]bool{}
	for _, f := range m.Findings() {
		if f.Severity == entry.Info {
			continue
		}
		shown++
		if shown <= mostFindings {
			p.paragraph("", f.Severity.String()+": "+f.What)
			if commands := strings.Join(f.Commands, "\n"); commands != "" && !advised[commands] {
				advised[commands] = true
				p.advice("  ", f)
			}
		}
	}
	if shown > mostFindings {
		p.line("… and ", plain.Count(shown-mostFindings, "more finding", "more findings"))
	}
	p.engineWarnings(m)
	if withOutputs {
		p.outputs(m)
	}
	for _, line := range outsideEvents(m, printed) {
		p.line(line)
	}
	return p.Flush()
}

func (p page) engineWarnings(m replay.Moment) {
	const mostWarnings = 5
	h, warnings := m.History(), m.EngineWarnings()
	for _, at := range warnings[:min(len(warnings), mostWarnings)] {
		p.paragraph("", "warning: "+words.Entry(h, at).Label()+h.Mask(h.Step(at).Entry.Detail.Text))
	}
	if len(warnings) > mostWarnings {
		p.line("… and ", plain.Count(len(warnings)-mostWarnings, "more warning", "more warnings"))
	}
}

// outsideEvents returns what the engine printed that no event holds: all that follows
// its display, such as the code that an import generates, or from an earlier error on.
func outsideEvents(m replay.Moment, printed string) []string {
	h := m.History()
	inEvents := func(text string) bool {
		return slices.ContainsFunc(m.Messages(), func(at replay.Position) bool {
			return strings.Contains(h.Step(at).Entry.Detail.Text, text)
		})
	}
	lines := plain.Lines(h.Redactor().Redact(strings.ReplaceAll(plain.Uncoloured(printed), "\r", "")))
	for i, line := range lines {
		switch label, text, _ := strings.Cut(line, ": "); {
		case label != "" && label == m.Epoch.Terms().LastLabel:
			return lines[i+1:]
		case (label == "error" || label == "panic" || label == "fatal error") && !inEvents(strings.TrimSpace(text)):
			return lines[i:]
		}
	}
	return nil
}

func (p page) conclusion(m replay.Moment) {
	o := m.Overview()
	p.line(heading(m), " ", words.Outcome(o, m.Elapsed(time.Time{})), ": ", words.Tally(o))
}

func (p page) outputs(m replay.Moment) {
	for _, at := range slices.Backward(m.Messages()) {
		if message := m.History().Step(at).Entry.Detail; message.HoldsOutputs {
			p.paragraph("", m.History().Mask(message.Text))
			break // Any before it only planned them.
		}
	}
	comparison, err := entry.Compare(nil, m.StackState())
	if err != nil {
		p.line("The outputs cannot be read: ", err.Error())
	}
	view := comparison.View(property.Options{Redactor: m.History().Redactor()})
	if lines := slices.Collect(view.Show(comparison.NewOutputs)); len(lines) > 0 {
		p.line("Outputs:")
		for _, line := range lines {
			p.line(strings.Repeat("  ", line.Depth+1), line.Text)
		}
	}
}
