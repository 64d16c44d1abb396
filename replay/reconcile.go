package replay

import (
	"cmp"
	"slices"

	"stacktail/journal/entry"
)

// finalStateNote is the text of the entry that stands for the state after a run.
const finalStateNote = "the state after the run"

// reconcile compares what the entries of an inexact format have reported with
// the state that was taken after them. Where the two differ, the state wins.
func (re *replayer) reconcile() {
	p := re.epoch
	if p.Format.Inferred {
		re.adoptFinalState()
		return
	}
	missed := re.missedSteps()
	if len(missed) > 0 || p.applied == 0 {
		re.advanceToFinalState()
	}
	var nodes []*Node
	for _, e := range missed {
		re.list.inexact.set(re.now, true)
		op := re.operator.catchUp(e)
		switch isEdit := e.Op == entry.Same || e.Op == entry.Import || e.Op == entry.Refresh; {
		case re.judge.isExplained(op.Node):
			re.operator.uncount(op) // The engine has counted all the steps that there were.
		case !isEdit || !p.Format.OmitsStateEdits:
			nodes = append(nodes, op.Node)
		}
		re.names.settleNames()
	}
	re.pending.closePending(func(f *pendingFact) bool { return f.ofBase && p.isSettled(f) })
	re.judge.takeFinalState(nodes)
}

// advanceToFinalState gives it a position of its own, so that what the entries said can still be seen.
func (re *replayer) advanceToFinalState() {
	note := &entry.Entry{Format: re.epoch.Format, Seq: re.sequence(re.now) + 1, Kind: entry.Note}
	note.Detail = &entry.Detail{Text: finalStateNote}
	re.advance(Step{Entry: note, Clock: re.steps[re.now].Clock})
}

// adoptFinalState ends entries that were worked out from states with the last of those, in its own order.
func (re *replayer) adoptFinalState() {
	p := re.epoch
	re.list.save()
	re.settle()
	re.advanceToFinalState()
	re.list.replaceBase(p.final.Resources, nil)
	re.list.trustBase()
	re.list.setMetadata(p.final.Metadata)
	re.pending.closePending(func(f *pendingFact) bool { return f.ofBase && p.isSettled(f) })
}

// missedSteps makes an entry for each change that the final state shows and that no entry reported.
func (re *replayer) missedSteps() (missed []*entry.Entry) {
	p := re.epoch
	if p.Preview && p.Header == nil {
		return nil // It changed nothing, so the state after it is only the next base.
	}
	matched, known := map[*slot]bool{}, len(re.list.base)
	for _, r := range p.final.Resources {
		if e := re.missedStepOf(r, matched); e != nil {
			missed = append(missed, e)
		}
	}
	for _, s := range slices.Concat(re.list.fresh, re.list.base) {
		// Not every engine keeps in its state what it has deleted and means to replace.
		if s.current != nil && !matched[s] && !s.current.resource.PendingReplacement {
			missed = append(missed, missedDelete(s.current.resource))
		}
	}
	re.names.settleNames()
	for _, s := range re.list.base[known:] {
		re.dependencies.requireAsInBase(s.current)
	}
	missed = joinRenames(missed)
	for _, e := range missed {
		e.Format, e.Kind, e.Instant = p.Format, entry.Success, true
		if p.Format.OmitsStateEdits && re.cannotBeALostStep(e) {
			asStateEdit(e)
		}
	}
	return missed
}

// joinRenames makes one step of a delete and a create of the same real thing.
func joinRenames(missed []*entry.Entry) []*entry.Entry {
	type thing struct{ typ, id string }
	deletes, joined := map[thing][]*entry.Entry{}, map[*entry.Entry]bool{}
	for _, e := range missed {
		if e.Op == entry.Delete && e.Old.ID != "" {
			key := thing{e.Old.Type, e.Old.ID}
			deletes[key] = append(deletes[key], e)
		}
	}
	for _, e := range missed {
		if e.Op != entry.Create || e.State.Delete {
			continue
		}
		key := thing{e.State.Type, e.State.ID}
		if candidates := deletes[key]; len(candidates) > 0 {
			renamed := *e.State
			renamed.SetAliases(candidates[0].Old.URN)
			e.Op, e.State, e.Old, e.Remove = entry.Same, &renamed, candidates[0].Old, candidates[0].Remove
			joined[candidates[0]], deletes[key] = true, candidates[1:]
		}
	}
	return slices.DeleteFunc(missed, func(e *entry.Entry) bool { return joined[e] })
}

