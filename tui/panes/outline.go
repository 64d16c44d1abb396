package panes

import (
	"slices"

	"stacktail/journal/entry"
	"stacktail/replay"
	"stacktail/tui/scene"
)

// outline is the resources that have a row, under their parents. What needs a person comes first, and
// in a preview what is destroyed. The rest keep the order in which they appeared, so that rows stay put.
type outline struct {
	branches []branch
	// rows holds the indices of the branches that no fold hides.
	rows []int32
	// first is the ID of the resource that most deserves the selection, or -1.
	first int32
	// present counts the resources, shown those that have a row, and
	// unchanged and untouched the quiet ones that are left out.
	present, shown, unchanged, untouched int
}

// outlineKey is all that an outline depends on, but for the folds.
type outlineKey struct {
	overview      *replay.Overview
	filter        string
	showUnchanged bool
	// pinned has a row even if it is quiet or its parent is folded.
	pinned *replay.Node
}

// folding says which parents hide their children.
type folding struct {
	// all is nil until the user has folded or unfolded everything.
	all *bool
	// chosen holds, by URN, what the user has said of single parents since then.
	chosen map[string]bool
}

func needsAPerson(status replay.Status) bool { return status.Urgent() && status != replay.Running }

func isListed(s replay.Standing) bool {
	return s.Status != replay.Absent && (s.Role != entry.Implicit || needsAPerson(s.Status))
}

func (r *Resources) outlineOf(s *scene.Scene) *outline {
	if r.history != s.History() {
		r.history, r.nameWidths = s.History(), nil
		r.filter.forgetNames()
	}
	key := outlineKey{s.Overview, r.filter.text, r.showUnchanged, s.Pinned}
	if key != r.outlined {
		r.outlined = key
		r.outline = outline{first: -1, rows: r.outline.rows[:0]}
		r.placeResources(s)
		r.outline.branches = r.builder.flatten()
		r.countResources(s)
		r.applyFolds(s)
	}
	return &r.outline
}

func (r *Resources) placeResources(s *scene.Scene) {
	o, matches := &r.outline, r.filter.matches(s.Overview)
	// Before the run has touched anything, the list of what exists is all there is to see.
	showQuiet := r.showUnchanged || matches != nil || s.Epoch.Start == s.At
	isWanted := func(id int32) bool { return isListed(s.Standings[id]) && (matches == nil || matches[id]) }
	place := func(id int32) {
		if !isWanted(id) {
			return
		}
		r.builder.place(id)
		if o.first < 0 {
			o.first = id
		}
	}
	placeAll := func(hasTurn func(replay.Status) bool) {
		for id, standing := range s.Standings {
			if hasTurn(standing.Status) {
				place(int32(id))
			}
		}
	}
	r.builder.reset(s.Standings)
	for _, id := range s.Urgent {
		if needsAPerson(s.Standings[id].Status) {
			place(id)
		}
	}
	if s.Epoch.Preview && s.Closed() {
		for _, node := range s.With(replay.Replaced) {
			if s.DeletesFirst(node) {
				place(node.ID)
			}
		}
		placeAll(func(status replay.Status) bool { return status == replay.Deleted })
		placeAll(func(status replay.Status) bool { return status == replay.Replaced })
	}
	placeAll(func(status replay.Status) bool { return !status.Quiet() })
	if showQuiet {
		placeAll(replay.Status.Quiet)
	}
	if s.Pinned != nil {
		place(s.Pinned.ID)
	}
	if i := slices.IndexFunc(s.Urgent, isWanted); i >= 0 {
		o.first = s.Urgent[i]
	}
}

func (r *Resources) countResources(s *scene.Scene) {
	o := &r.outline
	for id, standing := range s.Standings {
		if !isListed(standing) || standing.Role == entry.Folder {
			continue
		}
		o.present++
		switch {
		case r.builder.isPlaced(int32(id)) || !r.filter.empty():
		case standing.Status == replay.Unchanged:
			o.unchanged++
		default:
			o.untouched++
		}
	}
}

func (r *Resources) applyFolds(s *scene.Scene) {
	o, isFolded := &r.outline, r.foldRule(s)
	for i := int32(0); int(i) < len(o.branches); i++ {
		b := o.branches[i]
		o.rows = append(o.rows, i)
		if s.Standings[b.id].Role != entry.Folder {
			o.shown++
		}
		if b.descendants > 0 && isFolded(b) {
			i += b.descendants
		}
	}
}

// foldRule folds the groups of a long list, unless they hold trouble or the user has said otherwise.
func (r *Resources) foldRule(s *scene.Scene) func(branch) bool {
	const longList, largestGroup = 150, 100
	chosen := map[int32]bool{}
	for urn, folded := range r.folding.chosen {
		if node := s.History().Lookup(urn); node != nil {
			chosen[node.ID] = folded
		}
	}
	if s.Pinned != nil && r.builder.isPlaced(s.Pinned.ID) {
		for id := r.builder.parentOf(s.Pinned.ID); id >= 0; id = r.builder.parentOf(id) {
			chosen[id] = false
		}
	}
	isLong := len(r.outline.branches) > longList
	return func(b branch) bool {
		folded, isChosen := chosen[b.id]
		switch {
		case !r.filter.empty():
			return false
		case isChosen:
			return folded
		case r.folding.all != nil:
			return *r.folding.all
		default:
			return isLong && b.isGroup && b.descendants <= largestGroup && !needsAPerson(s.Worst(s.Node(b.id)))
		}
	}
}

// rowOf returns the row of a node or else of the folded parent that hides it, or -1.
func (r *Resources) rowOf(node *replay.Node) int {
	if node == nil || !r.builder.isPlaced(node.ID) {
		return -1
	}
	row, found := slices.BinarySearch(r.outline.rows, r.builder.links[node.ID].index)
	if !found {
		row--
	}
	return row
}

func (o *outline) branchAt(row int) branch { return o.branches[o.rows[row]] }

func (o *outline) isFolded(row int) bool {
	return o.branchAt(row).descendants > 0 && (row+1 == len(o.rows) || o.rows[row+1] > o.rows[row]+1)
}
