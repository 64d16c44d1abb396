package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"
)

// target is a part of the screen that the mouse acts on.
type target struct {
	rect
	// click takes a place relative to the target. wheel may be nil.
	click func(m *model, x, y int)
	wheel func(m *model, direction int)
	// draggable makes a drag a series of clicks.
	draggable bool
}

func paneTarget(p pane, r rect) target {
	const rowsPerNotch = 3
	return target{
		rect:  r,
		click: func(m *model, _, y int) { m.clickRow(p, y-1) },
		wheel: func(m *model, direction int) {
			m.give(p)
			m.steer(p, func(v *viewport, c *content) { v.scroll(c, direction*rowsPerNotch) })
		},
	}
}

func (m *model) give(p pane) {
	if len(m.opened) == 0 {
		m.focus = p
	}
}

// clickRow puts the cursor on a row, or follows the row if it is there already.
func (m *model) clickRow(p pane, y int) {
	v, wasActive := &m.viewports[p], m.active() == p
	index := v.top + y
	if m.give(p); y < 0 || y >= v.height || m.content(p, v.width).row(index).enter == nil {
		return
	}
	if wasActive && index == v.cursor {
		m.enter()
		return
	}
	m.steer(p, func(v *viewport, _ *content) { v.cursor = index })
}

func (m *model) point(msg tea.MouseMsg) {
	mouse := msg.Mouse()
	if !m.ready() || m.prompt.confirmed != nil {
		return
	}
	for _, t := range slices.Backward(m.canvas.targets) {
		if !t.holds(mouse.X, mouse.Y) {
			continue
		}
		_, clicked := msg.(tea.MouseClickMsg)
		_, dragged := msg.(tea.MouseMotionMsg)
		switch {
		case mouse.Button == tea.MouseWheelUp && t.wheel != nil:
			t.wheel(m, -1)
		case mouse.Button == tea.MouseWheelDown && t.wheel != nil:
			t.wheel(m, 1)
		case mouse.Button == tea.MouseLeft && (clicked || dragged && t.draggable):
			m.notice = ""
			t.click(m, mouse.X-t.x, mouse.Y-t.y)
		}
		return
	}
}
