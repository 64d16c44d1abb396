package replay

import (
	"cmp"
	"slices"

	"stacktail/journal"
	"stacktail/journal/entry"
)

// replayer takes the epochs and entries of a log in order, and hands each to the parts that it concerns.
type replayer struct {
	*cursor
	*state
	dependencies *dependencyTracker
	reporter     *reporter
	gaps         *gapTracker
	operator     *operator
	judge        *judge

	epochs []*Epoch
	// hasShedOutput is true if the log had to shed lines, and was not merely asked to.
	hasShedOutput bool
}

// newReplayer makes the parts, and gives each the others that it uses.
func newReplayer(log *journal.Log) *replayer {
	c := &cursor{now: -1}
	masks := &masker{redactor: log.Redactor()}
	names, list := &nameIndex{cursor: c}, &resourceList{cursor: c}
	reports := &reporter{cursor: c, masker: masks, lastBadReference: -1}
	nodes := &nodeSet{cursor: c, names: names, list: list}
	standings := &standingSet{cursor: c, nodes: nodes}
	rules := &verifier{cursor: c, list: list, names: names, reporter: reports, faultOf: map[*version]*fault{}}
	dependencies := &dependencyTracker{cursor: c, names: names, nodes: nodes, unsettled: map[*Instance]bool{}}
	pending := &pendingSet{cursor: c, nodes: nodes, reporter: reports}
	gaps := &gapTracker{cursor: c, reporter: reports}
	names.nodes, names.verifier, names.reporter = nodes, rules, reports
	list.names, list.nodes, list.verifier = names, nodes, rules
	list.dependencies, list.pending, list.reporter = dependencies, pending, reports
	operations := &operator{
		cursor: c, list: list, names: names, nodes: nodes, dependencies: dependencies,
		pending: pending, reporter: reports, gaps: gaps, chains: &chainLinker{cursor: c, nodes: nodes},
	}
	re := &replayer{
		cursor: c, state: &state{list, names, rules, nodes, standings, pending, masks},
		dependencies: dependencies, reporter: reports, gaps: gaps, operator: operations,
		judge: &judge{cursor: c, nodes: nodes, operator: operations, reporter: reports},
	}
	re.reserve(log)
	return re
}

// reserve sizes the long lists for the usual run, which has two entries for each
// resource, as growing them would leave several times their size as garbage.
func (re *replayer) reserve(log *journal.Log) {
	size, entries := 0, 0
	for _, p := range log.Epochs {
		entries += len(p.Entries) + 1
		if p.Base != nil {
			size = max(size, len(p.Base.Resources))
		}
	}
	size = usualRun(size)
	entries = max(entries, 2*size)
	re.steps = make([]Step, 0, entries)
	re.names.byURN, re.names.changed = make(map[string]*name, size), make([]*name, 0, size)
	re.nodes.all, re.nodes.touched = make([]*Node, 0, size), make([]*Node, 0, size)
	re.verifier.suspects = make([]*version, 0, size)
	re.standings.facts = make([]standingFact, 0, size+entries)
	re.list.versions = make([]*version, 0, size+entries/2)
}

// usualRun is room for the operations of a run on a base: one for each resource, and some more for what is new.
func usualRun(resources int) int { return resources + resources/8 }

func (re *replayer) reserveForRun(size int) {
	re.epoch.operations = make([]*Operation, 0, size)
	re.epoch.involved = slices.Grow(re.epoch.involved, size)
	re.list.fresh, re.list.produced = make([]*slot, 0, size), make(map[int64]*slot, size)
}

func (re *replayer) catchUp(log *journal.Log) {
	re.hasShedOutput = log.HasShedOutput()
	for i := max(0, len(re.epochs)-1); i < len(log.Epochs); i++ {
		source := log.Epochs[i]
		if i == len(re.epochs) {
			re.beginEpoch(source, stateAfterCommand(log.Epochs[i:]))
		}
		re.extendEpoch(source)
		if i < len(log.Epochs)-1 || log.Complete || source.Final != nil || source.Exit != nil {
			re.finishEpoch()
		}
		if i < len(log.Epochs)-1 {
			re.judge.takeNextRun()
		} else if log.Complete {
			re.judge.takeEndOfInput()
		}
	}
}

