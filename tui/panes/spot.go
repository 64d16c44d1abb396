package panes

import "slices"

// spot is the place of a row in a content.
type spot struct{ item, line int }

func (s spot) isBefore(other spot) bool {
	return s.item < other.item || s.item == other.item && s.line < other.line
}

func (c *Content) partOf(item int) (p part, index int) {
	for _, p = range c.parts {
		if item < p.count {
			break
		}
		item -= p.count
	}
	return p, item
}

// blockAt returns nil for an item that is a single row.
func (c *Content) blockAt(item int) *block {
	p, index := c.partOf(item)
	if p.block != nil && c.blocks[item] == nil {
		c.blocks[item] = p.block(index)
	}
	return c.blocks[item]
}

func (c *Content) has(at spot) bool {
	if at.item < 0 || at.item >= c.count {
		return false
	}
	if b := c.blockAt(at.item); b != nil {
		return b.has(at.line)
	}
	return at.line == 0
}

// row takes a spot that the content has.
func (c *Content) row(at spot) Row {
	if b := c.blockAt(at.item); b != nil {
		return b.items[at.line]
	}
	p, index := c.partOf(at.item)
	return p.row(index)
}

// next returns the spot of the row after one, if there is any.
func (c *Content) next(from spot) (spot, bool) {
	for at := (spot{from.item, from.line + 1}); at.item < c.count; at = (spot{item: at.item + 1}) {
		if c.has(at) {
			return at, true
		}
	}
	return from, false
}

// previous returns the spot of the row before one, if there is any.
func (c *Content) previous(from spot) (spot, bool) {
	if from.line > 0 {
		return spot{from.item, from.line - 1}, true
	}
	for item := from.item - 1; item >= 0; item-- {
		b := c.blockAt(item)
		if b == nil {
			return spot{item: item}, true
		}
		if b.length() > 0 {
			return spot{item, b.length() - 1}, true
		}
	}
	return from, false
}

// walk goes some rows on, or back if rows is negative, and stops at either end.
func (c *Content) walk(at spot, rows int) spot {
	step := c.next
	if rows < 0 {
		step, rows = c.previous, -rows
	}
	for moved := true; moved && rows > 0; rows-- {
		at, moved = step(at)
	}
	return at
}

func (c *Content) last() spot { return c.walk(spot{item: c.count}, -1) }

// nearest returns the spot itself if the content has it, and otherwise one that it has, if any.
func (c *Content) nearest(at spot) spot {
	if c.has(at) {
		return at
	}
	if after, ok := c.next(at); ok {
		return after
	}
	return c.last()
}

// spots lists up to limit rows from one on.
func (c *Content) spots(from spot, limit int) (spots []spot) {
	for ok := c.has(from); ok && len(spots) < limit; from, ok = c.next(from) {
		spots = append(spots, from)
	}
	return spots
}

// isFlat reports whether every item is one row, so that rows can be counted without being made.
func (c *Content) isFlat() bool {
	return !slices.ContainsFunc(c.parts, func(p part) bool { return p.block != nil })
}
