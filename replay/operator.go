package replay

import (
	"cmp"
	"slices"

	"stacktail/journal/entry"
)

// operator pairs the begin of each operation with its end, and ties it to its resource.
type operator struct {
	*cursor
	list         *resourceList
	names        *nameIndex
	nodes        *nodeSet
	dependencies *dependencyTracker
	pending      *pendingSet
	reporter     *reporter
	gaps         *gapTracker
	chains       *chainLinker

	// running maps an operation's ID to those with that ID that have not ended.
	running    map[int64][]*Operation
	hasAwaited bool
	// needless holds the planned updates that are taken to have changed nothing.
	needless []*Operation
}

// reset is called at the start of each epoch.
func (or *operator) reset() {
	or.running, or.hasAwaited, or.needless = map[int64][]*Operation{}, false, nil
	or.chains.reset()
}

func (or *operator) newOperation(e *entry.Entry) *Operation {
	op := &Operation{Op: e.Op, Begin: or.now, End: never, named: never, id: e.Operation, detail: e.Detail}
	op.from = or.tick(or.epoch, or.now)
	op.to = op.from
	or.epoch.operations = push(or.epoch.operations, op)
	return op
}

func (or *operator) attach(op *Operation, node *Node) {
	op.Node, op.named = node, or.now
	node.operations = append(node.operations, op)
	if op.Op == entry.Other && op.detail != nil && op.detail.Unknown {
		or.reporter.reportUnknown("the step "+op.Name(), node)
	}
}

func (or *operator) begin(e *entry.Entry) {
	if or.gaps.isLateBegin(e) {
		return
	}
	op := or.newOperation(e)
	or.steps[or.now].Operation = op
	or.running[op.id] = append(or.running[op.id], op)
	if e.State == nil {
		return
	}
	or.start(op, e, e.State, nil)
	// A format that only reports steps gives a component no end that could be waited for.
	if pending := op.Op.Pending(); pending != "" && (e.State.Custom || e.Format.Exact) {
		op.pending = or.pending.addPending(entry.Pending{Type: pending, Resource: e.State}, op.Node)
	}
}

// start ties an operation to its resource, at its begin or, if that did not
// name one, at its end. r is the state that the entry gives, and target the
// slot that it names, if it names one.
func (or *operator) start(op *Operation, e *entry.Entry, r *entry.Resource, target *slot) {
	if target == nil || target.current == nil {
		target = or.subjectOf(op, e, r)
	}
	if target != nil {
		op.subject, op.Before = target.instance, target.current.resource
		or.attach(op, target.instance.Node)
		if n := or.names.name(r.URN); n.node == nil {
			n.node = op.Node
		}
	} else if n := or.names.name(r.URN); op.Op == entry.Create && n.isAlias() {
		or.attach(op, or.nodes.newNode(n))
	} else {
		or.attach(op, or.nodes.nodeFor(r, nil))
	}
	if e.Format.UnnamedSteps {
		op.Op = nameStep(op, r)
	}
	if e.Old != nil && !e.Format.Exact {
		// It is masked and cut like the new state, so the two compare.
		op.Before = asInState(e.Old, op.Before)
	}
	if op.Op.Deletes() {
		op.Before = cmp.Or(op.Before, r)
	} else if op.Op != entry.Refresh {
		op.After = r
		or.epoch.notDestroy = min(or.epoch.notDestroy, or.now)
	}
	or.concern(op.Node, op)
	work := or.nodes.work(op.Node)
	if op.Op.Replaces() && op.Before == nil && work.deletedFirst != nil {
		op.Before = work.deletedFirst.Before
	}
	work.running++
	work.begins(op)
	or.dependencies.operationBegins(op, r)
	or.chains.link(op)
}

// asInState marks old as an old copy if the state, which may be nil, knows that it is one.
func asInState(old, inState *entry.Resource) *entry.Resource {
	if inState == nil || !inState.Delete {
		return old
	}
	return marked(old, markedDelete)
}

// subjectOf finds the resource that an operation works on or replaces.
func (or *operator) subjectOf(op *Operation, e *entry.Entry, r *entry.Resource) *slot {
	if e.Old != nil && !e.Format.Exact {
		if s := or.list.findLike(or.meantByOld(op, e)); s != nil || op.Op == entry.Create {
			return s
		}
		// The base is missing or stale, but the entry shows what was there.
		s := or.list.appendToBase(&Instance{Node: or.nodes.nodeFor(e.Old, nil)})
		or.list.fill(s, e.Old)
		return s
	}
	if op.Op.Deletes() {
		return or.list.findLike(r)
	}
	return or.list.findCurrent(r)
}

// meantByOld knows that once a replacement has begun, the original is the old copy,
// whether or not the entry says so. Without IDs, nothing else tells the two apart.
func (or *operator) meantByOld(op *Operation, e *entry.Entry) *entry.Resource {
	node := or.nodes.nodeNamed(e.Old.URN)
	if op.Op == entry.DeleteReplaced && node != nil && or.nodes.work(node).replacing {
		return marked(e.Old, markedDelete)
	}
	return e.Old
}