// stateAfterCommand returns the final state of the recording that the first of the epochs is in, or nil.
func stateAfterCommand(epochs []*journal.EpochRecords) *entry.Snapshot {
	for _, p := range epochs {
		if p.Header == nil || p.Header != epochs[0].Header {
			break
		}
		if p.Final != nil {
			return p.Final
		}
	}
	return nil
}

func (re *replayer) beginEpoch(source *journal.EpochRecords, afterCommand *entry.Snapshot) {
	before := re.epoch
	p := &Epoch{
		Number: len(re.epochs) + 1, Start: re.now + 1, planFrom: re.now + 1, base: source.Base, final: source.Final,
		closed: never, notDestroy: never, firstPending: len(re.pending.facts),
	}
	p.afterCommand = afterCommand
	re.epochs, re.epoch = append(re.epochs, p), p
	re.describeEpoch(source)
	re.advance(Step{})
	re.operator.reset()
	re.gaps.reset()
	re.judge.reset()
	if before != nil {
		p.Stack = cmp.Or(p.Stack, before.Stack)
		re.reporter.reportReset(source, before)
		for _, node := range before.involved {
			re.nodes.touch(node)
		}
		before.involved, before.finalByURN = nil, nil
	}
	if source.Graph != nil {
		p.Graph = newStepGraph(source.Graph)
	} else if before != nil && before.Preview {
		p.Graph = before.Graph
	}
	if p.final != nil && (!p.Format.Exact || len(source.Entries) == 0) {
		p.finalByURN = make(map[string][]*entry.Resource, len(p.final.Resources))
		for _, r := range p.final.Resources {
			p.finalByURN[r.URN] = append(p.finalByURN[r.URN], r)
		}
	}
	if p.base != nil {
		re.list.loadBase(p.base)
		re.reserveForRun(usualRun(len(p.base.Resources)))
	} else if before != nil {
		re.list.inheritBase()
	}
	if before != nil && before.Preview && !p.Preview && !p.Format.StatesItsPlan {
		re.operator.adoptPlan(before)
	}
	re.settle()
}

// describeEpoch copies what the log may learn of an epoch as it grows.
func (re *replayer) describeEpoch(source *journal.EpochRecords) {
	p := re.epoch
	p.Format, p.Source, p.Preview = source.Format, source.Source, source.Preview
	p.Header, p.Exit, p.hasEntries = source.Header, source.Exit, source.HasEntries
	p.Stack = cmp.Or(source.Stack, cmp.Or(source.Header, new(entry.Header)).Stack, p.Stack)
}

func (re *replayer) extendEpoch(source *journal.EpochRecords) {
	re.describeEpoch(source)
	for p := re.epoch; ; p.applied++ {
		re.reporter.takeNotices(source.Notices)
		if p.applied == len(source.Entries) {
			return
		}
		e := source.Entries[p.applied]
		re.apply(e, source.FollowsShed[e.Seq])
	}
}

// apply takes an entry, and whether the log has shed the lines of output before it.
func (re *replayer) apply(e *entry.Entry, followsShed bool) {
	p, previous := re.epoch, re.steps[re.now]
	if previous.Entry == nil {
		p.Timed = e.Time > 0
		re.steps[re.now].Clock = e.Time
	}
	re.advance(Step{Entry: e, Clock: max(previous.Clock, e.Time)})
	if !followsShed {
		re.gaps.checkSequence(previous.Entry, e)
	} else if re.hasShedOutput {
		re.reporter.reportShedOutput()
	}
	re.gaps.checkBeginning(e)

	ofOperation := e.Kind.OfOperation()
	if !p.started && (e.Format.Exact || ofOperation && !e.Planning) {
		re.startRun()
	}
	switch {
	case ofOperation && re.operator.isSkippedCreate(e):
	case ofOperation && e.Planning:
		re.operator.plan(e)
	default:
		if ofOperation || e.Kind == entry.Summary {
			re.dependencies.declareFromGraph()
		}
		re.dispatch(e)
	}
	re.settle()
}

