package journal

import (
	"slices"

	"stacktail/journal/entry"
)

// transition works out the steps that lead from one state to the next.
type transition struct {
	series        *stateSeries
	before, after []*entry.Resource
	former        pairing
	planned       intent
	// current gives for a URN the resource of before that a new one would replace.
	current map[string]*entry.Resource
	// fates says what has become of the resources of before, where that is known so far.
	fates map[*entry.Resource]fate
	// ended lists the operations that are no longer pending. Those that no step has explained are in unexplained.
	ended       []operation
	unexplained map[string][]operation
}

type fate uint8

const (
	vanished fate = iota
	stays
	// superseded means that it was replaced, and then deleted.
	superseded
	// accounted means that the entries have removed it already.
	accounted
)

func newTransition(series *stateSeries, before, after []*entry.Resource, ended []operation) *transition {
	t := &transition{
		series: series, before: before, after: after, former: pairResources(before, after), ended: ended,
		current: map[string]*entry.Resource{}, fates: map[*entry.Resource]fate{}, unexplained: map[string][]operation{},
		planned: series.epoch.intent,
	}
	t.planned.separateRemade(series.epoch.Format.Engine, t.former)
	for _, old := range t.former {
		t.fates[old] = stays
	}
	for _, old := range before {
		if !old.Delete {
			t.current[old.URN] = old
		}
	}
	for _, op := range ended {
		t.unexplained[op.Resource.URN] = append(t.unexplained[op.Resource.URN], op)
	}
	return t
}

// narrate adds the entries. A state lists resources after what they depend on, and deletes go the other way.
func (t *transition) narrate() {
	for _, r := range t.after {
		if old := t.former[r]; r.Delete && old != nil && old.URN != r.URN {
			t.renameOldCopy(old, r)
		}
	}
	if len(t.planned) > 0 {
		t.renameReplaced()
	}
	for _, r := range t.after {
		switch old := t.former[r]; {
		case r.Delete:
			t.awaitReplacement(old, r)
		case old == nil:
			t.appear(r)
		default:
			t.change(old, r)
		}
	}
	for _, old := range slices.Backward(t.before) {
		t.disappear(old)
	}
	for _, r := range t.after {
		if old := t.former[r]; old != nil && old.URN != r.URN && !r.Delete {
			t.amend(r) // Nothing refers to the old name any more, so it is free for another resource.
		}
	}
	for _, op := range t.ended {
		t.endWithoutChange(op)
	}
}

// renameOldCopy is for a resource that was renamed and replaced at once.
func (t *transition) renameOldCopy(old, r *entry.Resource) {
	if old.Delete {
		return // The rename of its successor takes it along.
	}
	renamed := *renamedFrom(old, r)
	renamed.Delete = false
	t.succeed(entry.Same, old, &renamed)
	delete(t.current, old.URN)
	t.current[r.URN], t.fates[&renamed] = &renamed, stays
}

// renameReplaced is for the resources that a preview meant to rename and replace, and whose old copies are gone.
func (t *transition) renameReplaced() {
	successors := map[string]*entry.Resource{}
	for _, r := range t.after {
		if former := t.planned[r.URN].formerURN; former != "" && t.former[r] == nil && t.current[r.URN] == nil {
			successors[former] = r
		}
	}
	for i, old := range t.before {
		if r := successors[old.URN]; r != nil && t.current[old.URN] == old && t.fates[old] == vanished {
			renamed := *old
			renamed.URN, renamed.Parent = r.URN, r.Parent
			t.succeed(entry.Same, old, renamedFrom(old, &renamed))
			delete(t.current, old.URN)
			t.before[i], t.current[r.URN] = &renamed, &renamed
		}
	}
}

// awaitReplacement overlooks the mark on an old copy until its replacement is there, whose step marks it.
// The mark may be saved a moment sooner. old may be nil.
func (t *transition) awaitReplacement(old, r *entry.Resource) {
	holders := t.series.holders[r.URN]
	isReplaced := slices.ContainsFunc(holders, func(other *entry.Resource) bool { return !other.Delete })
	if old != nil && !old.Delete && !isReplaced {
		unmarked := *r
		unmarked.Delete = false
		holders[slices.Index(holders, r)] = &unmarked
	}
}

