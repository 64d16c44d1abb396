package panes

import (
	"cmp"
	"fmt"
	"strings"

	"stacktail/journal/entry"
	"stacktail/replay"
	"stacktail/replay/words"
	"stacktail/themes"
	"stacktail/tui/draw"
	"stacktail/tui/scene"
)

func (r *Resources) row(s *scene.Scene, row int, column names) Row {
	b := r.outline.branchAt(row)
	node, indent := s.Node(b.id), strings.Repeat(" ", indentOf(b))
	status := s.Status(node)
	l, standing := scene.Marked(indent, status), s.Standing(node)
	if status == replay.Replaced && s.Epoch.Preview {
		standing = plannedReplacement(s, node, column.width-column.edge)
	}
	if b.descendants > 0 {
		mark := "▾ "
		if r.outline.isFolded(row) {
			mark = "▸ "
		}
		status = s.Worst(node)
		l, standing = draw.Text(scene.RoleOf(status), indent+mark), r.parentStanding(s, row)
	}
	role := themes.Text
	switch {
	case needsAPerson(status) && b.descendants == 0:
		role = scene.RoleOf(status)
	case status == replay.NotStarted:
		role = themes.Muted
	}
	link := Link{Kind: Resource, Node: node}
	switch {
	case status.Quiet():
		// Its mark says all that there is to say, and its type may be all that tells it from its neighbours.
		typ := shortType(typeOf(s, node), column.width-column.edge)
		return Row{column.line(l, role, row, draw.Line(nil).Clause(draw.Minor, themes.Muted, typ)), link}
	case b.descendants > 0:
		return Row{column.line(l, role, row, standing), link}
	default:
		return Row{withType(column.line(l, role, row, standing), typeOf(s, node), column.edge, column.width), link}
	}
}

// plannedReplacement is briefer than the standing if that is wider than its column.
// It may lose its reason, but never that it deletes first.
func plannedReplacement(s *scene.Scene, node *replay.Node, columnWidth int) draw.Line {
	if standing := s.Standing(node); standing.Width() <= columnWidth {
		return standing
	}
	role := s.RoleOfNode(node)
	l := draw.Text(role, entry.Replace.String())
	if reason := words.ReplacementReason(s.Moment, node); reason != "" {
		l = l.Clause(draw.Useful, role, " "+reason)
	}
	if s.DeletesFirst(node) {
		l = l.Add(role, ", deletes first")
	}
	return l
}

// typeOf is empty for a resource whose name says its type.
func typeOf(s *scene.Scene, node *replay.Node) string {
	if typ := node.Type(s.At); !strings.Contains(node.Name(s.At), typ) {
		return typ
	}
	return ""
}

// shortType drops a type's package and then its module to fit a width, since its end says the most.
func shortType(typ string, width int) string {
	for draw.Width(typ) > width && strings.Contains(typ, ":") {
		_, typ, _ = strings.Cut(typ, ":")
	}
	return typ
}

// withType ends a row with a type, where there is room to spare.
func withType(l draw.Line, typ string, nameEdge, width int) draw.Line {
	const roomForStandings = 26
	typ = shortType(typ, width-nameEdge-roomForStandings)
	if l.Width()+draw.Gutter+draw.Width(typ) > width {
		return l
	}
	return l.PadTo(width-draw.Width(typ)).Add(themes.Muted, typ)
}

// parentStanding totals what is under a parent, after its own standing if that is news.
func (r *Resources) parentStanding(s *scene.Scene, row int) (l draw.Line) {
	o := &r.outline
	node := s.Node(o.branchAt(row).id)
	var counts byStatus[int]
	done, total := 0, 0
	for _, b := range o.branches[o.rows[row]+1:][:o.branchAt(row).descendants] {
		if standing := s.Standings[b.id]; !standing.Status.Quiet() && standing.Role != entry.Folder {
			counts[standing.Status]++
			total++
			if standing.Done() {
				done++
			}
		}
	}
	separator := ""
	if status := s.Status(node); total == 0 || !status.Quiet() && (isReal(s, node) || counts[status] == 0) {
		l, separator = s.Standing(node), "; under it, "
		if worst := s.Worst(node); needsAPerson(worst) && worst != status {
			return l
		}
	} else if done < total && !s.Epoch.Preview {
		l = l.Add(themes.Text, fmt.Sprintf("%d/%d  ", done, total))
		if !s.Closed() && counts[replay.NotStarted] < total {
			counts[replay.NotStarted] = 0 // The fraction says as much.
		}
	}
	rank := draw.Essential
	if separator != "" {
		rank = draw.Useful
	}
	for _, status := range replay.Statuses() {
		if counts[status] > 0 {
			l = l.Clause(rank, scene.RoleOf(status), separator+countOf(s, counts[status], status))
			separator, rank = ", ", draw.Useful
		}
	}
	return l
}

func countOf(s *scene.Scene, count int, status replay.Status) string {
	if status == replay.OldCopy {
		return fmt.Sprint(count, " with ", words.WithArticle(s.Epoch.Terms().OldCopy))
	}
	// A comma would read as the next count.
	return fmt.Sprint(count, " ", strings.ReplaceAll(words.Status(s.Moment, status), ", ", " and "))
}

// isReal reports whether the node's step is on a thing in a cloud, and not on a mere grouping.
func isReal(s *scene.Scene, node *replay.Node) bool {
	op := s.Subject(node)
	return op != nil && isOnRealResource(op)
}

func isOnRealResource(op *replay.Operation) bool {
	return cmp.Or(op.After, op.Before, new(entry.Resource)).Custom
}
