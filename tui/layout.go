package tui

import (
	"fmt"

	"stacktail/themes"
)

// Below either of these, the panes become tabs.
const (
	tiledWidth  = 110
	tiledHeight = 28
)

func (m *model) draw() {
	m.canvas.reset(m.height, m.palette())
	if m.ready() {
		m.drawScreen()
	} else {
		m.drawWaiting()
	}
	if m.frame = m.canvas.String(); m.ASCII {
		m.frame = asASCII(m.frame)
	}
}

func (m *model) drawScreen() {
	const withBars = 8
	body := rect{0, 1, m.width, m.height - 2}
	m.canvas.write(0, m.header(), m.width)
	if m.height > 1 {
		m.canvas.write(m.height-1, m.footer(), m.width)
	}
	if m.height >= withBars {
		body.y, body.height = 2, m.height-4
		m.drawBanner(1)
		m.drawScrubber(m.height - 2)
	}
	if len(m.opened) == 0 && m.width >= tiledWidth && m.height >= tiledHeight {
		m.drawTiles(body)
	} else {
		m.drawStack(body)
	}
}

// split divides r into a top part of a height and the rest.
func (r rect) split(height int) (top, bottom rect) {
	return rect{r.x, r.y, r.width, height}, rect{r.x, r.y + height, r.width, r.height - height}
}

func (r rect) splitAcross(width int) (left, right rect) {
	return rect{r.x, r.y, width, r.height}, rect{r.x + width, r.y, r.width - width, r.height}
}

// drawTiles uses fixed proportions, so that nothing moves as the run goes on.
func (m *model) drawTiles(body rect) {
	left, right := body.splitAcross(body.width / 2)
	upper := body.height - max(7, body.height*28/100)
	resources, entries := left.split(upper)
	right, warnings := right.split(upper)
	right, aliases := right.split(upper - max(4, upper/5))
	pending, requires := right.split(right.height / 2)
	// The left column comes first, as the canvas needs.
	m.drawBox(resourcesPane, resources, false)
	m.drawBox(entriesPane, entries, false)
	m.drawBox(pendingPane, pending, false)
	m.drawBox(requiresPane, requires, false)
	m.drawBox(aliasesPane, aliases, false)
	m.drawBox(warningsPane, warnings, false)
}

// drawStack shows one pane, under the running operations and over the current entry.
func (m *model) drawStack(body rect) {
	const roomy, pinnedRows = 14, 3
	p := m.active()
	if body.height >= roomy && p != entriesPane && p != helpPane {
		body.height--
		m.canvas.write(body.y+body.height, append(styled(themes.Text, " "), m.entryLine(m.at, m.width-2)...), m.width)
	}
	if body.height >= roomy && p != pendingPane && len(m.opened) == 0 {
		var pinned rect
		pinned, body = body.split(max(pinnedRows, body.height/6) + 2)
		m.drawBox(pendingPane, pinned, false)
	}
	m.drawBox(p, body, len(m.opened) == 0)
}

func (m *model) drawWaiting() {
	message := styled(themes.Text, "Waiting for "+m.state.Source)
	var progress line
	if (m.state.Loading || m.Start != nil) && m.state.Progress > 0 {
		message = styled(themes.Text, "Reading "+m.state.Source)
		progress = bar(themes.Running, m.state.Progress, min(40, m.width-6)).add(themes.Muted, fmt.Sprintf(" %3.0f%%", 100*m.state.Progress))
	}
	for i, l := range []line{message, progress, styled(themes.Muted, "q quits")} {
		m.canvas.write(max(0, m.height/2-2)+i, append(line(nil).padTo((m.width-l.width())/2), l...), m.width)
	}
}
