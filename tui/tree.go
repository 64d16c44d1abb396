package tui

import (
	"slices"

	"stacktail/replay"
)

// tree is the visible resources under their parents, the most urgent first.
type tree struct {
	rows []treeRow
	// first is the ID of the most urgent of them, or -1.
	first int32
	// unchanged and untouched count the quiet resources that are left out.
	unchanged, untouched int
}

type treeRow struct {
	id     int32
	depth  int16
	parent bool
	folded bool
}

// treeKey is all that a scene's tree depends on.
type treeKey struct {
	filter        string
	showUnchanged bool
	// forced is a selected resource that would be hidden otherwise.
	forced *replay.Node
}

func (m *model) tree() *tree {
	s := m.view()
	key := treeKey{filter: m.filter.text, showUnchanged: m.showUnchanged}
	if m.selected != nil && s.Status(m.selected).Quiet() {
		key.forced = m.selected
	}
	if s.tree == nil || s.treeFor != key {
		s.tree, s.treeFor = m.treeBuilder.build(s.Overview, key, m.filter.matches(s.Overview), m.folded), key
	}
	return s.tree
}

// treeBuilder links nodes into lists of children in one pass, with no sort. It
// keeps its memory from frame to frame.
type treeBuilder struct {
	standings []replay.Standing
	// links is indexed by node ID; the last is the root's.
	links   []links
	byRank  [rankCount][]int32
	climbed []int32
	rows    []treeRow
}

// links hold 1 + an ID, or 0.
type links struct {
	parent, firstChild, lastChild, next int32
	state                               placement
	folded                              bool
}

type placement uint8

const (
	unplaced placement = iota
	climbing
	placed
)

const (
	urgentRank = iota
	leftOverRank
	changedRank
	plannedRank
	quietRank
	rankCount
)

// rankOf counts what has not started as left over once the run is over.
func rankOf(status replay.Status, over bool) int {
	switch {
	case status.Urgent():
		return urgentRank
	case status == replay.NotStarted && !over:
		return plannedRank
	case status >= replay.OldCopy:
		return leftOverRank
	case status.Quiet():
		return quietRank
	default:
		return changedRank
	}
}

// build takes matches, which is indexed by ID, or nil if there is no filter.
func (b *treeBuilder) build(o *replay.Overview, key treeKey, matches []bool, folded map[string]bool) *tree {
	b.standings = o.Standings
	b.links = slices.Grow(b.links[:0], len(o.Standings)+1)[:len(o.Standings)+1]
	clear(b.links)
	b.rank(o)
	// Before the run has touched anything, the list of what exists is all there is to see.
	showQuiet := key.showUnchanged || matches != nil || o.Epoch.Start == o.Position
	t := &tree{first: -1}
	for rank, ids := range b.byRank {
		for _, id := range ids {
			if (matches == nil || matches[id]) && (rank != quietRank || showQuiet || key.forced != nil && key.forced.ID == id) {
				if b.place(id); t.first < 0 {
					t.first = id
				}
			}
		}
	}
	for _, id := range b.byRank[quietRank] {
		switch {
		case showQuiet || b.links[id].state == placed:
		case o.Standings[id].Status == replay.Unchanged:
			t.unchanged++
		default:
			t.untouched++
		}
	}
	for urn := range folded {
		if node := o.History().Lookup(urn); node != nil && matches == nil {
			b.links[node.ID].folded = true
		}
	}
	t.rows = b.flatten()
	return t
}

func (b *treeBuilder) rank(o *replay.Overview) {
	for rank := range b.byRank {
		b.byRank[rank] = b.byRank[rank][:0]
	}
	b.byRank[urgentRank] = append(b.byRank[urgentRank], o.Urgent...)
	over := o.Closed()
	for id, s := range o.Standings {
		if rank := rankOf(s.Status, over); rank != urgentRank && s.Status != replay.Absent {
			b.byRank[rank] = append(b.byRank[rank], int32(id))
		}
	}
}

func (b *treeBuilder) present() (count int) {
	for _, ids := range b.byRank {
		count += len(ids)
	}
	return count
}

// place appends a node to its parent's children, after placing its ancestors.
// A parent that is absent, or that closes a cycle, gives way to the root.
func (b *treeBuilder) place(id int32) {
	b.climbed = b.climbed[:0]
	for ; id >= 0 && b.links[id].state == unplaced && b.standings[id].Status != replay.Absent; id = b.standings[id].Parent {
		b.links[id].state, b.climbed = climbing, append(b.climbed, id)
	}
	if id < 0 || b.links[id].state != placed {
		id = int32(len(b.standings))
	}
	for _, child := range slices.Backward(b.climbed) {
		parent := &b.links[id]
		if parent.lastChild == 0 {
			parent.firstChild = child + 1
		} else {
			b.links[parent.lastChild-1].next = child + 1
		}
		parent.lastChild = child + 1
		b.links[child].parent, b.links[child].state = id+1, placed
		id = child
	}
}

func (b *treeBuilder) flatten() []treeRow {
	const deepest = 1000
	root, depth := int32(len(b.standings)), 0
	b.rows = b.rows[:0]
	for id := b.links[root].firstChild - 1; id >= 0; {
		l := b.links[id]
		b.rows = append(b.rows, treeRow{id, int16(min(depth, deepest)), l.firstChild != 0, l.folded})
		if l.firstChild != 0 && !l.folded {
			id, depth = l.firstChild-1, depth+1
			continue
		}
		for id != root && b.links[id].next == 0 {
			id, depth = b.links[id].parent-1, depth-1
		}
		id = b.links[id].next - 1
	}
	return b.rows
}
