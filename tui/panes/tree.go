package panes

import (
	"slices"

	"stacktail/replay"
)

// branch is a resource in a tree that is listed parents first.
type branch struct {
	id    int32
	depth int32
	// descendants is the number of branches after it that are under it.
	descendants int32
	// isGroup is true if it has children, and none of them has any.
	isGroup bool
}

// treeBuilder links nodes into lists of children in one pass, with no sort. It
// keeps its memory from frame to frame.
type treeBuilder struct {
	standings []replay.Standing
	// links is indexed by node ID; the last is the root's.
	links    []links
	climbed  []int32
	branches []branch
}

// links hold 1 + an ID, or 0.
type links struct {
	parent, firstChild, lastChild, next int32
	// index is the node's place among the branches.
	index int32
	state placement
}

type placement uint8

const (
	unplaced placement = iota
	climbing
	placed
)

func (b *treeBuilder) reset(standings []replay.Standing) {
	b.standings = standings
	b.links = slices.Grow(b.links[:0], len(standings)+1)[:len(standings)+1]
	clear(b.links)
}

func (b *treeBuilder) isPlaced(id int32) bool { return b.links[id].state == placed }

// parentOf returns the ID of a placed node's parent, or -1.
func (b *treeBuilder) parentOf(id int32) int32 {
	if parent := b.links[id].parent - 1; int(parent) < len(b.standings) {
		return parent
	}
	return -1
}

// place appends a node to its parent's children, after placing its ancestors.
// A parent that is absent, or that closes a cycle, gives way to the root.
func (b *treeBuilder) place(id int32) {
	b.climbed = b.climbed[:0]
	for id >= 0 && b.links[id].state == unplaced && b.standings[id].Status != replay.Absent {
		b.links[id].state = climbing
		b.climbed = append(b.climbed, id)
		id = b.standings[id].Parent
	}
	if id < 0 || !b.isPlaced(id) {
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

// flatten lists what has been placed, each parent before its children.
func (b *treeBuilder) flatten() []branch {
	root, depth := int32(len(b.standings)), int32(0)
	b.branches = b.branches[:0]
	for id := b.links[root].firstChild - 1; id >= 0; {
		l := &b.links[id]
		l.index = int32(len(b.branches))
		b.branches = append(b.branches, branch{id: id, depth: depth, isGroup: l.firstChild != 0})
		if l.firstChild != 0 {
			if depth > 0 {
				b.branchOf(l.parent - 1).isGroup = false
			}
			id, depth = l.firstChild-1, depth+1
			continue
		}
		for id != root && b.links[id].next == 0 {
			id, depth = b.links[id].parent-1, depth-1
			if id != root {
				b.branchOf(id).descendants = int32(len(b.branches)) - 1 - b.links[id].index
			}
		}
		id = b.links[id].next - 1
	}
	return b.branches
}

func (b *treeBuilder) branchOf(id int32) *branch { return &b.branches[b.links[id].index] }
