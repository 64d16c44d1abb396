package journal

import (
	"cmp"
	"slices"

	"stacktail/journal/entry"
)

// What the entries of a series say of themselves.
const (
	limitsOfStates = "This is worked out from states, which hold no plan or messages; " +
		"a quick step shows only by what it left."
	unexplainedFailure = "it is no longer pending and has changed nothing; a state does not say why"
)

// isSucceededBy reports whether the epoch holds only states, of the stack that s is a state of.
func (p *EpochRecords) isSucceededBy(s *entry.Snapshot) bool {
	if p.Base == nil || p.isRun() || p.Header != nil || s.OnlyBase || !ShareInputs(p.Base.Format.Engine, s.Format.Engine) {
		return false
	}
	var later EpochRecords
	later.setBase(s)
	return p.Stack == "" || later.Stack == "" || p.Stack == later.Stack
}

// addLaterState adds the changes that lead to s.
func (l *Log) addLaterState(p *EpochRecords, s *entry.Snapshot) {
	if p.states == nil {
		// With a state after it, what is pending in the first belongs to the run that is shown.
		first, settled := p.Base, *p.Base
		settled.Pending, settled.Format = nil, s.Format // The first may be too empty to show whose it is.
		p.Base = &settled
		l.beginSeries(p)
		p.states.latest = &settled
		p.states.advanceTo(first)
	}
	p.Source = l.source
	p.states.advanceTo(s)
}

// followPreviewWithChanges shows a last state that a preview, which changes nothing, does not account for.
func (l *Log) followPreviewWithChanges() {
	base, later := l.baseOfLastPreview(), l.nextBase
	if base == nil || later == nil {
		return
	}
	var start EpochRecords
	start.setBase(base)
	isMismatched := func(held spareInput) bool { return l.isMismatched(held.source) }
	if !start.isSucceededBy(later) || slices.ContainsFunc(l.spare.states, isMismatched) {
		return // The changes would be those from one project to another.
	}
	if planned := intentOf(l.last()); planned.showsBetween(base, later) {
		l.nextBase = base
		p := l.beginEpoch(Exported)
		p.intent = planned
		l.addLaterState(p, later)
	}
}

// baseOfLastPreview is nil unless the input ends with previews that are in no recording, and that start from a state.
func (l *Log) baseOfLastPreview() *entry.Snapshot {
	hasFailed := func(e *entry.Entry) bool { return e.Kind == entry.Summary && e.Detail.Result == entry.Failed }
	for _, p := range slices.Backward(l.Epochs) {
		switch {
		case !p.Preview || p.Header != nil:
			return nil
		case p.Base == nil:
		case p.Base.OnlyBase && slices.ContainsFunc(p.Entries, hasFailed):
			return nil // A preview that failed may know only part of the state.
		default:
			return p.Base
		}
	}
	return nil
}

// addChange adds a change that a recorder has seen.
func (l *Log) addChange(change *entry.StateChange) {
	p := l.current()
	l.begun = true
	if l.header == nil || l.boundary != Opened || p.Base == nil || p.HasEntries && p.states == nil {
		const reason = "it is a change to a state that is not there"
		l.unplaced = append(l.unplaced, entry.Notice{Kind: entry.Unusable, Source: l.source, Reason: reason})
		return
	}
	if p.states == nil {
		l.beginSeries(p)
		p.states.refreshes = l.header.Command == entry.Refresh.String()
	}
	p.states.apply(change)
}

func (l *Log) beginSeries(p *EpochRecords) {
	state := p.Base.Format
	p.HasEntries = true
	p.Format = &entry.Format{
		Name: "series of states", Engine: state.Engine, Rules: state.Rules, FirstSequence: 1,
		Inferred: true, UnnamedSteps: true,
	}
	p.states = &stateSeries{epoch: p, holders: groupByURN(p.Base.Resources), running: map[string][]operation{}}
	for _, inherited := range p.Base.Pending {
		urn := inherited.Resource.URN
		p.states.running[urn] = append(p.states.running[urn], operation{Pending: inherited})
	}
	l.Revision++
}

// keepLatestState is called when something other than a state follows states, of which the last is then its base.
func (l *Log) keepLatestState() {
	p := l.last()
	if p == nil || !p.isOnlyStates() {
		return
	}
	l.keepLastHeldState()
	p.setBase(p.states.latest)
	p.states, p.Entries, p.HasEntries, p.highest = nil, nil, false, -1
	for i := range p.Notices {
		p.Notices[i].After = -1
	}
	l.Revision++
}

// stateSeries turns the successive states of one stack into the entries of an epoch.
type stateSeries struct {
	epoch *EpochRecords
	// latest is nil in a recording, which has only the changes.
	latest *entry.Snapshot
	// refreshes is true if the run only looks, so that what changes is drift.
	refreshes bool

	// holders are the resources of the latest state by their URNs, and running its pending operations.
	holders map[string][]*entry.Resource
	running map[string][]operation
	// operations counts those that have been given a number.
	operations int64
	time       int64
}

// operation is one that was seen pending.
type operation struct {
	entry.Pending
	// number is 0 if an earlier run left it, so that it has no entries.
	number int64
}

