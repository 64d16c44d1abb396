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
	edge  int
}

// measuredNames is as much of a long list as is looked at to size a column.
const measuredNames = 200

// newNames takes the width of what comes before each name, and the width of the row.
func newNames(count int, at func(index int) string, indent, width int) names {
	widest := 0
	for i := range min(count, measuredNames) {
		widest = max(widest, draw.Width(at(i)))
	}
	return names{count, at, edgeFor(indent+widest, width)}
}

// edgeFor is where a column ends that needs some of a row's width.
func edgeFor(needed, width int) int {
	const roomForAStatus = 18
	return min(needed+draw.Gutter, max(width-roomForAStatus, width*2/3))
}

// add appends the name with an index to a line.
func (n names) add(l draw.Line, role themes.Role, index int) draw.Line {
	const reach = 3
	name := n.at(index)
	var neighbours []string
	if l.Width()+draw.Width(name)+draw.Gutter > n.edge {
		for i := max(0, index-reach); i < min(n.count, index+reach+1); i++ {
			neighbours = append(neighbours, n.at(i))
		}
	}
	return l.Column(role, name, n.edge, neighbours...)
}

func nodeNames(s *scene.Scene, nodes []*replay.Node, indent, width int) names {
	return newNames(len(nodes), func(i int) string { return nodes[i].Name(s.At) }, indent, width)
}

// visits returns the rows of a list of other resources, each with its standing.
func visits(s *scene.Scene, nodes []*replay.Node, width int) func(index int) Row {
	column := nodeNames(s, nodes, len("  + "), width)
	return func(i int) Row {
		node := nodes[i]
		l := column.add(scene.Marked("  ", s.Status(node)), themes.Text, i)
		return Row{l.Join(s.Standing(node)), Link{Kind: Visit, Node: node}}
	}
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
