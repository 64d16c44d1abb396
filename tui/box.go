package tui

import (
	"fmt"

	"stacktail/themes"
)

type border struct {
	role                                                     themes.Role
	across, down, topLeft, topRight, bottomLeft, bottomRight string
}

// borderOf shows the focus by weight, and not by colour alone.
func borderOf(focused bool) border {
	if focused {
		return border{themes.Muted, "━", "┃", "┏", "┓", "┗", "┛"}
	}
	return border{themes.Border, "─", "│", "╭", "╮", "╰", "╯"}
}

func (b border) edge(left string, start, end line, right string, width int) line {
	l := append(styled(b.role, left), start.cut(width-2)...)
	if rest := width - 2 - l.width() - end.width(); rest > 0 {
		l = append(l.repeat(b.role, b.across, rest), end...)
	}
	return l.repeat(b.role, b.across, width-1-l.width()).add(b.role, right)
}

// drawBox draws a pane in a border. With tabs, its title names the other panes too.
func (m *model) drawBox(p pane, r rect, tabs bool) {
	const frame = 4 // A border and a space on each side.
	if r.width <= frame || r.height < 3 {
		return
	}
	focused, v := p == m.active(), &m.viewports[p]
	v.width, v.height = r.width-frame, r.height-2
	c := m.content(p, v.width)
	v.settle(c)
	m.canvas.targets = append(m.canvas.targets, paneTarget(p, r))

	b, title, footnote := borderOf(focused), styled(themes.Text, " "+p.String()+" "), line(nil)
	if focused {
		title[0].role = themes.Accent
	}
	var note line
	if len(c.note) > 0 {
		note = append(styled(themes.Text, " "), c.note...).add(themes.Text, " ")
	}
	if tabs {
		title, footnote = m.tabs(b, r), note
	} else if note != nil {
		title = append(title.add(b.role, b.across), note...)
	}
	m.canvas.write(r.y, b.edge(b.topLeft, title, nil, b.topRight, r.width), r.width)
	side := styled(b.role, b.down)
	for i := range v.height {
		y, index, l := r.y+1+i, v.top+i, styled(themes.Text, " ")
		if c.count == 0 && i == 0 {
			l = l.add(themes.Muted, c.empty)
		}
		l = append(l, c.row(index).line.cut(v.width)...)
		m.canvas.write(y, side, 1)
		if index == v.cursor && (focused || p == resourcesPane) {
			m.canvas.writeSelected(y, l, r.width-2)
		} else {
			m.canvas.write(y, l, r.width-2)
		}
		m.canvas.write(y, side, 1)
	}
	m.canvas.write(r.y+r.height-1, b.edge(b.bottomLeft, footnote, overflow(v, c), b.bottomRight, r.width), r.width)
}

// overflow counts the rows that are out of view.
func overflow(v *viewport, c *content) (l line) {
	if v.top > 0 {
		l = l.add(themes.Muted, fmt.Sprintf(" ▲ %d ", v.top))
	}
	if below := c.count - v.top - v.height; below > 0 {
		l = l.add(themes.Muted, fmt.Sprintf(" ▼ %d ", below))
	}
	return l
}

func (m *model) tabs(b border, r rect) (l line) {
	const widthOfAll = 70
	for p := range tabCount {
		from := l.width()
		switch {
		case p == m.focus:
			l = l.add(themes.Accent, "["+p.String()+"]")
		case r.width < widthOfAll:
			continue
		default:
			l = l.add(themes.Muted, " "+p.String()+" ")
		}
		m.canvas.targets = append(m.canvas.targets, target{
			rect: rect{r.x + 1 + from, r.y, l.width() - from, 1}, click: func(m *model, _, _ int) { m.focus = p },
		})
		l = l.add(b.role, b.across)
	}
	return l
}
