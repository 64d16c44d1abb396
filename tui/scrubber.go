package tui

import (
	"stacktail/journal/entry"
	"stacktail/replay"
	"stacktail/themes"
)

// drawScrubber shows the place in the epoch, and where its warnings and failures are.
func (m *model) drawScrubber(y int) {
	epoch, width := m.view().Epoch, m.width-2
	if width < 2 {
		return
	}
	columnOf := func(at replay.Position) int { return int(at-epoch.Start) * (width - 1) / max(1, epoch.Entries()) }
	alarms := make([]entry.Severity, width)
	epoch.Alarms(func(at replay.Position, severity entry.Severity) {
		alarms[columnOf(at)] = max(alarms[columnOf(at)], severity)
	})
	l, here := styled(themes.Text, " "), columnOf(m.at)
	for x := 0; x < width; {
		run := 1
		for x+run < width && alarms[x+run] == alarms[x] && x != here && x+run != here {
			run++
		}
		role, glyph := markOf(alarms[x])
		switch {
		case x == here:
			role, glyph = themes.Accent, "◆"
		case alarms[x] > entry.Info:
		case x < here:
			role, glyph = themes.Muted, "━"
		default:
			role, glyph = themes.Border, "─"
		}
		l, x = l.repeat(role, glyph, run), x+run
	}
	m.canvas.write(y, l, m.width)
	seek := func(m *model, x, _ int) {
		epoch := m.view().Epoch
		m.seek(epoch.Start + replay.Position(min(epoch.Entries(), (max(0, x-1)*epoch.Entries()+width-2)/(width-1))))
	}
	m.canvas.targets = append(m.canvas.targets, target{rect{0, y, m.width, 1}, seek, (*model).step, true})
}
