package panes

import (
	"fmt"
	"strings"

	"stacktail/replay"
	"stacktail/replay/words"
	"stacktail/themes"
	"stacktail/tui/draw"
	"stacktail/tui/scene"
)

// Resources is the tree of what the run changes. Its cursor is the selection.
type Resources struct {
	// OnUnchanged is true while the cursor is on the row that stands for the unchanged resources.
	OnUnchanged bool

	filter        filter
	showUnchanged bool
	folding       folding

	history  *replay.History
	builder  treeBuilder
	outline  outline
	outlined outlineKey
	// nameWidths is indexed by node ID, and holds 0 for a name that has not been measured.
	nameWidths []int32
}

// Title implements [Pane].
func (*Resources) Title() string { return "Resources" }

// Filter is the text that the list is filtered by.
func (r *Resources) Filter() string { return r.filter.text }

// SetFilter keeps the resources that match every word of text.
func (r *Resources) SetFilter(text string) { r.filter.set(text) }

// PrepareFilter reads the names ahead, so that the first letter that is typed is answered at once.
func (r *Resources) PrepareFilter(s *scene.Scene) {
	r.outlineOf(s)
	r.filter.prepare(s.Overview)
}

// ToggleUnchanged shows or hides the quiet resources.
func (r *Resources) ToggleUnchanged() { r.showUnchanged, r.OnUnchanged = !r.showUnchanged, false }

// First returns the listed resource that most needs a person, or nil.
func (r *Resources) First(s *scene.Scene) *replay.Node {
	if first := r.outlineOf(s).first; first >= 0 {
		return s.Node(first)
	}
	return nil
}

// Neighbours returns the resources in the rows below and above the selected one.
func (r *Resources) Neighbours(s *scene.Scene) (nodes []*replay.Node) {
	o := r.outlineOf(s)
	selected := r.rowOf(s.Selected)
	for _, row := range []int{selected + 1, selected - 1} {
		if row >= 0 && row < len(o.rows) {
			nodes = append(nodes, s.Node(o.branchAt(row).id))
		}
	}
	return nodes
}

// IsOnParent reports whether the selected row has children.
func (r *Resources) IsOnParent(s *scene.Scene) bool {
	o := r.outlineOf(s)
	row := r.rowOf(s.Selected)
	return row >= 0 && o.branchAt(row).descendants > 0
}

// ToggleFold folds or unfolds the selected row or, if that has no children, its parent. It returns which, or nil.
func (r *Resources) ToggleFold(s *scene.Scene) *replay.Node {
	o := r.outlineOf(s)
	row := r.rowOf(s.Selected)
	if row < 0 {
		return nil
	}
	id := o.branchAt(row).id
	if o.branchAt(row).descendants == 0 {
		id = r.builder.parentOf(id)
	}
	if id < 0 {
		return nil
	}
	if r.folding.chosen == nil {
		r.folding.chosen = map[string]bool{}
	}
	r.folding.chosen[s.Node(id).URN(s.At)] = !o.isFolded(row)
	r.outlined = outlineKey{}
	return s.Node(id)
}

// ToggleAllFolds unfolds every parent if any is folded, and otherwise folds them all.
// It returns the resource that takes the place of the pinned one.
func (r *Resources) ToggleAllFolds(s *scene.Scene) *replay.Node {
	o := r.outlineOf(s)
	fold, pinned := len(o.rows) == len(o.branches), s.Pinned
	for fold && r.rowOf(pinned) >= 0 && r.builder.parentOf(pinned.ID) >= 0 {
		pinned = s.Node(r.builder.parentOf(pinned.ID))
	}
	r.folding, r.outlined = folding{all: &fold}, outlineKey{}
	return pinned
}

// Length is the number of rows with nothing folded.
func (r *Resources) Length(s *scene.Scene) int { return len(r.outlineOf(s).branches) }

// NameRoom is the width that the names need, with their indents. Folds do not change it.
func (r *Resources) NameRoom(s *scene.Scene) int {
	branches := r.outlineOf(s).branches
	return r.widestName(s, len(branches), func(i int) branch { return branches[i] })
}

func (r *Resources) widestName(s *scene.Scene, count int, at func(int) branch) (widest int) {
	r.nameWidths = append(r.nameWidths, make([]int32, len(s.Standings)-len(r.nameWidths))...)
	// A name is measured once, as that is most of a frame's work with 20,000 rows. A rename changes it.
	for _, hop := range s.Renames()[:min(len(s.Renames()), measuredNames)] {
		r.nameWidths[hop.Node.ID] = 0
	}
	for i := range count {
		b := at(i)
		if r.nameWidths[b.id] == 0 {
			r.nameWidths[b.id] = int32(draw.Width(nameOf(s, b)))
		}
		widest = max(widest, indentOf(b)+len("+ ")+int(r.nameWidths[b.id]))
	}
	return widest
}

func indentOf(b branch) int {
	const deepest = 6
	return 2 * min(int(b.depth), deepest)
}

// nameOf leaves out the part of a name that its parent's row shows.
func nameOf(s *scene.Scene, b branch) string {
	if b.depth > 0 {
		return s.Node(b.id).LeafName(s.At)
	}
	return s.Node(b.id).Name(s.At)
}

// Compose implements [Pane].
func (r *Resources) Compose(s *scene.Scene, c *Content) {
	o := r.outlineOf(s)
	c.note, c.empty = draw.Text(themes.Muted, fmt.Sprintf("%d of %d", o.shown, o.present)), "no resources yet"
	if !r.filter.empty() {
		c.note, c.empty = c.note.Add(themes.Accent, "  /"+r.filter.text), "nothing matches; esc clears the filter"
	}
	nameAt := func(row int) string { return nameOf(s, o.branchAt(row)) }
	column := names{len(o.rows), nameAt, edgeFor(r.widestName(s, len(o.rows), o.branchAt), c.Width), c.Width}
	c.list(len(o.rows), func(row int) Row { return r.row(s, row, column) })
	c.isTracked, c.keepsCursor, c.chosen = true, true, r.rowOf(s.Selected)
	// The list stays still while the selection only follows whatever is running.
	c.staysPut = s.IsUnfolding() && s.Pinned == nil && !r.OnUnchanged && r.filter.empty() &&
		(s.Selected == nil || !needsAPerson(s.Status(s.Selected)))

	var hidden []string
	leaveOut := func(count int, status replay.Status) {
		switch count {
		case 0:
		case s.Count(status):
			hidden = append(hidden, fmt.Sprint(count, " ", words.Name(status)))
		default:
			hidden = append(hidden, fmt.Sprint(count, " more ", words.Name(status)))
		}
	}
	leaveOut(o.unchanged, replay.Unchanged)
	leaveOut(o.untouched, replay.Idle)
	if len(hidden) > 0 {
		c.add(Row{draw.Text(themes.Muted, "▸ "+strings.Join(hidden, ", ")), Link{Kind: Unchanged}})
		if r.OnUnchanged {
			c.chosen = len(o.rows)
		}
	}
}
