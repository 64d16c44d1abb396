// Package draw turns lines of styled text into a frame. It knows nothing of deployments.
//
// Styles and borders are Lip Gloss's, but the rows of panes are joined here: four Lip Gloss
// boxes at 200×50 take 3.6 ms, of the 5 ms that a whole frame has.
package draw

import (
	"regexp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"stacktail/journal/plain"
	"stacktail/themes"
)

// span is printable text in one role. Only [Line.Add] makes one from outside
// text, so no control character can reach the screen.
type span struct {
	role  themes.Role
	text  string
	width int
	// solid keeps the span's own look on a selected row.
	solid bool
	rank  Rank
}

// Line is one row of text. Like append, its methods may reuse the memory of their receiver.
type Line []span

// longestSpan is more bytes than any terminal is wide.
const longestSpan = 4 << 10

// Text starts a line.
func Text(role themes.Role, text string) Line { return make(Line, 0, 8).Add(role, text) }

// Rendered makes a line of what Lip Gloss or Bubbles has styled. It must hold no text from a deployment.
func Rendered(styled string) Line { return Line{{text: styled, width: ansi.StringWidthWc(styled)}} }

// Add appends text, with anything that is not printable written as an escape.
func (l Line) Add(role themes.Role, text string) Line {
	text, width := plain.Fitted(text[:min(len(text), longestSpan)])
	return append(l, span{role: role, text: text, width: width})
}

// Join appends another line.
func (l Line) Join(other Line) Line { return append(l, other...) }

// Then appends another line, after a gutter if both have any text.
func (l Line) Then(other Line) Line {
	if l.Width() > 0 && other.Width() > 0 {
		l = l.Repeat(themes.Text, " ", Gutter)
	}
	return l.Join(other)
}

// Repeat appends a glyph of one column count times.
func (l Line) Repeat(role themes.Role, glyph string, count int) Line {
	if count <= 0 {
		return l
	}
	return append(l, span{role: role, text: strings.Repeat(glyph, count), width: count})
}

// Bar is Repeat for a block of colour, which a selection in reverse video would turn into a gap.
func (l Line) Bar(role themes.Role, glyph string, count int) Line {
	l = l.Repeat(role, glyph, max(1, count))
	l[len(l)-1].solid = true
	return l
}

// Width is in columns.
func (l Line) Width() (total int) {
	for _, s := range l {
		total += s.width
	}
	return total
}

// PadTo appends spaces up to a width.
func (l Line) PadTo(width int) Line { return l.Repeat(themes.Text, " ", width-l.Width()) }

// Gutter is the space between two columns.
const Gutter = 2

// Column appends a name, and pads the line to an edge. A name that is too long
// keeps what tells it from its neighbours.
func (l Line) Column(role themes.Role, name string, edge int, neighbours ...string) Line {
	return l.Add(role, Shorten(name, edge-l.Width()-Gutter, neighbours...)).PadTo(edge)
}

// Cut returns at most width columns of the line.
func (l Line) Cut(width int) Line {
	if l.Width() <= width {
		return slices.Clip(l)
	}
	for i, s := range l {
		if width < 1 {
			return l[:i:i]
		}
		if s.width >= width {
			s.text = startOf(s.text, width-1) + "…"
			s.width = ansi.StringWidthWc(s.text)
			return append(l[:i:i], s)
		}
		width -= s.width
	}
	return l
}

// startOf returns at most width columns of a text. It does not end inside a number or
// its unit, since "20…" of "20ms" would read as another quantity.
func startOf(text string, width int) string {
	kept := ansi.TruncateWc(text, width, "")
	if len(kept) >= len(text) || strings.IndexByte(" ,;)", text[len(kept)]) >= 0 {
		return kept
	}
	start := strings.LastIndexAny(kept, " (") + 1
	if quantity.MatchString(text[start:]) {
		return kept[:start]
	}
	return kept
}

// quantity matches a first word such as "20ms", "1m05s", "3/12" or "40%", and not an ID that starts with a digit.
var quantity = regexp.MustCompile(`^\d[\d.,:/hm]*[A-Za-z%+]{0,3}([ ,;:)]|$)`)

// Spread puts right at the end of a line of a width, and cuts l to make room.
func (l Line) Spread(right Line, width int) Line {
	room := width - right.Width()
	if room < width/3 {
		return l
	}
	return l.Cut(room - 1).PadTo(room).Join(right)
}

// String is the text of the line, without its styles.
func (l Line) String() string {
	var text strings.Builder
	for _, s := range l {
		text.WriteString(s.text)
	}
	return text.String()
}
