package panes

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"stacktail/journal/entry"
	"stacktail/replay"
	"stacktail/themes"
	"stacktail/tui/draw"
	"stacktail/tui/scene"
)

// Warnings lists the epoch's findings, the gravest first, and then earlier alarms, the latest first.
// When it fills the screen, it gives each in full.
type Warnings struct{}

// Title implements [Pane].
func (Warnings) Title() string { return "Warnings" }

// Compose implements [Pane].
func (Warnings) Compose(s *scene.Scene, c *Content) {
	own := slices.DeleteFunc(slices.Clone(s.Notes), func(f *replay.Finding) bool { return f.Routine })
	slices.SortStableFunc(own, func(a, b *replay.Finding) int { return cmp.Compare(b.Severity, a.Severity) })
	earlier := s.EarlierAlarms()
	c.note, c.empty = draw.Text(themes.Muted, strconv.Itoa(len(own))), "none"
	switch {
	case len(earlier) > 0 && len(own) > 0:
		c.note = c.note.Add(themes.Muted, fmt.Sprintf(", and %d earlier", len(earlier)))
	case len(earlier) > 0:
		c.note = draw.Text(themes.Muted, fmt.Sprintf("%d earlier", len(earlier)))
	}
	at := func(i int) *replay.Finding {
		if i < len(own) {
			return own[i]
		}
		return earlier[len(own)+len(earlier)-1-i]
	}
	if c.Full {
		c.blockList(len(own)+len(earlier), func(i int) *block { return findingInFull(s, at(i), c.Width) })
		return
	}
	c.blockList(len(own)+len(earlier), func(i int) *block { return findingInBrief(s, at(i), c.Width) })
}

func findingLink(f *replay.Finding) Link {
	link := jumpTo(f.Position, f.Node)
	link.Text, link.Noun = f.What, "message"
	if f.Severity == entry.Error {
		link.Noun = "error"
	}
	return link
}

// findingInBrief takes at most two rows.
func findingInBrief(s *scene.Scene, f *replay.Finding, width int) *block {
	const lostToWrapping = 10
	role, glyph := scene.MarkOf(f.Severity)
	l, textRole := draw.Text(role, glyph+" "), themes.Text
	if f.Epoch != s.Epoch.Number {
		l = l.Add(themes.Muted, "earlier: ")
	}
	if f.Severity == entry.Info || f.Epoch != s.Epoch.Number {
		textRole = themes.Muted
	}
	room := width - l.Width()
	gist := cmp.Or(draw.Gist(f.What, 2*room-lostToWrapping), string(f.Code))
	pieces := slices.Collect(draw.Wrap(gist, room))
	rows := []Row{{l.Add(textRole, pieces[0]), findingLink(f)}}
	if len(pieces) > 1 {
		rows = append(rows, Row{Line: draw.Text(textRole, "  "+strings.Join(pieces[1:], " "))})
	}
	return &block{items: rows}
}

func findingInFull(s *scene.Scene, f *replay.Finding, width int) *block {
	role, glyph := scene.MarkOf(f.Severity)
	title := draw.Text(role, glyph+" "+string(f.Code)).Add(themes.Muted, "  at "+s.When(f.Position))
	what := prose(themes.Text, "  ", f.What, width)
	return blockOf(rowsOf(Row{title, findingLink(f)}), what, advice(f, width), rowsOf(Row{}))
}
