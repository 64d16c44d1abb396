package panes

import (
	"fmt"
	"iter"
	"math"
	"slices"

	"stacktail/themes"
	"stacktail/tui/draw"
)

// Room is what a pane is told of its window.
type Room struct {
	Width int
	// Focused is true if it has the keys, and Full if it fills the screen.
	Focused, Full bool
	// top and cursor are the indices of the items that were at the top and under the cursor.
	top, cursor int
	expanded    bool
}

// Content is what a pane holds: a series of items, each a row or a block of
// rows. Only those in view are ever made, so its length costs nothing.
type Content struct {
	Room
	// note follows the title, footnote stands in the bottom border, and empty stands in for no rows.
	note, footnote draw.Line
	empty          string
	// header stays above the rows as they scroll.
	header []draw.Line
	// subject names what the content is about. When it changes, the window starts afresh.
	subject string
	// isTracked is true if the cursor stands for something outside the pane. It is then
	// on the item chosen, or nowhere if that is -1.
	isTracked bool
	chosen    int
	// keepsCursor shows the cursor even while another pane has the keys.
	keepsCursor bool
	// staysPut lets the chosen item be out of view.
	staysPut bool

	parts []part
	count int
	// blocks holds those that have been made, by their index.
	blocks map[int]*block
}

// part is a series of items. One of its functions is nil.
type part struct {
	count int
	row   func(index int) Row
	block func(index int) *block
}

// block is any number of rows, which are made as far as they are asked for.
type block = lazy[Row]

func blockOf(sources ...iter.Seq[Row]) *block { return &block{source: concat(sources...)} }

func concat(sources ...iter.Seq[Row]) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for _, source := range sources {
			for row := range source {
				if !yield(row) {
					return
				}
			}
		}
	}
}

func rowsOf(rows ...Row) iter.Seq[Row] { return slices.Values(rows) }

func (c *Content) append(p part) {
	c.parts = append(c.parts, p)
	c.count += p.count
}

func (c *Content) list(count int, at func(index int) Row) { c.append(part{count: count, row: at}) }

func (c *Content) blockList(count int, at func(index int) *block) {
	c.append(part{count: count, block: at})
}

func (c *Content) add(rows ...Row) { c.list(len(rows), func(i int) Row { return rows[i] }) }

func (c *Content) addBlock(b *block) { c.blockList(1, func(int) *block { return b }) }

// say adds a text of any length, broken to fit.
func (c *Content) say(role themes.Role, indent, text string) {
	c.addBlock(blockOf(prose(role, indent, text, c.Width)))
}

func prose(role themes.Role, indent, text string, width int) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for piece := range draw.Wrap(text, width-len(indent)) {
			if !yield(Row{Line: draw.Text(role, indent+piece)}) {
				return
			}
		}
	}
}

// linked gives a link to the first of some rows.
func linked(link Link, rows iter.Seq[Row]) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		next := link
		for row := range rows {
			row.Link, next = next, Link{}
			if !yield(row) {
				return
			}
		}
	}
}

// gap separates what follows from any rows before.
func (c *Content) gap() {
	if c.count > 0 {
		c.add(Row{})
	}
}

func headingRow(title string) Row { return Row{Line: draw.Text(themes.Accent, title)} }

func (c *Content) heading(title string) {
	c.gap()
	c.add(headingRow(title))
}

// section adds a titled list, if it has any rows. A long one is cut until it is asked for.
func (c *Content) section(title string, count int, at func(index int) Row) {
	c.sectionOf(title, count, "", at)
}

// limit is how far to search for the rows of a section. One resource can have thousands behind it.
func (c *Content) limit() int {
	if c.expanded {
		return math.MaxInt
	}
	return 100
}

// searched is section for a list that was looked for up to the limit.
func (c *Content) searched(title string, count int, at func(index int) Row) {
	if count >= c.limit() {
		c.sectionOf(title, count-1, "+", at)
	} else {
		c.section(title, count, at)
	}
}

// sectionOf writes suffix after each count.
func (c *Content) sectionOf(title string, count int, suffix string, at func(index int) Row) {
	const shortList = 6
	if count == 0 {
		return
	}
	c.heading(fmt.Sprintf("%s (%d%s)", title, count, suffix))
	if c.expanded || count <= shortList+shortList/2 {
		c.list(count, at)
		return
	}
	c.list(shortList, at)
	more := fmt.Sprintf("  … and %d%s more", count-shortList, suffix)
	c.add(Row{draw.Text(themes.Muted, more), Link{Kind: Expand}})
}
