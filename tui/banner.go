package tui

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"stacktail/journal/plain"
	"stacktail/replay"
	"stacktail/replay/analysis"
	"stacktail/themes"
	"stacktail/tui/draw"
	"stacktail/tui/scene"
)

// banner has a line for what most needs a person in the run, and one for the state of
// the viewing itself. With neither to give, it names the source, or the way back to the engine.
func banner(d *dashboard, s *scene.Scene) []draw.Line {
	lines := []draw.Line{runBanner(d, s), d.circumstance()}
	lines = slices.DeleteFunc(lines, func(l draw.Line) bool { return l == nil })
	if len(lines) == 0 {
		source := cmp.Or(s.Epoch.Source, d.state.Source)
		switch {
		case d.Deployment != nil && d.Deployment.Interruptible():
			source = "ctrl+t switches to " + s.Epoch.Terms().Title + "'s own display, and ctrl+c asks it to stop."
		case d.Deployment != nil:
			source = "Recorded in " + source
		case s.Epoch.Entries() == 0 && !d.state.Ended:
			source = "Waiting for entries in " + d.state.Source
		}
		lines = append(lines, draw.Text(themes.Muted, " "+draw.Shorten(source, d.width-2)))
	}
	return lines
}

func (d *dashboard) circumstance() draw.Line {
	switch trouble := d.trouble(); {
	case d.state.Err != nil:
		return draw.Text(themes.Error, " ✖ Reading has stopped: "+plain.Summary(d.state.Err.Error()))
	case trouble != "":
		return draw.Text(themes.Warning, " ⚠ "+trouble)
	case d.isAsked():
		engine := d.stage.Newest().Epoch.Terms().Title
		return draw.Text(themes.Accent, " ▶ "+engine+" is waiting for your answer. Press ctrl+t to go to its prompt.")
	case d.Notice != "":
		return draw.Text(themes.Muted, " "+d.Notice)
	default:
		return nil
	}
}

func (sh *shell) trouble() string {
	if sh.Trouble == nil {
		return ""
	}
	return plain.Summary(sh.Trouble())
}

// runBanner shows the first failure, which is the root of the others, or else
// what a preview would destroy, or else the latest warning. It is nil if there is none.
func runBanner(d *dashboard, s *scene.Scene) draw.Line {
	alarms, count := s.Alarms, countAlarms(s.Alarms)
	// A preview is part of the same run, and may have been too quick to see.
	earlier := s.EarlierAlarms()
	if n := len(earlier); len(alarms) == 0 && n > 0 && s.Epoch.Planned && earlier[n-1].Epoch == s.Epoch.Number-1 {
		alarms, count = earlier[n-1:], fmt.Sprint(n, " earlier")
	}
	var key draw.Line
	if len(alarms) > 0 {
		key = draw.Text(themes.Accent, " w ").Add(themes.Muted, count+" ")
	}
	shown := slices.IndexFunc(alarms, (*replay.Finding).IsFailure)
	if shown < 0 && s.Epoch.Preview && s.Closed() && len(d.review.Destroyed(s)) > 0 {
		l := draw.Text(themes.Warning, " ⚠ ")
		l = l.Add(themes.Warning, danger(s, d.review.Destroyed(s), d.width-l.Width()-key.Width()-1))
		return l.Spread(key, d.width)
	}
	if len(alarms) == 0 {
		return nil
	}
	if shown < 0 {
		shown = len(alarms) - 1
	}
	role, glyph := scene.MarkOf(alarms[shown].Severity)
	l := draw.Text(role, " "+glyph+" ")
	return l.Add(role, draw.Gist(alarms[shown].What, d.width-l.Width()-key.Width()-1)).Spread(key, d.width)
}

// danger takes changes that destroy something, the gravest first. If their names do not fit,
// it counts all but the gravest.
func danger(s *scene.Scene, destroyed []analysis.Change, width int) string {
	const named, shortestName = 2, 12
	sentence := dangerWith(s, destroyed, func(group []analysis.Change) string {
		return plain.Some(len(group), named, func(i int) string { return group[i].Node.Name(s.At) })
	})
	if draw.Width(sentence) <= width {
		return sentence
	}
	gravest := destroyed[0].Node.Name(s.At)
	sentence = dangerWith(s, destroyed, func(group []analysis.Change) string {
		if group[0] == destroyed[0] {
			return plain.Some(len(group), 1, func(int) string { return gravest })
		}
		return plain.Count(len(group), "resource", "resources")
	})
	if draw.Width(sentence) <= width {
		return sentence
	}
	start, end := dangerWith(s, destroyed[:1], func([]analysis.Change) string { return "" }), ""
	if others := len(destroyed) - 1; others > 0 {
		end = fmt.Sprintf("; destroy %d more", others)
		if width-draw.Width(start+end) < min(shortestName, draw.Width(gravest)) {
			end = "; …"
		}
	}
	return start + draw.Shorten(gravest, width-draw.Width(start+end)) + end
}

func dangerWith(s *scene.Scene, destroyed []analysis.Change, name func([]analysis.Change) string) string {
	deeds := map[analysis.Harm]string{
		analysis.Outage:      "delete, and only then replace, ",
		analysis.Deletion:    "delete ",
		analysis.Replacement: "replace ",
		analysis.Cleanup:     "delete the " + s.Epoch.Terms().OldCopy + " of ",
	}
	var clauses []string
	for len(destroyed) > 0 {
		harm := destroyed[0].Harm
		count := sort.Search(len(destroyed), func(i int) bool { return destroyed[i].Harm < harm })
		clauses = append(clauses, deeds[harm]+name(destroyed[:count]))
		destroyed = destroyed[count:]
	}
	return "This would " + strings.Join(clauses, "; ")
}

// countAlarms counts a resource's failures as one, as the header does.
func countAlarms(alarms []*replay.Finding) string {
	failures, warnings, hasFailed := 0, 0, map[*replay.Node]bool{}
	for _, f := range alarms {
		switch {
		case !f.IsFailure():
			warnings++
		case f.Node == nil || !hasFailed[f.Node]:
			failures++
			hasFailed[f.Node] = true
		}
	}
	switch {
	case failures == 0:
		return plain.Count(warnings, "warning", "warnings")
	case warnings == 0:
		return plain.Count(failures, "failure", "failures")
	default:
		return plain.Count(failures+warnings, "problem", "problems")
	}
}
