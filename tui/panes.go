package tui

import "slices"

type pane uint8

// The panes up to warningsPane are always on the screen or a tab away.
const (
	resourcesPane pane = iota
	pendingPane
	requiresPane
	aliasesPane
	entriesPane
	warningsPane
	detailsPane
	timelinePane
	outputPane
	rawPane
	helpPane
	paneCount

	tabCount = warningsPane + 1
)

func (p pane) String() string {
	return [paneCount]string{
		"Resources", "Pending", "Requires", "Aliases", "Entries", "Warnings", "Details", "Timeline", "Output", "Raw entry", "Help",
	}[p]
}

// panes is which pane has the keys, and how each is scrolled.
type panes struct {
	focus pane
	// opened are the panes that fill the screen, the last on top.
	opened    []pane
	viewports [paneCount]viewport
	// expanded shows the long lists of the details in full.
	expanded bool
}

func (m *model) active() pane {
	if n := len(m.opened); n > 0 {
		return m.opened[n-1]
	}
	return m.focus
}

func (m *model) content(p pane, width int) *content {
	c := &content{width: width}
	[paneCount]func(*model, *content){
		(*model).resources, (*model).pending, (*model).requires, (*model).aliases, (*model).entries, (*model).warnings,
		(*model).details, (*model).timeline, (*model).output, (*model).raw, (*model).help,
	}[p](m, c)
	return c
}

// toggle fills the screen with a pane, or closes it if it does.
func (m *model) toggle(p pane) {
	onTop := len(m.opened) > 0 && m.active() == p
	m.opened = slices.DeleteFunc(m.opened, func(other pane) bool { return other == p })
	if onTop {
		return
	}
	if m.opened, m.expanded = append(m.opened, p), false; p >= warningsPane {
		m.viewports[p] = viewport{atTail: p == outputPane}
	}
}

func (m *model) zoom() { m.toggle(m.active()) }

func (m *model) nextPane(direction int) {
	if len(m.opened) == 0 || m.active() == m.focus {
		m.focus = pane((int(m.focus+tabCount) + direction) % int(tabCount))
	}
	m.opened = nil
}

// escape undoes the innermost thing that narrows the view.
func (m *model) escape() {
	switch {
	case len(m.opened) > 0:
		m.opened = m.opened[:len(m.opened)-1]
	case !m.filter.empty():
		m.filter.set("")
	default:
		m.pin(nil)
	}
}

// steer moves the cursor of a pane, and with it whatever the cursor stands for.
func (m *model) steer(p pane, move func(*viewport, *content)) {
	v := &m.viewports[p]
	c := m.content(p, v.width)
	v.settle(c)
	if move(v, c); c.choose != nil && v.cursor >= 0 && v.cursor < c.count {
		c.choose(v.cursor)
	}
}

func (m *model) moveCursor(direction int) {
	m.steer(m.active(), func(v *viewport, c *content) { v.move(c, direction) })
}

func (m *model) movePage(direction int) {
	m.steer(m.active(), func(v *viewport, c *content) { v.scroll(c, direction*max(1, v.height-1)) })
}

func (m *model) moveToEnd(direction int) {
	m.steer(m.active(), func(v *viewport, c *content) { v.scroll(c, direction*c.count) })
}

func (m *model) enter() {
	p := m.active()
	v := &m.viewports[p]
	c := m.content(p, v.width)
	if v.settle(c); v.onLink(c) {
		c.row(v.cursor).enter(m)
	} else if node := m.subject(); node != nil && p < tabCount {
		inspect(node)(m)
	}
}
