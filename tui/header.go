package tui

import (
	"cmp"
	"fmt"
	"slices"

	"charm.land/bubbles/v2/progress"

	"stacktail/journal/entry"
	"stacktail/replay"
	"stacktail/replay/words"
	"stacktail/themes"
	"stacktail/tui/draw"
	"stacktail/tui/scene"
)

// header says which run this is and how it stands. To stay within the width,
// it gives up its lesser counts, then its bar, and then the stack's name.
func header(d *dashboard, s *scene.Scene) draw.Line {
	const narrowestBar, widestBar = 8, 24
	state := draw.Text(themes.Text, "  "+words.Title(s.Epoch)+"  ").Join(mode(d, s))
	switch {
	case !s.Epoch.Timed || s.Epoch.Preview:
	case s.IsUnfolding():
		state = state.Add(themes.Text, " "+s.Length(s.Clock, true))
	default:
		state = state.Add(themes.Text, " "+words.RunLength(s.Epoch, s.Clock))
	}
	var done draw.Line
	if !s.Epoch.Preview && s.Epoch.Entries() > 0 {
		done = draw.Text(themes.Text, fmt.Sprintf("  %d/%d", s.Done, s.Total))
	}
	isStopping := d.Deployment != nil && d.Deployment.Stopping() // Then most of what is left will not run.
	if estimate, known := d.recall.timeLeft(s, d.now); known && !isStopping {
		done = done.Add(themes.Text, "  "+estimate.String())
		if estimate.Inferred {
			done = done.Add(themes.Muted, " (inferred)")
		}
	}
	name := draw.Text(themes.Accent, " "+cmp.Or(s.Stack(), s.Epoch.Terms().Title))
	l := name.Cut(d.width - state.Width() - done.Width()).Join(state)
	barWidth := min(widestBar, d.width/8, d.width-l.Width()-done.Width()-draw.Gutter-1)
	if done != nil && !s.Closed() && barWidth >= narrowestBar {
		role := themes.Running
		if s.Count(replay.Failed) > 0 {
			role = themes.Error
		}
		l = l.Add(themes.Text, "  ").Join(d.bar(role, float64(s.Done)/float64(max(s.Total, 1)), barWidth))
	}
	l = l.Join(done)
	counts := tally(s, d.width-l.Width()-1)
	return l.PadTo(d.width - counts.Width() - 1).Join(counts)
}

func mode(d *dashboard, s *scene.Scene) draw.Line {
	switch {
	case d.playhead.playing:
		return draw.Text(themes.Running, fmt.Sprintf("▶ %d/s", d.playhead.speed))
	case !d.playhead.live && s.Closed() && s.Epoch.Entries() > 0:
		return draw.Text(themes.Updated, "‖ paused  ").Join(outcome(s))
	case !d.playhead.live:
		return draw.Text(themes.Updated, "‖ paused")
	case s.Closed() || s.Result() != "":
		return outcome(s)
	case d.Deployment != nil && d.Deployment.Stopping():
		return draw.Text(themes.Warning, "● stopping")
	default:
		return draw.Text(themes.Running, "● live")
	}
}

func outcome(s *scene.Scene) draw.Line {
	switch result := s.Result(); {
	case result == entry.Failed:
		return draw.Text(themes.Error, "✖ failed")
	case result == entry.Canceled:
		return draw.Text(themes.Warning, "■ canceled")
	case s.Epoch.Preview:
		return draw.Text(themes.Muted, "○ not applied")
	case result == entry.Succeeded:
		return draw.Text(themes.Created, "✔ succeeded")
	default:
		return draw.Text(themes.Muted, "■ ended")
	}
}

// tally gives the counts as far as they fit, the gravest first.
func tally(s *scene.Scene, width int) (l draw.Line) {
	more := draw.Text(themes.Muted, "  …")
	for _, total := range outageFirst(words.Totals(s.Overview), s, width) {
		// While the run goes on, the progress says as much.
		if (total.Status == replay.NotStarted || total.Status == replay.Idle) && !s.Closed() {
			continue
		}
		count := draw.Text(scene.RoleOf(total.Status), "  "+total.Text)
		switch {
		case l.Width()+count.Width()+more.Width() <= width:
			l = l.Join(count)
		case total.Status.Quiet() || l == nil:
			return l
		default:
			return l.Join(more)
		}
	}
	return l
}

// outageFirst puts what was deleted and not recreated before the failure that caused it,
// and in fewer words if there would be no room for both.
func outageFirst(totals []words.Total, s *scene.Scene, width int) []words.Total {
	i := slices.IndexFunc(totals, func(t words.Total) bool { return t.Status == replay.NotRecreated })
	if i < 0 {
		return totals
	}
	outage := totals[i]
	if draw.Width("  "+outage.Text+"  99 failed  …") > width {
		outage.Text = fmt.Sprint(s.Count(replay.NotRecreated), " not recreated")
	}
	return slices.Concat([]words.Total{outage}, totals[:i], totals[i+1:])
}

func (sh *shell) bar(role themes.Role, fraction float64, width int) draw.Line {
	bar := progress.New(progress.WithWidth(width), progress.WithoutPercentage(), progress.WithFillCharacters('━', '─'))
	bar.FullColor, bar.EmptyColor = sh.style(role).GetForeground(), sh.style(themes.Border).GetForeground()
	return draw.Rendered(bar.ViewAs(fraction))
}
