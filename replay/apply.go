package replay

import (
	"cmp"

	"stacktail/journal"
)

func (h *History) apply(e *journal.Entry) {
	p, previous := h.epoch, h.steps[h.now]
	if previous.Entry == nil {
		p.Timed = e.Time > 0
		h.steps[h.now].Clock = e.Time
	}
	h.advance(Step{Entry: e, Clock: max(previous.Clock, e.Time)})
	h.checkSequence(previous.Entry, e)

	isStep := e.Kind <= journal.Outputs
	if p.firstChange == never && (e.Format != journal.Events || isStep && !e.Planning) {
		h.startRun(e)
	}
	switch {
	case isStep && h.isSkippedCreate(e):
	case isStep && e.Planning:
		h.plan(e)
	default:
		h.dispatch(e)
	}
	h.settle()
}

// isSkippedCreate recognises a create that --target left out. Events report it
// as a same, of a resource that is not in the state and has no ID.
func (h *History) isSkippedCreate(e *journal.Entry) bool {
	if e.Format != journal.Events || e.Op != journal.Same || e.Old == nil || e.Old.ID != "" || h.findLike(e.Old) != nil {
		return false
	}
	// A component never has an ID, so only a base can show that it is absent.
	return e.Old.Custom || h.hasBase.latest() && e.Old.Type != journal.StackType
}

func (h *History) dispatch(e *journal.Entry) {
	switch e.Kind {
	case journal.Begin:
		h.begin(e)
	case journal.Success, journal.Failure, journal.Refreshed:
		h.end(e)
	case journal.Outputs:
		h.outputs(e)
	case journal.Mark:
		h.mark(h.find(e, e.MarkDelete, nil), markedDelete)
		h.mark(h.find(e, e.MarkPending, nil), markedPending)
	case journal.Write:
		h.write(e.Detail.Snapshot)
	case journal.Rebuild:
		h.rebuild()
	case journal.Migrate:
		h.migrate(e.Detail.Migration)
	case journal.Secrets:
		if h.epoch.hasSecrets && e.Format == journal.Draft {
			h.reportSecondSecrets()
			return
		}
		h.epoch.hasSecrets = true
	case journal.Summary:
		h.epoch.result.set(h.now, e.Detail.Result)
	case journal.End:
		h.epoch.ended = true
		h.closeEpoch()
	case journal.Message:
		h.message(e)
	case journal.Note:
		h.about(h.nodeNamed(e.Detail.URN), nil)
	case journal.Unknown:
		h.reportUnknown(e)
	case journal.Extension, journal.Snippets, journal.Prelude:
	}
	if extras, changed := h.extras.latest().After(e); changed {
		h.setExtras(extras)
	}
}

// startRun is called at the first entry from which the state is no longer the base.
func (h *History) startRun(e *journal.Entry) {
	h.epoch.firstChange = h.now
	h.dropPendingButCreates()
	h.setExtras(h.extras.latest().ForRun())
	if e.Format == journal.Events {
		h.fromEvents.set(h.now, true)
	}
}

// about records what the current entry concerns.
func (h *History) about(node *Node, op *Operation) {
	if step := &h.steps[h.now]; node != nil && step.Node == nil {
		step.Node, step.Operation = node, cmp.Or(op, step.Operation)
		node.steps = append(node.steps, h.now)
	}
}

func (h *History) message(e *journal.Entry) {
	p, node := h.epoch, h.nodeNamed(e.Detail.URN)
	p.messages = append(p.messages, h.now)
	if e.Detail.Severity == journal.Error && p.firstError == 0 {
		p.firstError = h.now
	}
	if node == nil {
		return
	}
	h.about(node, nil)
	node.messages = append(node.messages, h.now)
	if e.Detail.Severity > journal.Info && !e.Detail.Ephemeral {
		work := h.work(node)
		work.complaints = append(work.complaints, e.Detail)
	}
}

// plan records a step of a preview.
func (h *History) plan(e *journal.Entry) {
	subject := cmp.Or(e.State, e.Old)
	if subject == nil {
		return
	}
	node := h.nodeFor(subject, e.Old)
	work := h.work(node)
	var op *Operation
	for _, earlier := range work.plan {
		if earlier.id == e.Operation && e.Kind != journal.Begin && !e.Instant {
			op = earlier
		}
	}
	if op == nil {
		if e.Kind == journal.Outputs && len(work.plan) > 0 {
			h.about(node, nil)
			return
		}
		op = h.newOperation(e)
		op.Planned, op.End, op.Outcome, op.Before = true, h.now, Succeeded, e.Old
		h.attach(op, node)
		work.plan, work.planned = append(work.plan, op), true
	}
	if !op.Op.Deletes() && (e.Kind != journal.Outputs || op.Op == journal.Refresh) {
		op.After, op.drifted = e.State, e.Drifted
	}
	h.about(node, op)
	if e.Kind == journal.Failure {
		h.fail(op, "")
	}
}
