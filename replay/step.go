package replay

import (
	"cmp"
	"slices"
	"strings"

	"stacktail/journal"
)

func (h *History) newOperation(e *journal.Entry) *Operation {
	op := &Operation{Op: e.Op, Begin: h.now, End: never, named: never, id: e.Operation}
	op.from = h.tick(h.epoch, h.now)
	op.to = op.from
	if e.Detail != nil {
		op.Forced = e.Detail.Forced
	}
	h.epoch.operations = append(h.epoch.operations, op)
	h.steps[h.now].Operation = op
	return op
}

func (h *History) attach(op *Operation, node *Node) {
	op.Node, op.named = node, h.now
	node.operations = append(node.operations, op)
}

func (h *History) begin(e *journal.Entry) {
	if h.isLateBegin(e) {
		return
	}
	op := h.newOperation(e)
	h.epoch.running[op.id] = append(h.epoch.running[op.id], op)
	if e.State == nil {
		return
	}
	h.start(op, e, e.State, nil)
	// Events give a component no end that could be waited for.
	if pending := op.Op.Pending(); pending != "" && (e.State.Custom || !e.State.FromEvent) {
		op.pending = h.addPending(journal.Pending{Type: pending, Resource: e.State}, op.Node)
	}
}

// start ties an operation to its resource, at its begin or, if that did not
// name one, at its end. r is the state that the entry gives, and target the
// slot that it names, if it names one.
func (h *History) start(op *Operation, e *journal.Entry, r *journal.Resource, target *slot) {
	if target == nil || target.current == nil {
		target = h.subjectOf(op, e, r)
	}
	if target != nil {
		op.subject, op.Before = target.instance, target.current.resource
		h.attach(op, target.instance.Node)
		if n := h.name(r.URN); n.node == nil {
			n.node = op.Node
		}
	} else {
		h.attach(op, h.nodeFor(r, nil))
	}
	if e.Format == journal.Shipping {
		op.Op = nameShippingOp(op, r)
	}
	if e.Old != nil && e.Old.FromEvent {
		op.Before = e.Old // Masked and cut like the new state, so the two compare.
	}
	if op.Op.Deletes() {
		op.Before = cmp.Or(op.Before, r)
	} else if op.Op != journal.Refresh {
		op.After = r
		h.epoch.notDestroy = min(h.epoch.notDestroy, h.now)
	}
	h.about(op.Node, op)
	work := h.work(op.Node)
	work.running++
	work.begins(op)
	h.startRequirements(op, r)
	h.link(op)
}

// subjectOf finds the resource that an operation works on or replaces.
func (h *History) subjectOf(op *Operation, e *journal.Entry, r *journal.Resource) *slot {
	if e.Old != nil && e.Old.FromEvent {
		if s := h.findLike(e.Old); s != nil || op.Op == journal.Create {
			return s
		}
		// The base is missing or stale, but the event shows what was there.
		s := h.appendToBase(&Instance{Node: h.nodeFor(e.Old, nil)})
		h.fill(s, e.Old)
		return s
	}
	if op.Op.Deletes() {
		return h.findLike(r)
	}
	return h.findCurrent(r)
}

// nameShippingOp works out the step that the shipping journal leaves unnamed.
func nameShippingOp(op *Operation, r *journal.Resource) journal.Op {
	switch {
	case op.Op == journal.Create && op.subject != nil:
		return journal.CreateReplacement
	case op.Op == journal.Import && op.subject != nil:
		return journal.ImportReplacement
	case op.Op == journal.Read && op.subject != nil && op.Before.ID != r.ID:
		return journal.ReadReplacement
	case op.Op == journal.Delete && r.External:
		return journal.Discard
	case op.Op == journal.Delete && (r.Delete || r.PendingReplacement && op.Before != nil && !op.Before.PendingReplacement):
		return journal.DeleteReplaced
	default:
		return op.Op
	}
}

// begins takes the steps that op carries out, or makes needless, off the plan.
// A step may turn out smaller than planned once its inputs are known.
func (w *work) begins(op *Operation) {
	w.reached = w.reached || op.Op != journal.Refresh && !op.beforeReplacing()
	if op.Op.Deletes() || op.Op == journal.Refresh {
		if i := slices.IndexFunc(w.plan, func(p *Operation) bool { return p.Op == op.Op || p.Op.Deletes() && op.Op.Deletes() }); i >= 0 {
			w.plan = slices.Delete(w.plan, i, i+1)
		}
		return
	}
	wasToReplace := slices.ContainsFunc(w.plan, func(p *Operation) bool { return p.Op.Replaces() })
	w.plan = slices.DeleteFunc(w.plan, func(p *Operation) bool {
		return !p.Op.Deletes() || wasToReplace && !op.Op.Replaces()
	})
}

