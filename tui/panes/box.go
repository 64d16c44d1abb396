package panes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"stacktail/journal/plain"
	"stacktail/themes"
	"stacktail/tui/draw"
)

// Box is the window as it is to be drawn. It does not refer to the scene.
func (w *Window) Box(r draw.Rect) *draw.Box {
	c := w.content
	b := &draw.Box{Rect: r, Title: draw.Text(themes.Text, w.Title()), Note: c.note, Focused: c.Focused, Cursor: -1}
	b.Footnote = c.footnote
	if c.Focused {
		b.Title = draw.Text(themes.Accent, w.Title())
	}
	switch {
	case r.Height == 1 && c.count == 0:
		b.Note = draw.Text(themes.Muted, c.empty).Then(c.footnote)
	case len(w.rows) == 0:
		b.Rows = []draw.Line{draw.Text(themes.Muted, plain.Capitalised(cmp.Or(c.empty, " ")))}
	default:
		b.Rows, b.Overflow = slices.Clone(c.header), w.overflow()
		for _, row := range w.rows {
			b.Rows = append(b.Rows, row.Line)
		}
		if w.Chosen().Kind != NoLink && (c.Focused || c.keepsCursor) {
			b.Cursor = len(c.header) + w.cursorIndex()
		}
	}
	return b
}

// overflow says that rows are out of view, and counts them if that is cheap.
func (w *Window) overflow() draw.Line {
	c, bottom := w.content, w.spots[len(w.spots)-1]
	above, below := "▲", "▼ more"
	if c.isFlat() {
		above, below = fmt.Sprint("▲ ", w.top.item), fmt.Sprint("▼ ", c.count-1-bottom.item)
	}
	var marks []string
	if w.top != c.nearest(spot{}) {
		marks = append(marks, above)
	}
	if _, more := c.next(bottom); more {
		marks = append(marks, below)
	}
	return draw.Text(themes.Muted, strings.Join(marks, "  "))
}
