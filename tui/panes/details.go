package panes

import (
	"fmt"
	"slices"
	"strings"

	"stacktail/journal/entry"
	"stacktail/journal/plain"
	"stacktail/replay"
	"stacktail/replay/analysis"
	"stacktail/replay/words"
	"stacktail/themes"
	"stacktail/tui/draw"
	"stacktail/tui/scene"
)

// Details tells the selected resource's story, with what needs a person first.
type Details struct{ properties propertyReader }

// Title implements [Pane].
func (*Details) Title() string { return "Details" }

// story is the details of one resource while they are put together.
type story struct {
	*Content
	s    *scene.Scene
	node *replay.Node
	// op best explains the resource's status. It may be nil.
	op *replay.Operation
}

// Compose implements [Pane].
func (d *Details) Compose(s *scene.Scene, c *Content) {
	c.empty = "no resource is selected"
	node := s.Selected
	if node == nil {
		return
	}
	c.subject = node.URN(-1)
	c.note = titleOf(s, node, c.Width)
	room := c.Width - len(d.Title()+" -   ") - c.note.Width()
	c.note = c.note.Add(themes.Muted, strings.TrimRight("  "+shortType(typeOf(s, node), room), " "))
	st := story{c, s, node, s.Subject(node)}
	st.standing()
	st.trouble()
	st.replacement()
	if s.Status(node).Urgent() {
		st.output()
		st.blocked()
	}
	st.waitsFor()
	st.children()
	properties, isState := d.readProperties(s, c.Width)
	if !isState {
		c.addBlock(properties)
	}
	if !s.Status(node).Urgent() {
		st.output()
	}
	st.instances()
	st.renames()
	st.pastChanges()
	if isState {
		c.addBlock(properties)
	}
	st.entries()
	c.gap()
	link := Link{Kind: Copy, Text: plain.Line(node.URN(s.At)), Noun: s.Epoch.Terms().URN}
	c.addBlock(blockOf(linked(link, prose(themes.Muted, "", link.Text, c.Width))))
}

// readProperties reads the selection's, and then those of the resources that one key would select.
func (d *Details) readProperties(s *scene.Scene, width int) (rows *block, isState bool) {
	keys := []propertyKey{propertiesOf(s, s.Selected)}
	for _, neighbour := range s.Neighbours {
		keys = append(keys, propertiesOf(s, neighbour))
	}
	d.properties.age()
	d.properties.readAhead(s, keys)
	return d.properties.read(s, keys[0], width)
}

func (st story) standing() {
	status := st.s.Status(st.node)
	if st.node.Role == entry.Folder {
		return
	}
	mark, standing := scene.Marked("", status), st.s.Standing(st.node)
	if mark.Width()+standing.Width() <= st.Width {
		st.add(Row{Line: mark.Join(standing)})
	} else {
		st.say(scene.RoleOf(status), "", words.Glyph(status)+" "+standing.String())
	}
	switch status {
	case replay.Gone:
		st.say(themes.Text, "  ",
			"A refresh found that it no longer exists, and dropped it from the state. This run did not delete it.")
	case replay.Retained:
		st.say(themes.Text, "  ", "It only leaves the state. The real resource is not deleted.")
	default:
	}
}

// trouble adds the errors in full, and what to do about them.
func (st story) trouble() {
	s := st.s
	for _, op := range s.OperationsOf(st.node) {
		if s.Outcome(op) != replay.Errored {
			continue
		}
		if op.Error() == "" {
			st.say(themes.Muted, "  ", "The input holds no message about the failure.")
			continue
		}
		link := Link{Kind: Copy, Text: op.Error(), Noun: "error"}
		st.addBlock(blockOf(linked(link, prose(themes.Text, "  ", op.Error(), st.Width))))
	}
	for _, f := range s.Notes {
		if f.Node != st.node || f.Routine {
			continue
		}
		isTold := f.Code == replay.OperationFailed && f.Operation != nil && s.Outcome(f.Operation) == replay.Errored
		if !isTold {
			role, glyph := scene.MarkOf(f.Severity)
			st.gap()
			st.addBlock(blockOf(linked(findingLink(f), prose(role, "", glyph+" "+f.What, st.Width))))
		}
		if !isTold || len(f.Commands) > 0 {
			st.addBlock(blockOf(advice(f, st.Width)))
		}
	}
}

