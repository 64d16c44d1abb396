package analysis

import (
	"cmp"
	"slices"
	"time"

	"stacktail/replay"
)

// Period is a part of an epoch's axis.
type Period struct{ From, To replay.Ticks }

// Timing says where the time of an epoch went.
type Timing struct {
	replay.Moment
	// Elapsed is the length of the axis.
	Elapsed    replay.Ticks
	Operations []*replay.Operation
	// CriticalPath is the longest chain of operations that had to follow each other.
	CriticalPath []*replay.Operation
	// Inferred is true if a link of the path comes from the order of the entries,
	// because dependencies were not known.
	Inferred bool
	// Idle lists the periods in which no operation ran, in order.
	Idle []Period

	// loadChanges is worked out when it is first asked for.
	loadChanges []int32
}

// Time analyses the operations up to a moment; now is as for [replay.Moment.Elapsed].
func Time(m replay.Moment, now time.Time) *Timing {
	t := &Timing{Moment: m, Elapsed: m.Elapsed(now), Operations: m.Operations()}
	if m.Epoch.Preview {
		return t
	}
	var last *replay.Operation
	var longest, busyUntil replay.Ticks
	for _, op := range t.Operations {
		from, to := m.Extent(op, t.Elapsed)
		if length := op.Length(to); length >= longest {
			last, longest = op, length
		}
		if from > busyUntil {
			t.Idle = append(t.Idle, Period{busyUntil, from})
		}
		busyUntil = max(busyUntil, to)
	}
	if busyUntil < t.Elapsed {
		t.Idle = append(t.Idle, Period{busyUntil, t.Elapsed})
	}
	for op := last; op != nil; op = op.Follows {
		t.Inferred = t.Inferred || op.Inferred
		if op.Changes() {
			t.CriticalPath = append(t.CriticalPath, op)
		}
	}
	slices.Reverse(t.CriticalPath)
	return t
}

// IsCritical reports whether op is on the critical path.
func (t *Timing) IsCritical(op *replay.Operation) bool {
	byBegin := func(other *replay.Operation, begin replay.Position) int { return cmp.Compare(other.Begin, begin) }
	i, _ := slices.BinarySearchFunc(t.CriticalPath, op.Begin, byBegin)
	return i < len(t.CriticalPath) && t.CriticalPath[i] == op
}

// Took is how long op ran, or has run.
func (t *Timing) Took(op *replay.Operation) replay.Ticks {
	from, to := t.Extent(op, t.Elapsed)
	return to - from
}

// IdleTotal is the length of all idle periods.
func (t *Timing) IdleTotal() (total replay.Ticks) {
	for _, period := range t.Idle {
		total += period.To - period.From
	}
	return total
}

// Slowest returns up to n operations that took any time, slowest first.
func (t *Timing) Slowest(n int) []*replay.Operation {
	slowest := make([]*replay.Operation, 0, n+1)
	least := replay.Ticks(0)
	for _, op := range t.Operations {
		took := t.Took(op)
		if took <= least {
			continue
		}
		i, _ := slices.BinarySearchFunc(slowest, took, func(other *replay.Operation, took replay.Ticks) int {
			return cmp.Or(cmp.Compare(took, t.Took(other)), -1)
		})
		slowest = slices.Insert(slowest, i, op)
		if len(slowest) >= n {
			slowest = slowest[:n]
			least = t.Took(slowest[n-1])
		}
	}
	return slowest
}

// Concurrency divides the axis into columns, and returns the most operations
// that ran at once in each.
func (t *Timing) Concurrency(columns int) []int {
	peaks := make([]int, columns)
	if columns == 0 {
		return peaks
	}
	running, column := 0, 0
	for i, change := range t.changesOfLoad() {
		// This is Column without its division, which was a fifth of a frame of the timeline.
		reached := t.Tick(t.Epoch.Start+replay.Position(i)) * replay.Ticks(columns)
		for column < columns-1 && reached >= replay.Ticks(column+1)*max(t.Elapsed, 1) {
			column++
			peaks[column] = running
		}
		running += int(change)
		peaks[column] = max(peaks[column], running)
	}
	for column++; column < columns; column++ {
		peaks[column] = running
	}
	return peaks
}

// changesOfLoad says, for each position of the epoch so far, how many more operations run after it than before.
// Positions are exact where a coarse clock is not.
func (t *Timing) changesOfLoad() []int32 {
	if t.loadChanges == nil {
		start := t.Epoch.Start
		t.loadChanges = make([]int32, t.Position-start+1)
		for _, op := range t.Operations {
			t.loadChanges[op.Begin-start]++
			if op.End <= t.Position {
				t.loadChanges[op.End-start]--
			}
		}
	}
	return t.loadChanges
}

// Column returns which of columns equal parts of the axis a tick falls in.
func (t *Timing) Column(tick replay.Ticks, columns int) int {
	return max(0, min(columns-1, int(float64(tick)*float64(columns)/float64(max(t.Elapsed, 1)))))
}

// CriticalNodes lists the resources along the critical path.
func (t *Timing) CriticalNodes() []*replay.Node {
	nodes := make([]*replay.Node, len(t.CriticalPath))
	for i, op := range t.CriticalPath {
		nodes[i] = op.Node
	}
	return slices.Compact(nodes)
}
