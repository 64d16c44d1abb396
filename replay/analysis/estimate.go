package analysis

import (
	"fmt"
	"slices"
	"time"

	"stacktail/journal/entry"
	"stacktail/journal/plain"
	"stacktail/replay"
)

// Estimate is how much longer a run will take.
type Estimate struct {
	Left time.Duration
	// Inferred is true if the longest chain has a dependency that only earlier runs tell of.
	Inferred bool
	// AtLeast is true if some of the work could not be counted: the run has no plan or has
	// failed, or a step is far over its time, or its time or its dependencies are not known.
	AtLeast bool
}

// String claims no more precision than there is: "about 2m left".
func (e Estimate) String() string {
	degree := "about"
	if e.AtLeast {
		degree = "at least"
	}
	return degree + " " + roughly(e.Left) + " left"
}

func roughly(d time.Duration) string {
	switch minutes := d.Round(time.Minute); {
	case d < 20*time.Second:
		return plain.Duration(max(time.Second, d.Round(time.Second)))
	case d < 100*time.Second:
		return plain.Duration(d.Round(5 * time.Second))
	case minutes < time.Hour:
		return fmt.Sprintf("%.0fm", minutes.Minutes())
	default:
		return plain.Duration(minutes)
	}
}

// Left estimates the rest of a run from its longest remaining chain. elapsed
// is as [replay.Moment.Elapsed] gives it. With no evidence there is no estimate.
func (e *Experience) Left(o *replay.Overview, elapsed replay.Ticks) (estimate Estimate, known bool) {
	if o.Epoch.Preview || !o.Epoch.Timed || o.Closed() || o.Result() != "" {
		return Estimate{}, false
	}
	e.notes.prepare(o)
	f := &forecast{Experience: e, Overview: o, now: elapsed, firstBegin: elapsed}
	f.tasks = make([]task, len(o.Standings))
	f.isPartial = !o.Epoch.Planned || o.Count(replay.Failed) > 0
	nodes := o.History().Nodes()
	for _, node := range nodes {
		f.addWork(node)
	}
	var last ending
	for _, node := range nodes {
		last = later(last, f.made(node))
	}
	if o.Epoch.Format.DeletesLast {
		last = f.deletedInWaves(last)
	} else {
		for _, node := range nodes {
			last = later(last, f.removed(node))
		}
	}
	last = later(last, f.throttled())
	if last.at <= elapsed {
		return Estimate{}, false
	}
	return Estimate{Left: duration(last.at - elapsed), Inferred: last.inferred, AtLeast: f.isPartial}, true
}

// ending is the time at which a chain ends, or has ended.
type ending struct {
	at       replay.Ticks
	inferred bool
}

func later(a, b ending) ending {
	if b.at > a.at {
		return b
	}
	return a
}

// task is the work on one resource: what makes or changes it, and then the deletes that wait for its users.
type task struct{ making, removing phase }

type phase struct {
	// begun is when the steps that have begun end, and rest is the length of those that have not.
	begun, rest replay.Ticks
	hasBegun    bool
	// end is set once visited is. On a cycle it is read too early, and counts as nothing.
	visited bool
	end     ending
}

func (t *task) phaseOf(op *replay.Operation) *phase {
	if op.Op.Deletes() && op.Effect() != replay.Replaced {
		return &t.removing
	}
	return &t.making
}

// forecast plays the rest of a run, in which each step takes its usual time.
type forecast struct {
	*Experience
	*replay.Overview
	// firstBegin is when the first step that takes time began, or else now.
	now, firstBegin replay.Ticks
	tasks           []task
	// work is the sum of all that is left to do.
	work      replay.Ticks
	isPartial bool
	// hasQueue is true if a step has been free to begin for a while, and has not.
	hasQueue bool
}

func (f *forecast) addWork(node *replay.Node) {
	t, begun := &f.tasks[node.ID], f.OperationsOf(node)
	for _, op := range begun {
		if op.Changes() {
			p := t.phaseOf(op)
			p.begun = max(p.begun, f.endOf(op))
			// A refresh, or the delete that makes way for a replacement, does not wait for dependencies.
			isPrelude := op.Op == entry.Refresh || p == &t.making && op.Op.Deletes()
			p.hasBegun = p.hasBegun || !isPrelude
		}
	}
	// After a failure an engine may begin nothing more.
	if f.Standings[node.ID].Done() && !f.Standings[node.ID].Doomed() || f.Count(replay.Failed) > 0 {
		return
	}
	for _, planned := range f.PlanFor(node) {
		isLike := func(op *replay.Operation) bool { return stepKind(op) == stepKind(planned) || op.Op == entry.Same }
		if !takesTime(planned) || slices.ContainsFunc(begun, isLike) {
			continue
		}
		usual := f.noteOf(planned)
		t.phaseOf(planned).rest += usual.length
		f.work += usual.length
		f.isPartial = f.isPartial || !usual.known
	}
}

func (f *forecast) endOf(op *replay.Operation) replay.Ticks {
	from, to := f.Extent(op, f.now)
	if !takesTime(op) {
		return from
	}
	f.firstBegin = min(f.firstBegin, from)
	if f.Outcome(op) != replay.InProgress {
		return to
	}
	usual := f.noteOf(op)
	f.isPartial = f.isPartial || !usual.known || IsFarOver(duration(to-from), duration(usual.length))
	end := max(from+usual.length, f.now)
	f.work += end - f.now
	return end
}

// made is when the resource is ready for those that need it.
func (f *forecast) made(node *replay.Node) ending {
	p := &f.tasks[node.ID].making
	if p.visited {
		return p.end
	}
	p.visited = true
	var free ending
	if !p.hasBegun {
		needs, inferred, known := f.needsOf(node)
		for _, need := range needs {
			free = later(free, f.made(need))
		}
		free.inferred = free.at > f.now && (free.inferred || inferred)
		f.isPartial = f.isPartial || !known && p.rest > 0
		if known {
			f.noteQueue(p.rest, free)
		}
	}
	return f.finish(p, free)
}

// removed is when the resource's deletes are over. Those of its users come first.
func (f *forecast) removed(node *replay.Node) ending {
	p := &f.tasks[node.ID].removing
	if p.visited {
		return p.end
	}
	p.visited = true
	var free ending
	if !p.hasBegun && p.rest > 0 {
		free = f.made(node)
		for _, user := range node.Dependents() {
			free = later(free, later(f.made(user), f.removed(user)))
		}
		f.noteQueue(p.rest, free)
	}
	return f.finish(p, free)
}

func (f *forecast) finish(p *phase, free ending) ending {
	p.end = later(free, ending{at: p.begun})
	if p.rest > 0 {
		p.end.at = max(p.end.at, f.now) + p.rest
	}
	return p.end
}

// noteQueue takes work that has not begun, and the time from which it was free to.
func (f *forecast) noteQueue(rest replay.Ticks, free ending) {
	// An engine takes a moment between the end of one step and the begin of the next.
	const handOver = 2000
	f.hasQueue = f.hasQueue || rest > 0 && max(free.at, f.firstBegin) < f.now-handOver
}

// throttled is the end of a run that may only do so many things at once, which shows in a queue.
func (f *forecast) throttled() ending {
	if !f.hasQueue {
		return ending{}
	}
	timing := Timing{Moment: f.Moment, Elapsed: f.now, Operations: f.Operations()}
	return ending{at: f.now + f.work/replay.Ticks(max(1, timing.Concurrency(1)[0]))}
}
