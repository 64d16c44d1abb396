package panes

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"stacktail/journal/entry"
	"stacktail/replay"
	"stacktail/replay/words"
	"stacktail/themes"
	"stacktail/tui/draw"
	"stacktail/tui/scene"
)

// Entries lists what happened in the epoch. Its cursor is the entry in view.
type Entries struct{}

// Title implements [Pane].
func (Entries) Title() string { return "Entries" }

// Compose implements [Pane].
func (Entries) Compose(s *scene.Scene, c *Content) {
	c.note = draw.Text(themes.Muted, strconv.Itoa(s.Epoch.Entries()))
	nameWidth := widestName(s)
	c.list(s.Epoch.Entries()+1, func(i int) Row {
		at := s.Epoch.Start + replay.Position(i)
		return Row{entryLine(s, at, nameWidth, c.Width), Link{Kind: Entry, At: at, Node: s.History().Step(at).Node}}
	})
	c.isTracked, c.chosen = true, int(s.At-s.Epoch.Start)
}

// widestName measures the first resources only, so that a large run costs no more than a small one.
func widestName(s *scene.Scene) (widest int) {
	for id := range min(len(s.Standings), measuredNames) {
		widest = max(widest, draw.Width(s.Node(int32(id)).Name(s.At)))
	}
	return widest
}

// EntryLine tells an entry: when it came, which resource it is about and what happened.
func EntryLine(s *scene.Scene, at replay.Position, width int) draw.Line {
	return entryLine(s, at, 0, width)
}

// entryLine pads the name to nameWidth, as far as that leaves room for what happened.
// Only a text that a narrow column would cut starts earlier.
func entryLine(s *scene.Scene, at replay.Position, nameWidth, width int) draw.Line {
	const widthWithNumbers = 90
	marker, nameRole := "  ", themes.Text
	switch {
	case at == s.At:
		marker = "▶ "
	case at > s.At:
		nameRole = themes.Muted
	}
	l, made := draw.Text(themes.Accent, marker), s.Time(at)
	if !s.Epoch.Timed || width >= widthWithNumbers {
		number, digits := "", len(strconv.FormatInt(s.History().Sequence(s.Epoch.End), 10))
		if at != s.Epoch.Start {
			number = strconv.FormatInt(s.History().Sequence(at), 10)
		}
		l = l.Add(themes.Muted, fmt.Sprintf("%*s  ", digits, number))
	}
	if !made.IsZero() {
		l = l.Add(themes.Muted, made.Format(time.TimeOnly)+"  ")
	}
	if name := words.Entry(s.History(), at).Name; name != "" {
		if node := s.History().Step(at).Node; node != nil && s.Status(node).Quiet() {
			nameRole = themes.Muted
		}
		const roomForAStep, roomForAMessage = len("replace acknowledged") + draw.Gutter, 28
		start, room := l.Width(), width-l.Width()
		longest := max(room-roomForAStep, room/2)
		l = l.Add(nameRole, draw.Shorten(name, longest, namesAround(s, at)...)+"  ")
		edge := start + min(nameWidth, longest) + draw.Gutter
		if width-edge >= roomForAMessage || tell(s, at, width).Width() <= width-edge {
			l = l.PadTo(edge)
		}
	}
	return l.Join(tell(s, at, width-l.Width()))
}

// namesAround lists the resources of the entries near one.
func namesAround(s *scene.Scene, at replay.Position) (names []string) {
	const reach = 4
	for near := max(s.Epoch.Start, at-reach); near <= min(s.Epoch.End, at+reach); near++ {
		if node := s.History().Step(near).Node; node != nil {
			names = append(names, node.Name(near))
		}
	}
	return names
}

// tell says what happened at an entry. An error that does not fit the width keeps its cause.
func tell(s *scene.Scene, at replay.Position, width int) draw.Line {
	text, step := words.Entry(s.History(), at), s.History().Step(at)
	role, _ := scene.MarkOf(text.Severity)
	if at > s.At {
		role = themes.Muted
	}
	op := step.Operation
	switch {
	case op == nil:
	case op.Op.Replaces():
		text.Op = words.Step(op)
	case op.Op == entry.DeleteReplaced && op.Destroys():
		text.Op = entry.Delete.String()
	}
	if op != nil && op.Planned && text.Severity == entry.Info {
		return draw.Text(role, plannedPhrase(step.Entry, text))
	}
	phrase := phraseOf(step.Entry, text, s.History().At(at).Epoch)
	isPlanComplete := s.Epoch.Preview && text.Note == string(entry.Succeeded) && step.Entry.Kind == entry.Summary
	if text.Note != "" && !isPlanComplete {
		phrase += ": " + text.Note
	}
	if text.Severity == entry.Error {
		phrase = draw.Gist(phrase, width)
	}
	return draw.Text(role, phrase)
}

func plannedPhrase(e *entry.Entry, text words.EntryText) string {
	switch {
	case e.Kind == entry.Begin:
		return "checking"
	case e.Kind == entry.Outputs:
		return "outputs planned"
	case e.Op == entry.Same:
		return "no change planned"
	default:
		return text.Op + " planned"
	}
}

// phraseOf takes a nil entry for the start of an epoch.
func phraseOf(e *entry.Entry, text words.EntryText, epoch *replay.Epoch) string {
	verb := text.Kind
	switch {
	case e == nil || e.Kind == entry.Message:
	case text.Severity == entry.Error:
		verb = words.Name(replay.Failed)
	case e.Kind == entry.Prelude:
		return "the " + words.Title(epoch) + " began"
	case e.Kind == entry.End:
		return "the " + words.Title(epoch) + " ended"
	case e.Kind == entry.Begin && text.Op == "":
		return "a step began"
	case e.Kind == entry.Outputs:
		return "outputs set"
	case e.Op == entry.Same && e.Kind == entry.Begin:
		return "checking"
	case e.Op == entry.Same && e.Kind == entry.Success:
		return words.Name(replay.Unchanged)
	case e.Kind == entry.Begin:
		verb = "began"
	case e.Kind == entry.Success || e.Kind == entry.Refreshed:
		verb = "done"
	// A replacement has two notes of its own, between the steps that carry it out.
	case e.Kind == entry.Note && e.Op == entry.Replace && e.Instant:
		verb = "acknowledged"
	case e.Kind == entry.Note && e.Op == entry.Replace:
		verb = "announced"
	case e.Kind == entry.Note && text.Op != "":
		verb = "noted"
	}
	return strings.TrimSpace(text.Op + " " + verb)
}
