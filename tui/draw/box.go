package draw

import (
	"charm.land/lipgloss/v2"

	"stacktail/themes"
)

// The room that a box's border takes: a line above and below, and a line and a space on each side.
const (
	BorderHeight = 2
	BorderWidth  = 4
)

// Box is rows in a border. One that is a single row high is only its title.
type Box struct {
	Rect
	// Title and Note stand in the top border. Footnote and Overflow stand at the ends of the bottom one.
	Title, Note, Footnote, Overflow Line
	Focused                         bool
	Rows                            []Line
	// Cursor is the index of the selected row, or -1.
	Cursor int
}

// pen draws a border. It shows the focus by weight, and not by colour alone.
type pen struct {
	lipgloss.Border
	role themes.Role
}

func (b *Box) pen() pen {
	if b.Focused {
		return pen{lipgloss.ThickBorder(), themes.Muted}
	}
	return pen{lipgloss.RoundedBorder(), themes.Border}
}

func spaced(l Line) Line {
	if l.Width() == 0 {
		return nil
	}
	return Text(themes.Text, " ").Join(l).Add(themes.Text, " ")
}

func (p pen) edge(left string, start, end Line, right string, width int) Line {
	l := Text(p.role, left).Join(start.Cut(width - 2))
	if rest := width - 1 - l.Width() - end.Width(); rest > 0 {
		l = l.Repeat(p.role, p.Top, rest).Join(end)
	}
	return l.Repeat(p.role, p.Top, width-1-l.Width()).Add(p.role, right)
}

// Box draws a box. Those to its left must have been drawn.
func (c *Canvas) Box(b *Box) {
	if b.Height < 1 {
		return
	}
	p, heading := b.pen(), spaced(b.Title)
	if b.Note.Width() > 0 {
		heading = heading.Add(p.role, p.Top).Join(spaced(b.Note))
	}
	if b.Height == 1 {
		c.write(b.Y, p.edge(p.Top, heading, nil, p.Top, b.Width), b.Width, false)
		return
	}
	c.write(b.Y, p.edge(p.TopLeft, heading, nil, p.TopRight, b.Width), b.Width, false)
	side := Text(p.role, p.Left)
	for i := range b.Height - BorderHeight {
		y, l := b.Y+1+i, Text(themes.Text, " ")
		if i < len(b.Rows) {
			l = l.Join(b.Rows[i].Cut(b.Width - BorderWidth))
		}
		c.write(y, side, 1, false)
		c.write(y, l, b.Width-2, i == b.Cursor)
		c.write(y, side, min(1, b.Width-1), false)
	}
	bottom := p.edge(p.BottomLeft, spaced(b.Footnote), spaced(b.Overflow), p.BottomRight, b.Width)
	c.write(b.Y+b.Height-1, bottom, b.Width, false)
}
