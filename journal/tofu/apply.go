package tofu

import (
	"cmp"
	"slices"
	"strings"

	"stacktail/journal/entry"
	"stacktail/journal/plain"
)

func (t *translator) takeHook(kind string, hook *wireHook) {
	address, action := hook.Resource.Address, string(hook.Action)
	switch {
	case kind == "refresh_complete":
		t.stream.refreshed[address] = true
		if at := t.objects.at(address); at.live == nil {
			at.live = &knownObject{resource: newResource(address, ""), writtenID: hook.ID}
		}
		t.note(address, "refreshed")
	case kind == "refresh_start", kind == "apply_progress", kind == "provision_complete", kind == "provision_errored":
		// These say nothing that the lines around them do not.
	case kind == "provision_start":
		for _, step := range t.objects.at(address).running {
			step.isProvisioned = true
		}
	case kind == "provision_progress":
		t.say(entry.Detail{URN: address, Text: plain.Uncoloured(hook.Output)})
	case strings.HasPrefix(kind, "apply_") && !t.isStep(address, action):
		t.note(address, action+" "+strings.TrimPrefix(kind, "apply_"))
	case kind == "apply_start":
		t.startApplying()
		t.beginStep(address, action, hook.ID)
	case kind == "apply_complete", kind == "apply_errored":
		t.endReported(address, action, hook.ID, kind == "apply_errored")
	case strings.HasPrefix(kind, "ephemeral_"), strings.HasPrefix(kind, "action_"):
		t.note(address, strings.TrimSpace(strings.ReplaceAll(kind, "_", " ")+" "+action))
	default:
		t.addUnknown(kind)
	}
}

// isStep is false for what is reported like a step and is part of planning, such as most reads of data.
func (t *translator) isStep(address, action string) bool {
	if (addresses{}).Role(address) == entry.Implicit {
		return action == readAction && t.stream.hasPlanned && t.plan.changesLive(address)
	}
	return address != "" && (action == createAction || action == updateAction || action == deleteAction)
}

// startApplying carries out what only edits the state, which a stream never reports.
func (t *translator) startApplying() {
	if t.stream.isApplying {
		return
	}
	t.statePlan()
	t.recallStreamedPlan()
	t.stateGraph(notOfGraph)
	t.matchWholePlan()
	t.stream.isApplying, t.hasFreshState = true, false
	for _, c := range t.plan.changes {
		switch {
		case c.imports:
			state := *c.stateBefore()
			t.objects.at(c.address).live = &knownObject{resource: &state, writtenID: c.id.written}
			t.addEdit(c, entry.Import, nil, &state)
		case c.from != "" && !c.deposed:
			old := cmp.Or(t.objects.move(c.from, c.address), newResource(c.from, ""))
			state := *old
			state.URN, state.Parent, state.LacksReferences = c.address, addresses{}.FolderOf(c.address), true
			state.SetAliases(c.from)
			t.addEdit(c, entry.Same, old, &state)
		}
		if c.has(forgetAction) {
			at := t.objects.at(c.address)
			forgotten := at.toDelete(c.address, c.id.written, !c.deposed)
			at.remove(forgotten)
			at.hasMadeWay = !c.deposed
			t.addEdit(c, c.opOf(forgetAction), forgotten.resource, nil)
		}
	}
	for _, c := range t.plan.drifts {
		if c.has(deleteAction) {
			t.objects.at(c.address).live = nil
		}
		t.add(c.finding(false))
	}
}

func (t *translator) addEdit(c *change, op entry.Op, old, state *entry.Resource) {
	t.add(succeeded(&entry.Entry{Op: op, Old: old, State: state, Instant: true, Raw: c.raw}))
}

// succeeded completes the end of a step. These tools keep nothing in the state of what they have deleted.
func succeeded(e *entry.Entry) *entry.Entry {
	e.SetSucceeded()
	if e.Op.Deletes() {
		e.Remove, e.MarkPending = entry.Ref{By: entry.ByOld}, entry.Ref{}
	}
	return e
}

