package tui

import (
	"cmp"
	"strings"

	tea "charm.land/bubbletea/v2"

	"stacktail/journal/entry"
	"stacktail/journal/plain"
	"stacktail/replay"
	"stacktail/tui/panes"
	"stacktail/tui/scene"
)

const nothingSelected = "No resource is selected."

// selection is the resource that the user has chosen, if any, and the way back from it.
type selection struct {
	pinned *replay.Node
	// pinnedURN finds it again in a rebuilt history.
	pinnedURN string
	trail     []bookmark
}

// bookmark is a view to come back to.
type bookmark struct {
	place place
	live  bool
	urn   string
	desk  deskState
}

// subject is the resource that the panes are about: the chosen one, or else the entry's
// while stepping, or else the first that needs a person.
func (d *dashboard) subject(s *scene.Scene) *replay.Node {
	if d.pinned != nil {
		return d.pinned
	}
	isBetweenSteps := s.IsUnfolding() && len(s.Urgent) == 0
	node := s.History().Step(s.At).Node
	if node != nil && node.Role != entry.Implicit && d.resources.Filter() == "" &&
		(!d.playhead.live || isBetweenSteps && !s.Status(node).Quiet()) {
		return node
	}
	return d.resources.First(s)
}

// pin selects node until another is chosen; nil lets the selection follow the run again.
func (d *dashboard) pin(node *replay.Node) {
	d.pinned, d.pinnedURN, d.resources.OnUnchanged = node, "", false
	if node != nil {
		d.pinnedURN = node.URN(d.playhead.at)
	}
}

func (d *dashboard) inspect(node *replay.Node) {
	d.pin(node)
	d.desk.toggle(d.desk.details)
}

func (d *dashboard) remember() {
	d.trail = append(d.trail, bookmark{d.playhead.place, d.playhead.live, d.pinnedURN, d.desk.save()})
}

// jump goes to an entry, and selects its resource if it has one.
func (d *dashboard) jump(at replay.Position, node *replay.Node) {
	d.remember()
	d.playhead.seek(at)
	if node != nil {
		d.pin(node)
	}
}

func (d *dashboard) goBack() {
	if len(d.trail) == 0 {
		d.notice = "There is nothing to go back to."
		return
	}
	b := d.trail[len(d.trail)-1]
	d.trail = d.trail[:len(d.trail)-1]
	d.playhead.seek(b.place.in(d.state.History))
	if b.live {
		d.playhead.goLive()
	}
	d.pin(d.state.History.Lookup(b.urn))
	d.desk.restore(b.desk)
}

// copyable is what is selected: the text of the row under the cursor, or else the resource's error or its URN.
func copyable(s *scene.Scene, cursor panes.Link) panes.Link {
	if cursor.Text != "" {
		return cursor
	}
	node := cmp.Or(cursor.Node, s.Selected)
	if node != nil && s.ErrorOf(node) != "" {
		return panes.Link{Text: s.ErrorOf(node), Noun: "error"}
	}
	return urnOf(s, node)
}

func urnOf(s *scene.Scene, node *replay.Node) panes.Link {
	if node == nil {
		return panes.Link{}
	}
	return panes.Link{Text: plain.Line(node.URN(s.At)), Noun: s.Epoch.Terms().URN}
}

func (d *dashboard) copy(what panes.Link) {
	if what.Text == "" {
		d.notice = nothingSelected
		return
	}
	d.issue(tea.SetClipboard(strings.Join(plain.Lines(what.Text), "\n")))
	d.notice = "Copied the " + what.Noun + ": " + plain.Summary(what.Text)
}
