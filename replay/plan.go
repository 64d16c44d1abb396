package replay

import (
	"cmp"
	"slices"

	"stacktail/journal/entry"
)

// isSkippedCreate recognises a create that a targeted run left out. It is reported
// as a step that changes nothing, of a resource that is not in the state and has no ID.
func (or *operator) isSkippedCreate(e *entry.Entry) bool {
	if !e.Format.ReportsSkippedCreates || e.Op != entry.Same || e.Old == nil || e.Old.ID != "" {
		return false
	}
	if or.list.findLike(e.Old) != nil {
		return false
	}
	// A component never has an ID, so only a base can show that it is absent.
	return e.Old.Custom || or.list.hasBase.latest() && or.engine().Role(e.Old.URN) != entry.Root
}

// plan records a step of a preview.
func (or *operator) plan(e *entry.Entry) {
	subject := cmp.Or(e.State, e.Old)
	if subject == nil {
		return
	}
	node := or.nodes.nodeFor(subject, e.Old)
	work := or.nodes.work(node)
	var op *Operation
	for _, earlier := range work.plan {
		if earlier.id == e.Operation && e.Kind != entry.Begin && !e.Instant {
			op = earlier
		}
	}
	if op == nil && e.Kind == entry.Outputs && len(work.plan) > 0 {
		or.concern(node, nil)
		return
	}
	if op == nil {
		op = or.newPlannedOperation(e, node)
	}
	if !op.Op.Deletes() && (e.Kind != entry.Outputs || op.Op == entry.Refresh) {
		op.After, op.drifted = e.State, e.Drifted
	}
	op.confirmed = e.Kind != entry.Begin
	work.succeeded = work.succeeded || op.confirmed
	or.concern(node, op)
	if e.Format.StatesItsPlan && !or.list.hasBase.latest() {
		or.revealOldCopies(node)
	}
	switch {
	case e.Kind == entry.Failure:
		or.uncount(op)
		or.fail(op, "")
	case or.epoch.Preview && (op.confirmed || op.Op != entry.Refresh && op.Op != entry.Same):
		or.count(op, e)
	}
}

// revealOldCopies is for a run without a base. A resource has one step or one replacement, so each
// plain delete besides that is of an old copy, which is in the state although nothing else shows it.
func (or *operator) revealOldCopies(node *Node) {
	plan := or.nodes.work(node).plan
	deletes := slices.DeleteFunc(slices.Clone(plan), func(op *Operation) bool { return op.Op != entry.Delete })
	if len(deletes) == len(plan) {
		deletes = deletes[1:]
	}
	copies := slices.DeleteFunc(slices.Clone(node.live), func(i *Instance) bool {
		return i.slot() == nil || !i.State(never).Delete
	})
	for i, op := range deletes {
		op.Before = marked(op.Before, markedDelete)
		if i >= len(copies) {
			or.revealSubject(op)
		}
	}
	// Without IDs, an old copy would be taken for the instance in use if that were missing.
	for _, op := range plan {
		if len(deletes) > 0 && (op.Op == entry.Update || op.Op.Replaces()) && or.list.findCurrent(op.Before) == nil {
			or.revealSubject(op)
		}
	}
}

func (or *operator) revealSubject(op *Operation) {
	op.subject = &Instance{Node: op.Node}
	or.list.fill(or.list.appendToBase(op.subject), op.Before)
}

func (or *operator) newPlannedOperation(e *entry.Entry, node *Node) *Operation {
	op, work := or.newOperation(e), or.nodes.work(node)
	op.Planned, op.End, op.Outcome, op.Before = true, or.now, Succeeded, e.Old
	if e.Old != nil {
		if s := or.list.findLike(e.Old); s != nil {
			op.subject = s.instance
		}
	}
	if work.replacing && op.Op == entry.DeleteReplaced {
		op.Before = marked(e.Old, markedDelete)
	}
	or.attach(op, node)
	work.plan, work.planned = append(work.plan, op), true
	work.replacing = work.replacing || or.epoch.Preview && op.Op.Replaces()
	or.epoch.Planned = or.epoch.Planned || !or.epoch.Preview
	or.dependencies.declarePlanned(op, e.State)
	return op
}

// adoptPlan expects the steps of a preview in the epoch after it. One that failed has no plan to carry out.
func (or *operator) adoptPlan(preview *Epoch) {
	if preview.result.latest() == entry.Failed {
		return
	}
	or.epoch.Planned, or.epoch.planFrom = true, preview.Start
	for _, op := range preview.operations {
		if op.Planned && op.Outcome == Succeeded {
			work := or.nodes.work(op.Node)
			work.plan, work.planned = append(work.plan, op), true
			or.dependencies.declarePlanned(op, op.After)
		}
	}
}
