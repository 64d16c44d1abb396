package replay

import (
	"cmp"
	"slices"
	"time"

	"stacktail/journal"
	"stacktail/journal/plain"
)

// Ticks is a length on an epoch's axis: milliseconds if it is timed, and entries if not.
type Ticks int64

// tick places a position on the axis of its epoch.
func (h *History) tick(p *Epoch, at Position) Ticks {
	if p.Timed {
		return Ticks(h.steps[at].Clock - h.steps[p.Start].Clock)
	}
	return Ticks(at - p.Start)
}

// Length writes a length in the epoch's unit.
func (p *Epoch) Length(t Ticks) string {
	if p.Timed {
		return plain.Duration(time.Duration(t) * time.Millisecond)
	}
	return plain.Count(int(t), "entry", "entries")
}

// Elapsed is the moment's place on the axis. For a run that is still going, pass
// the present time, so that clocks move between entries; else pass the zero time.
func (m Moment) Elapsed(now time.Time) Ticks {
	elapsed := m.history.tick(m.Epoch, m.Position)
	if m.Epoch.Timed && !now.IsZero() && !m.Closed() {
		elapsed = max(elapsed, Ticks(now.UnixMilli()-m.history.steps[m.Epoch.Start].Clock))
	}
	return elapsed
}

// Extent is where op lies on the axis. One that has not ended reaches to elapsed.
func (m Moment) Extent(op *Operation, elapsed Ticks) (from, to Ticks) {
	if op.End <= m.Position {
		elapsed = op.to
	}
	return op.from, elapsed
}

// weight is what op adds to the length of a chain.
func (op *Operation) weight(to Ticks) Ticks {
	if !op.Changes() {
		return 0
	}
	return to - op.from
}

// link finds the longest chain of finished operations that op had to wait for.
func (h *History) link(op *Operation) {
	p := h.epoch
	op.follows, op.lead, op.inferred = nil, 0, false
	consider := func(other *Operation) {
		if other == nil || other == op || other.Begin <= p.Start || other.End > op.Begin {
			return
		}
		if lead := other.length(); op.follows == nil || lead > op.lead || lead == op.lead && other.End > op.follows.End {
			op.follows, op.lead = other, lead
		}
	}
	considerAll := func(node *Node) {
		for _, other := range slices.Backward(node.operations) {
			if other.Begin <= p.Start {
				break
			}
			consider(other)
		}
	}
	considerAll(op.Node)
	needs, knowledge := op.Node.Needs(h.now)
	switch {
	case op.Op == journal.Refresh:
	case knowledge == NotKnown && !op.Node.isStack:
		// What ended just before it began is most likely what it waited for.
		consider(p.lastEnded)
		op.inferred = op.follows != nil
	case op.Op.Deletes():
		needs = op.Node.dependents
		fallthrough
	default:
		for _, node := range needs {
			considerAll(node)
		}
	}
	// Deletes start only when the program is done, unless they make way for a replacement.
	if op.Op.Deletes() && !op.beforeReplacing() {
		consider(p.heaviest)
	}
}

// length is that of the chain that ends with a finished operation.
func (op *Operation) length() Ticks { return op.lead + op.weight(op.to) }

func (h *History) ended(op *Operation) {
	p := h.epoch
	if op.Begin < op.End {
		p.lastEnded = op
	}
	if !op.Op.Deletes() && (p.heaviest == nil || op.length() >= p.heaviest.length()) {
		p.heaviest = op
	}
}

// Stretch is a part of an epoch's axis.
type Stretch struct{ From, To Ticks }

// Timing says where the time of an epoch went.
type Timing struct {
	Moment
	// Elapsed is the length of the axis.
	Elapsed    Ticks
	Operations []*Operation
	// CriticalPath is the longest chain of operations that had to follow each other.
	CriticalPath []*Operation
	// Inferred is true if a link of the path comes from the order of events,
	// because dependencies were not known.
	Inferred bool
	// Idle lists the stretches in which no operation ran, in order.
	Idle []Stretch
}

