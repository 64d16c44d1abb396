package panes

import (
	"strconv"

	"stacktail/journal/plain"
	"stacktail/replay"
	"stacktail/themes"
	"stacktail/tui/draw"
	"stacktail/tui/scene"
)

// Aliases lists each renamed resource with all its names, the latest rename first.
type Aliases struct{}

// Title implements [Pane].
func (Aliases) Title() string { return "Aliases" }

// Compose implements [Pane].
func (Aliases) Compose(s *scene.Scene, c *Content) {
	chains := s.Chains()
	c.note, c.empty = draw.Text(themes.Muted, strconv.Itoa(len(chains))), "none"
	c.list(len(chains), func(i int) Row {
		hops := chains[i].Hops(s.At)
		return hopRow(s, chains[i].Chain(s.At), hops[len(hops)-1])
	})
}

func hopRow(s *scene.Scene, names string, hop *replay.Hop) Row {
	remark := s.When(hop.At)
	if n := len(hop.Rewrote); n > 0 {
		remark += ", " + plain.Count(n, "reference", "references") + " fixed"
	}
	return Row{draw.Text(themes.Text, names).Add(themes.Muted, "  "+remark), jumpTo(hop.At, hop.Node)}
}
