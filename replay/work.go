package replay

import (
	"slices"

	"stacktail/journal/entry"
)

// work is what one epoch has done to a node, and means to do.
type work struct {
	epoch *Epoch
	// plan holds the steps of the preview that have not begun.
	plan []*Operation
	// complaints are the positions of the errors and warnings that no failure has taken up.
	complaints []Position
	// failure is its latest operation that failed.
	failure *Operation
	// deletedFirst is the delete that has made way for a replacement, until that is made.
	deletedFirst *Operation
	inherited    *pendingFact

	running int32
	// counted has the bit of each status that the node can add to the totals only once, and has.
	counted uint32
	// did is the gravest change that has succeeded.
	did Status
	// reached is true once the program has registered or deleted the resource.
	reached bool
	// began is true once a step that changes it has begun, and replacing once one that replaces it has.
	began, replacing bool
	planned          bool
	succeeded        bool
	abandoned        bool
	awaited          bool
}

// noWork is the record of a node that the epoch has not touched. It is never changed.
var noWork work

// workSoFar returns the node's record for the current epoch, only to be read.
func (c *cursor) workSoFar(node *Node) *work {
	if node.work == nil || node.work.epoch != c.epoch {
		return &noWork
	}
	return node.work
}

// begins takes the steps that op carries out, or makes needless, off the plan.
// A step may turn out smaller than planned once its inputs are known.
func (w *work) begins(op *Operation) {
	// Where a run states its plan, each step is just as planned, and a rename or an import comes before any other.
	isRefresh := op.Op == entry.Refresh
	isEdit := w.epoch.Format.StatesItsPlan && (op.Op == entry.Same || op.Op == entry.Import)
	w.reached = w.reached || !isRefresh && !op.makesWay() && (!isEdit || len(w.plan) <= 1 && plannedChange(w.plan) == nil)
	w.began = w.began || !isRefresh && !isEdit && op.Changes()
	w.replacing = w.replacing || op.Op.Replaces()
	if op.Op.Deletes() || isRefresh || isEdit {
		carriesOut := func(p *Operation) bool { return p.Op == op.Op || p.Op.Deletes() && op.Op.Deletes() }
		if i := slices.IndexFunc(w.plan, carriesOut); i >= 0 {
			w.plan = slices.Delete(w.plan, i, i+1)
		}
		return
	}
	wasToReplace := slices.ContainsFunc(w.plan, func(p *Operation) bool { return p.Op.Replaces() })
	w.plan = slices.DeleteFunc(w.plan, func(p *Operation) bool {
		return !p.Op.Deletes() || wasToReplace && !op.Op.Replaces()
	})
}

// failedToRecreate reports an outage that is certain before the run ends, since no engine tries a create twice.
func (w *work) failedToRecreate() bool {
	return w.deletedFirst != nil && w.failure != nil && w.failure.creates() && !w.epoch.Preview
}

func (w *work) countOnce(status Status, node *Node, at Position) {
	if w.counted&(1<<status) == 0 {
		w.counted |= 1 << status
		w.epoch.count(node, status, 1, at)
	}
}

func (w *work) uncount(status Status, node *Node, at Position) {
	if w.counted&(1<<status) != 0 {
		w.counted &^= 1 << status
		w.epoch.count(node, status, -1, at)
	}
}