// nameStep works out a step that its format leaves unnamed.
func nameStep(op *Operation, r *entry.Resource) entry.Op {
	makesWay := r.PendingReplacement && op.Before != nil && !op.Before.PendingReplacement
	switch {
	case op.Op == entry.Create && op.subject != nil:
		return entry.CreateReplacement
	case op.Op == entry.Import && op.subject != nil:
		return entry.ImportReplacement
	case op.Op == entry.Read && op.subject != nil && op.Before.ID != r.ID:
		return entry.ReadReplacement
	case op.Op == entry.Delete && r.External:
		return entry.Discard
	case op.Op == entry.Delete && (r.Delete || makesWay):
		return entry.DeleteReplaced
	default:
		return op.Op
	}
}

// take returns the running operation with an ID, or nil.
func (or *operator) take(id int64) *Operation {
	queue := or.running[id]
	switch len(queue) {
	case 0:
		return nil
	case 1:
		delete(or.running, id)
	default:
		or.running[id] = queue[1:]
	}
	return queue[0]
}

func (or *operator) end(e *entry.Entry) {
	var op *Operation
	if !e.Instant {
		op = or.take(e.Operation)
	}
	if op == nil {
		op = or.newOperation(e)
		if r := cmp.Or(e.State, e.Old); !e.Instant && e.Format.SkipsNumbers && r != nil && r.Custom {
			or.gaps.gapCostBegin(op)
		}
	}
	or.steps[or.now].Operation = op
	or.finish(op, e)
}

// catchUp applies a step that only the final state shows, and returns its operation.
// If the step's begin was reported, it ends that operation.
func (or *operator) catchUp(e *entry.Entry) *Operation {
	var op *Operation
	if node := or.nodes.nodeNamed(cmp.Or(e.State, e.Old).URN); node != nil && !e.Format.StateOmitsPending {
		i := slices.IndexFunc(node.operations, func(begun *Operation) bool {
			return begun.Begin > or.epoch.Start && begun.End == never && begun.Op.Deletes() == e.Op.Deletes()
		})
		if i >= 0 {
			op = node.operations[i]
		}
	}
	if op == nil {
		op = or.newOperation(e)
	}
	or.finish(op, e)
	return op
}

func (or *operator) finish(op *Operation, e *entry.Entry) {
	op.End, op.Outcome, op.to = or.now, Succeeded, or.tick(or.epoch, or.now)
	if op.pending != nil && !op.pending.ofBase {
		op.pending.to = or.now
	}
	if op.Node == nil {
		or.identify(op, e)
	}
	// A reported refresh may end as the step that would have made what it found.
	if e.Kind == entry.Refreshed || op.Op == entry.Refresh && !e.Format.Exact && e.Kind != entry.Failure {
		or.refreshed(op, e)
	} else {
		or.takeEffect(op, e)
	}
	if op.Node == nil {
		if e.Kind == entry.Failure {
			or.fail(op, "")
		}
		return
	}
	or.concern(op.Node, op)
	work := or.nodes.work(op.Node)
	work.running--
	if op.creates() && e.State != nil {
		work.deletedFirst = nil // Even one that failed may have left a new instance.
	}
	switch {
	case e.Awaited:
		or.await(op)
	case e.Kind == entry.Failure || e.Partial:
		or.fail(op, "")
	case leftInitError(op, e):
		or.fail(op, e.State.Optional().InitError)
	default:
		or.succeed(op, e)
	}
	or.chains.ended(op)
}

func leftInitError(op *Operation, e *entry.Entry) bool {
	return e.State != nil && e.State.HasOptional() && e.State.Optional().InitError != "" &&
		(op.Op == entry.Create || op.Op == entry.CreateReplacement || op.Op == entry.Update)
}

// identify names an operation whose begin did not, or was lost.
func (or *operator) identify(op *Operation, e *entry.Entry) {
	var target *slot
	if e.Format.Exact {
		target = or.list.find(e, cmp.Or(e.Remove, e.MarkDelete, e.MarkPending), nil)
	}
	r := cmp.Or(e.State, e.Old)
	if r == nil && target != nil && target.current != nil {
		r = target.current.resource
	}
	op.Op = cmp.Or(op.Op, e.Op, guessStep(op, e))
	if r != nil {
		or.start(op, e, r, target)
	}
}

// guessStep tells an unnamed step by its end.
func guessStep(op *Operation, e *entry.Entry) entry.Op {
	var none entry.Ref
	beginWasLost := op.Begin == op.End
	switch {
	case e.Kind == entry.Failure:
		return entry.NoOp
	case e.State != nil && beginWasLost && e.Remove == none:
		return entry.Create
	case e.State != nil || e.Remove == none && e.MarkPending == none:
		return entry.Same
	case beginWasLost:
		return entry.Delete
	default:
		return entry.RemovePendingReplace
	}
}

// abandonOperations deals with what is still running when the epoch ends.
func (or *operator) abandonOperations() {
	for _, op := range or.epoch.operations {
		if op.End != never {
			continue
		}
		op.Outcome = Abandoned
		if op.Node != nil {
			work := or.nodes.work(op.Node)
			work.abandoned = work.abandoned || op.pending != nil
			or.gaps.gapCostEnd(op)
		}
		if op.pending != nil {
			or.reporter.reportAbandoned(op)
		}
	}
}
