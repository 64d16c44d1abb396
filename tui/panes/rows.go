package panes

import (
	"iter"

	"stacktail/replay"
	"stacktail/themes"
	"stacktail/tui/draw"
	"stacktail/tui/scene"
)

// names is a column of names in a list. It is as wide as they need, and leaves a little for what follows.
type names struct {
	count int
	at    func(index int) string
	// edge is where the column ends, in rows of a width.
	edge, width int
}

// measuredNames is as much of a long list as is looked at to size a column.
const measuredNames = 200

// newNames takes the width of what comes before each name, and the width of the row.
func newNames(count int, at func(index int) string, indent, width int) names {
	widest := 0
	for i := range min(count, measuredNames) {
		widest = max(widest, draw.Width(at(i)))
	}
	return names{count, at, edgeFor(indent+widest, width), width}
}

// edgeFor is where a column ends that needs some of a row's width.
func edgeFor(needed, width int) int {
	const roomForAStatus = len("updating 58s, usually 40s")
	return min(needed+draw.Gutter, max(width-roomForAStatus, width*2/3))
}

// line puts the name with an index between a mark and the rest of its row. The rest starts at the
// column's edge and gives up its minor clauses for that. It starts earlier to keep a useful clause
// where the name leaves room, and shortens the name to keep a major one.
func (n names) line(mark draw.Line, role themes.Role, index int, rest draw.Line) draw.Line {
	const reach, shortestName = 3, 16
	name := n.at(index)
	needed := mark.Width() + draw.Width(name) + draw.Gutter
	rest = rest.Fit(max(
		n.width-n.edge,
		min(rest.WidthDownTo(draw.Useful), n.width-needed),
		min(rest.WidthDownTo(draw.Major), n.width-mark.Width()-shortestName-draw.Gutter),
	))
	edge := min(n.edge, n.width-rest.Width())
	if rest.Width() == 0 {
		edge = max(edge, min(needed, n.width))
	}
	var neighbours []string
	if needed > edge {
		for i := max(0, index-reach); i < min(n.count, index+reach+1); i++ {
			neighbours = append(neighbours, n.at(i))
		}
	}
	return mark.Column(role, name, edge, neighbours...).Join(rest)
}

// withRemark ends a row with free text, which may be cut, unless too little of it would show.
func withRemark(l draw.Line, remark string, width int) draw.Line {
	const shortest = 14
	if width-l.Width() < min(shortest, draw.Width(remark)) {
		return l
	}
	return l.Add(themes.Muted, remark)
}

func nodeNames(s *scene.Scene, nodes []*replay.Node, indent, width int) names {
	return newNames(len(nodes), func(i int) string { return nodes[i].Name(s.At) }, indent, width)
}

// visits returns the rows of a list of other resources, each with its standing.
func visits(s *scene.Scene, nodes []*replay.Node, width int) func(index int) Row {
	column := nodeNames(s, nodes, len("  + "), width)
	return func(i int) Row {
		node := nodes[i]
		l := column.line(scene.Marked("  ", s.Status(node)), themes.Text, i, s.Standing(node))
		return Row{l, Link{Kind: Visit, Node: node}}
	}
}

// titleOf names a resource in the border of a pane.
func titleOf(s *scene.Scene, node *replay.Node, width int) draw.Line {
	return draw.Text(themes.Text, draw.Shorten(node.Name(s.At), width-len("Requires - ")))
}

// advice is what to do about a finding, with each command ready to be copied.
func advice(f *replay.Finding, width int) iter.Seq[Row] {
	parts := []iter.Seq[Row]{prose(themes.Muted, "  ", f.Advice, width)}
	for _, command := range f.Commands {
		link := Link{Kind: Copy, Text: command, Noun: "command"}
		parts = append(parts, linked(link, prose(themes.Running, "    ", command, width)))
	}
	return concat(parts...)
}
