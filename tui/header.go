package tui

import (
	"cmp"
	"fmt"
	"slices"

	"stacktail/journal"
	"stacktail/journal/plain"
	"stacktail/replay"
	"stacktail/themes"
)

// header gives up its bar, and then the stack's name, to stay within the width.
func (m *model) header() line {
	const widestBar, narrowestBar = 24, 6
	s := m.view()
	place := styled(themes.Muted, fmt.Sprintf("entry %d ", s.Sequence()))
	if s.Position == s.Epoch.Start {
		place = styled(themes.Muted, "start ")
	}
	if epochs := len(s.History().Epochs()); epochs > 1 {
		place = append(styled(themes.Muted, fmt.Sprintf("epoch %d/%d ", s.Epoch.Number, epochs)), place...)
	}
	mode := append(styled(themes.Text, " "+s.Epoch.Title()+"  "), m.mode()...)
	if s.Epoch.Timed {
		mode = mode.add(themes.Text, " "+m.length(m.elapsed(), m.live && !s.Closed()))
	}
	counts := append(styled(themes.Text, fmt.Sprintf(" %d/%d ", s.Done, s.Total)), tally(s.Overview)...)
	room := m.width - 2 - mode.width() - counts.width() - place.width()

	l := append(styled(themes.Accent, " "+s.Stack()).cut(room), mode...).add(themes.Text, " ")
	if room -= l.width() - mode.width(); room >= narrowestBar {
		role := themes.Running
		if s.Counts[replay.Failed] > 0 {
			role = themes.Error
		}
		l = append(l.add(themes.Text, " "), bar(role, float64(s.Done)/float64(max(s.Total, 1)), min(room-1, widestBar))...)
	}
	return append(l, counts...).spread(place, m.width)
}

func (m *model) mode() line {
	s := m.view()
	switch result := s.Result(); {
	case m.playing:
		return styled(themes.Running, fmt.Sprintf("▶ %d/s", m.speed))
	case !m.live:
		return styled(themes.Updated, "‖ paused")
	case result == journal.Succeeded:
		return styled(themes.Created, "✔ succeeded")
	case result == journal.Failed:
		return styled(themes.Error, "✖ failed")
	case result == journal.Canceled:
		return styled(themes.Warning, "■ canceled")
	case s.Closed():
		return styled(themes.Muted, "■ ended")
	case m.Deployment != nil && m.Deployment.Stopping():
		return styled(themes.Warning, "● stopping")
	default:
		return styled(themes.Running, "● live")
	}
}

func tally(o *replay.Overview) (l line) {
	for _, group := range [][]replay.Status{
		{replay.Created, replay.Imported}, {replay.Updated}, {replay.Replaced, replay.OldCopy, replay.AwaitingReplacement},
		{replay.Deleted, replay.CleanedUp}, {replay.Renamed}, {replay.Drifted}, {replay.Gone}, {replay.Interrupted}, {replay.Failed},
	} {
		count := 0
		for _, status := range group {
			count += o.Counts[status]
		}
		if count > 0 {
			l = l.add(roleOf(group[0]), fmt.Sprintf(" %s%d", group[0].Glyph(), count))
		}
	}
	return l
}

func bar(role themes.Role, fraction float64, width int) line {
	filled := int(fraction * float64(width))
	return line(nil).repeat(role, "━", filled).repeat(themes.Border, "─", width-filled)
}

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

// drawScrubber shows the place in the epoch, and where its warnings and failures are.
func (m *model) drawScrubber(y int) {
	epoch, width := m.view().Epoch, m.width-2
	if width < 2 {
		return
	}
	columnOf := func(at replay.Position) int { return int(at-epoch.Start) * (width - 1) / max(1, epoch.Entries()) }
	alarms := make([]journal.Severity, width)
	epoch.Alarms(func(at replay.Position, severity journal.Severity) {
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
		case alarms[x] > journal.Info:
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
