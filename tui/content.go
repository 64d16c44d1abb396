package tui

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"stacktail/journal/plain"
	"stacktail/themes"
)

// row is one line of a pane. The cursor stops only on those that enter acts on.
type row struct {
	line  line
	enter func(*model)
}

// content is what a pane holds. Its long lists make their rows on demand.
type content struct {
	width int
	// note follows the title in the border.
	note line
	// empty is shown in place of no rows.
	empty string
	count int
	parts []part
	// A pane whose cursor stands for something sets choose, which the cursor's
	// moves call, and chosen, the row of that thing or -1.
	choose func(index int)
	chosen int
}

type part struct {
	count int
	row   func(index int) row
}

func (c *content) row(index int) row {
	for _, p := range c.parts {
		if index < p.count {
			return p.row(index)
		}
		index -= p.count
	}
	return row{}
}

func (c *content) list(count int, at func(index int) row) {
	c.parts, c.count = append(c.parts, part{count, at}), c.count+count
}

func (c *content) add(rows ...row) { c.list(len(rows), func(i int) row { return rows[i] }) }

func (c *content) say(role themes.Role, indent, message string) {
	c.prose(prose(nil).add(role, indent, message, c.width))
}

// gap separates what follows from any rows before.
func (c *content) gap() {
	if c.count > 0 {
		c.add(row{})
	}
}

func (c *content) heading(title string) {
	c.gap()
	c.add(row{line: styled(themes.Accent, title)})
}

// section adds a titled list, if it has any rows. A long one is cut until asked for.
func (m *model) section(c *content, title string, count int, at func(index int) row) {
	const shortList = 12
	if count == 0 {
		return
	}
	c.heading(fmt.Sprintf("%s (%d)", title, count))
	if m.expanded || count <= shortList+shortList/2 {
		c.list(count, at)
		return
	}
	c.list(shortList, at)
	c.add(row{styled(themes.Muted, fmt.Sprintf("  … and %d more", count-shortList)), func(m *model) { m.expanded = true }})
}

// prose is wrapped text. It makes rows only of what is in view, as it may be megabytes.
type prose []proseLine

type proseLine struct {
	role         themes.Role
	indent, text string
	enter        func(*model)
}

// add appends a message of any length, broken to fit a width.
func (p prose) add(role themes.Role, indent, message string, width int) prose {
	const narrowest = 8
	width = max(width-len(indent), narrowest)
	for _, text := range plain.Lines(message) {
		if len(text) > width {
			text = ansi.WrapWc(text, width, "")
		}
		for piece := range strings.SplitSeq(text, "\n") {
			p = append(p, proseLine{role: role, indent: indent, text: piece})
		}
	}
	return p
}

func (c *content) prose(p prose) {
	c.list(len(p), func(i int) row { return row{styled(p[i].role, p[i].indent+p[i].text), p[i].enter} })
}
