package replay

import (
	"slices"
)

// Status is where a resource stands in an epoch.
type Status uint8

// The statuses. From Unchanged to Replaced, a later one outweighs an earlier.
const (
	// Absent: the node is not part of the stack at this position.
	Absent Status = iota
	// Idle: it exists, and the run has not come to it.
	Idle
	Unchanged
	Drifted
	Renamed
	// CleanedUp: an old copy of it was deleted.
	CleanedUp
	Updated
	Imported
	// Gone: a refresh found that it no longer exists.
	Gone
	Created
	Replaced
	Deleted
	// OldCopy: an instance that was replaced still awaits its delete.
	OldCopy
	// AwaitingReplacement: it was deleted first, and its replacement is not made yet.
	AwaitingReplacement
	// NotStarted: the preview planned a change that has not begun.
	NotStarted
	Running
	// Interrupted: an operation on it began and never ended.
	Interrupted
	Failed
	statusCount
)

func (s Status) String() string {
	return [statusCount]string{
		"absent", "untouched", "unchanged", "drifted", "renamed", "old copy deleted", "updated", "imported",
		"gone", "created", "replaced", "deleted", "old copy remains", "awaiting replacement", "not started",
		"running", "interrupted", "failed",
	}[s]
}

// Quiet reports whether the status is of no interest until someone asks.
func (s Status) Quiet() bool { return s <= Unchanged }

// Standing is a node's place and status at one position.
type Standing struct {
	// Parent is the ID of the parent's node, or -1. The stack's own resource is no one's parent.
	Parent int32
	Status Status
	// counted and done feed the progress; reached is false while it may still be waiting.
	counted, done, reached bool
	// doomed is true if a delete is still to come for one of its instances.
	doomed bool
	// outstanding is true if a change that was planned for it has not begun.
	outstanding bool
}

type standingFact struct {
	span
	node int32
	Standing
}

func (h *History) restate(node *Node) {
	standing := h.standingOf(node)
	if node.standing > 0 {
		open := &h.standings[node.standing-1]
		if open.Standing == standing {
			return
		}
		open.to, node.standing = h.now, 0
	}
	if standing.Status != Absent {
		h.standings = append(h.standings, standingFact{span{h.now, never}, node.ID, standing})
		node.standing = int32(len(h.standings))
	}
}

func (h *History) standingOf(node *Node) Standing {
	w := node.work
	if w == nil || w.epoch != h.epoch {
		w = &work{}
	}
	s := Standing{Parent: -1, Status: h.statusOf(node, w), reached: w.reached, counted: w.planned || w.reached}
	if parent := h.nodeNamed(node.parent); parent != nil && parent != node && !parent.isStack {
		s.Parent = parent.ID
	}
	s.done = (w.reached || w.did != Absent) && w.running == 0 && len(w.plan) == 0 || h.epoch.Preview && w.planned
	s.outstanding = !h.epoch.Preview && plannedChange(w.plan) != nil
	s.doomed = slices.ContainsFunc(w.plan, func(op *Operation) bool { return op.Op.Deletes() }) ||
		slices.ContainsFunc(node.live, func(i *Instance) bool { return i.State(never).Delete })
	return s
}

func (h *History) statusOf(node *Node, w *work) Status {
	holds := func(test func(*version) bool) bool {
		return slices.ContainsFunc(node.live, func(i *Instance) bool { return test(i.versions.latest()) })
	}
	switch {
	case w.failed:
		return Failed
	case w.running > 0 && h.epoch.closed == never:
		return Running
	case w.running > 0 && node.operations[len(node.operations)-1].pending != nil:
		return Interrupted
	case h.epoch.Preview && len(w.plan) > 0:
		return plannedStatus(w.plan)
	case w.inherited != nil && w.inherited.to == never && w.did <= Unchanged && len(w.plan) == 0:
		return Interrupted
	case holds(func(v *version) bool { return v.resource.PendingReplacement }):
		return AwaitingReplacement
	case holds(func(v *version) bool { return v.resource.Delete }):
		return OldCopy
	case plannedChange(w.plan) != nil:
		return NotStarted
	case len(node.live) == 0 && w.did != Absent && w.did != Gone && w.did != Unchanged:
		return Deleted
	case w.did != Absent:
		return w.did
	case len(node.live) > 0 || len(w.plan) > 0:
		return Idle
	default:
		return Absent
	}
}

