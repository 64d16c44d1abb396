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
			c.add(row{styled(role, glyph+" "+string(f.Code)).add(themes.Muted, "  "+m.entryAt(f.Position)), goTo(f.Position, f.Node)})
			c.say(themes.Text, "  ", f.What)
			c.say(themes.Muted, "  ", f.Advice)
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
