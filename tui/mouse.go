package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"stacktail/tui/draw"
	"stacktail/tui/panes"
)

// target is a part of the screen that the mouse acts on.
type target struct {
	draw.Rect
	// click takes a place relative to the target. wheel may be nil.
	click func(x, y int)
	wheel func(direction int)
	// draggable makes a drag a series of clicks.
	draggable bool
}

func point(targets []target, msg tea.MouseMsg) {
	mouse := msg.Mouse()
	_, clicked := msg.(tea.MouseClickMsg)
	_, dragged := msg.(tea.MouseMotionMsg)
	for _, t := range slices.Backward(targets) {
		if !t.Holds(mouse.X, mouse.Y) {
			continue
		}
		switch {
		case mouse.Button == tea.MouseWheelUp && t.wheel != nil:
			t.wheel(-1)
		case mouse.Button == tea.MouseWheelDown && t.wheel != nil:
			t.wheel(1)
		case mouse.Button == tea.MouseLeft && (clicked || dragged && t.draggable):
			t.click(mouse.X-t.X, mouse.Y-t.Y)
		}
		return
	}
}

func windowTargets(d *dashboard, p placement) []target {
	const rowsPerNotch = 3
	wheel := func(direction int) {
		// The cursor of a list moves only with the focus.
		if p.window.IsTracked() && len(d.desk.opened) == 0 {
			d.desk.focusOn(p.window)
		}
		d.steer(p.window, func(w *panes.Window) { w.ScrollBy(direction * rowsPerNotch) })
	}
	targets := []target{{Rect: p.box.Rect, click: func(_, y int) { clickRow(d, p.window, y) }, wheel: wheel}}
	for _, t := range p.tabs {
		targets = append(targets, target{Rect: t.Rect, click: func(int, int) { d.desk.focusOn(t.window) }})
	}
	return targets
}

// clickRow puts the cursor on a row, or follows the row if it is there already.
func clickRow(d *dashboard, w *panes.Window, y int) {
	wasActive := d.desk.active() == w
	d.notice = ""
	d.desk.refresh(w, d.scene())
	hit, again := w.Point(y)
	if !wasActive {
		d.desk.focusOn(w)
	}
	switch {
	case again && wasActive:
		d.follow(w.Cursor())
	case hit:
		d.track(w)
	}
}

func scrubberTarget(d *dashboard, bar scrubber) target {
	return target{
		Rect:      draw.Rect{Y: d.height - 2, Width: d.width, Height: 1},
		click:     func(x, _ int) { d.playhead.seek(bar.positionAt(x, d.playhead.epoch())) },
		wheel:     d.playhead.step,
		draggable: true,
	}
}
