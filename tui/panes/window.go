package panes

import (
	"slices"

	"stacktail/tui/draw"
	"stacktail/tui/scene"
)

// Window is a pane with its scrolling and its cursor. For each frame it is
// composed, then fitted to a height, and then asked for its box.
type Window struct {
	pane Pane
	Scroll

	content *Content
	height  int
	// spots and rows are those in view.
	spots []spot
	rows  []Row
}

// Scroll is how far a window has been moved. It can be saved and put back.
type Scroll struct {
	top, cursor spot
	subject     string
	// atTail keeps the last row in view as rows are added.
	atTail bool
	// expanded shows long lists in full.
	expanded bool
}

// NewWindow returns a window at the top of a pane.
func NewWindow(pane Pane) *Window { return &Window{pane: pane, content: new(Content)} }

// Title is that of the pane.
func (w *Window) Title() string { return w.pane.Title() }

// Room is what the window was last composed for.
func (w *Window) Room() Room { return w.content.Room }

// Compose asks the pane what it holds in a scene.
func (w *Window) Compose(s *scene.Scene, room Room) {
	room.top, room.cursor, room.expanded = w.top.item, w.cursor.item, w.expanded
	w.content = &Content{Room: room, blocks: map[int]*block{}}
	w.pane.Compose(s, w.content)
	if w.content.subject != w.subject {
		w.Scroll = Scroll{subject: w.content.subject}
		w.Compose(s, room)
	}
}

// Needs is the height of a box that would hold the content, up to limit. An empty one needs only its title.
func (w *Window) Needs(limit int) int {
	c := w.content
	rows := len(c.spots(c.nearest(spot{}), limit))
	if rows == 0 {
		return 1
	}
	return min(limit, len(c.header)+rows+draw.BorderHeight)
}

// Fit settles which rows are in view in a box of a height.
func (w *Window) Fit(height int) {
	w.height = max(0, height-draw.BorderHeight-len(w.content.header))
	c := w.content
	switch {
	case c.isTracked && c.chosen >= 0:
		w.cursor = spot{item: c.chosen}
		if !c.staysPut {
			w.reveal()
		}
	case c.isTracked && !c.Focused:
		w.top = spot{}
	case w.atTail:
		w.top = c.last()
	}
	w.fill()
	if !c.isTracked && w.Cursor().Kind == NoLink {
		w.landNear(w.cursor)
	}
}

// reveal scrolls the cursor into view, with a little of what surrounds it.
func (w *Window) reveal() {
	margin := min(2, (w.height-1)/2)
	w.top.item = max(0, min(w.top.item, w.cursor.item-margin), w.cursor.item+margin-w.height+1)
}

// fill makes the rows in view, and scrolls back if there is room under them.
func (w *Window) fill() {
	c := w.content
	w.top = c.nearest(w.top)
	w.top = c.walk(w.top, len(c.spots(w.top, w.height))-w.height)
	w.spots, w.rows = c.spots(w.top, w.height), w.rows[:0]
	for _, at := range w.spots {
		w.rows = append(w.rows, c.row(at))
	}
}

// cursorIndex is the cursor's place among the rows in view, or -1.
func (w *Window) cursorIndex() int {
	i := slices.Index(w.spots, w.cursor)
	if i < 0 || w.rows[i].Link.Kind == NoLink {
		return -1
	}
	return i
}

// isAdrift reports whether a list has no selected row in view.
func (w *Window) isAdrift() bool {
	return w.content.isTracked && (w.content.chosen < 0 || w.cursorIndex() < 0)
}

// Cursor is the link under the cursor, if there is one.
func (w *Window) Cursor() Link {
	if i := w.cursorIndex(); i >= 0 {
		return w.rows[i].Link
	}
	return Link{}
}

// Chosen is the link that the user would follow, which a list with no selection lacks.
func (w *Window) Chosen() Link {
	if w.isAdrift() {
		return Link{}
	}
	return w.Cursor()
}

// IsTracked reports whether the cursor stands for the selection or for the entry in view.
func (w *Window) IsTracked() bool { return w.content.isTracked }

// land puts the cursor on the first link in view from an index on, and reports whether there is one.
func (w *Window) land(from, direction int) bool {
	for i := from; i >= 0 && i < len(w.rows); i += direction {
		if w.rows[i].Link.Kind != NoLink {
			w.cursor = w.spots[i]
			return true
		}
	}
	return false
}

func (w *Window) landNear(target spot) {
	from := slices.IndexFunc(w.spots, func(at spot) bool { return !at.isBefore(target) })
	if from < 0 || !w.land(from, 1) {
		w.land(len(w.rows)-1, -1)
	}
}

// Move goes to the next row that has a link, and scrolls if none is in view.
func (w *Window) Move(direction int) {
	if w.isAdrift() {
		w.landNear(w.top)
		return
	}
	if w.cursorIndex() >= 0 && w.land(w.cursorIndex()+direction, direction) {
		return
	}
	w.shift(direction)
	if w.cursorIndex() >= 0 {
		w.land(w.cursorIndex()+direction, direction)
	}
}

// shift scrolls, and sticks to the tail if that goes past the end.
func (w *Window) shift(rows int) {
	before := w.top
	w.top = w.content.walk(w.top, rows)
	w.fill()
	w.atTail = rows > 0 && w.top == before && before != spot{} && !w.content.isTracked
}

// ScrollBy moves the view and the cursor by a number of rows.
func (w *Window) ScrollBy(rows int) {
	from := w.top
	if w.cursorIndex() >= 0 {
		from = w.cursor
	}
	w.shift(rows)
	w.landNear(w.content.walk(from, rows))
}

// Page moves by a page.
func (w *Window) Page(direction int) { w.ScrollBy(direction * max(1, w.height-1)) }

// ToEnd goes to the last row, or to the first if direction is negative.
func (w *Window) ToEnd(direction int) {
	target := spot{}
	if direction > 0 {
		target = w.content.last()
	}
	w.top, w.atTail = target, direction > 0 && !w.content.isTracked
	w.fill()
	w.landNear(target)
}

// Point puts the cursor on the row that is y below the box's top. It reports
// whether that has a link, and whether the cursor was there already.
func (w *Window) Point(y int) (hit, again bool) {
	i := y - 1 - len(w.content.header)
	if i < 0 || i >= len(w.rows) || w.rows[i].Link.Kind == NoLink {
		return false, false
	}
	again = i == w.cursorIndex() && !w.isAdrift()
	w.cursor = w.spots[i]
	return true, again
}

// Rewind starts the window afresh, at its top or else at its tail.
func (w *Window) Rewind(toTail bool) { w.Scroll = Scroll{subject: w.subject, atTail: toTail} }

// Expand shows long lists in full.
func (w *Window) Expand() { w.expanded = true }
