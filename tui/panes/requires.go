package panes

import (
	"fmt"
	"slices"

	"stacktail/replay"
	"stacktail/replay/analysis"
	"stacktail/replay/words"
	"stacktail/themes"
	"stacktail/tui/draw"
	"stacktail/tui/scene"
)

// Requires shows both directions of the selected resource's requirement sets.
type Requires struct{}

// Title implements [Pane].
func (Requires) Title() string { return "Requires" }

// Compose implements [Pane].
func (Requires) Compose(s *scene.Scene, c *Content) {
	node := s.Selected
	c.empty = "no resource is selected"
	if node == nil {
		return
	}
	c.subject, c.note, c.empty = node.URN(-1), titleOf(s, node, c.Width), "nothing"
	needs, knowledge := node.Needs(s.At)
	instances, status := s.Instances(node), s.Status(node)
	switch {
	case len(instances) > 0:
		for _, instance := range instances {
			requirements(s, c, instance, len(instances) > 1)
		}
	case slices.Contains([]replay.Status{replay.Absent, replay.Deleted, replay.Gone, replay.Retained}, status):
		c.empty = "it is not in the state"
		return
	case s.Closed() && !s.Epoch.Preview:
		c.captioned("would require", asOf(knowledge), len(needs), visits(s, needs, c.Width))
	default:
		c.captioned("will wait for", asOf(knowledge), len(needs), visits(s, needs, c.Width))
		users := analysis.PlannedUsers(s.Moment, node, c.top+measuredNames)
		c.captioned("required by at least", "", len(users), visits(s, users, c.Width))
	}
	if knowledge == replay.NotKnown {
		inferredRequirements(s, c, node)
	}
}

// captioned adds a list under a line that counts it, if it has any rows.
func (c *Content) captioned(verb, remark string, count int, at func(int) Row) {
	if count > 0 {
		c.add(Row{Line: draw.Text(themes.Muted, fmt.Sprintf("%s %d%s", verb, count, remark))})
		c.list(count, at)
	}
}

func asOf(knowledge replay.Knowledge) string {
	if knowledge == replay.LastKnown {
		return ", as last saved"
	}
	return ""
}

func requirements(s *scene.Scene, c *Content, instance *replay.Instance, isOneOfSeveral bool) {
	// One resource may be required by all, so only a little more than is in view is fetched.
	limit := c.top + measuredNames
	if isOneOfSeveral {
		c.add(Row{Line: draw.Text(themes.Replaced, instance.Node.Name(s.At)+", "+words.Instance(s.Moment, instance))})
	}
	required, knowledge := instance.Requires(s.At)
	required = uncertainFirst(required)
	c.captioned("requires", asOf(knowledge), len(required), edges(s, required, "may be in use", c.Width))

	users, verb := instance.RequiredBy(s.At, limit), "required by"
	if r := instance.State(s.At); r != nil && r.Delete {
		verb = "its delete is blocked by"
	}
	if len(users) >= limit {
		verb += " at least"
	}
	c.captioned(verb, "", len(users), edges(s, users, "may be using it", c.Width))
}

func inferredRequirements(s *scene.Scene, c *Content, node *replay.Node) {
	c.empty = "none seen so far"
	needs, users := s.Inferred(node)
	c.captioned("requires", ", inferred from its inputs", len(needs), visits(s, needs, c.Width))
	c.captioned("required by", ", inferred from their inputs", len(users), visits(s, users, c.Width))
	if running := stallNodes(s); s.Status(node) == replay.NotStarted && len(running) > 0 {
		c.add(Row{Line: draw.Text(themes.Muted, stallTitle(s, "waits for"))})
		c.list(len(running), visits(s, running, c.Width))
	}
}

// stallNodes lists what the resources that have not started are inferred to wait for.
func stallNodes(s *scene.Scene) (nodes []*replay.Node) {
	for _, op := range s.Stall().Running {
		nodes = append(nodes, op.Node)
	}
	return nodes
}

func stallTitle(s *scene.Scene, verb string) string {
	if len(s.Stall().Running) > 1 {
		return verb + " one or more of these, inferred"
	}
	return verb + " this, inferred as nothing else runs"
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

// edges returns the rows of a list of edges. doubt is what is said of one that is uncertain.
func edges(s *scene.Scene, list []replay.Edge, doubt string, width int) func(index int) Row {
	label := func(i int) string { return words.Label(s.Moment, list[i].Instance) }
	column := newNames(len(list), label, len("  + "), width)
	return func(i int) Row {
		e := list[i]
		node := e.Instance.Node
		mark := scene.Marked("  ", s.Status(node))
		var remark draw.Line
		switch r := e.Instance.State(s.At); {
		case e.Uncertain:
			mark, remark = draw.Text(themes.Updated, "  ◐ "), draw.Text(themes.Updated, doubt)
		case r == nil || r.Delete || r.PendingReplacement:
			remark = draw.Text(themes.Muted, words.Instance(s.Moment, e.Instance))
		case !s.Status(node).Quiet():
			remark = s.Standing(node)
		default:
			remark = remark.Clause(draw.Minor, themes.Muted, shortType(typeOf(s, node), width-column.edge))
		}
		return Row{column.line(mark, themes.Text, i, remark), Link{Kind: Visit, Node: node}}
	}
}
