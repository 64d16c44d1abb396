package panes

import (
	"fmt"
	"iter"
	"math"
	"slices"

	"stacktail/journal/entry"
	"stacktail/journal/plain"
	"stacktail/replay"
	"stacktail/replay/analysis"
	"stacktail/themes"
	"stacktail/tui/draw"
	"stacktail/tui/scene"
)

// Review shows what a run destroys and what depends on that, and then one diff of all its changes.
type Review struct {
	properties propertyReader
	// changes are those of overview, the most harmful first.
	overview *replay.Overview
	changes  []analysis.Change
	// users are kept from step to step, since one resource can be required by all the others.
	users scene.Memo[usersKey, []*replay.Node]
}

type usersKey struct {
	change analysis.Change
	// last is that of the history, whose later entries may tell more.
	last replay.Position
	// at is set only for a step without an instance, whose users are known from the plan so far.
	at replay.Position
}

// Title implements [Pane].
func (*Review) Title() string { return "Review" }

// Destroyed lists the changes that destroy something, the gravest first.
func (r *Review) Destroyed(s *scene.Scene) []analysis.Change {
	switch r.overview {
	case s.Overview:
	case nil:
		r.changes = analysis.Changes(s.Moment)
	default:
		r.changes = analysis.UpdateChanges(r.changes, r.overview.Moment, s.Moment)
	}
	r.overview = s.Overview
	if i := slices.IndexFunc(r.changes, func(c analysis.Change) bool { return c.Harm == analysis.Harmless }); i >= 0 {
		return r.changes[:i]
	}
	return r.changes
}

// Compose implements [Pane].
func (r *Review) Compose(s *scene.Scene, c *Content) {
	destroyed := r.Destroyed(s)
	changes := r.changes
	c.subject = fmt.Sprint(s.Epoch.Number)
	c.note, c.empty = draw.Text(themes.Muted, plain.Count(len(changes), "change", "changes")), "nothing changes"
	if len(changes) == 0 {
		return
	}
	if len(destroyed) > 0 {
		title := "Destroyed or replaced"
		if s.Epoch.Preview {
			title = "To be destroyed or replaced"
		}
		c.add(Row{Line: draw.Text(themes.Warning, fmt.Sprintf("%s (%d)", title, len(destroyed)))})
		r.users.Age()
		c.blockList(len(destroyed), func(i int) *block {
			change := destroyed[i]
			key := usersKey{change: change, last: s.History().Last()}
			if change.Operation.Subject() == nil {
				key.at = s.At
			}
			users := r.users.Get(key, func() []*replay.Node { return analysis.Endangered(s.Moment, change, math.MaxInt) })
			return blockOf(changeTitle(s, change, c.Width), endangered(s, change.Node, users, c.Width))
		})
	}
	c.heading(fmt.Sprintf("All changes (%d)", len(changes)))
	r.properties.age()
	// Each change is two items, so that a large diff stays the block that its reader keeps.
	c.blockList(2*len(changes), func(i int) *block {
		change := changes[i/2]
		if i%2 == 0 {
			return blockOf(changeTitle(s, change, c.Width))
		}
		key, ok := changesOf(s, change.Operation)
		if !ok {
			return blockOf()
		}
		key.layout, key.withOutputs = asBareDiff, key.withOutputs && change.Operation.Op == entry.Refresh
		rows, _ := r.properties.read(s, key, c.Width)
		return rows
	})
}

// changeTitle takes as many rows as it needs, since the reason for a replacement must not be cut.
func changeTitle(s *scene.Scene, change analysis.Change, width int) iter.Seq[Row] {
	node := change.Node
	link, standing := Link{Kind: Resource, Node: node}, s.Standing(node)
	l := scene.Marked("", s.Status(node)).Add(themes.Text, draw.Shorten(node.Name(s.At), width-len("+ ")))
	if l.Width()+draw.Gutter+standing.Width() > width {
		return concat(rowsOf(Row{l, link}), prose(s.RoleOfNode(node), "    ", standing.String(), width))
	}
	l = l.PadTo(l.Width() + draw.Gutter).Join(standing)
	return rowsOf(Row{withType(l, typeOf(s, node), width/2, width), link})
}

// endangered names what requires a resource on one row or, if that is too long, on a row each.
func endangered(s *scene.Scene, node *replay.Node, users []*replay.Node, width int) iter.Seq[Row] {
	const named, indent = 5, "    "
	if len(users) == 0 {
		return prose(themes.Muted, indent, "nothing is known to require it", width)
	}
	list := "required by " + plain.Some(len(users), named, func(i int) string { return users[i].Name(s.At) })
	if len(indent)+draw.Width(list) <= width {
		return prose(themes.Text, indent, list, width)
	}
	rows := []Row{{Line: draw.Text(themes.Text, fmt.Sprint(indent, "required by ", len(users)))}}
	shown := users[:min(len(users), named)]
	column := nodeNames(s, shown, len(indent+"  "), width)
	for i, user := range shown {
		l := column.line(draw.Text(themes.Text, indent+"  "), themes.Text, i, nil)
		rows = append(rows, Row{l, Link{Kind: Resource, Node: user}})
	}
	if len(users) > named {
		more := draw.Text(themes.Muted, fmt.Sprintf("%s  … and %d more", indent, len(users)-named))
		rows = append(rows, Row{more, Link{Kind: Resource, Node: node}})
	}
	return rowsOf(rows...)
}
