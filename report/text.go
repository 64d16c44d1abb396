package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"stacktail/journal"
	"stacktail/journal/plain"
	"stacktail/replay"
)

// State writes the state at a moment for a person to read.
func State(w io.Writer, m replay.Moment) error {
	p, o, resources := newPage(w), m.Overview(), m.Resources()
	p.line(heading(m), fmt.Sprintf(": epoch %d of %d, entry %d, ", m.Epoch.Number, len(m.History().Epochs()), m.Sequence()),
		outcome(m, m.Elapsed(time.Time{})))
	p.line(tally(o))
	if rule := m.Integrity(); rule != "" {
		p.line("Integrity: ", rule)
	}

	var rows, doubtful, pending, chains [][]string
	for _, r := range resources {
		node := r.Instance.Node
		rows = append(rows, []string{o.Status(node).Glyph(), journal.NameOf(r.URN), node.Type(m.Position), m.ID(r.Instance), status(o, r)})
		edges, _ := r.Instance.Requires(m.Position)
		for _, e := range edges {
			if e.Uncertain {
				doubtful = append(doubtful, []string{
					r.Instance.Label(m.Position), "may be using", e.Instance.Label(m.Position), m.ID(e.Instance), e.Instance.Describe(m.Position),
				})
			}
		}
	}
	for _, op := range m.Pending() {
		pending = append(pending, []string{op.Type, journal.NameOf(op.Resource.URN), op.Resource.URN})
	}
	for _, node := range slices.Backward(m.Chains()) {
		chains = append(chains, []string{node.Chain(m.Position), node.Type(m.Position)})
	}
	p.table(fmt.Sprintf("Resources (%d)", len(resources)), rows)
	p.table("Planned", planned(o))
	p.table("Pending operations", pending)
	p.table("Renamed", chains)
	p.table("Uncertain requirements", doubtful)
	if findings := m.Findings(); len(findings) > 0 {
		p.line()
		p.line("Findings")
		p.findings("  ", findings)
	}
	return p.Flush()
}

// planned lists the changes that a preview shows, or that a run has yet to begin.
func planned(o *replay.Overview) (rows [][]string) {
	for id, s := range o.Standings {
		if node := o.Node(int32(id)); s.Status == replay.NotStarted || o.Epoch.Preview && !s.Status.Quiet() {
			rows = append(rows, []string{s.Status.Glyph(), node.Name(o.Position), node.Type(o.Position), o.Describe(node)})
		}
	}
	return rows
}

// Findings writes findings for a person to read, and counts them.
func Findings(w io.Writer, findings []*replay.Finding) error {
	p := newPage(w)
	p.findings("", findings)
	var counts [journal.Error + 1]int
	for _, f := range findings {
		counts[f.Severity]++
	}
	if len(findings) == 0 {
		p.line("No findings.")
	} else {
		p.line()
		p.line(strings.Join([]string{
			plain.Count(counts[journal.Error], "error", "errors"),
			plain.Count(counts[journal.Warning], "warning", "warnings"),
			plain.Count(counts[journal.Info], "note", "notes"),
		}, ", "))
	}
	return p.Flush()
}

func (p page) findings(indent string, findings []*replay.Finding) {
	for _, f := range findings {
		p.line(indent, fmt.Sprintf("%s %s (epoch %d, entry %d)", f.Severity, f.Code, f.Epoch, f.Sequence))
		p.paragraph(indent+"  ", f.What)
		p.line(indent, "  ", f.Advice)
	}
}
