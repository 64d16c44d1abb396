package tui

// viewport is the visible part of a pane's content.
type viewport struct {
	width, height int
	top, cursor   int
	// atTail keeps the last row in view as rows are added.
	atTail bool
}

func (v *viewport) onLink(c *content) bool {
	return v.cursor >= v.top && v.cursor < v.top+v.height && c.row(v.cursor).enter != nil
}

func (v *viewport) lastTop(c *content) int { return max(0, c.count-v.height) }

// settle fits the viewport to content that may have changed.
func (v *viewport) settle(c *content) {
	switch {
	case c.choose != nil:
		if v.cursor = c.chosen; v.cursor >= 0 {
			v.reveal()
		}
	case v.atTail:
		v.top = c.count
	}
	v.top = max(0, min(v.top, v.lastTop(c)))
	if c.choose == nil && !v.onLink(c) {
		v.cursor = v.nearestLink(c, max(v.top, min(v.cursor, v.top+v.height-1, c.count-1)))
	}
}

// reveal scrolls the cursor into view, with a little of what surrounds it.
func (v *viewport) reveal() {
	margin := min(2, (v.height-1)/2)
	v.top = max(min(v.top, v.cursor-margin), v.cursor+margin-v.height+1)
}

// link returns the first visible row from an index on that has an action, or -1.
func (v *viewport) link(c *content, from, direction int) int {
	for i := from; i >= v.top && i < min(v.top+v.height, c.count); i += direction {
		if c.row(i).enter != nil {
			return i
		}
	}
	return -1
}

func (v *viewport) nearestLink(c *content, from int) int {
	if i := v.link(c, from, 1); i >= 0 {
		return i
	}
	return v.link(c, from, -1)
}

// move goes to the next row with an action, and scrolls if none is in view.
func (v *viewport) move(c *content, direction int) {
	if v.cursor < 0 && c.choose != nil {
		v.cursor = v.nearestLink(c, v.top)
		return
	}
	next := v.link(c, v.cursor+direction, direction)
	if next < 0 {
		v.setTop(c, v.top+direction)
		next = v.link(c, v.cursor+direction, direction)
	}
	if next >= 0 {
		v.cursor = next
	}
}

// scroll moves the view and the cursor by a number of rows.
func (v *viewport) scroll(c *content, rows int) {
	target := max(v.cursor, v.top) + rows
	v.setTop(c, v.top+rows)
	v.cursor = v.nearestLink(c, max(v.top, min(target, v.top+v.height-1, c.count-1)))
}

func (v *viewport) setTop(c *content, top int) {
	v.atTail = top > v.lastTop(c) && v.lastTop(c) > 0 && c.choose == nil
	v.top = max(0, min(top, v.lastTop(c)))
}