func (t *transition) appear(r *entry.Resource) {
	op, replacement := entry.Create, entry.CreateReplacement
	switch {
	case r.External:
		op, replacement = entry.Read, entry.ReadReplacement
	case t.find(entry.Import, r) >= 0, t.planned[r.URN].imports:
		op, replacement = entry.Import, entry.ImportReplacement
	}
	old := t.current[r.URN]
	switch {
	case old == nil:
		t.succeed(op, nil, r)
		return
	case t.fates[old] == stays:
	case t.planned[old.URN].isGone:
		t.succeed(entry.Refresh, old, nil)
		t.fates[old] = accounted
		t.succeed(op, nil, r)
		return
	case old.PendingReplacement:
		t.fates[old] = accounted
	case t.find(entry.Delete, old) >= 0:
		t.succeed(entry.DeleteReplaced, old, nil)
		t.fates[old] = accounted
	default:
		t.fates[old] = superseded
	}
	t.succeed(replacement, old, r)
}

func (t *transition) change(old, r *entry.Resource) {
	changed, known := wasChanged(t.series.epoch.Format.Engine, old, r)
	// Only a provider's work can fail, so a component whose update has ended is updated.
	changed = changed || (!known || !r.Custom) && t.find(entry.Update, r) >= 0
	switch {
	case r.PendingReplacement && !old.PendingReplacement:
		t.succeed(entry.DeleteReplaced, old, nil)
	case changed && (t.series.refreshes || t.planned[r.URN] == plannedChange{hasDrifted: true}):
		t.succeed(entry.Refresh, old, r)
	case r.External && (changed || t.find(entry.Read, r) >= 0):
		t.succeed(entry.Read, old, renamedFrom(old, r))
	case changed:
		t.succeed(entry.Update, old, renamedFrom(old, r))
	case old.URN != r.URN:
		t.succeed(entry.Same, old, renamedFrom(old, r))
	case wasAmended(old, r):
		t.amend(r)
	}
}

func (t *transition) disappear(old *entry.Resource) {
	switch fate := t.fates[old]; {
	case fate == stays || fate == accounted:
	case t.series.refreshes, t.planned[old.URN].isGone && !old.Delete:
		t.succeed(entry.Refresh, old, nil)
	case fate == superseded || old.Delete:
		copied := *old
		copied.Delete = true
		t.succeed(entry.DeleteReplaced, &copied, nil)
	case old.PendingReplacement:
		t.succeed(entry.RemovePendingReplace, old, nil)
	case t.planned[old.URN].discards:
		t.succeed(entry.Discard, old, nil)
	default:
		t.succeed(entry.Delete, old, nil)
	}
}

// amend puts r in the place of its namesake, without a step.
func (t *transition) amend(r *entry.Resource) {
	e := &entry.Entry{Kind: entry.Outputs, State: r, Remove: entry.Ref{By: entry.ByName}}
	e.Operation = t.series.newNumber()
	t.series.add(e)
}

// succeed adds the end of a step. Either of its states may be nil.
func (t *transition) succeed(op entry.Op, old, r *entry.Resource) {
	subject := r
	if subject == nil {
		subject = old
	}
	e := &entry.Entry{Op: op, Old: old, State: r, Drifted: op == entry.Refresh}
	if i := t.find(op, subject); i >= 0 {
		e.Operation = t.unexplained[subject.URN][i].number
		t.unexplained[subject.URN] = slices.Delete(t.unexplained[subject.URN], i, i+1)
	} else {
		e.Operation, e.Instant = t.series.newNumber(), true
	}
	e.SetSucceeded()
	t.series.add(e)
}

// find returns the index among the unexplained operations on r of one that would be the step op, or -1.
func (t *transition) find(op entry.Op, r *entry.Resource) int {
	return slices.IndexFunc(t.unexplained[r.URN], func(ended operation) bool {
		return ended.Type == op.Pending() && (!op.Deletes() || ended.Resource.ID == r.ID)
	})
}

// endWithoutChange ends an operation that has left no trace, unless a step has explained it.
func (t *transition) endWithoutChange(op operation) {
	urn, step := op.Resource.URN, entry.PendingOp(op.Type)
	if !slices.Contains(t.unexplained[urn], op) {
		return
	}
	// A recording leaves out a resource whose text is the same as before.
	for _, r := range t.series.holders[urn] {
		if !r.Delete && (step == entry.Read && r.External || step == entry.Update && !r.Custom) {
			t.succeed(step, r, r)
			return
		}
	}
	reason := &entry.Detail{Text: unexplainedFailure, URN: urn, Severity: entry.Error}
	t.series.add(&entry.Entry{Kind: entry.Message, Detail: reason})
	t.series.add(&entry.Entry{Kind: entry.Failure, Op: step, Old: op.Resource, Operation: op.number})
}
