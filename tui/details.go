package tui

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"stacktail/replay"
	"stacktail/replay/analysis"
	"stacktail/replay/words"
	"stacktail/themes"
)

// details tells the selected resource's story, with what needs a person first.
func (m *model) details(c *content) {
	s, node := m.view(), m.subject()
	if c.empty = "No resource is selected"; node == nil {
		return
	}
	c.note = styled(themes.Text, node.Name(m.at))
	c.add(row{line: append(marked("", s.Status(node)), m.standing(node)...)})
	c.say(themes.Muted, "", node.URN(m.at))

	op := s.Subject(node)
	if s.Status(node) == replay.Gone {
		c.gap()
		c.say(themes.Text, "", "A refresh found that it no longer exists, and dropped it from the state. This run did not delete it.")
	}
	m.trouble(c, node)
	if op != nil {
		m.blocked(c, op)
	}
	m.replacement(c, node, op)
	changed := m.changes(c, op)
	if needs, _ := node.Needs(m.at); s.Status(node) == replay.NotStarted {
		needs = slices.DeleteFunc(slices.Clone(needs), func(n *replay.Node) bool { return s.Status(n) < replay.NotStarted })
		m.section(c, "It waits for", len(needs), func(i int) row { return m.link(needs[i], c.width, "") })
	}
	m.instances(c, node)
	m.story(c, node)
	if !changed {
		m.currentProperties(c, node, op)
	}
}

// trouble adds the errors in full, the latest word of what runs, and what to do about what is pending.
func (m *model) trouble(c *content, node *replay.Node) {
	s := m.view()
	for _, op := range s.OperationsOf(node) {
		switch outcome := s.Outcome(op); {
		case outcome == replay.Errored:
			c.gap()
			c.add(row{line: styled(themes.Error, fmt.Sprintf("%s failed at %s", capitalised(op.Doing()), m.entryAt(op.End)))})
			if op.Error() == "" {
				c.say(themes.Muted, "  ", "The input holds no message about it.")
			} else {
				c.say(themes.Text, "  ", op.Error())
			}
		case outcome == replay.InProgress && s.LatestMessage(op) != "":
			c.heading("Latest message")
			c.say(themes.Text, "  ", s.LatestMessage(op))
		}
	}
	for _, f := range s.findings {
		if f.Node == node && (!isFailure(f) || s.Status(node) != replay.Failed) {
			role, glyph := markOf(f.Severity)
			c.gap()
			c.say(role, "", glyph+" "+f.What)
			c.say(themes.Text, "  ", f.Advice)
		}
	}
}

func capitalised(words string) string { return strings.ToUpper(words[:1]) + words[1:] }

func (m *model) blocked(c *content, op *replay.Operation) {
	s := m.view()
	if op.Planned || s.Outcome(op) == replay.Succeeded {
		return
	}
	waiters := analysis.Waiters(s.Overview, op, math.MaxInt)
	m.section(c, "Blocked behind it", len(waiters), func(i int) row {
		remark := ""
		if via := waiters[i].Via; via != nil {
			remark = ", through " + via.Name(m.at)
		}
		return m.link(waiters[i].Node, c.width, remark)
	})
	unknown := analysis.UnknownWaiters(s.Overview)
	m.section(c, "Perhaps blocked, as their dependencies are not known", len(unknown), func(i int) row { return m.link(unknown[i], c.width, "") })
	if len(waiters)+len(unknown) == 0 {
		c.heading("Nothing is known to be blocked behind it")
	}
	if !s.Epoch.Planned {
		c.say(themes.Muted, "  ", "Without a preview, resources that the run has yet to create are not known.")
	}
}

func (m *model) replacement(c *content, node *replay.Node, op *replay.Operation) {
	forced := m.view().Forced(node)
	switch {
	case len(forced) > 0:
		c.heading("The replacement is forced by")
		c.say(themes.Replaced, "  ", m.state.History.Redactor().Redact(strings.Join(forced, ", ")))
	case op != nil && op.Effect() == replay.Replaced && !m.view().Epoch.Format.Narrated:
		c.gap()
		c.say(themes.Muted, "", "A journal does not say which property forced the replacement.")
	}
}

func (m *model) instances(c *content, node *replay.Node) {
	instances := node.Instances(m.at)
	m.section(c, "Instances", len(instances), func(i int) row {
		instance := instances[i]
		l := styled(themes.Text, fmt.Sprintf("  #%d  %s", instance.Number, m.view().ID(instance))).padTo(nameEdge(c.width))
		l = l.add(themes.Muted, "  "+words.Instance(m.view().Moment, instance)+"; since "+m.entryAt(instance.Born()))
		return row{l, goTo(instance.Born(), node)}
	})
	for _, instance := range instances {
		if r := instance.State(m.at); r != nil && r.Delete {
			users := instance.RequiredBy(m.at, math.MaxInt)
			m.section(c, fmt.Sprintf("The delete of #%d is blocked by", instance.Number), len(users), func(i int) row {
				return m.edgeRow(users[i], "may be using it", c.width)
			})
		}
	}
}

// story adds the resource's former names and its entries, the newest first.
func (m *model) story(c *content, node *replay.Node) {
	hops := node.Hops(m.at)
	m.section(c, "Renames", len(hops), func(i int) row {
		return m.hopRow("  "+hops[i].FromName()+" → "+hops[i].ToName(), hops[i], c.width)
	})
	steps := node.Steps()
	count, _ := slices.BinarySearch(steps, m.at+1)
	m.section(c, "Entries and diagnostics", count, func(i int) row {
		at := steps[count-1-i]
		l := m.entryLine(at, c.width)
		if epoch := m.state.History.At(at).Epoch; epoch.Number != m.place.epoch {
			l = l.add(themes.Muted, fmt.Sprintf("  (epoch %d)", epoch.Number))
		}
		return row{l, goTo(at, node)}
	})
}
