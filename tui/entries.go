package tui

import (
	"fmt"
	"strconv"

	"stacktail/journal/entry"
	"stacktail/replay"
	"stacktail/replay/words"
	"stacktail/themes"
)

// entries lists the epoch, with the cursor on the entry in view.
func (m *model) entries(c *content) {
	epoch := m.view().Epoch
	c.note = styled(themes.Muted, strconv.Itoa(epoch.Entries()))
	c.list(epoch.Entries()+1, func(i int) row {
		at := epoch.Start + replay.Position(i)
		return row{m.entryLine(at, c.width), func(m *model) {
			if node := m.state.History.Step(at).Node; node != nil {
				inspect(node)(m)
			} else {
				m.toggle(rawPane)
			}
		}}
	})
	c.chosen = int(m.at - epoch.Start)
	c.choose = func(i int) {
		if at := epoch.Start + replay.Position(i); at != m.at {
			m.seek(at)
		}
	}
}

func (m *model) entryLine(at replay.Position, width int) line {
	const kindWidth, opWidth, widthWithLongOps = 10, 9, 72
	h := m.state.History
	text, number, marker := words.Entry(h, at), "", "  "
	if h.Step(at).Entry != nil {
		number = strconv.FormatInt(h.Sequence(at), 10)
	}
	if at == m.at {
		marker = "▶ "
	}
	body, accent := themes.Text, themes.Text
	switch {
	case at > m.at:
		body, accent = themes.Muted, themes.Muted
	case text.Severity > entry.Info:
		accent, _ = markOf(text.Severity)
	}
	digits := len(strconv.FormatInt(h.Sequence(m.view().Epoch.End), 10))
	l := styled(themes.Accent, marker).add(themes.Muted, fmt.Sprintf("%*s  ", digits, number))
	l = l.add(accent, fmt.Sprintf("%-*s", kindWidth, text.Kind))
	if text.Op != "" || text.Name != "" {
		pad := opWidth
		if width >= widthWithLongOps {
			pad = len(entry.CreateReplacement.String()) + 1
		}
		l = l.add(themes.Muted, fmt.Sprintf("%-*s ", pad-1, text.Op)).add(body, text.Name+"  ")
	}
	if accent == themes.Text {
		accent = themes.Muted
	}
	return l.add(accent, text.Note)
}
