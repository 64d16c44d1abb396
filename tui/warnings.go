package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"stacktail/journal"
	"stacktail/journal/plain"
	"stacktail/replay"
	"stacktail/themes"
)

// warnings lists the findings, the gravest first: in full if it fills the screen.
func (m *model) warnings(c *content) {
	const mostInFull = 200
	s := m.view()
	findings := slices.Clone(s.findings)
	slices.SortStableFunc(findings, func(a, b *replay.Finding) int { return cmp.Compare(b.Severity, a.Severity) })
	c.note, c.empty = styled(themes.Muted, strconv.Itoa(len(s.alarms()))), "None so far"
	if len(m.opened) > 0 {
		for _, f := range findings[:min(len(findings), mostInFull)] {
			role, glyph := markOf(f.Severity)
			c.gap()
			rows := []row{{styled(role, fmt.Sprintf("%s %s", glyph, f.Code)).add(themes.Muted, "  "+m.entryAt(f.Position)), goTo(f.Position, f.Node)}}
			c.add(slices.Concat(rows, wrapped(themes.Text, "  ", f.What, c.width), wrapped(themes.Muted, "  ", f.Advice, c.width))...)
		}
		findings = findings[min(len(findings), mostInFull):]
	}
	c.list(len(findings), func(i int) row {
		f := findings[i]
		role, glyph := markOf(f.Severity)
		l := styled(role, glyph+" ").add(themes.Muted, fmt.Sprintf("%-4d ", f.Sequence))
		if f.Severity > journal.Info {
			role = themes.Text
		}
		return row{l.add(role, plain.Summary(f.What)), goTo(f.Position, f.Node)}
	})
}
