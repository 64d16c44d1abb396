package tui

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"stacktail/journal/plain"
	"stacktail/themes"
)

// span is printable text in one role. Only [line.add] makes one from outside
// text, so no control character can reach the screen.
type span struct {
	role  themes.Role
	text  string
	width int
}

type line []span

// longestSpan is more bytes than any terminal is wide.
const longestSpan = 4 << 10

func styled(role themes.Role, text string) line { return make(line, 0, 8).add(role, text) }

func (l line) add(role themes.Role, text string) line {
	text, width := plain.Fitted(text[:min(len(text), longestSpan)])
	return append(l, span{role, text, width})
}

// repeat adds a glyph of one column count times.
func (l line) repeat(role themes.Role, glyph string, count int) line {
	if count <= 0 {
		return l
	}
	return append(l, span{role, strings.Repeat(glyph, count), count})
}

func (l line) width() (total int) {
	for _, s := range l {
		total += s.width
	}
	return total
}

func (l line) padTo(width int) line { return l.repeat(themes.Text, " ", width-l.width()) }

// column adds text, and pads the line to an edge with two spaces to spare. Text
// that is too long loses its middle, since names differ at either end.
func (l line) column(role themes.Role, text string, edge int) line {
	room := edge - l.width() - 2
	if room < 2 {
		return l.padTo(edge)
	}
	l = l.add(role, text)
	if s := l[len(l)-1]; s.width > room {
		tail := (room - 1) / 2
		end := ansi.TruncateLeftWc(s.text, s.width-tail, "")
		l = l[:len(l)-1].add(role, ansi.TruncateWc(s.text, room-1-ansi.StringWidthWc(end), "")+"…"+end)
	}
	return l.padTo(edge)
}

// cut returns at most width columns of the line.
func (l line) cut(width int) line {
	if l.width() <= width {
		return slices.Clip(l)
	}
	for i, s := range l {
		if s.width >= width {
			if width < 1 {
				return l[:i:i]
			}
			return l[:i:i].add(s.role, ansi.TruncateWc(s.text, width-1, "")+"…")
		}
		width -= s.width
	}
	return l
}

// spread puts right at the end of a line of a width, and cuts l to make room.
func (l line) spread(right line, width int) line {
	room := width - right.width()
	if room < width/3 {
		return l
	}
	return append(l.cut(room-1).padTo(room), right...)
}
