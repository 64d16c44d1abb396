package tui

import (
	"bytes"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"stacktail/themes"
)

// canvas collects a frame. Each row is written from left to right.
type canvas struct {
	palette *themes.Palette
	rows    [][]byte
	// targets are the parts of the screen that take clicks, the last on top.
	targets []target
}

type rect struct{ x, y, width, height int }

func (r rect) holds(x, y int) bool {
	return x >= r.x && x < r.x+r.width && y >= r.y && y < r.y+r.height
}

func (c *canvas) reset(height int, palette *themes.Palette) {
	if len(c.rows) != height {
		c.rows = make([][]byte, height)
	}
	for y := range c.rows {
		c.rows[y] = c.rows[y][:0]
	}
	c.palette, c.targets = palette, c.targets[:0]
}

// write adds exactly width columns to a row.
func (c *canvas) write(y int, l line, width int) { c.paint(y, l, width, themes.Style{}) }

func (c *canvas) writeSelected(y int, l line, width int) {
	c.paint(y, l, width, c.palette[themes.Selection])
}

func (c *canvas) paint(y int, l line, width int, over themes.Style) {
	if y < 0 || y >= len(c.rows) {
		return
	}
	out := c.rows[y]
	for _, s := range l.cut(width).padTo(width) {
		own := c.palette[s.role].Sequence
		if over.Sequence != "" && !over.Backdrop {
			own = ""
		}
		if out = append(append(append(out, own...), over.Sequence...), s.text...); own != "" || over.Sequence != "" {
			out = append(out, ansi.ResetStyle...)
		}
	}
	c.rows[y] = out
}

func (c *canvas) String() string { return string(bytes.Join(c.rows, []byte{'\n'})) }

// asASCII keeps the layout: each column stays one column.
func asASCII(frame string) string {
	const (
		glyphs = "✖✔⚠●◐○±→≈·…–▾▸▶‖■█░─━│┃╭╮╰╯┏┓┗┛▁▂▃▄▅▆▇▼▲◆◇◔"
		plain  = "xv!*?o%>~.~-v>>|##.-=||++++++++_.,:-=+v^*ro"
	)
	substitutes := map[rune]byte{}
	for i, glyph := range []rune(glyphs) {
		substitutes[glyph] = plain[i]
	}
	var out strings.Builder
	for _, r := range frame {
		if r <= '~' {
			out.WriteRune(r)
		} else if substitute, ok := substitutes[r]; ok {
			out.WriteByte(substitute)
		} else {
			out.WriteString(strings.Repeat("?", ansi.StringWidthWc(string(r))))
		}
	}
	return out.String()
}
