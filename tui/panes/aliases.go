package panes

import (
	"strconv"

	"stacktail/journal/plain"
	"stacktail/replay"
	"stacktail/replay/words"
	"stacktail/themes"
	"stacktail/tui/draw"
	"stacktail/tui/scene"
)

// Aliases lists each renamed resource with all its names, the latest rename first.
// Those that a preview plans come before them.
type Aliases struct{}

// Title implements [Pane].
func (Aliases) Title() string { return "Aliases" }

// Compose implements [Pane].
func (Aliases) Compose(s *scene.Scene, c *Content) {
	planned, chains := s.ToBeRenamed(), s.Chains()
	c.note, c.empty = draw.Text(themes.Muted, strconv.Itoa(len(planned)+len(chains))), "none"
	c.list(len(planned), func(i int) Row {
		node := planned[i]
		l := draw.Text(themes.Text, node.Name(s.At)+" → "+words.PlannedName(s.Overview, node))
		return Row{l.Add(themes.Muted, "  planned"), Link{Kind: Visit, Node: node}}
	})
	c.list(len(chains), func(i int) Row {
		hops := chains[i].Hops(s.At)
		return hopRow(s, chains[i].Chain(s.At), hops[len(hops)-1], c.Width)
	})
}

func hopRow(s *scene.Scene, names string, hop *replay.Hop, width int) Row {
	l := draw.Text(themes.Text, names).Clause(draw.Useful, themes.Muted, "  "+s.When(hop.At))
	if n := len(hop.Rewrote); n > 0 {
		l = l.Clause(draw.Minor, themes.Muted, ", "+plain.Count(n, "reference", "references")+" fixed")
	}
	return Row{l.Fit(width), jumpTo(hop.At, hop.Node)}
}
