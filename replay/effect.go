package replay

import (
	"cmp"
	"math"
	"slices"

	"stacktail/journal/entry"
)

// takeEffect changes the list as the end of an operation says.
func (or *operator) takeEffect(op *Operation, e *entry.Entry) {
	// All three are found first: the new state may have the same name.
	find := func(ref entry.Ref) *slot { return or.list.find(e, ref, op) }
	removed, toDelete, toReplace := find(e.Remove), find(e.MarkDelete), find(e.MarkPending)
	if !e.Format.Exact && toReplace != nil && toReplace.current != nil && toReplace.current.resource.Delete {
		removed, toReplace = toReplace, nil // Its replacement has been made already.
	}
	if old := cmp.Or(removed, toDelete, toReplace); old != nil && old.current != nil && op.Node != nil {
		op.subject = old.instance
	}
	if e.Op == entry.Refresh && e.Kind == entry.Success {
		or.names.startPruning()
		op.After, op.drifted = e.State, drifted(op, e)
	}
	if e.Format.UnnamedSteps && op.Op == entry.Delete && e.MarkPending.By != 0 && op.Node != nil {
		op.Op = entry.DeleteReplaced
		or.chains.link(op)
	}
	if e.Kind == entry.Success && op.Op.Deletes() && op.subject != nil {
		or.checkDelete(op)
	}

	r, knowledge := e.State, Declared
	if r != nil {
		r, knowledge = or.dependencies.withDependencies(r, op.subject)
	}
	or.list.vacate(removed)
	or.list.mark(toDelete, markedDelete)
	or.list.mark(toReplace, markedPending)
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
	if op.Op != entry.Refresh || instance.requires.latest() == nil {
		or.dependencies.declare(instance.Node, r, knowledge)
		if op.Op == entry.Update && instance == op.subject && (e.Partial || r.Optional().InitError != "") {
			or.dependencies.widen(instance, or.dependencies.newSet(r, knowledge), knowledge)
		} else {
			delete(or.dependencies.unsettled, instance)
			or.dependencies.require(instance, or.dependencies.newSet(r, knowledge), knowledge)
		}
	}
	or.list.produce(e.Operation, r, instance)
}

func drifted(op *Operation, e *entry.Entry) bool {
	return e.Drifted || op.Before != nil && e.State != nil && op.Before.Modified != e.State.Modified
}

func (or *operator) refreshed(op *Operation, e *entry.Entry) {
	ref := e.Remove
	if !e.Format.Exact && e.Old != nil {
		ref = entry.Ref{By: entry.ByOld}
	}
	s := or.list.find(e, ref, op)
	op.After, op.drifted = e.State, drifted(op, e)
	if e.State == nil {
		or.list.vacate(s)
	} else {
		or.list.overwrite(s, ref.By, e.State)
	}
	// A report of steps does not say whether the engine pruned, so that is assumed only when it had to.
	if e.Format.Rules != nil && (e.Format.Exact || e.State == nil) {
		or.names.startPruning()
	}
}

func (or *operator) outputs(e *entry.Entry) {
	if !e.Format.Exact {
		// For a component, this is also how a refresh ends.
		if op := or.take(e.Operation); op != nil {
			or.steps[or.now].Operation = op
			or.finish(op, e)
			return
		}
	}
	if e.State == nil {
		return
	}
	s := or.list.find(e, e.Remove, nil)
	switch {
	case s != nil && s.current != nil:
		state := e.State
		if e.OutputsOnly {
			state = s.current.resource.WithOutputsOf(state)
		}
		or.list.overwrite(s, e.Remove.By, state)
		or.noteOutputs(s)
	case !e.Format.Exact && !or.wasDeleted(e.State):
		// Its begin was lost, so this is all that shows the component.
		made := *e
		made.Kind, made.Instant = entry.Success, true
		or.end(&made)
	}
}

// wasDeleted recognises the outputs of a component that come after its delete.
func (or *operator) wasDeleted(r *entry.Resource) bool {
	node := or.nodes.nodeNamed(r.URN)
	return node != nil && or.nodes.wasReached(node)
}

// noteOutputs completes the step that made the resource, so that its diff shows them.
func (or *operator) noteOutputs(s *slot) {
	node := s.instance.Node
	or.concern(node, nil)
	if n := len(node.operations); n > 0 && node.operations[n-1].Begin > or.epoch.Start && node.operations[n-1].After != nil {
		node.operations[n-1].withSequel().outputs = change[*entry.Resource]{or.now, s.current.resource}
	}
}

// checkDelete reports the delete of an instance that another still requires.
func (or *operator) checkDelete(op *Operation) {
	target := op.subject.State(or.now)
	if target == nil || !target.Custom || target.External || target.Retained || op.retains() {
		return // Nothing real goes away.
	}
	if !or.epoch.Format.DeletesLast {
		return // What required it is updated afterwards, by design.
	}
	users := slices.DeleteFunc(op.subject.RequiredBy(or.now, math.MaxInt), func(e Edge) bool { return e.assumed })
	if len(users) > 0 {
		or.reporter.reportUnsafeDelete(op, users)
	}
}
