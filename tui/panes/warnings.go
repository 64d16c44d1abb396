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

// Warnings lists the epoch's findings, the gravest first, then the engine's own warnings, and then
// earlier alarms, the latest first. When it fills the screen, it gives each in full.
type Warnings struct{}

// Title implements [Pane].
func (Warnings) Title() string { return "Warnings" }

// Compose implements [Pane].
func (Warnings) Compose(s *scene.Scene, c *Content) {
	own := slices.DeleteFunc(slices.Clone(s.Notes), func(f *replay.Finding) bool { return f.Routine })
	slices.SortStableFunc(own, func(a, b *replay.Finding) int { return cmp.Compare(b.Severity, a.Severity) })
	warned, earlier := s.EngineWarnings(), s.EarlierAlarms()
	current := len(own) + len(warned)
	c.note, c.empty = draw.Text(themes.Muted, strconv.Itoa(current)), "none"
	switch {
	case len(earlier) > 0 && current > 0:
		c.note = c.note.Add(themes.Muted, fmt.Sprintf(", and %d earlier", len(earlier)))
	case len(earlier) > 0:
		c.note = draw.Text(themes.Muted, fmt.Sprintf("%d earlier", len(earlier)))
	}
	at := func(i int) *replay.Finding {
		switch {
		case i < len(own):
			return own[i]
		case i < current:
			return asFinding(s, warned[i-len(own)])
		default:
			return earlier[current+len(earlier)-1-i]
		}
	}
	show := findingInBrief
	if c.Full {
		show = findingInFull
	}
	c.blockList(current+len(earlier), func(i int) *block { return show(s, at(i), c.Width) })
}

// asFinding lets a warning of the engine be listed as stacktail's own are.
func asFinding(s *scene.Scene, at replay.Position) *replay.Finding {
	f := &replay.Finding{
		Code: replay.Code(s.Epoch.Terms().Title + "'s warning"), Severity: entry.Warning,
		Epoch: s.Epoch.Number, Position: at, Node: s.History().Step(at).Node, What: s.Message(at),
	}
	if f.Node != nil {
		f.What = f.Node.Name(at) + ": " + f.What
	}
	return f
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
