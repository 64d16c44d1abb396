package replay

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"stacktail/journal/entry"
)

// gapTracker reports the numbers that never arrived. Where a format skips some by
// design, a gap is harmless until something turns out to have been lost in it.
type gapTracker struct {
	*cursor
	reporter *reporter

	gaps []*gap
	// beginless holds the operations whose end had no begin, by their IDs.
	beginless map[int64]beginless
	// hasBeginning is true once the epoch has shown its prelude, or its first step without one.
	hasBeginning bool
}

// gap is a range of numbers that may have been skipped by design. Its finding
// gives way to a warning while it is blamed for any loss.
type gap struct {
	finding, warning *Finding
	losses           int
}

// reset is called at the start of each epoch.
func (gt *gapTracker) reset() {
	gt.gaps, gt.beginless, gt.hasBeginning = nil, map[int64]beginless{}, false
}

func (gt *gapTracker) checkSequence(previous, e *entry.Entry) {
	first := e.Format.FirstSequence
	if previous != nil {
		first = previous.Seq + 1
	}
	if e.Seq != first {
		gt.reportGap(first, e.Seq-1)
	}
}

func (gt *gapTracker) checkBeginning(e *entry.Entry) {
	if !gt.hasBeginning && (e.Kind == entry.Prelude || e.Kind.OfOperation() || e.Kind == entry.Summary) {
		gt.hasBeginning = true
		if e.Kind != entry.Prelude && len(gt.gaps) > 0 {
			gt.blame(gt.gaps[0], "the run lacks its beginning")
		}
	}
}

func (gt *gapTracker) reportGap(first, last int64) {
	label := fmt.Sprintf("entries %d–%d", first, last)
	if last == first {
		label = fmt.Sprintf("entry %d", first)
	}
	f := Finding{Code: SequenceGap, Severity: entry.Warning, label: label, What: label + " never arrived"}
	if !gt.epoch.Format.SkipsNumbers {
		gt.reporter.advise(&f, "The state from here on may be incomplete.", entry.Problem{Kind: entry.Doubtful})
		gt.reporter.add(f, foldMany, "")
		return
	}
	f.Severity = entry.Info
	f.Advice = gt.epoch.Terms().Title + " numbers some events that it does not print, so nothing needs doing."
	gt.gaps = append(gt.gaps, &gap{finding: gt.reporter.add(f, foldAlways, "")})
}

// beginless is an operation whose end came without a begin.
type beginless struct {
	op *Operation
	// blamed is nil if there was no gap to blame.
	blamed *gap
}

// gapCostBegin blames the latest gap for an end that had no begin.
func (gt *gapTracker) gapCostBegin(op *Operation) {
	lost := beginless{op: op}
	if gaps := gt.gaps; len(gaps) > 0 {
		lost.blamed = gaps[len(gaps)-1]
		gt.blame(lost.blamed, "the start of an operation is missing")
	}
	gt.beginless[op.id] = lost
}

// isLateBegin recognises a begin that is numbered after its own end, as in logs
// that older engines numbered from several goroutines.
func (gt *gapTracker) isLateBegin(e *entry.Entry) bool {
	lost, ok := gt.beginless[e.Operation]
	if !ok || lost.op.Op != e.Op {
		return false
	}
	delete(gt.beginless, e.Operation)
	gt.concern(lost.op.Node, nil)
	if g := lost.blamed; g != nil {
		g.losses--
		if g.losses == 0 {
			gt.retract(g.warning)
			g.finding = gt.reporter.add(*g.finding, foldAlways, "")
		}
	}
	return true
}

// gapCostEnd blames the first gap after its begin for an operation that has no
// end, unless the run was cut short and may never have ended it.
func (gt *gapTracker) gapCostEnd(op *Operation) {
	p := gt.epoch
	i := sort.Search(len(gt.gaps), func(i int) bool { return gt.gaps[i].finding.Position > op.Begin })
	isReal := cmp.Or(op.After, op.Before, &entry.Resource{}).Custom
	if i < len(gt.gaps) && p.ended && p.result.latest() != entry.Canceled && isReal {
		gt.blame(gt.gaps[i], "the end of an operation is missing")
	}
}

func (gt *gapTracker) blame(g *gap, loss string) {
	g.losses++
	if g.losses > 1 {
		return
	}
	gt.retract(g.finding)
	f := *g.finding
	f.Severity, f.What = entry.Warning, f.What+", and "+loss
	gt.reporter.advise(&f, "What is shown from here on may be incomplete.", entry.Problem{Kind: entry.Doubtful})
	g.warning = gt.reporter.add(f, foldMany, "")
}

// retract takes back the finding about a gap, of which an entry has at most one.
func (gt *gapTracker) retract(f *Finding) {
	g := gt.epoch.grouped[groupKey{code: f.Code, severity: f.Severity}]
	i := len(g.upTo(f.since)) - 1
	g.repeats = slices.Delete(g.repeats, i, i+1)
}