// output adds the last lines that the resource printed, which often hold the cause of its error.
// Those are read in their order. Otherwise the newest comes first, as a small pane may show no other.
func (st story) output() {
	const mostLines, mostBytes = 6, 4 << 10
	s := st.s
	messages := st.node.Messages()
	count, _ := slices.BinarySearch(messages, s.At+1)
	messages = messages[max(0, count-mostLines):count]
	alarm := slices.IndexFunc(s.Alarms, func(f *replay.Finding) bool { return f.Node == st.node })
	isCause := alarm >= 0 && s.Status(st.node) != replay.Running
	if isCause {
		messages = analysis.OutputBefore(s.Moment, s.Alarms[alarm], mostLines)
	}
	var printed [][]Row
	for _, at := range messages {
		if at > s.Epoch.Start && !s.History().Step(at).Entry.Detail.Debug {
			text := s.Message(at)
			rows := slices.Collect(prose(themes.Text, "  ", text[max(0, len(text)-mostBytes):], st.Width))
			printed = append(printed, rows[max(0, len(rows)-mostLines):])
		}
	}
	switch rows := slices.Concat(printed...); {
	case len(rows) == 0:
	case isCause:
		st.heading("Output leading up to it")
		st.add(rows[max(0, len(rows)-mostLines):]...)
	default:
		slices.Reverse(printed)
		st.heading("Latest output, newest first")
		st.add(slices.Concat(printed...)[:min(len(rows), mostLines)]...)
	}
}

func (st story) nodes(title string, nodes []*replay.Node) {
	st.section(title, len(nodes), visits(st.s, nodes, st.Width))
}

func (st story) blocked() {
	s, op := st.s, st.op
	if op == nil || op.Planned || s.Outcome(op) == replay.Succeeded {
		return
	}
	waiters := analysis.Waiters(s.Overview, op, st.limit())
	known := make([]*replay.Node, len(waiters))
	for i, waiter := range waiters {
		known[i] = waiter.Node
	}
	row := visits(s, known, st.Width)
	st.searched("Blocked behind it", len(known), func(i int) Row {
		r := row(i)
		if via := waiters[i].Via; via != nil {
			r.Line = withRemark(r.Line, ", through "+via.Name(s.At), st.Width)
		}
		return r
	})
	stall := s.Stall()
	switch {
	case !slices.Contains(stall.Running, op):
		if s.Outcome(op) != replay.InProgress {
			st.nodes("Perhaps blocked, as their dependencies are not known", analysis.UnknownWaiters(s.Overview))
		}
	case len(stall.Running) == 1:
		st.nodes("Waiting for it, inferred as nothing else runs", stall.Waiting)
	default:
		others := plain.Count(len(stall.Running)-1, "other", "others")
		st.nodes("Waiting for it or for "+others+", inferred", stall.Waiting)
	}
	if !s.Epoch.Planned && len(known) > 0 {
		st.say(themes.Muted, "  ", "Without a preview, resources that the run has yet to create are not known.")
	}
}

func (st story) waitsFor() {
	s := st.s
	if s.Status(st.node) != replay.NotStarted {
		return
	}
	needs, _ := st.node.Needs(s.At)
	isSettled := func(n *replay.Node) bool { return !s.Status(n).Urgent() && s.Status(n) != replay.NotStarted }
	needs = slices.DeleteFunc(slices.Clone(needs), isSettled)
	st.nodes("It waits for", needs)
	if len(needs) == 0 {
		st.nodes(stallTitle(s, "It waits for"), stallNodes(s))
	}
}

func (st story) replacement() {
	s := st.s
	isReplaced := st.op != nil && st.op.Effect() == replay.Replaced
	if forced := s.Forced(st.node); len(forced) > 0 {
		st.heading("The replacement is forced by")
		st.say(themes.Replaced, "  ", s.History().Redactor().Redact(strings.Join(forced, ", ")))
	} else if isReplaced && !s.Epoch.Format.Narrated {
		st.say(themes.Muted, "  ", "A "+s.Epoch.Format.Name+" does not say which property forced the replacement.")
	}
	if change, ok := analysis.ChangeOf(s.Moment, st.node); ok && s.Epoch.Preview && change.Harm > analysis.Harmless {
		users := analysis.Endangered(s.Moment, change, st.limit())
		st.searched("Required by", len(users), visits(s, users, st.Width))
	}
}

// children adds what the run does directly under a parent.
func (st story) children() {
	var changed []*replay.Node
	for id, standing := range st.s.Standings {
		if standing.Parent == st.node.ID && !st.s.Worst(st.s.Node(int32(id))).Quiet() {
			changed = append(changed, st.s.Node(int32(id)))
		}
	}
	st.nodes("Under it", changed)
}

func (st story) instances() {
	s := st.s
	instances := st.node.Instances(s.At)
	if len(instances) == 1 && s.ID(instances[0]) == "" {
		return
	}
	st.section("Instances", len(instances), func(i int) Row {
		instance := instances[i]
		l := draw.Text(themes.Text, fmt.Sprintf("  #%d  %s", instance.Number, s.ID(instance)))
		l = l.Add(themes.Muted, "  "+words.Instance(s.Moment, instance))
		if born := instance.Born(); s.History().Step(born).Entry != nil {
			l = l.Add(themes.Muted, "; since "+s.When(born))
		}
		return Row{l, jumpTo(instance.Born(), st.node)}
	})
	for _, instance := range instances {
		if r := instance.State(s.At); r != nil && r.Delete {
			users := instance.RequiredBy(s.At, st.limit())
			title := fmt.Sprintf("The delete of #%d is blocked by", instance.Number)
			st.searched(title, len(users), edges(s, users, "may be using it", st.Width))
		}
	}
}