func plannedStatus(plan []*Operation) (status Status) {
	for _, op := range plan {
		status = max(status, op.Effect())
	}
	return status
}

// plannedChange returns the first step of plan that changes something, or nil.
func plannedChange(plan []*Operation) *Operation {
	if i := slices.IndexFunc(plan, func(op *Operation) bool { return op.result() > Renamed && op.result() != Gone }); i >= 0 {
		return plan[i]
	}
	return nil
}

// Overview is the standing of every node at one position.
type Overview struct {
	Moment
	// Standings is indexed by node ID.
	Standings []Standing
	// Urgent lists the IDs of the nodes that failed, were interrupted or are
	// running, in that order, and within each the oldest first.
	Urgent []int32
	// Counts is indexed by [Status].
	Counts [statusCount]int
	// Done of Total resources have been dealt with. Without a plan, Total grows
	// as new resources appear.
	Done, Total int
}

// Overview takes one pass over a flat list, so that it can be done for every frame.
func (m Moment) Overview() *Overview {
	o := &Overview{Moment: m, Standings: make([]Standing, len(m.history.nodes))}
	var urgent [Failed - Running + 1][]int32
	for i := range m.history.standings {
		f := &m.history.standings[i]
		if f.from > m.Position {
			break
		}
		if f.to <= m.Position {
			continue
		}
		o.Standings[f.node] = f.Standing
		o.Counts[f.Status]++
		if f.Status >= Running {
			urgent[Failed-f.Status] = append(urgent[Failed-f.Status], f.node)
		}
		if f.counted || f.done || !m.Epoch.Planned {
			o.Total++
		}
		if f.done {
			o.Done++
		}
	}
	o.Urgent = slices.Concat(urgent[:]...)
	return o
}

// Node returns the node with an ID.
func (m Moment) Node(id int32) *Node { return m.history.nodes[id] }

// Status is the node's status.
func (o *Overview) Status(node *Node) Status { return o.Standings[node.ID].Status }

// Describe names the node's status, and the step that it is at.
func (o *Overview) Describe(node *Node) string {
	status, op := o.Status(node), o.Subject(node)
	switch {
	case op == nil && status == Interrupted:
		return "pending from an earlier run"
	case op == nil:
		return status.String()
	case status == Failed:
		return op.Doing() + " failed"
	case status == Running:
		return op.Doing()
	case status == Interrupted && o.Outcome(op) == Abandoned:
		return "interrupted while " + op.Doing()
	case status == Interrupted:
		return "pending from an earlier run"
	case status == NotStarted && op.Effect() == Replaced:
		return "replace " + o.Word(status)
	case status == NotStarted:
		return op.Op.String() + " " + o.Word(status)
	default:
		return o.Word(status)
	}
}

// Word names a status as it applies to the epoch: "created", or in a preview "to be created".
func (m Moment) Word(status Status) string {
	switch {
	case m.Epoch.Preview && status == CleanedUp:
		return "old copy to be deleted"
	case m.Epoch.Preview && status >= Renamed && status <= Deleted && status != Gone:
		return "to be " + status.String()
	case status == NotStarted && m.Closed():
		return "never started"
	default:
		return status.String()
	}
}

// Glyph is the mark that stands for the status, so that colour never has to.
func (s Status) Glyph() string {
	return [statusCount]string{
		" ", " ", "·", "≈", "→", "-", "~", "=", "?", "+", "±", "-", "±", "±", "○", "●", "!", "✖",
	}[s]
}