func (h *History) startRequirements(op *Operation, r *journal.Resource) {
	if op.Op != journal.Update && !op.creates() && op.Op != journal.Read {
		return
	}
	r, knowledge := h.withDependencies(r, op.subject)
	h.declare(op.Node, r, knowledge)
	if op.creates() || op.subject == nil {
		op.made = &Instance{Node: op.Node}
		h.require(op.made, h.newSet(r, knowledge), knowledge)
	} else if op.Op == journal.Update {
		h.widen(op.subject, h.newSet(r, knowledge), knowledge)
	}
}

// take returns the running operation with an ID, or nil.
func (h *History) take(id int64) *Operation {
	queue := h.epoch.running[id]
	switch len(queue) {
	case 0:
		return nil
	case 1:
		delete(h.epoch.running, id)
	default:
		h.epoch.running[id] = queue[1:]
	}
	return queue[0]
}

func (h *History) end(e *journal.Entry) {
	var op *Operation
	if !e.Instant {
		op = h.take(e.Operation)
	}
	if op == nil {
		op = h.newOperation(e)
		if !e.Instant && e.Format == journal.Events && (e.Old != nil || e.State != nil) && cmp.Or(e.State, e.Old).Custom {
			h.gapCostBegin(op)
		}
	}
	h.finish(op, e)
}

func (h *History) finish(op *Operation, e *journal.Entry) {
	op.End, op.Outcome, h.steps[h.now].Operation = h.now, Succeeded, op
	op.to = h.tick(h.epoch, h.now)
	if op.pending != nil && !op.pending.ofBase {
		op.pending.to = h.now
	}
	if op.Node == nil {
		h.identify(op, e)
	}
	// `pulumi refresh` ends a refresh with the op of what it found.
	inPlace := e.Kind == journal.Refreshed || op.Op == journal.Refresh && e.Format == journal.Events && e.Kind != journal.Failure
	if inPlace {
		h.refreshed(op, e)
	} else {
		h.takeEffect(op, e)
	}
	if op.Node == nil {
		if e.Kind == journal.Failure {
			h.fail(op, "")
		}
		return
	}
	h.about(op.Node, op)
	work := h.work(op.Node)
	work.running--
	switch {
	case e.Kind == journal.Failure || e.Partial:
		h.fail(op, "")
	case leftInitErrors(op, e):
		h.fail(op, e.State.InitError())
	default:
		work.did = max(work.did, op.result())
	}
	h.ended(op)
}

func leftInitErrors(op *Operation, e *journal.Entry) bool {
	return e.State != nil && e.State.InitError() != "" &&
		(op.Op == journal.Create || op.Op == journal.CreateReplacement || op.Op == journal.Update)
}

// identify names an operation whose begin did not, or was lost.
func (h *History) identify(op *Operation, e *journal.Entry) {
	var target *slot
	if e.Format != journal.Events {
		target = h.find(e, cmp.Or(e.Remove, e.MarkDelete, e.MarkPending), nil)
	}
	r := cmp.Or(e.State, e.Old)
	if r == nil && target != nil && target.current != nil {
		r = target.current.resource
	}
	if op.Op = cmp.Or(op.Op, e.Op); op.Op == journal.NoOp {
		op.Op = guessOp(op, e)
	}
	if r != nil {
		h.start(op, e, r, target)
	}
}

// guessOp tells a step of the shipping journal by its end.
func guessOp(op *Operation, e *journal.Entry) journal.Op {
	var none journal.Ref
	beginWasLost := op.Begin == op.End
	switch {
	case e.Kind == journal.Failure:
		return journal.NoOp
	case e.State != nil && beginWasLost && e.Remove == none:
		return journal.Create
	case e.State != nil || e.Remove == none && e.MarkPending == none:
		return journal.Same
	case beginWasLost:
		return journal.Delete
	default:
		return journal.RemovePendingReplace
	}
}

func (h *History) fail(op *Operation, message string) {
	op.Outcome, h.epoch.hasFailure = Errored, true
	if op.Node != nil {
		work := h.work(op.Node)
		work.failed = true
		message = cmp.Or(complaint(work.complaints), message)
		work.complaints = nil
	}
	op.Error = h.Mask(message)
	h.reportFailure(op)
}

// complaint joins the errors about a resource, or failing those its warnings.
func complaint(details []*journal.Detail) string {
	var texts [journal.Error + 1][]string
	for _, d := range details {
		texts[d.Severity] = append(texts[d.Severity], d.Text)
	}
	return cmp.Or(strings.Join(texts[journal.Error], "\n"), strings.Join(texts[journal.Warning], "\n"))
}

// abandonOperations deals with what is still running when the epoch ends.
func (h *History) abandonOperations() {
	for _, op := range h.epoch.operations {
		if op.End != never {
			continue
		}
		op.Outcome = Abandoned
		if op.Node != nil {
			h.touch(op.Node)
			h.gapCostEnd(op)
		}
		if op.pending != nil {
			h.reportAbandoned(op)
		}
	}
}