// cannotBeALostStep is true of any difference after a run that succeeded. A run that did not may have
// left its planned steps half done, but it has listed them all, and takes no others.
func (re *replayer) cannotBeALostStep(e *entry.Entry) bool {
	p := re.epoch
	if p.result.latest() == entry.Succeeded {
		return true
	}
	node := re.nodes.nodeNamed(cmp.Or(e.State, e.Old).URN)
	hasSteps := node != nil && len(node.operations) > 0 && node.operations[len(node.operations)-1].Begin > p.Start
	return p.Planned && p.started && !hasSteps
}

// asStateEdit reads a difference as the unreported step that the run must have taken.
func asStateEdit(e *entry.Entry) {
	switch e.Op {
	case entry.Create:
		e.Op = entry.Import
	case entry.Delete:
		e.Op, e.Kind = entry.Refresh, entry.Refreshed
	default:
	}
}

// missedStepOf returns the step that gave the final state r, or nil if the entries account for it.
func (re *replayer) missedStepOf(r *entry.Resource, matched map[*slot]bool) *entry.Entry {
	var holders []*version
	if n := re.names.byURN[r.URN]; n != nil {
		holders = n.target().holders
	}
	i := slices.IndexFunc(holders, func(v *version) bool { return !matched[v.slot] && v.resource.ID == r.ID })
	if i < 0 {
		// An entry may report a resource without its ID.
		i = slices.IndexFunc(holders, func(v *version) bool {
			return !matched[v.slot] && v.resource.ID == "" && v.resource.Delete == r.Delete
		})
	}
	if i >= 0 {
		v := holders[i]
		matched[v.slot] = true
		switch known := v.resource; {
		case !known.LacksReferences && known.Modified != r.Modified && !re.nodes.wasReached(v.slot.instance.Node):
			return &entry.Entry{Op: entry.Update, State: r, Old: known, Remove: entry.Ref{By: entry.ByOld}}
		case known.ID != r.ID || known.Tainted != r.Tainted || r.Delete && !known.Delete:
			re.list.fill(v.slot, r)
		}
		if re.epoch.Format.StatesItsPlan {
			completePlanned(v, r)
		}
		return nil
	}
	if !re.list.hasBase.latest() && re.mayHaveBeenThere(r, len(holders)) {
		s := re.list.appendToBase(&Instance{Node: re.nodes.nodeFor(r, nil)})
		re.list.fill(s, r)
		matched[s] = true
		if w := s.instance.Node.work; w != nil && w.did == Deleted && !r.Delete {
			w.did = CleanedUp
		}
		return nil
	}
	if i := slices.IndexFunc(holders, func(v *version) bool { return !v.resource.Delete }); i >= 0 && !r.Delete {
		old := holders[i].resource
		return &entry.Entry{Op: entry.CreateReplacement, State: r, Old: old, MarkDelete: entry.Ref{By: entry.ByOld}}
	}
	return &entry.Entry{Op: entry.Create, State: r}
}

// completePlanned is for a format that reports a step with the state that was planned for it.
// What the plan could not know comes from the final state.
func completePlanned(v *version, final *entry.Resource) {
	for _, op := range v.slot.instance.Node.operations {
		if op.After == v.resource && !op.Planned && op.After.Raw.Exists() {
			v.resource = v.resource.WithOutputsOf(final)
			op.After = v.resource
		}
	}
}

// mayHaveBeenThere is for a resource of the final state that a run without a base has not shown.
func (re *replayer) mayHaveBeenThere(r *entry.Resource, namesakes int) bool {
	if r.Delete || namesakes == 0 && !re.nodes.isExpected(r.URN) {
		return true
	}
	// A format that does not say which instance a delete is about has deleted only old copies of it.
	node := re.nodes.nodeNamed(r.URN)
	return namesakes == 0 && re.epoch.Format.OmitsStateEdits && node.work != nil && node.work.did == Deleted
}

func missedDelete(r *entry.Resource) *entry.Entry {
	old := *r
	e := &entry.Entry{Op: entry.Delete, Old: &old, Remove: entry.Ref{By: entry.ByOld}}
	if r.Delete {
		e.Op = entry.DeleteReplaced
	}
	return e
}
