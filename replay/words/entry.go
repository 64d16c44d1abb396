package words

import (
	"fmt"

	"stacktail/journal/entry"
	"stacktail/journal/plain"
	"stacktail/replay"
)

// EntryText is an entry in words. Any part may be empty.
type EntryText struct {
	Kind, Op, Name string
	// Note is one masked line.
	Note     string
	Severity entry.Severity
}

// Label is the name and a colon, to stand before a message. It is empty without a name.
func (text EntryText) Label() string {
	if text.Name == "" {
		return ""
	}
	return text.Name + ": "
}

// Entry puts the step at a position into words.
func Entry(h *replay.History, at replay.Position) EntryText {
	step, m := h.Step(at), h.At(at)
	e := step.Entry
	if e == nil {
		return EntryText{Kind: "start", Note: describeStart(h, m.Epoch)}
	}
	text := EntryText{Kind: e.Kind.String(), Op: e.Op.String()}
	node := step.Node
	if op := step.Operation; op != nil {
		text.Op, node = op.Name(), op.Node
		text.describeOperation(m, op)
	}
	if node != nil {
		text.Name = node.Name(at)
		if hops := node.Hops(at); len(hops) > 0 && hops[len(hops)-1].At == at {
			text.Note = m.Epoch.Terms().Renamed + " from " + hops[len(hops)-1].FromName()
		}
	}
	switch e.Kind {
	case entry.Message:
		text.Kind, text.Note, text.Severity = MessageKind(e.Detail), h.Brief(e.Detail.Text), e.Detail.Severity
		if node == nil && e.Detail.URN != "" {
			text.Name = e.Format.Engine.ShortName(e.Detail.URN)
		}
	case entry.Summary:
		text.Note = string(m.Result())
	case entry.Note, entry.Unknown, entry.Amend:
		text.Note = e.Detail.Text
	case entry.Write:
		text.Note = "a new base of " + plain.Count(len(e.Change().Snapshot.Resources), "resource", "resources")
	case entry.Rebuild:
		text.Note = "the state becomes the base"
	case entry.Mark:
		text.Note = "for deletion"
		if e.MarkPending.By != 0 {
			text.Note = "as pending replacement"
		}
	default:
	}
	return text
}

func (text *EntryText) describeOperation(m replay.Moment, op *replay.Operation) {
	ends := op.End == m.Position
	switch {
	case ends && op.Outcome == replay.Errored:
		text.Kind, text.Note, text.Severity = entry.Failure.String(), plain.Summary(op.Error()), entry.Error
	case ends && op.Outcome == replay.Deferred:
		text.Kind, text.Severity = Name(replay.Awaited), entry.Warning
	case ends && !op.Planned && (op.Op == entry.Refresh || op.Effect() == replay.Retained) && !op.Effect().Quiet():
		text.Note = Name(op.Effect())
	case op.Planned:
		text.Note = "planned"
	}
}

// MessageKind is "debug", "info", "warning" or "error".
func MessageKind(message *entry.Detail) string {
	if message.Debug {
		return "debug"
	}
	return message.Severity.String()
}

func describeStart(h *replay.History, p *replay.Epoch) string {
	switch {
	case p.Base() != nil:
		return "the state before the run has " + plain.Count(len(p.Base().Resources), "resource", "resources")
	case p.Number > 1 && h.Epochs()[p.Number-2].Preview:
		return "from the state that the " + p.Terms().Preview + " saw"
	case p.Number > 1:
		return fmt.Sprintf("from the state that epoch %d left", p.Number-1)
	default:
		return "the state before the run was not given"
	}
}