func (t *translator) beginStep(address, action, id string) {
	at, c := t.objects.at(address), t.plan.live(address)
	if c == nil {
		c = &change{address: address, actions: []string{action}, deposed: t.plan.byAddress[address] != nil}
	}
	e := &entry.Entry{Kind: entry.Begin, Op: c.opOf(action), Operation: t.stream.sequence, Detail: &c.detail}
	e.State = c.stateAfter()
	step := &runningStep{action: action, begin: e}
	switch action {
	case deleteAction:
		step.object = at.toDelete(address, id, c.has(deleteAction) && !c.deposed)
		step.object.isGoing = true
		at.hasMadeWay = at.hasMadeWay || step.object == at.live
		e.State = step.object.resource
		if step.object != at.live && !step.object.isReplaced {
			e.Op, e.Detail = entry.Delete, nil // An earlier run left it behind.
		}
	case createAction:
		t.endDeleteOfLive(at)
		at.hasCreated = true
		if c.replaces() && !at.hasMadeWay {
			step.object = at.liveOrUnseen(address, "")
		}
	case updateAction:
		step.object = at.liveOrUnseen(address, id)
	}
	if step.object != nil {
		e.Old = withAttributes(step.object.resource, c)
	}
	at.running = append(at.running, step)
	t.add(e)
}

// liveOrUnseen returns the live object, which a step shows to be there even if no state has.
func (at *objectsAt) liveOrUnseen(address, id string) *knownObject {
	if at.live == nil {
		at.live = &knownObject{resource: newResource(address, ""), writtenID: id}
	}
	return at.live
}

// withAttributes gives a live object the attributes that the plan starts from, so that a diff is the plan's.
func withAttributes(r *entry.Resource, c *change) *entry.Resource {
	old := *r
	switch {
	case r.Delete:
	case c.before != nil:
		old.Raw = c.before.Raw
	default:
		old.Raw = entry.Raw{} // Nothing is known to compare them with.
	}
	return &old
}

// endDeleteOfLive knows that a create never begins before the delete that makes way for it has ended.
func (t *translator) endDeleteOfLive(at *objectsAt) {
	isOfLive := func(step *runningStep) bool { return step.action == deleteAction && step.object == at.live }
	if i := slices.IndexFunc(at.running, isOfLive); i >= 0 {
		t.endStep(at, at.running[i], "", false)
	}
}

func (t *translator) endReported(address, action, id string, failed bool) {
	t.startApplying() // It may move objects to this address.
	at := t.objects.at(address)
	matches := func(step *runningStep) bool { return step.action == action && !step.isUnreported }
	if !slices.ContainsFunc(at.running, matches) {
		t.beginStep(address, action, "")
	}
	step := at.running[slices.IndexFunc(at.running, matches)]
	t.endStep(at, step, id, failed)
	for _, other := range at.running {
		other.isUnreported, t.stream.unreported = true, append(t.stream.unreported, other)
	}
}

// endUnreported ends the steps whose ends the tool will never report, once the run is over.
// Each is taken to have succeeded, until an error names its address.
func (t *translator) endUnreported() {
	if t.stream.isAborted {
		return
	}
	for _, step := range t.stream.unreported {
		if at := t.objects.at(step.begin.State.URN); slices.Contains(at.running, step) {
			t.endStep(at, step, "", false)
			at.presumedDone = append(at.presumedDone, step)
		}
	}
	t.stream.unreported = nil
}

func (t *translator) endStep(at *objectsAt, step *runningStep, id string, failed bool) {
	at.running = slices.DeleteFunc(at.running, func(other *runningStep) bool { return other == step })
	at.hasFailed = at.hasFailed || failed
	e := &entry.Entry{Op: step.begin.Op, Operation: step.begin.Operation, Old: step.begin.Old}
	switch {
	case failed && (step.action != createAction || !step.isProvisioned):
		e.Kind, e.Old = entry.Failure, cmp.Or(e.Old, step.begin.State)
		t.add(e)
		return
	case step.action == deleteAction:
		at.remove(step.object)
	default:
		// An object whose provisioner fails stays in the state, tainted.
		state := *step.begin.State
		state.Tainted, e.Partial = failed, failed
		state.ID, at.hasApplied = t.shownID(step, id), !failed
		if step.action == createAction && step.object != nil {
			at.depose()
		}
		e.State, at.live = &state, &knownObject{resource: &state, writtenID: id}
	}
	t.add(succeeded(e))
}

// shownID leaves out an ID that may be a copy of a sensitive value, as nothing in a stream would say so.
func (t *translator) shownID(step *runningStep, id string) string {
	c := t.plan.live(step.begin.State.URN)
	switch {
	case step.action == updateAction && (id == "" || id == step.object.writtenID):
		return step.object.resource.ID
	case c == nil:
		return ""
	default:
		return c.shownID(id)
	}
}
