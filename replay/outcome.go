package replay

import (
	"cmp"
	"slices"
	"strings"

	"stacktail/journal/entry"
)

func (or *operator) succeed(op *Operation, e *entry.Entry) {
	work := or.nodes.work(op.Node)
	work.did, work.succeeded = graver(work.did, op.Effect()), true
	if op.DeletesFirst() {
		work.deletedFirst = op
	} else if op.Op == entry.RemovePendingReplace || op.Op == entry.Delete {
		work.deletedFirst = nil
	}
	or.count(op, e)
}

// count adds a step to the epoch's totals, in place of what it was counted as before.
func (or *operator) count(op *Operation, e *entry.Entry) {
	or.uncount(op)
	p, work := or.epoch, or.nodes.work(op.Node)
	// Where a run states its plan, a plain delete is never half of a replacement.
	endsReplacement := work.replacing && (op.Op != entry.Delete || !e.Format.StatesItsPlan)
	switch effect := op.Effect(); {
	case op.Op.Replaces():
		work.countOnce(Replaced, op.Node, or.now)
	case op.Op == entry.Refresh && effect == Unchanged && (e.Op == entry.Same || e.Format.Exact), op.Op == entry.Same:
		work.countOnce(Unchanged, op.Node, or.now)
	case op.makesWay(), effect == Unchanged, op.Op == entry.Other, effect == CleanedUp && endsReplacement:
	case op.Op == entry.Delete && effect == CleanedUp && !op.retains():
		op.counted = Deleted
	default:
		op.counted = effect
	}
	p.count(op.Node, op.counted, 1, or.now)
	changes := op.counted.isWork() && op.counted != CleanedUp
	if changes && e.Format.Exact || (changes || op.Op.Replaces()) && e.Format.OmitsStateEdits {
		work.uncount(Unchanged, op.Node, or.now) // An earlier refresh or rename left it so.
	}
	if op.Renames() {
		work.countOnce(Renamed, op.Node, or.now)
	}
}

func (or *operator) uncount(op *Operation) {
	or.epoch.count(op.Node, op.counted, -1, or.now)
	op.counted = Absent
}

// note takes an entry that changes nothing. An engine counts a replacement at a
// step of its own, which may come before the new instance is made.
func (or *operator) note(e *entry.Entry) {
	node := or.nodes.nodeNamed(e.Detail.URN)
	or.concern(node, nil)
	switch {
	case node == nil || !e.Instant:
	case e.Op == entry.Replace && e.Planning == or.epoch.Preview:
		or.nodes.work(node).countOnce(Replaced, node, or.now)
	case e.Op == entry.Same:
		work := or.nodes.work(node)
		work.did = graver(work.did, Unchanged)
		work.countOnce(Unchanged, node, or.now)
	}
}

func (or *operator) await(op *Operation) {
	work := or.nodes.work(op.Node)
	op.Outcome, work.awaited, work.complaints, or.hasAwaited = Deferred, true, nil, true
	or.reporter.reportAwaited(op)
}

// fail takes the error from the messages about the resource, or else from fallback.
func (or *operator) fail(op *Operation, fallback string) {
	op.Outcome, or.epoch.hasFailure = Errored, true
	message := fallback
	if op.Node != nil {
		work := or.nodes.work(op.Node)
		message = cmp.Or(or.join(work.complaints, entry.Error), or.join(work.complaints, entry.Warning), fallback)
		work.failure, work.complaints = op, nil
	}
	or.reporter.reportFailure(op, message, or.now)
	if op.Node != nil && or.nodes.work(op.Node).failedToRecreate() {
		or.reporter.reportNotRecreated(or.nodes.work(op.Node).deletedFirst)
	}
}

// complain takes the current entry, which is an error or a warning about a node.
// Some engines give the reason for a failure only after the failure itself.
func (or *operator) complain(node *Node, severity entry.Severity) {
	work := or.nodes.work(node)
	if work.failure != nil && work.running == 0 && severity == entry.Error {
		or.reporter.addToFailure(work.failure, or.steps[or.now].Entry.Detail.Text)
		return
	}
	work.complaints = append(work.complaints, or.now)
}

// failWithoutEntry fails a node that an error names. The step is the one that it had come to, if any.
func (or *operator) failWithoutEntry(node *Node) {
	work := or.nodes.work(node)
	op := or.newOperation(new(entry.Entry))
	op.End, op.Outcome, op.Planned = or.now, Errored, or.epoch.Preview
	if n := len(node.operations); n > 0 && node.operations[n-1].Begin > or.epoch.Start {
		latest := node.operations[n-1]
		if latest.Planned && or.epoch.Preview && latest.Changes() && !latest.confirmed {
			op.Op, op.Before, op.After, op.detail = latest.Op, latest.Before, latest.After, latest.detail
			or.uncount(latest)
		}
	}
	or.attach(op, node)
	first, message := work.complaints[0], or.join(work.complaints, entry.Error)
	work.failure, work.complaints, or.epoch.hasFailure = op, nil, true
	or.reporter.reportFailure(op, message, first)
}

// join returns the texts of the messages of one severity, each once.
func (c *cursor) join(messages []Position, severity entry.Severity) string {
	var texts []string
	for _, at := range messages {
		if message := c.steps[at].Entry.Detail; message.Severity == severity {
			texts = append(texts, message.Text)
		}
	}
	return strings.Join(slices.Compact(texts), "\n")
}