// Timing analyses the operations so far; now is as for [Moment.Elapsed].
func (m Moment) Timing(now time.Time) *Timing {
	t := &Timing{Moment: m, Elapsed: m.Elapsed(now), Operations: m.Operations()}
	if m.Epoch.Preview {
		return t
	}
	var last *Operation
	var longest, busyUntil Ticks
	for _, op := range t.Operations {
		from, to := m.Extent(op, t.Elapsed)
		if length := op.lead + op.weight(to); length >= longest {
			last, longest = op, length
		}
		if from > busyUntil {
			t.Idle = append(t.Idle, Stretch{busyUntil, from})
		}
		busyUntil = max(busyUntil, to)
	}
	if busyUntil < t.Elapsed {
		t.Idle = append(t.Idle, Stretch{busyUntil, t.Elapsed})
	}
	for op := last; op != nil; op = op.follows {
		if t.Inferred = t.Inferred || op.inferred; op.Changes() {
			t.CriticalPath = append(t.CriticalPath, op)
		}
	}
	slices.Reverse(t.CriticalPath)
	return t
}

// IsCritical reports whether op is on the critical path.
func (t *Timing) IsCritical(op *Operation) bool {
	begun := upTo(t.CriticalPath, op.Begin, func(op *Operation) Position { return op.Begin })
	return len(begun) > 0 && begun[len(begun)-1] == op
}

// Took is how long op ran, or has run.
func (t *Timing) Took(op *Operation) Ticks {
	from, to := t.Extent(op, t.Elapsed)
	return to - from
}

// Load says how busy the run was: "At most 8 operations ran at once; idle for 3s".
func (t *Timing) Load() string {
	load := "At most " + plain.Count(t.Concurrency(1)[0], "operation", "operations") + " ran at once"
	if idle := t.IdleTotal(); idle > 0 {
		load += "; idle for " + t.Epoch.Length(idle)
	}
	return load
}

// IdleTotal is the length of all idle stretches.
func (t *Timing) IdleTotal() (total Ticks) {
	for _, s := range t.Idle {
		total += s.To - s.From
	}
	return total
}

// Slowest returns up to n operations that took any time, slowest first.
func (t *Timing) Slowest(n int) []*Operation {
	slowest := make([]*Operation, 0, n+1)
	least := Ticks(0)
	for _, op := range t.Operations {
		if took := t.Took(op); took > least {
			i, _ := slices.BinarySearchFunc(slowest, took, func(other *Operation, took Ticks) int {
				return cmp.Or(cmp.Compare(took, t.Took(other)), -1)
			})
			if slowest = slices.Insert(slowest, i, op); len(slowest) >= n {
				slowest = slowest[:n]
				least = t.Took(slowest[n-1])
			}
		}
	}
	return slowest
}

// Concurrency divides the axis into columns, and returns the most operations
// that ran at once in each.
func (t *Timing) Concurrency(columns int) []int {
	// Counted by position, which is exact where a coarse clock is not.
	start := t.Epoch.Start
	changes := make([]int32, t.Position-start+2)
	for _, op := range t.Operations {
		changes[op.Begin-start]++
		changes[min(op.End, t.Position+1)-start]--
	}
	peaks := make([]int, columns)
	running, column := 0, 0
	for at := start; at <= t.Position && columns > 0; at++ {
		for next := t.Column(t.history.tick(t.Epoch, at), columns); column < next; {
			column++
			peaks[column] = running
		}
		running += int(changes[at-start])
		peaks[column] = max(peaks[column], running)
	}
	for column++; column < columns; column++ {
		peaks[column] = running
	}
	return peaks
}

// Column returns which of columns equal parts of the axis a tick falls in.
func (t *Timing) Column(tick Ticks, columns int) int {
	return max(0, min(columns-1, int(float64(tick)*float64(columns)/float64(max(t.Elapsed, 1)))))
}

// CriticalNodes lists the resources along the critical path.
func (t *Timing) CriticalNodes() []*Node {
	nodes := make([]*Node, len(t.CriticalPath))
	for i, op := range t.CriticalPath {
		nodes[i] = op.Node
	}
	return slices.Compact(nodes)
}
