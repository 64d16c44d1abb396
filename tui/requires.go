package tui

import (
	"fmt"

	"stacktail/replay"
	"stacktail/replay/words"
	"stacktail/themes"
)

// requires shows both directions of the selected resource's requirement sets.
func (m *model) requires(c *content) {
	s, node := m.view(), m.subject()
	if c.empty = "No resource is selected"; node == nil {
		return
	}
	c.note, c.empty = styled(themes.Text, node.Name(m.at)), "It is not in the state"
	instances := s.Instances(node)
	if len(instances) == 0 && s.Status(node) != replay.Absent && s.Status(node) != replay.Deleted && s.Status(node) != replay.Gone {
		needs, knowledge := node.Needs(m.at)
		c.add(row{line: caption("will wait for", len(needs), knowledge)})
		c.list(len(needs), func(i int) row { return m.link(needs[i], c.width, "") })
	}
	// One resource may be required by all, so only a little more than is in view is fetched.
	v := &m.viewports[requiresPane]
	limit := v.top + v.height + 100
	for _, instance := range instances {
		if len(instances) > 1 {
			c.add(row{line: styled(themes.Replaced, words.Label(m.view().Moment, instance)+"  "+words.Instance(m.view().Moment, instance))})
		}
		edges, knowledge := instance.Requires(m.at)
		edges = uncertainFirst(edges)
		c.add(row{line: caption("requires", len(edges), knowledge)})
		c.list(len(edges), func(i int) row { return m.edgeRow(edges[i], "may be in use", c.width) })

		users, title := instance.RequiredBy(m.at, limit), "required by"
		if r := instance.State(m.at); r != nil && r.Delete {
			title = "its delete is blocked by"
		}
		if len(users) >= limit {
			title += " at least"
		}
		// Whatever requires a resource that no export holds is newer than any export too.
		if knowledge != replay.NotKnown || len(users) > 0 {
			c.add(row{line: caption(title, len(users), replay.Declared)})
		}
		c.list(len(users), func(i int) row { return m.edgeRow(users[i], "may be using it", c.width) })
	}
}

func uncertainFirst(edges []replay.Edge) []replay.Edge {
	sorted := make([]replay.Edge, 0, len(edges))
	for _, uncertain := range []bool{true, false} {
		for _, e := range edges {
			if e.Uncertain == uncertain {
				sorted = append(sorted, e)
			}
		}
	}
	return sorted
}

func caption(title string, count int, knowledge replay.Knowledge) line {
	switch {
	case knowledge == replay.NotKnown:
		title += ": not known yet, as events hold no dependencies"
	case count == 0:
		title += " nothing"
	default:
		title += fmt.Sprintf(" %d", count)
	}
	if knowledge == replay.LastKnown {
		title += ", as of the last export"
	}
	return styled(themes.Muted, title)
}

func (m *model) edgeRow(e replay.Edge, doubt string, width int) row {
	l := styled(themes.Muted, "  ● ")
	if e.Uncertain {
		l = styled(themes.Updated, "  ◐ ")
	}
	l = l.column(themes.Text, words.Label(m.view().Moment, e.Instance), nameEdge(width))
	if e.Uncertain {
		l = l.add(themes.Updated, doubt+"  ")
	}
	node := e.Instance.Node
	if state, status := words.Instance(m.view().Moment, e.Instance), m.view().Status(node); state != "current" {
		l = l.add(themes.Muted, state)
	} else if !status.Quiet() {
		l = l.add(roleOf(status), words.Describe(m.view().Overview, node))
	}
	return row{l, func(m *model) { m.visit(node) }}
}