// is takes an operation on the same URN. Only a delete keeps its ID: the others get theirs while still pending.
func (o operation) is(p entry.Pending) bool {
	return o.Type == p.Type && (p.Type != entry.Delete.Pending() || o.Resource.ID == p.Resource.ID)
}

func groupByURN(resources []*entry.Resource) map[string][]*entry.Resource {
	groups := make(map[string][]*entry.Resource, len(resources))
	for _, r := range resources {
		groups[r.URN] = append(groups[r.URN], r)
	}
	return groups
}

// advanceTo takes a whole state, which is a change to everything.
func (s *stateSeries) advanceTo(state *entry.Snapshot) {
	change := &entry.StateChange{Part: state}
	for _, r := range s.latest.Resources {
		change.Gone = append(change.Gone, r.URN)
	}
	for _, p := range s.latest.Pending {
		change.Settled = append(change.Settled, p.Resource.URN)
	}
	s.latest = state
	s.apply(change)
}

func (s *stateSeries) apply(change *entry.StateChange) {
	s.time = max(0, min(change.Time, entry.LatestTime))
	if len(s.epoch.Entries) == 0 {
		s.add(&entry.Entry{Kind: entry.Message, Detail: &entry.Detail{Text: limitsOfStates}})
	}
	begun, ended := s.comparePending(change)
	before := s.replaceHolders(change)
	newTransition(s, before, change.Part.Resources, ended).narrate()
	for _, p := range begun {
		s.begin(p)
	}
	if result := entry.ParseResult(string(change.Result)); result != "" {
		s.add(&entry.Entry{Kind: entry.Summary, Detail: &entry.Detail{Result: result, Unchanged: change.Unchanged}})
	}
}

// replaceHolders applies a change to the resources, and returns those that it replaces.
func (s *stateSeries) replaceHolders(change *entry.StateChange) (before []*entry.Resource) {
	release := func(urn string) {
		before = append(before, s.holders[urn]...)
		delete(s.holders, urn)
	}
	for _, urn := range change.Gone {
		release(urn)
	}
	for _, r := range change.Part.Resources {
		release(r.URN)
	}
	for _, r := range change.Part.Resources {
		s.holders[r.URN] = append(s.holders[r.URN], r)
	}
	return before
}

// comparePending leaves in running the operations that go on.
func (s *stateSeries) comparePending(change *entry.StateChange) (begun []entry.Pending, ended []operation) {
	earlier := map[string][]operation{}
	urns := slices.Clone(change.Settled)
	for _, p := range change.Part.Pending {
		urns = append(urns, p.Resource.URN)
	}
	for _, urn := range urns {
		earlier[urn] = append(earlier[urn], s.running[urn]...)
		delete(s.running, urn)
	}
	for _, p := range change.Part.Pending {
		if p.Type == entry.Delete.Pending() && p.Resource.PendingReplacement && !p.Resource.Delete {
			continue // It is done: the mark may be saved a moment before the operation is cleared.
		}
		urn := p.Resource.URN
		i := slices.IndexFunc(earlier[urn], func(o operation) bool { return o.is(p) })
		if i < 0 {
			begun = append(begun, p)
			continue
		}
		s.running[urn] = append(s.running[urn], earlier[urn][i])
		earlier[urn] = slices.Delete(earlier[urn], i, i+1)
	}
	for _, operations := range earlier {
		ended = append(ended, operations...)
	}
	ended = slices.DeleteFunc(ended, func(o operation) bool { return o.number == 0 })
	slices.SortFunc(ended, func(a, b operation) int { return cmp.Compare(a.number, b.number) })
	return begun, ended
}

func (s *stateSeries) begin(p entry.Pending) {
	e := &entry.Entry{Kind: entry.Begin, Op: entry.PendingOp(p.Type), State: p.Resource, Operation: s.newNumber()}
	if e.Op == entry.NoOp {
		return // It is from a newer engine, and what it leaves will show.
	}
	if e.Op == entry.Update && len(s.holders[p.Resource.URN]) == 0 {
		e.Old = s.formerSelf(p.Resource)
		e.State = renamedFrom(e.Old, e.State)
	}
	s.running[p.Resource.URN] = append(s.running[p.Resource.URN], operation{p, e.Operation})
	s.add(e)
}

// formerSelf finds the resource that an update is renaming, or returns nil. The update may not have its ID yet.
func (s *stateSeries) formerSelf(r *entry.Resource) (found *entry.Resource) {
	for _, holders := range s.holders {
		for _, old := range holders {
			candidate := *r
			candidate.ID = cmp.Or(r.ID, old.ID)
			if old.Delete || r.ID == "" && r.Created == 0 || identityOf(old) != identityOf(&candidate) {
				continue
			}
			if found != nil {
				return nil
			}
			found = old
		}
	}
	return found
}

func (s *stateSeries) newNumber() int64 {
	s.operations++
	return s.operations
}

func (s *stateSeries) add(e *entry.Entry) {
	e.Format, e.Seq, e.Time = s.epoch.Format, s.epoch.nextSequence(), s.time
	s.epoch.insert(e)
}
