package tui

import (
	"fmt"

	"stacktail/journal/entry"
	"stacktail/replay"
	"stacktail/replay/words"
	"stacktail/themes"
)

func roleOf(status replay.Status) themes.Role {
	switch status {
	case replay.Created, replay.Imported:
		return themes.Created
	case replay.Updated, replay.Drifted:
		return themes.Updated
	case replay.Replaced, replay.OldCopy, replay.AwaitingReplacement, replay.Renamed:
		return themes.Replaced
	case replay.Deleted, replay.CleanedUp, replay.Gone:
		return themes.Deleted
	case replay.Running:
		return themes.Running
	case replay.Interrupted:
		return themes.Warning
	case replay.Failed:
		return themes.Error
	default:
		return themes.Muted
	}
}

func markOf(severity entry.Severity) (role themes.Role, glyph string) {
	return [...]themes.Role{themes.Muted, themes.Warning, themes.Error}[severity], [...]string{"·", "⚠", "✖"}[severity]
}

// marked starts a line with the glyph of a status.
func marked(indent string, status replay.Status) line {
	return styled(roleOf(status), indent+words.Glyph(status)+" ")
}

// nameEdge is where the column of names ends in a pane of a width.
func nameEdge(width int) int { return max(14, min(width*36/100, 44)) }

// entryAt names an entry, and its epoch if that is not the one in view.
func (m *model) entryAt(at replay.Position) string {
	moment := m.state.History.At(at)
	entry := fmt.Sprintf("entry %d", moment.Sequence())
	if at == moment.Epoch.Start {
		entry = "the base"
	}
	if moment.Epoch.Number != m.place.epoch {
		entry += fmt.Sprintf(" of epoch %d", moment.Epoch.Number)
	}
	return entry
}

// link is a row that leads to another resource.
func (m *model) link(node *replay.Node, width int, remark string) row {
	s := m.view()
	status := s.Status(node)
	l := marked("  ", status).column(themes.Text, node.Name(m.at), nameEdge(width)+2).add(roleOf(status), words.Describe(s.Overview, node))
	return row{l.add(themes.Muted, remark), func(m *model) { m.visit(node) }}
}