// startRun is called at the first entry from which the state is no longer the base.
func (re *replayer) startRun() {
	re.epoch.started = true
	re.pending.dropPendingButCreates()
	if metadata := re.list.metadataAt(never); metadata != nil {
		re.list.setMetadata(metadata.ForRun())
	}
	if !re.epoch.Format.Exact {
		re.list.inexact.set(re.now, true)
	}
}

func (re *replayer) dispatch(e *entry.Entry) {
	switch e.Kind {
	case entry.Begin:
		re.operator.begin(e)
	case entry.Success, entry.Failure, entry.Refreshed:
		re.operator.end(e)
	case entry.Outputs:
		re.operator.outputs(e)
	case entry.Mark:
		re.list.mark(re.list.find(e, e.MarkDelete, nil), markedDelete)
		re.list.mark(re.list.find(e, e.MarkPending, nil), markedPending)
	case entry.Write:
		re.list.write(e.Change().Snapshot)
	case entry.Rebuild:
		re.list.rebuild()
	case entry.Migrate:
		re.list.migrate(e.Change().Migration)
	case entry.Summary:
		if e.Planning == re.epoch.Preview || !e.Format.StatesItsPlan {
			re.judge.takeSummary(e)
		}
	case entry.End:
		re.endRun()
	case entry.Message:
		re.judge.takeMessage(e)
	case entry.Note:
		re.operator.note(e)
	case entry.Unknown:
		re.reporter.reportUnknown(e.Detail.Text, nil)
	case entry.Amend, entry.Prelude:
	}
	// Where nothing marks the end of a run, its outcome does.
	isOutcome := e.Kind == entry.Summary && !e.Planning || e.Kind == entry.Message && e.Detail.Result != ""
	if e.Format.EndsWithoutSummary && isOutcome {
		re.endRun()
	}
	if change := e.Change(); change != nil && change.Amend != nil {
		re.amend(e.Detail.Text, change)
	}
}

func (re *replayer) endRun() {
	re.epoch.ended, re.epoch.hasEnd = true, true
	// A final state may yet show what became of the operations that have no end.
	if re.epoch.final == nil {
		re.closeEpoch()
	}
}

func (re *replayer) amend(what string, change *entry.Change) {
	p := re.epoch
	if change.OnlyOnce {
		if p.amended[what] {
			re.reporter.reportSecondAmendment(what)
			return
		}
		if p.amended == nil {
			p.amended = map[string]bool{}
		}
		p.amended[what] = true
	}
	re.list.setMetadata(change.Amend(re.list.metadataAt(never)))
}

// finishEpoch is called when no more entries can come, and again when a recording's exit does.
func (re *replayer) finishEpoch() {
	if !re.epoch.reconciled && re.epoch.finalByURN != nil {
		re.epoch.reconciled = true
		re.reconcile()
	}
	re.closeEpoch()
}

// closeEpoch settles what the end of the run shows. It may be called more than once.
func (re *replayer) closeEpoch() {
	p := re.epoch
	if p.Exit != nil {
		p.ended = true
		re.judge.takeExit(p.Exit)
	}
	if p.isOpen() {
		p.closed = re.now
		re.operator.abandonOperations()
		re.operator.dropNeedlessUpdates()
		re.judge.reportOutages()
	}
	re.judge.reportFailures()
	re.settle()
}

// settle brings everything that is derived up to date with the current step.
func (re *replayer) settle() {
	re.names.settleNames()
	re.verifier.verify()
	re.nodes.settleNodes(re.standings.restate)
}
