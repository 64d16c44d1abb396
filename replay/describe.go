package replay

import (
	"cmp"
	"fmt"
	"strings"

	"stacktail/journal"
	"stacktail/journal/plain"
)

// EntryText is an entry in words. Any part may be empty.
type EntryText struct {
	Kind, Op, Name string
	// Note is one masked line.
	Note     string
	Severity journal.Severity
}

// DescribeEntry puts the step at a position into words.
func (h *History) DescribeEntry(at Position) EntryText {
	step := h.steps[at]
	e := step.Entry
	if e == nil {
		return EntryText{Kind: "start", Note: h.describeStart(h.At(at).Epoch)}
	}
	text := EntryText{Kind: e.Kind.String(), Op: e.Op.String()}
	node := step.Node
	if op := step.Operation; op != nil {
		text.Op, node = op.Op.String(), op.Node
		switch {
		case op.End == at && op.Outcome == Errored:
			text.Kind, text.Note, text.Severity = journal.Failure.String(), plain.Summary(op.Error), journal.Error
		case op.End == at && op.Op == journal.Refresh && op.result() != Unchanged:
			text.Note = op.result().String()
		case op.Planned:
			text.Note = "planned"
		}
	}
	if node != nil {
		text.Name = node.Name(at)
		if hops := node.Hops(at); len(hops) > 0 && hops[len(hops)-1].At == at {
			text.Note = "renamed from " + hops[len(hops)-1].FromName()
		}
	}
	switch e.Kind {
	case journal.Message:
		text.Kind, text.Note, text.Severity = e.Detail.Severity.String(), h.brief(e.Detail.Text), e.Detail.Severity
		if node == nil && e.Detail.URN != "" {
			text.Name = journal.NameOf(e.Detail.URN)
		}
	case journal.Summary:
		text.Note = string(e.Detail.Result)
	case journal.Note, journal.Unknown:
		text.Note = e.Detail.Text
	case journal.Write:
		text.Note = fmt.Sprintf("a new base of %d resources", len(e.Detail.Snapshot.Resources))
	case journal.Rebuild:
		text.Note = "the state becomes the base"
	case journal.Mark:
		text.Note = "for deletion"
		if e.MarkPending.By != 0 {
			text.Note = "as pending replacement"
		}
	default:
	}
	return text
}

func (h *History) describeStart(p *Epoch) string {
	switch {
	case p.base != nil:
		return "the base: " + plain.Count(len(p.base.Resources), "resource", "resources")
	case p.Number > 1:
		return fmt.Sprintf("from the end of epoch %d", p.Number-1)
	default:
		return "no base was given"
	}
}

// FromName is the name before the rename; with its type if only that changed.
func (hop *Hop) FromName() string { return distinct(hop.From, hop.To) }

// ToName is the name after the rename; with its type if only that changed.
func (hop *Hop) ToName() string { return distinct(hop.To, hop.From) }

func distinct(urn, other string) string {
	parsed, _ := journal.ParseURN(urn)
	if parsed.Name == journal.NameOf(other) {
		return parsed.QualifiedType + "::" + parsed.Name
	}
	return parsed.Name
}

// Chain writes the node's names up to a position: "uploads → media → customer-media".
func (n *Node) Chain(at Position) string {
	hops := n.Hops(at)
	if len(hops) == 0 {
		return n.Name(at)
	}
	names := []string{hops[0].FromName()}
	for _, hop := range hops {
		names = append(names, hop.ToName())
	}
	return strings.Join(names, " → ")
}

// Type is the node's type as Pulumi displays it.
func (n *Node) Type(at Position) string {
	urn, _ := journal.ParseURN(n.URN(at))
	return urn.ShortType()
}

// Label names the instance, with its number if its node has had several.
func (i *Instance) Label(at Position) string {
	if n := i.Node; len(n.instances) > 1 && i.Number > 0 && n.instances[1].Born() <= at {
		return fmt.Sprintf("%s #%d", n.Name(at), i.Number)
	}
	return i.Node.Name(at)
}

// Born is the position at which the instance entered the state.
func (i *Instance) Born() Position {
	if len(i.versions) == 0 {
		return never
	}
	return i.versions[0].at
}

// Title says what kind of run the epoch is: "up", "preview", "journal".
func (p *Epoch) Title() string {
	switch {
	case p.Preview:
		return "preview"
	case p.Format == journal.Events:
		return cmp.Or(p.Command, "update")
	default:
		return p.Format.String()
	}
}
