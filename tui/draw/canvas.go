package draw

import (
	"bytes"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"stacktail/themes"
)

// Rect is a part of the screen.
type Rect struct{ X, Y, Width, Height int }

// Holds reports whether a cell is inside r.
func (r Rect) Holds(x, y int) bool {
	return x >= r.X && x < r.X+r.Width && y >= r.Y && y < r.Y+r.Height
}

// Split divides r into a top part of a height and the rest.
func (r Rect) Split(height int) (top, rest Rect) {
	return Rect{r.X, r.Y, r.Width, height}, Rect{r.X, r.Y + height, r.Width, r.Height - height}
}

// SplitAcross divides r into a left part of a width and the rest.
func (r Rect) SplitAcross(width int) (left, rest Rect) {
	return Rect{r.X, r.Y, width, r.Height}, Rect{r.X + width, r.Y, r.Width - width, r.Height}
}

// Canvas collects a frame. Each row is written from left to right.
type Canvas struct {
	palette *themes.Palette
	width   int
	rows    [][]byte
}

// NewCanvas returns an empty canvas.
func NewCanvas(width, height int, palette *themes.Palette) *Canvas {
	const bytesPerColumn = 4
	c := &Canvas{palette: palette, width: width, rows: make([][]byte, height)}
	for y := range c.rows {
		c.rows[y] = make([]byte, 0, bytesPerColumn*width)
	}
	return c
}

// Row fills a whole row.
func (c *Canvas) Row(y int, l Line) { c.write(y, l, c.width, false) }

// write adds exactly width columns to a row.
func (c *Canvas) write(y int, l Line, width int, selected bool) {
	if y < 0 || y >= len(c.rows) {
		return
	}
	out := c.rows[y]
	for _, s := range l.Cut(width).PadTo(width) {
		style := c.palette[s.role].Sequence
		if selected {
			style = c.selectedStyle(s)
		}
		out = append(out, style...)
		out = append(out, s.text...)
		if style != "" {
			out = append(out, ansi.ResetStyle...)
		}
	}
	c.rows[y] = out
}

func (c *Canvas) selectedStyle(s span) string {
	own, selection := c.palette[s.role], c.palette[themes.Selection]
	switch {
	case selection.Backdrop || s.role == themes.Error && !s.solid:
		return selection.Sequence + own.Sequence
	case s.solid:
		return own.Sequence
	default:
		return selection.Sequence
	}
}

func (c *Canvas) String() string { return string(bytes.Join(c.rows, []byte{'\n'})) }

var asciiFor = map[rune]byte{
	'✖': 'x', '✔': 'v', '⚠': '!', '●': '*', '◐': '?', '○': 'o', '◔': 'o', '◇': 'r', '◆': '*', '±': '%', '≈': '~',
	'→': '>', '·': '.', '…': '~', '–': '-', '▾': 'v', '▸': '>', '▶': '>', '▼': 'v', '▲': '^', '‖': '|', '■': '#',
	'─': '-', '━': '=', '│': '|', '┃': '|', '┬': '+',
	'╭': '+', '╮': '+', '╰': '+', '╯': '+', '┏': '+', '┓': '+', '┗': '+', '┛': '+',
	'░': '.', '▁': '_', '▂': '.', '▃': ',', '▄': ':', '▅': '-', '▆': '=', '▇': '+', '█': '#',
}

// ASCII limits a frame to ASCII, and keeps its layout: each column stays one column.
func ASCII(frame string) string {
	var out strings.Builder
	for _, r := range frame {
		switch {
		case r <= '~':
			out.WriteRune(r)
		case asciiFor[r] != 0:
			out.WriteByte(asciiFor[r])
		default:
			out.WriteString(strings.Repeat("?", ansi.StringWidthWc(string(r))))
		}
	}
	return out.String()
}
