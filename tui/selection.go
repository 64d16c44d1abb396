package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"stacktail/journal/plain"
	"stacktail/replay"
)

// selection is the resource that the user has chosen, if any.
type selection struct {
	selected *replay.Node
	// selectedURN finds it again in a rebuilt history.
	selectedURN string
	// onFold is true while the cursor is on the row that stands for the unchanged resources.
	onFold bool
	trail  []bookmark
}

// bookmark is a view to come back to.
type bookmark struct {
	place     place
	live      bool
	urn       string
	focus     pane
	opened    []pane
	viewports [paneCount]viewport
}

// subject is the resource that the panes are about: the chosen one, or else
// the entry's while stepping, or else the first that needs a person.
func (m *model) subject() *replay.Node {
	if m.selected != nil {
		return m.selected
	}
	if node := m.state.History.Step(m.at).Node; node != nil && !m.live && m.filter.empty() {
		return node
	}
	if tree := m.tree(); tree.first >= 0 {
		return m.view().Node(tree.first)
	}
	return nil
}

// pin selects node until another is chosen; nil lets the selection follow the run again.
func (m *model) pin(node *replay.Node) {
	if m.selected, m.selectedURN, m.onFold = node, "", false; node != nil {
		m.selectedURN = node.URN(m.at)
	}
}

func (m *model) remember() {
	m.trail = append(m.trail, bookmark{m.place, m.live, m.selectedURN, m.focus, slices.Clone(m.opened), m.viewports})
}

// visit selects a resource that a row refers to.
func (m *model) visit(node *replay.Node) {
	m.remember()
	m.pin(node)
	m.viewports[requiresPane], m.viewports[detailsPane] = viewport{}, viewport{}
}

// jump goes to an entry, and selects its resource if it has one.
func (m *model) jump(at replay.Position, node *replay.Node) {
	m.remember()
	if m.seek(at); node != nil {
		m.pin(node)
	}
}

// goTo is the action of a row that refers to an entry.
func goTo(at replay.Position, node *replay.Node) func(*model) {
	return func(m *model) {
		m.jump(at, node)
		m.opened, m.focus = nil, resourcesPane
	}
}

func (m *model) goBack() {
	if len(m.trail) == 0 {
		m.notice = "Nothing to go back to"
		return
	}
	b := m.trail[len(m.trail)-1]
	m.trail = m.trail[:len(m.trail)-1]
	if m.seek(b.place.in(m.state.History)); b.live {
		m.toEdge(1)
	}
	m.pin(m.state.History.Lookup(b.urn))
	m.focus, m.opened, m.viewports = b.focus, b.opened, b.viewports
}

// inspect is the action of a row that stands for a resource.
func inspect(node *replay.Node) func(*model) {
	return func(m *model) {
		m.pin(node)
		m.toggle(detailsPane)
	}
}

func (m *model) copyURN() {
	node := m.subject()
	if node == nil {
		m.notice = "No resource is selected"
		return
	}
	urn := plain.Line(node.URN(m.at))
	m.issue(tea.SetClipboard(urn))
	m.notice = "Copied " + urn
}
