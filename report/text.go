package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"stacktail/journal/entry"
	"stacktail/journal/plain"
	"stacktail/replay"
	"stacktail/replay/words"
)

// State writes the state at a moment for a person to read.
func State(w io.Writer, m replay.Moment) error {
	p, o, resources := newPage(w), m.Overview(), m.Resources()
	p.line(stateHeading(o))
	p.line(words.Tally(o))
	if rule := m.Integrity(); rule != "" {
		p.line("Integrity: ", rule)
	}

	rows := make([][]string, 0, len(resources))
	var doubtful, pending, chains [][]string
	for _, r := range resources {
		node := r.Instance.Node
		rows = append(rows, []string{
			words.Glyph(shownStatus(o, node)), node.Naming().ShortName(r.URN), node.Type(m.Position),
			m.ID(r.Instance), status(o, r),
		})
		edges, _ := r.Instance.Requires(m.Position)
		for _, e := range edges {
			if e.Uncertain {
				doubtful = append(doubtful, []string{
					words.Label(m, r.Instance), "may be using", words.Label(m, e.Instance),
					m.ID(e.Instance), words.Instance(m, e.Instance),
				})
			}
		}
	}
	for _, op := range m.Pending() {
		pending = append(pending, []string{op.Type, m.Epoch.Format.Engine.ShortName(op.Resource.URN), op.Resource.URN})
	}
	for _, node := range slices.Backward(m.Chains()) {
		chains = append(chains, []string{node.Chain(m.Position), node.Type(m.Position)})
	}
	p.table(fmt.Sprintf("Resources (%d)", len(resources)), rows)
	p.table("Not in the state", outsideState(o))
	p.table("Planned", planned(o))
	p.table("Pending operations", pending)
	p.table("Renamed", chains)
	p.table("Uncertain requirements", doubtful)
	if findings := noteworthy(m.Findings()); len(findings) > 0 {
		p.line()
		p.line("Findings")
		p.findings("  ", m.History(), findings)
	}
	return p.Flush()
}

// stateHeading gives the place only if it is not simply the end of the run.
func stateHeading(o *replay.Overview) string {
	h, p := o.History(), o.Epoch
	if p.Entries() == 0 && p.Exit == nil {
		return heading(o.Moment)
	}
	text := heading(o.Moment) + " " + words.Outcome(o, o.Elapsed(time.Time{}))
	if name := words.EpochName(h, p.Number); name != "" && name != words.Title(p) {
		return fmt.Sprintf("%s (%s of %d, entry %d)", text, name, len(h.Epochs()), o.Sequence())
	}
	if o.Position < p.End {
		return fmt.Sprintf("%s (entry %d)", text, o.Sequence())
	}
	return text
}

// noteworthy leaves out what every ordinary run has.
func noteworthy(findings []*replay.Finding) []*replay.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f *replay.Finding) bool { return f.Routine })
}

// shownStatus is that of the worst of a parent's children, if that is urgent.
func shownStatus(o *replay.Overview, node *replay.Node) replay.Status {
	if worst := o.Worst(node); worst.Urgent() {
		return worst
	}
	return o.Status(node)
}

// outsideState lists what the run has taken out of the state, or has failed to put into it.
func outsideState(o *replay.Overview) (rows [][]string) {
	inState := func(i *replay.Instance) bool { return i.State(o.Position) != nil }
	for id, s := range o.Standings {
		if s.Status.Quiet() || s.Status == replay.NotStarted || o.Epoch.Preview || !s.Role.IsCounted() {
			continue
		}
		if node := o.Node(int32(id)); !slices.ContainsFunc(node.Instances(o.Position), inState) {
			rows = append(rows, describeRow(o, node))
		}
	}
	return rows
}

func describeRow(o *replay.Overview, node *replay.Node) []string {
	return []string{words.Glyph(o.Status(node)), node.Name(o.Position), node.Type(o.Position), words.Describe(o, node)}
}

// planned lists the changes that a preview shows, or that a run has yet to begin.
func planned(o *replay.Overview) (rows [][]string) {
	for id, s := range o.Standings {
		if s.Role.IsCounted() && (s.Status == replay.NotStarted || o.Epoch.Preview && !s.Status.Quiet()) {
			rows = append(rows, describeRow(o, o.Node(int32(id))))
		}
	}
	return rows
}

// Findings writes findings for a person to read, and counts them.
func Findings(w io.Writer, h *replay.History, findings []*replay.Finding) error {
	p := newPage(w)
	findings = noteworthy(findings)
	p.findings("", h, findings)
	var counts [entry.Error + 1]int
	for _, f := range findings {
		counts[f.Severity]++
	}
	if len(findings) == 0 {
		p.line("No findings.")
	} else {
		p.line()
		p.line(strings.Join([]string{
			plain.Count(counts[entry.Error], "error", "errors"),
			plain.Count(counts[entry.Warning], "warning", "warnings"),
			plain.Count(counts[entry.Info], "note", "notes"),
		}, ", "))
	}
	return p.Flush()
}

func (p page) findings(indent string, h *replay.History, findings []*replay.Finding) {
	for _, f := range findings {
		p.line(indent, fmt.Sprintf("%s %s (%s)", f.Severity, f.Code, words.Place(h, f.Epoch, f.Sequence)))
		p.paragraph(indent+"  ", f.What)
		p.advice(indent+"  ", f)
	}
}

func (p page) advice(indent string, f *replay.Finding) {
	p.line(indent, f.Advice)
	for _, command := range f.Commands {
		p.line(indent, "  ", command)
	}
}
