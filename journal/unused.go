package journal

import (
	"fmt"
	"slices"

	"stacktail/journal/entry"
)

// Why a file adds nothing.
const (
	notTheLast   = "a later state takes its place"
	notTheFinal  = "the run before it has its final state already, and no run follows"
	lacksEarlier = "to compare a state with a %s, name the state from before that too"
	sameAsBefore = "a %s changes nothing, and this lists the same resources as the state before it"
	ordersNoStep = "it is a graph, and no steps were named for it to order"
)

// ShareInputs reports whether two engines read the same files, so that what one wrote may pass for the other's.
func ShareInputs(a, b entry.Engine) bool { return a.Terms().Inputs == b.Terms().Inputs }

// spareInput is a file that was named outside any recording, and that nothing has used so far.
type spareInput struct {
	source string
	engine entry.Engine
	// stack is empty if the file does not say.
	stack string
}

// spareInputs keeps a file from being left out in silence.
type spareInputs struct {
	// states wait for a run to start from them. They are more than one only in a series.
	states []spareInput
	// graph is nil unless one waits for steps.
	graph *spareInput
}

func (l *Log) describeState(s *entry.Snapshot) spareInput {
	var alone EpochRecords
	alone.setBase(s)
	return spareInput{l.source, s.Format.Engine, alone.Stack}
}

// holdState notes that s has no use yet.
func (l *Log) holdState(s *entry.Snapshot) {
	isHeld := slices.ContainsFunc(l.spare.states, func(in spareInput) bool { return in.source == l.source })
	if l.header == nil && !s.OnlyBase && !isHeld {
		l.spare.states = append(l.spare.states, l.describeState(s))
	}
}

// supersedeStates is called when s takes the place of the states that are held.
func (l *Log) supersedeStates(s *entry.Snapshot) {
	for _, held := range l.spare.states {
		l.passOver(held, l.describeState(s), notTheLast)
	}
	l.spare.states = nil
}

// keepLastHeldState is called when a series of states turns out to be only the base of a run.
func (l *Log) keepLastHeldState() {
	for ; len(l.spare.states) > 1; l.spare.states = l.spare.states[1:] {
		l.passOver(l.spare.states[0], l.spare.states[len(l.spare.states)-1], notTheLast)
	}
}

// holdGraph notes that the open input has a graph.
func (l *Log) holdGraph(engine entry.Engine) {
	read := spareInput{source: l.source, engine: engine}
	if l.spare.graph != nil {
		l.passOver(*l.spare.graph, read, ordersNoStep)
	}
	l.spare.graph = nil
	if l.header == nil {
		l.spare.graph = &read
	}
}

// addGraph gives the current epoch its graph, unless the epoch is another engine's.
func (l *Log) addGraph(g *entry.Graph) {
	p, held := l.current(), l.spare.graph
	if held != nil && p.HasEntries && (!ShareInputs(held.engine, p.Format.Engine) || p.isOnlyStates()) {
		return
	}
	if p.HasEntries {
		l.spare.graph = nil
	}
	p.Graph = g
	l.Revision++
}

// reportSpareInputs is called at the end of the input, when no use can come any more.
func (l *Log) reportSpareInputs() {
	p := l.current()
	shown := spareInput{p.Source, p.Format.Engine, p.Stack}
	if p.isRun() {
		for _, held := range l.spare.states {
			l.passOver(held, shown, l.whyLastStateIsUnused(p))
		}
	}
	// A graph that stands alone is what is shown.
	if isAlone := p.Graph != nil && p.Base == nil && !p.HasEntries; l.spare.graph != nil && !isAlone {
		if !p.HasEntries && p.Base == nil {
			shown = spareInput{engine: l.spare.graph.engine}
		}
		l.passOver(*l.spare.graph, shown, ordersNoStep)
	}
	l.spare = spareInputs{}
	if len(l.unplaced) > 0 {
		l.placeNotices()
		l.Revision++
	}
}

func (l *Log) whyLastStateIsUnused(p *EpochRecords) string {
	switch preview := p.Format.Engine.Terms().Preview; {
	case !p.Preview || p.Header != nil || p.Final != l.nextBase:
		return notTheFinal
	case l.baseOfLastPreview() == nil:
		return fmt.Sprintf(lacksEarlier, preview)
	default:
		return fmt.Sprintf(sameAsBefore, preview)
	}
}

// passOver says that a file was left out in favour of another, unless something has been said against it already.
func (l *Log) passOver(unused, used spareInput, reason string) {
	notice := entry.Notice{Kind: entry.Foreign, Source: unused.source}
	switch {
	case unused.source == used.source || l.isMismatched(unused.source):
		return
	case !ShareInputs(unused.engine, used.engine):
		notice.Reason = fmt.Sprintf("it is %s's, and %s is %s's",
			unused.engine.Terms().Title, used.source, used.engine.Terms().Title)
	case unused.stack != "" && used.stack != "" && unused.stack != used.stack:
		notice.Reason = fmt.Sprintf("it is of the stack %s, and %s is of %s", unused.stack, used.source, used.stack)
	default:
		notice.Kind, notice.Reason = entry.Superfluous, reason
	}
	l.unplaced = append(l.unplaced, notice)
}

func (l *Log) isMismatched(source string) bool {
	isAgainst := func(n entry.Notice) bool { return n.Kind == entry.Mismatched && n.Source == source }
	return slices.ContainsFunc(l.current().Notices, isAgainst)
}
