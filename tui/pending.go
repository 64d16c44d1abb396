package tui

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"stacktail/journal/plain"
	"stacktail/replay"
	"stacktail/replay/words"
	"stacktail/themes"
)

// pending lists what is running, oldest first, and then what is left undone.
func (m *model) pending(c *content) {
	s := m.view()
	running, copies := s.Unfinished(), s.LeftBehind()
	inherited := slices.DeleteFunc(s.With(replay.Interrupted), func(node *replay.Node) bool {
		op := s.Subject(node)
		return op != nil && s.Outcome(op) == replay.Abandoned
	})
	// The delete of an old copy has its row already.
	unstarted := slices.DeleteFunc(s.With(replay.NotStarted), func(node *replay.Node) bool { return s.Status(node) == replay.OldCopy })
	c.note, c.empty = m.pendingNote(len(running)+len(inherited), len(copies), len(unstarted)), "Nothing is running"
	if !s.Closed() {
		unstarted = nil
	}

	nodes := make([]*replay.Node, 0, len(running)+len(inherited)+len(copies)+len(unstarted))
	for _, op := range running {
		nodes = append(nodes, op.Node)
	}
	c.list(len(running), func(i int) row { return m.runningRow(running[i], c.width) })
	listNodes := func(list []*replay.Node) {
		nodes = append(nodes, list...)
		c.list(len(list), func(i int) row {
			node := list[i]
			l := marked("", s.Status(node)).column(themes.Text, node.Name(m.at), pendingEdge(c.width))
			return row{l.add(roleOf(s.Status(node)), words.Describe(s.Overview, node)), inspect(node)}
		})
	}
	listNodes(inherited)
	for _, old := range copies {
		nodes = append(nodes, old.Node)
	}
	c.list(len(copies), func(i int) row { return m.oldCopyRow(copies[i], c.width) })
	listNodes(unstarted)

	// Unless it has the keys, the pane stays on the oldest operations.
	v := &m.viewports[pendingPane]
	if c.chosen = -1; m.active() != pendingPane {
		v.top = 0
	} else if c.chosen = v.cursor; c.chosen < 0 || c.chosen >= len(nodes) || nodes[c.chosen] != m.subject() {
		if c.chosen = slices.Index(nodes, m.subject()); c.chosen < 0 && len(nodes) > 0 {
			c.chosen = min(max(v.cursor, 0), len(nodes)-1)
		}
	}
	c.choose = func(i int) { m.pin(nodes[i]) }
}

func pendingEdge(width int) int { return max(18, min(width*30/100, 40)) }

func (m *model) pendingNote(running, copies, unstarted int) line {
	// Shorter silences are normal, and a count of them would never rest.
	const notable = 2 * time.Second
	s := m.view()
	l := styled(themes.Muted, strconv.Itoa(running))
	if quiet := m.state.Quiet(m.now); m.live && !m.state.Ended && !s.Closed() && quiet >= notable {
		l = l.add(themes.Muted, " · ").add(themes.Updated, "quiet for "+plain.Duration(quiet.Truncate(time.Second)))
	}
	if unstarted > 0 {
		l = l.add(themes.Muted, fmt.Sprintf(" · %d %s", unstarted, words.Status(s.Moment, replay.NotStarted)))
	}
	if copies > 0 {
		l = l.add(themes.Muted, " · "+plain.Count(copies, "old copy", "old copies"))
	}
	return l
}

func (m *model) runningRow(op *replay.Operation, width int) row {
	s, status, doing := m.view(), replay.Running, op.Doing()+" "+m.age(op)
	if s.Closed() {
		status, doing = replay.Interrupted, "interrupted while "+op.Doing()
	}
	l := marked("", status).column(themes.Text, op.Node.Name(m.at), pendingEdge(width)).add(roleOf(status), doing)
	if waiters := s.waiters(op); waiters != "" {
		l = l.add(themes.Text, "  "+waiters)
	}
	return row{l.add(themes.Muted, "  "+s.LatestMessage(op)), inspect(op.Node)}
}

func (m *model) oldCopyRow(old *replay.Instance, width int) row {
	const named = 2
	l := marked("", replay.OldCopy).column(themes.Text, words.Label(m.view().Moment, old), pendingEdge(width)).add(themes.Replaced, "awaits delete")
	separator := "  blocked by "
	for i, user := range old.RequiredBy(m.at, named+1) {
		name := words.Label(m.view().Moment, user.Instance)
		if i == named {
			name = "…"
		}
		l, separator = l.add(themes.Muted, separator+name), ", "
	}
	return row{l, inspect(old.Node)}
}
