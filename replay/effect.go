package replay

import (
	"cmp"
	"math"
	"slices"

	"stacktail/journal"
)

// takeEffect changes the list as the end of an operation says.
func (h *History) takeEffect(op *Operation, e *journal.Entry) {
	// All three are found first: the new state may have the same name.
	removed, toDelete, toReplace := h.find(e, e.Remove, op), h.find(e, e.MarkDelete, op), h.find(e, e.MarkPending, op)
	if old := cmp.Or(removed, toDelete, toReplace); old != nil && old.current != nil && op.Node != nil {
		op.subject = old.instance
	}
	if e.Op == journal.Refresh && e.Kind == journal.Success {
		h.startPruning()
		op.After, op.drifted = e.State, drifted(op, e)
	}
	if e.Format == journal.Shipping && op.Op == journal.Delete && e.MarkPending.By != 0 && op.Node != nil {
		op.Op = journal.DeleteReplaced
		h.link(op)
	}
	if e.Kind == journal.Success && op.Op.Deletes() && op.subject != nil {
		h.checkDelete(op)
	}

	r, knowledge := e.State, Declared
	if r != nil {
		r, knowledge = h.withDependencies(r, op.subject)
	}
	h.vacate(removed)
	h.mark(toDelete, markedDelete)
	h.mark(toReplace, markedPending)
	if r == nil {
		return
	}
	instance := op.subject
	if op.creates() || instance == nil || instance.slot() != nil {
		if op.made == nil {
			op.made = &Instance{Node: op.Node}
		}
		instance = op.made
	}
	op.After = r
	if op.Op != journal.Refresh || instance.requires.latest() == nil {
		h.declare(instance.Node, r, knowledge)
		if op.Op == journal.Update && instance == op.subject && (e.Partial || r.InitError() != "") {
			h.widen(instance, h.newSet(r, knowledge), knowledge)
		} else {
			instance.unsettled = false
			h.require(instance, h.newSet(r, knowledge), knowledge)
		}
	}
	h.produce(e.Operation, r, instance)
}

func drifted(op *Operation, e *journal.Entry) bool {
	return e.Drifted || op.Before != nil && e.State != nil && op.Before.Modified != e.State.Modified
}

func (h *History) refreshed(op *Operation, e *journal.Entry) {
	ref := e.Remove
	if e.Format == journal.Events && e.Old != nil {
		ref = journal.Ref{By: journal.ByOld}
	}
	s := h.find(e, ref, op)
	op.After, op.drifted = e.State, drifted(op, e)
	if e.State == nil {
		h.vacate(s)
	} else {
		h.overwrite(s, ref.By, e.State)
	}
	// Events do not say whether Pulumi pruned, so that is assumed only when it had to.
	if e.Format != journal.Events || e.State == nil {
		h.startPruning()
	}
}

func (h *History) outputs(e *journal.Entry) {
	if e.Format == journal.Events {
		// For a component, this is also how a refresh ends.
		if op := h.take(e.Operation); op != nil {
			h.finish(op, e)
			return
		}
	}
	if e.State == nil {
		return
	}
	s := h.find(e, e.Remove, nil)
	switch {
	case s != nil && s.current != nil:
		state := e.State
		if e.OutputsOnly {
			state = s.current.resource.WithOutputsOf(state)
		}
		h.overwrite(s, e.Remove.By, state)
		h.noteOutputs(s)
	case e.Format == journal.Events:
		// Its begin was lost, so this is all that shows the component.
		made := *e
		made.Kind, made.Instant = journal.Success, true
		h.end(&made)
	}
}

// noteOutputs completes the step that made the resource, so that its diff shows them.
func (h *History) noteOutputs(s *slot) {
	node := s.instance.Node
	h.about(node, nil)
	if n := len(node.operations); n > 0 && node.operations[n-1].Begin > h.epoch.Start && node.operations[n-1].After != nil {
		node.operations[n-1].outputs = change[*journal.Resource]{h.now, s.current.resource}
	}
}

// checkDelete reports the delete of an instance that another still requires.
func (h *History) checkDelete(op *Operation) {
	target := op.subject.State(h.now)
	if target == nil || !target.Custom || target.External || target.Retained || op.Op == journal.Discard || op.Op == journal.DiscardReplaced {
		return // Nothing real goes away.
	}
	users := slices.DeleteFunc(op.subject.RequiredBy(h.now, math.MaxInt), func(e Edge) bool { return e.assumed })
	if len(users) > 0 {
		h.reportUnsafeDelete(op, users)
	}
}
