package tui

import (
	"strconv"

	"stacktail/journal/plain"
	"stacktail/replay"
	"stacktail/themes"
)

func (m *model) aliases(c *content) {
	chains := m.view().Chains()
	c.note, c.empty = styled(themes.Muted, strconv.Itoa(len(chains))), "Nothing has been renamed"
	c.list(len(chains), func(i int) row {
		hops := chains[i].Hops(m.at)
		return m.hopRow(chains[i].Chain(m.at), hops[len(hops)-1], c.width)
	})
}

func (m *model) hopRow(names string, hop *replay.Hop, width int) row {
	remark := m.entryAt(hop.At)
	if n := len(hop.Rewrote); n > 0 {
		remark += ", " + plain.Count(n, "reference", "references") + " fixed"
	}
	l := styled(themes.Text, names).padTo(nameEdge(width)).add(themes.Muted, "  "+remark)
	return row{l, goTo(hop.At, hop.Node)}
}
