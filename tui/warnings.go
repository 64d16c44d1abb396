package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"stacktail/journal/entry"
	"stacktail/journal/plain"
	"stacktail/replay"
	"stacktail/themes"
)

// pastAlarms holds the warnings and errors of the first epochs, which are over, in order.
type pastAlarms struct {
	epochs   int
	findings []*replay.Finding
}

// earlierAlarms lists those of the epochs before the one in view.
func (m *model) earlierAlarms() []*replay.Finding {
	h, past := m.state.History, &m.pastAlarms
	for ; past.epochs < m.place.epoch-1; past.epochs++ {
		past.findings = append(past.findings, alarmsAmong(h.At(h.Epochs()[past.epochs].End).Findings())...)
	}
	count, _ := slices.BinarySearchFunc(past.findings, m.place.epoch, func(f *replay.Finding, epoch int) int { return cmp.Compare(f.Epoch, epoch) })
	return past.findings[:count]
}

func alarmsAmong(findings []*replay.Finding) []*replay.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f *replay.Finding) bool { return f.Severity == entry.Info })
}

// warnings lists the epoch's findings, the gravest first, and then earlier alarms, the latest first.
func (m *model) warnings(c *content) {
	findings, earlier := slices.Clone(m.view().findings), m.earlierAlarms()
	slices.SortStableFunc(findings, func(a, b *replay.Finding) int { return cmp.Compare(b.Severity, a.Severity) })
	c.note, c.empty = styled(themes.Muted, strconv.Itoa(len(alarmsAmong(findings)))), "None so far"
	m.listFindings(c, len(findings), func(i int) *replay.Finding { return findings[i] })
	if len(earlier) > 0 {
		c.note = c.note.add(themes.Muted, fmt.Sprintf(" · %d in earlier epochs", len(earlier)))
		m.listFindings(c, len(earlier), func(i int) *replay.Finding { return earlier[len(earlier)-1-i] })
	}
}

// listFindings gives the first findings in full if the pane fills the screen.
func (m *model) listFindings(c *content, count int, at func(int) *replay.Finding) {
	const mostInFull = 100
	inFull := 0
	for ; len(m.opened) > 0 && inFull < min(count, mostInFull); inFull++ {
		f := at(inFull)
		role, glyph := markOf(f.Severity)
		c.gap()
		c.add(row{styled(role, glyph+" "+string(f.Code)).add(themes.Muted, "  "+m.entryAt(f.Position)), goTo(f.Position, f.Node)})
		c.say(themes.Text, "  ", f.What)
		c.say(themes.Muted, "  ", f.Advice)
	}
	c.list(count-inFull, func(i int) row {
		f := at(inFull + i)
		role, glyph := markOf(f.Severity)
		place, text := strconv.FormatInt(f.Sequence, 10), themes.Text
		if f.Epoch != m.place.epoch {
			place = fmt.Sprintf("%d:%s", f.Epoch, place)
		}
		if f.Severity == entry.Info || f.Epoch != m.place.epoch {
			text = themes.Muted
		}
		return row{styled(role, glyph+" ").add(themes.Muted, fmt.Sprintf("%-4s ", place)).add(text, plain.Summary(f.What)), goTo(f.Position, f.Node)}
	})
}
