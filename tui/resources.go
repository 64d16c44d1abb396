package tui

import (
	"fmt"
	"slices"
	"strings"

	"stacktail/replay"
	"stacktail/replay/words"
	"stacktail/themes"
)

func (m *model) resources(c *content) {
	s, t := m.view(), m.tree()
	total := m.treeBuilder.present()
	c.note, c.empty = styled(themes.Muted, fmt.Sprintf("%d of %d", len(t.rows), total)), "No resources yet"
	if !m.filter.empty() {
		c.note, c.empty = c.note.add(themes.Accent, "  /"+m.filter.text), "Nothing matches; esc clears the filter"
	}
	c.list(len(t.rows), func(i int) row { return m.resourceRow(t.rows[i], c.width) })
	var hidden []string
	if t.unchanged > 0 {
		hidden = append(hidden, fmt.Sprintf("%d unchanged", t.unchanged))
	}
	if t.untouched > 0 {
		hidden = append(hidden, fmt.Sprintf("%d untouched", t.untouched))
	}
	if len(hidden) > 0 {
		c.add(row{styled(themes.Muted, "▸ "+strings.Join(hidden, ", ")), (*model).toggleUnchanged})
	}

	c.chosen = -1
	if node := m.subject(); m.onFold && len(hidden) > 0 {
		c.chosen = len(t.rows)
	} else if node != nil {
		c.chosen = slices.IndexFunc(t.rows, func(r treeRow) bool { return r.id == node.ID })
	}
	c.choose = func(i int) {
		if m.onFold = i == len(t.rows); !m.onFold {
			m.pin(s.Node(t.rows[i].id))
		}
	}
}

func (m *model) resourceRow(r treeRow, width int) row {
	const widthWithTypes, roomForPackages, deepest = 64, 30, 6
	s := m.view()
	node := s.Node(r.id)
	status, indent := s.Status(node), strings.Repeat("  ", min(int(r.depth), deepest))
	l, role := marked(indent, status), themes.Text
	switch {
	case r.parent && r.folded:
		l = styled(roleOf(status), indent+"▸ ")
	case r.parent && status.Quiet():
		l = styled(themes.Muted, indent+"▾ ")
	case status == replay.NotStarted:
		role = themes.Muted
	}
	l = l.column(role, node.Name(m.at), nameEdge(width))
	// What needs a person has more to say than its type.
	standing := m.standing(node)
	if width >= widthWithTypes && (!status.Urgent() || nameEdge(width)+typeWidth(width)+standing.width() <= width) {
		typ, room := node.Type(m.at), typeWidth(width)
		// The end of a type says the most, so its package and then its module give way.
		for narrow := room < roomForPackages; (narrow || len(typ) > room-2) && strings.Contains(typ, ":"); narrow = false {
			_, typ, _ = strings.Cut(typ, ":")
		}
		l = l.column(themes.Muted, typ, nameEdge(width)+room)
	}
	if !r.parent || !status.Quiet() {
		l = append(l, standing...)
	}
	return row{l, inspect(node)}
}

func typeWidth(width int) int { return min(width*26/100, 36) }

// standing says where a resource stands, and what follows from that.
func (m *model) standing(node *replay.Node) line {
	s := m.view()
	status := s.Status(node)
	l := styled(roleOf(status), words.Describe(s.Overview, node))
	op := s.Subject(node)
	if hops := node.Hops(m.at); status == replay.Renamed && len(hops) > 0 && !s.Epoch.Preview {
		return l.add(themes.Muted, " from "+hops[len(hops)-1].FromName())
	}
	if op == nil || op.Planned || status.Quiet() {
		return l
	}
	switch from, to := s.Extent(op, 0); {
	case status == replay.Running:
		l = l.add(themes.Running, " "+m.age(op))
	case s.Epoch.Timed && op.End <= m.at && to > from && status < replay.OldCopy:
		l = l.add(themes.Muted, " in "+m.age(op))
	}
	if status.Urgent() {
		l = l.add(themes.Text, "  "+s.waiters(op))
	}
	return l
}

func (m *model) toggleUnchanged() { m.showUnchanged, m.onFold = !m.showUnchanged, false }

// toggleFold folds the selected resource's children, or if it has none, its siblings.
func (m *model) toggleFold() {
	node, s := m.subject(), m.view()
	if node == nil {
		return
	}
	if !slices.ContainsFunc(m.tree().rows, func(r treeRow) bool { return r.id == node.ID && r.parent }) {
		parent := s.Standings[node.ID].Parent
		if parent < 0 || s.Status(node) == replay.Absent {
			return
		}
		node = s.Node(parent)
	}
	if m.pin(node); m.folded[m.selectedURN] {
		delete(m.folded, m.selectedURN)
	} else {
		m.folded[m.selectedURN] = true
	}
	s.tree = nil
}
