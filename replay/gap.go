package replay

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"stacktail/journal"
)

// gap is a range of numbers that never arrived in an event log. Its finding
// gives way to a warning while it is blamed for any loss.
type gap struct {
	finding, warning *Finding
	losses           int
}

func (h *History) checkSequence(previous, e *journal.Entry) {
	first := e.Format.FirstSequence()
	if previous != nil {
		first = previous.Seq + 1
	}
	if e.Seq == first {
		return
	}
	label := fmt.Sprintf("entries %d–%d", first, e.Seq-1)
	if e.Seq-1 == first {
		label = fmt.Sprintf("entry %d", first)
	}
	f := Finding{
		Code: SequenceGap, Severity: harmlessIn(e.Format), Position: h.now, label: label,
		What:   label + " never arrived",
		Advice: "The state from here on may be incomplete; compare it with `pulumi stack export` before you rely on it.",
	}
	if e.Format != journal.Events {
		h.add(f, foldMany, "")
		return
	}
	f.Advice = "Pulumi numbers some events that it does not print, so nothing needs doing."
	h.epoch.gaps = append(h.epoch.gaps, &gap{finding: h.add(f, foldAlways, "")})
}

// beginless is an operation whose end came without a begin.
type beginless struct {
	op *Operation
	// blamed is nil if there was no gap to blame.
	blamed *gap
}

// gapCostBegin blames the latest gap for an end that had no begin.
func (h *History) gapCostBegin(op *Operation) {
	lost := beginless{op: op}
	if gaps := h.epoch.gaps; len(gaps) > 0 {
		lost.blamed = gaps[len(gaps)-1]
		h.blame(lost.blamed, "an operation lost its begin")
	}
	h.epoch.beginless[op.id] = lost
}

// isLateBegin recognises a begin that is numbered after its own end, as in logs
// that older versions of Pulumi numbered from several goroutines.
func (h *History) isLateBegin(e *journal.Entry) bool {
	lost, ok := h.epoch.beginless[e.Operation]
	if !ok || lost.op.Op != e.Op {
		return false
	}
	delete(h.epoch.beginless, e.Operation)
	h.about(lost.op.Node, nil)
	if g := lost.blamed; g != nil {
		if g.losses--; g.losses == 0 {
			h.retract(g.warning)
			g.finding = h.add(*g.finding, foldAlways, "")
		}
	}
	return true
}

// gapCostEnd blames the first gap after its begin for an operation that has no
// end, unless the run was cut short and may never have ended it.
func (h *History) gapCostEnd(op *Operation) {
	p := h.epoch
	i := sort.Search(len(p.gaps), func(i int) bool { return p.gaps[i].finding.Position > op.Begin })
	if i < len(p.gaps) && p.ended && p.result.latest() != journal.Canceled && cmp.Or(op.After, op.Before, &journal.Resource{}).Custom {
		h.blame(p.gaps[i], "an operation lost its end")
	}
}

func (h *History) blame(g *gap, loss string) {
	if g.losses++; g.losses > 1 {
		return
	}
	h.retract(g.finding)
	f := *g.finding
	f.Severity, f.What = journal.Warning, f.What+", and "+loss
	f.Advice = "What is shown from here on may be incomplete; `pulumi stack export` has the real state."
	g.warning = h.add(f, foldMany, "")
}

// retract takes back the finding about a gap, of which an entry has at most one.
func (h *History) retract(f *Finding) {
	g := h.epoch.grouped[groupKey{code: f.Code, severity: f.Severity}]
	i := len(g.upTo(f.since)) - 1
	g.repeats = slices.Delete(g.repeats, i, i+1)
}
