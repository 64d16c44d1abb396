package tui

import (
	"fmt"
	"strconv"
	"time"

	"stacktail/journal/entry"
	"stacktail/replay"
	"stacktail/themes"
	"stacktail/tui/draw"
	"stacktail/tui/scene"
)

// scrubber shows the place in the epoch, and where its warnings and failures are.
type scrubber struct {
	line draw.Line
	// width is that of the track, which starts in the second column.
	width int
}

func newScrubber(s *scene.Scene, width int) scrubber {
	const shortestTrack = 20
	label := placeLabel(s)
	if width-len(label) < shortestTrack {
		label = ""
	}
	bar := scrubber{line: draw.Text(themes.Text, " "), width: max(2, width-2-len(label))}
	columnOf := func(at replay.Position) int {
		return int(at-s.Epoch.Start) * (bar.width - 1) / max(1, s.Epoch.Entries())
	}
	alarms, here := make([]entry.Severity, bar.width), columnOf(s.At)
	s.Epoch.Alarms(func(at replay.Position, severity entry.Severity) {
		alarms[columnOf(at)] = max(alarms[columnOf(at)], severity)
	})
	for x := 0; x < bar.width; {
		run := 1
		for x+run < bar.width && alarms[x+run] == alarms[x] && x != here && x+run != here {
			run++
		}
		role, glyph := scene.MarkOf(alarms[x])
		switch {
		case x == here:
			role, glyph = themes.Accent, "◆"
		case alarms[x] > entry.Info:
		case x < here:
			role, glyph = themes.Border, "━"
		default:
			role, glyph = themes.Border, "─"
		}
		bar.line = bar.line.Repeat(role, glyph, run)
		x += run
	}
	bar.line = bar.line.Add(themes.Muted, label)
	return bar
}

// placeLabel keeps one width throughout an epoch, so that the track stays still under the mouse.
func placeLabel(s *scene.Scene) string {
	widest := len("entry ") + len(strconv.FormatInt(s.History().Sequence(s.Epoch.End), 10))
	place := fmt.Sprint("entry ", s.Sequence())
	if s.At == s.Epoch.Start {
		place = "start"
	}
	label := fmt.Sprintf("  %-*s", widest, place)
	if epochs := s.History().Epochs(); !isOneRun(epochs) {
		label = fmt.Sprintf("  epoch %d of %d%s", s.Epoch.Number, len(epochs), label)
	}
	if made := s.Time(s.At); !made.IsZero() {
		label = "  " + made.Format(time.DateTime) + label
	}
	return label
}

// isOneRun reports whether there is only one epoch, or a preview and what carried it out.
func isOneRun(epochs []*replay.Epoch) bool {
	return len(epochs) == 1 || len(epochs) == 2 && epochs[0].Preview && !epochs[1].Preview
}

func (bar scrubber) positionAt(x int, epoch *replay.Epoch) replay.Position {
	entries := (max(0, x-1)*epoch.Entries() + bar.width - 2) / (bar.width - 1)
	return epoch.Start + replay.Position(min(epoch.Entries(), entries))
}
