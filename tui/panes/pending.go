package panes

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"stacktail/journal/plain"
	"stacktail/replay"
	"stacktail/replay/words"
	"stacktail/themes"
	"stacktail/tui/draw"
	"stacktail/tui/scene"
)

// Pending lists what is running, oldest first, and then what is left to do.
type Pending struct{}

// Title implements [Pane].
func (Pending) Title() string { return "Pending" }

// pendingWork is what Pending lists, in its order.
type pendingWork struct {
	running []*replay.Operation
	// stuck was left by another run, or awaits its provider.
	stuck []*replay.Node
	// copies have an instance that was replaced and awaits its delete.
	copies    []*replay.Node
	unstarted []*replay.Node
}

func pendingWorkOf(s *scene.Scene) pendingWork {
	w := pendingWork{running: s.Unfinished()}
	if s.Count(replay.OldCopy) > 0 {
		w.copies = s.With(replay.OldCopy)
	}
	for _, id := range s.Urgent {
		node := s.Node(id)
		if status := s.Status(node); status == replay.Interrupted || status == replay.Awaited {
			if op := s.Subject(node); op == nil || s.Outcome(op) != replay.Abandoned {
				w.stuck = append(w.stuck, node)
			}
		}
	}
	if s.Count(replay.NotStarted) > 0 {
		w.unstarted = s.With(replay.NotStarted)
	}
	return w
}

func (w pendingWork) nodes() (nodes []*replay.Node) {
	for _, op := range w.running {
		nodes = append(nodes, op.Node)
	}
	return slices.Concat(nodes, w.stuck, w.copies, w.unstarted)
}

// Compose implements [Pane].
func (Pending) Compose(s *scene.Scene, c *Content) {
	w := pendingWorkOf(s)
	nodes := w.nodes()
	c.note, c.empty = w.note(s), "nothing is running"
	c.footnote = draw.Text(themes.Updated, quietFor(s))
	column := nodeNames(s, nodes, len("+ "), c.Width)
	firstCopy := len(w.running) + len(w.stuck)
	c.list(len(nodes), func(i int) Row {
		var status replay.Status
		var standing draw.Line
		var remark string
		switch {
		case i < len(w.running):
			status, standing = runningStanding(s, w.running[i])
			remark = "  " + s.LatestMessage(w.running[i])
		case i >= firstCopy && i < firstCopy+len(w.copies):
			status, standing = replay.OldCopy, draw.Text(themes.Replaced, s.Epoch.Terms().OldCopy+" awaits delete")
			remark = blockersOf(s, w.copies[i-firstCopy])
		default:
			status, standing = s.Status(nodes[i]), s.Standing(nodes[i])
		}
		l := column.line(scene.Marked("", status), themes.Text, i, standing)
		return Row{withRemark(l, remark, c.Width), Link{Kind: Resource, Node: nodes[i]}}
	})

	// Unless it has the keys, the pane stays on the oldest operations.
	c.isTracked, c.chosen = true, -1
	if c.Focused {
		c.chosen = slices.Index(nodes, s.Selected)
		if c.cursor < len(nodes) && nodes[c.cursor] == s.Selected {
			c.chosen = c.cursor // A resource can have two rows.
		}
	}
}

func (w pendingWork) note(s *scene.Scene) draw.Line {
	var parts []string
	count := func(n int, what string) {
		if n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", what))
		}
	}
	running, unstarted := words.Name(replay.Running), words.Status(s.Moment, replay.NotStarted)
	if s.Closed() {
		running = words.Name(replay.Interrupted)
	}
	if s.Stall().Waiting != nil {
		unstarted = "waiting (inferred)"
	}
	count(len(w.running), running)
	count(len(w.stuck), "unfinished")
	if terms := s.Epoch.Terms(); len(w.copies) > 0 {
		parts = append(parts, plain.Count(len(w.copies), terms.OldCopy, terms.OldCopies))
	}
	count(len(w.unstarted), unstarted)
	return draw.Text(themes.Muted, strings.Join(parts, ", "))
}

func quietFor(s *scene.Scene) string {
	// Shorter silences are normal, and a count of them would never rest.
	const notable = 2 * time.Second
	if !s.IsUnfolding() || s.Quiet < notable {
		return ""
	}
	return "quiet for " + plain.Duration(s.Quiet.Truncate(time.Second))
}

func runningStanding(s *scene.Scene, op *replay.Operation) (replay.Status, draw.Line) {
	status, l := replay.Running, s.Running(op)
	if s.Closed() {
		status, l = replay.Interrupted, draw.Text(themes.Warning, "interrupted while "+op.Doing())
	}
	if waiters := s.Waiters(op); waiters != "" {
		l = l.Clause(draw.Useful, themes.Text, ", "+waiters)
	}
	return status, l
}

// blockersOf names what keeps the old copies of a resource from being deleted, or is empty.
func blockersOf(s *scene.Scene, node *replay.Node) (remark string) {
	const named = 2
	var users []replay.Edge
	for _, instance := range node.Instances(s.At) {
		if r := instance.State(s.At); r != nil && r.Delete {
			users = append(users, instance.RequiredBy(s.At, named+1)...)
		}
	}
	separator := ", blocked by "
	for i, user := range users[:min(len(users), named+1)] {
		name := words.Label(s.Moment, user.Instance)
		if i == named {
			name = "…"
		}
		remark, separator = remark+separator+name, ", "
	}
	return remark
}
