package replay

import (
	"slices"

	"stacktail/journal/entry"
)

// Standing is a node's place and status at one position.
type Standing struct {
	// Parent is the ID of the parent's node, or -1. The stack's own resource is no one's parent.
	Parent int32
	Status Status
	Role   entry.Role
	flags  standingFlags
}

type standingFlags uint8

const (
	// expected and done feed the progress.
	expected standingFlags = 1 << iota
	done
	reached
	doomed
	notStarted
	hasOldCopy
	deletedFirst
)

func (f standingFlags) when(holds bool) standingFlags {
	if holds {
		return f
	}
	return 0
}

// Reached is true once the run has come to the resource, which then waits for nothing more.
func (s Standing) Reached() bool { return s.flags&reached != 0 }

// Doomed is true if a delete is still to come for one of its instances.
func (s Standing) Doomed() bool { return s.flags&doomed != 0 }

// Done is true once the run has nothing more to do for the resource.
func (s Standing) Done() bool { return s.flags&done != 0 }

type standingFact struct {
	interval
	node int32
	Standing
}

// standingSet records the standing of every node over time, in one flat list.
type standingSet struct {
	*cursor
	nodes *nodeSet

	facts []standingFact
}

func (ss *standingSet) restate(node *Node) {
	standing := ss.standingOf(node)
	if node.standing > 0 {
		open := &ss.facts[node.standing-1]
		if open.Standing == standing {
			return
		}
		open.to, node.standing = ss.now, 0
		defer ss.countChild(open.Parent, -1)
	}
	if standing.Status != Absent {
		ss.facts = push(ss.facts, standingFact{interval{ss.now, never}, node.ID, standing})
		node.standing = int32(len(ss.facts))
		ss.countChild(standing.Parent, 1)
	}
}

// countChild keeps a folder in the stack for as long as anything is in it.
func (ss *standingSet) countChild(parentID, change int32) {
	if parentID >= 0 && ss.nodes.all[parentID].Role == entry.Folder {
		ss.nodes.all[parentID].children += change
		ss.restate(ss.nodes.all[parentID])
	}
}

func (ss *standingSet) standingOf(node *Node) Standing {
	w, p := ss.workSoFar(node), ss.epoch
	s := Standing{Parent: -1, Role: node.Role}
	if parent := ss.nodes.parentOf(node); parent != nil && parent != node && parent.Role != entry.Root {
		s.Parent = parent.ID
	}
	isOld := func(i *Instance) bool { return i.State(never).Delete }
	isPendingReplacement := func(i *Instance) bool {
		r := i.State(never)
		return r.PendingReplacement && !r.Retained && !r.External // Those were never really deleted.
	}
	// What is only said to be unchanged was never work, and so is no progress.
	isFinished := (w.reached || w.succeeded || !w.did.Quiet()) && w.running == 0 && len(w.plan) == 0
	awaitsReplacement := w.deletedFirst != nil || slices.ContainsFunc(node.live, isPendingReplacement)
	oldCopy := slices.ContainsFunc(node.live, isOld)

	s.flags = expected.when(w.planned || w.reached) | reached.when(w.reached) |
		done.when(isFinished || p.Preview && w.planned) |
		doomed.when(oldCopy || slices.ContainsFunc(w.plan, func(op *Operation) bool { return op.Op.Deletes() })) |
		notStarted.when(!p.Preview && !w.began && w.failure == nil && !awaitsReplacement && plannedChange(w.plan) != nil) |
		hasOldCopy.when(oldCopy) | deletedFirst.when(awaitsReplacement)
	s.Status = ss.statusOf(node, w, s.flags)
	return s
}

func (ss *standingSet) statusOf(node *Node, w *work, flags standingFlags) Status {
	p := ss.epoch
	switch {
	case w.failure != nil:
		return Failed
	case w.awaited:
		return Awaited
	case w.running > 0 && p.isOpen():
		return Running
	case w.abandoned:
		return Interrupted
	case p.Preview && len(w.plan) > 0:
		return plannedStatus(w.plan)
	case w.inherited != nil && w.inherited.to == never && w.did.Quiet() && len(w.plan) == 0:
		return Interrupted
	case flags&deletedFirst != 0 && p.isOpen() && (w.deletedFirst != nil || len(w.plan) > 0):
		return AwaitingReplacement
	case flags&deletedFirst != 0:
		return NotRecreated
	case flags&hasOldCopy != 0:
		return OldCopy
	case flags&notStarted != 0:
		return NotStarted
	case len(node.live) == 0 && w.did.isWork() && w.did != Retained:
		return Deleted
	case w.did != Absent:
		return w.did
	case len(node.live) > 0 || len(w.plan) > 0 || node.children > 0:
		return Idle
	default:
		return Absent
	}
}

func plannedStatus(plan []*Operation) (status Status) {
	for _, op := range plan {
		status = graver(status, op.Effect())
	}
	return status
}

// plannedChange returns the first step of plan that changes something, or nil.
func plannedChange(plan []*Operation) *Operation {
	if i := slices.IndexFunc(plan, func(op *Operation) bool { return op.Effect().isWork() }); i >= 0 {
		return plan[i]
	}
	return nil
}
