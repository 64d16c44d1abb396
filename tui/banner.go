package tui

import (
	"cmp"
	"fmt"
	"slices"

	"stacktail/journal/plain"
	"stacktail/replay"
	"stacktail/themes"
)

// drawBanner shows the first failure, which is the root of the others, or else the latest warning.
func (m *model) drawBanner(y int) {
	alarms, earlier := alarmsAmong(m.view().findings), m.earlierAlarms()
	count := countAlarms(alarms)
	if len(alarms) == 0 {
		count = fmt.Sprintf("%d earlier", len(earlier))
		// A preview is part of the same run, and may have been too quick to see.
		if n := len(earlier); n > 0 && m.view().Epoch.Planned && earlier[n-1].Epoch == m.place.epoch-1 {
			alarms = earlier[n-1:]
		}
	}
	l, right := styled(themes.Text, " "), line(nil)
	if len(alarms)+len(earlier) > 0 {
		right = styled(themes.Accent, " w ").add(themes.Muted, count+" ")
		m.canvas.targets = append(m.canvas.targets, target{
			rect: rect{0, y, m.width, 1}, click: func(m *model, _, _ int) { m.toggle(warningsPane) },
		})
	}
	switch {
	case m.state.Err != nil:
		l = l.add(themes.Error, "✖ reading has stopped: "+plain.Summary(m.state.Err.Error()))
	case len(alarms) > 0:
		shown := alarms[len(alarms)-1]
		if i := slices.IndexFunc(alarms, isFailure); i >= 0 {
			shown = alarms[i]
		}
		role, glyph := markOf(shown.Severity)
		l = l.add(role, glyph+" "+plain.Summary(shown.What))
	case m.view().Epoch.Entries() == 0 && !m.state.Ended:
		l = l.add(themes.Muted, "Waiting for entries in "+m.state.Source)
	default:
		l = l.add(themes.Muted, cmp.Or(m.view().Epoch.Source, m.state.Source))
	}
	m.canvas.write(y, l.spread(right, m.width), m.width)
}

func countAlarms(alarms []*replay.Finding) string {
	switch failures := len(alarms) - len(slices.DeleteFunc(slices.Clone(alarms), isFailure)); failures {
	case 0:
		return plain.Count(len(alarms), "warning", "warnings")
	case len(alarms):
		return plain.Count(failures, "failure", "failures")
	default:
		return fmt.Sprintf("%d findings", len(alarms))
	}
}
