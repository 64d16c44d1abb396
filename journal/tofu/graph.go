package tofu

import (
	"slices"
	"strconv"
	"strings"

	"stacktail/journal/entry"
)

// graphFile is what `graph` prints.
type graphFile struct {
	edges graphEdges
	// declared lists the nodes, some of which may have no edge.
	declared   []string
	isRecorded bool
}

// graphEdges are the edges of a graph. The first of each pair waits for the second.
type graphEdges [][2]string

// addLine takes a line such as "[root] A" -> "[root] B" or "[root] A" [label = …], and passes over any other.
func (g *graphFile) addLine(line []byte) {
	from, rest := cutQuoted(strings.TrimSpace(string(line)))
	if rest, isEdge := strings.CutPrefix(rest, " -> "); isEdge {
		to, _ := cutQuoted(rest)
		g.edges = append(g.edges, [2]string{from, to})
	} else if strings.HasPrefix(rest, " [") {
		g.declared = append(g.declared, from)
	}
}

// firstLacking returns the address of a step of p whose block the graph does not have, or "".
func (g *graphFile) firstLacking(p *plan) string {
	blocks := map[string]bool{}
	add := func(name string) {
		address, _, _ := strings.Cut(blockOf(name), " (")
		blocks[address] = true
	}
	for _, name := range g.declared {
		add(name)
	}
	for _, edge := range g.edges {
		add(edge[0])
		add(edge[1])
	}
	// A graph of blocks need not have those that are no longer in the configuration.
	hasDeletes := g.edges.nameSteps()
	for _, c := range p.changes {
		isInGraph := c.has(createAction) || c.has(updateAction) || hasDeletes && c.has(deleteAction)
		if isInGraph && isManaged(c.address) && !blocks[blockOf(c.address)] {
			return c.address
		}
	}
	return ""
}

func cutQuoted(text string) (name, rest string) {
	quoted, _ := strconv.QuotedPrefix(text) // Without one, both results are as good as empty.
	name, _ = strconv.Unquote(quoted)
	name, isDetailed := strings.CutPrefix(name, "[root] ")
	if !isDetailed {
		name += expandSuffix // Terraform's plain graph has a node for each block, and nothing else.
	}
	return name, text[len(quoted):]
}

const expandSuffix = " (expand)"

// nameSteps is false for the graph of a plan, which names only blocks.
func (edges graphEdges) nameSteps() bool {
	return slices.ContainsFunc(edges, func(edge [2]string) bool { return parseVertex(edge[0]).URN != "" })
}

// graph makes the graph of an apply. Where the edges name only blocks, p supplies their instances.
func (edges graphEdges) graph(p *plan) *entry.Graph {
	g := new(entry.Graph)
	ids := map[entry.Vertex]int32{}
	junctions := map[string]int32{}
	junction := func(name string) int32 {
		if _, ok := junctions[name]; !ok {
			junctions[name] = g.Add(entry.Vertex{})
		}
		return junctions[name]
	}
	step := func(v entry.Vertex) int32 {
		if _, ok := ids[v]; !ok {
			ids[v] = g.Add(v)
		}
		return ids[v]
	}
	if !edges.nameSteps() {
		edges.linkBlocks(g, p, junction, step)
		return g
	}
	vertex := func(name string) int32 {
		if v := parseVertex(name); v.URN != "" {
			return step(v)
		}
		return junction(name)
	}
	for _, edge := range edges {
		g.Link(vertex(edge[0]), vertex(edge[1]))
	}
	return g
}

// linkBlocks puts each block's instances between a junction at which the block starts and one at which it is done.
func (edges graphEdges) linkBlocks(g *entry.Graph, p *plan, junction func(string) int32, step func(entry.Vertex) int32) {
	done := func(name string) int32 { return junction(name + " (done)") }
	for _, edge := range edges {
		g.Link(junction(edge[0]), done(edge[1]))
		g.Link(done(edge[1]), junction(edge[1]))
	}
	for _, c := range p.changes {
		if slices.ContainsFunc(c.actions, makesState) {
			block, instance := blockOf(c.address)+expandSuffix, step(entry.Vertex{URN: c.address})
			g.Link(instance, junction(block))
			g.Link(done(block), instance)
		}
	}
}

// parseVertex returns the zero vertex for anything but a step on a resource.
func parseVertex(name string) entry.Vertex {
	v := entry.Vertex{URN: name}
	if start := strings.LastIndex(name, " ("); start >= 0 && strings.HasSuffix(name, ")") {
		switch remark := name[start+len(" (") : len(name)-len(")")]; {
		case remark == "destroy" || remark == "forget":
			v = entry.Vertex{URN: name[:start], Action: entry.DeleteLive}
		case strings.HasPrefix(remark, "destroy deposed"):
			v = entry.Vertex{URN: name[:start], Action: entry.DeleteOldCopy}
		default:
			return entry.Vertex{}
		}
	}
	kind, _, hasName := strings.Cut(blockOf(resourceOf(v.URN)), ".")
	if !hasName || slices.Contains([]string{"var", "local", "output", "provider", "meta", "check", "action"}, kind) {
		return entry.Vertex{}
	}
	return v
}
