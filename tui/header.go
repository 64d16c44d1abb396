package tui

import (
	"fmt"

	"stacktail/journal/entry"
	"stacktail/replay"
	"stacktail/replay/words"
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
	mode := append(styled(themes.Text, " "+words.Title(s.Epoch)+"  "), m.mode()...)
	if s.Epoch.Timed {
		mode = mode.add(themes.Text, " "+m.length(m.elapsed(), m.live && !s.Closed()))
	}
	counts := append(styled(themes.Text, fmt.Sprintf(" %d/%d ", s.Done, s.Total)), tally(s.Overview)...)
	room := m.width - 2 - mode.width() - counts.width() - place.width()

	l := append(styled(themes.Accent, " "+s.Stack()).cut(room), mode...).add(themes.Text, " ")
	if room -= l.width() - mode.width(); room >= narrowestBar {
		role := themes.Running
		if s.Count(replay.Failed) > 0 {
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
	case result == entry.Succeeded:
		return styled(themes.Created, "✔ succeeded")
	case result == entry.Failed:
		return styled(themes.Error, "✖ failed")
	case result == entry.Canceled:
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
			count += o.Count(status)
		}
		if count > 0 {
			l = l.add(roleOf(group[0]), fmt.Sprintf(" %s%d", words.Glyph(group[0]), count))
		}
	}
	return l
}

func bar(role themes.Role, fraction float64, width int) line {
	filled := int(fraction * float64(width))
	return line(nil).repeat(role, "━", filled).repeat(themes.Border, "─", width-filled)
}
