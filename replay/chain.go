package replay

import (
	"slices"

	"stacktail/journal/entry"
)

// chainLinker gives each operation, as it begins, the longest chain of finished
// operations that it had to wait for. The critical path is then only a walk back.
type chainLinker struct {
	*cursor
	// longest ends the longest finished chain of steps that are not deletes.
	longest, lastEnded *Operation
}

func (cl *chainLinker) reset() { cl.longest, cl.lastEnded = nil, nil }

func (cl *chainLinker) link(op *Operation) {
	op.Follows, op.Lead, op.Inferred = nil, 0, false
	cl.considerAll(op, op.Node)
	needs, knowledge := op.Node.Needs(cl.now)
	switch {
	case op.Op == entry.Refresh:
		needs = nil
	case knowledge == NotKnown && op.Node.Role != entry.Root:
		// What ended just before it began is most likely what it waited for.
		cl.consider(op, cl.lastEnded)
		needs, op.Inferred = nil, op.Follows != nil
	case op.Op.Deletes():
		needs = op.Node.dependents
	}
	for _, node := range needs {
		cl.considerAll(op, node)
	}
	if op.Op.Deletes() && !op.makesWay() && cl.epoch.Format.DeletesLast {
		cl.consider(op, cl.longest)
	}
}

func (cl *chainLinker) considerAll(op *Operation, node *Node) {
	for _, other := range slices.Backward(node.operations) {
		if other.Begin <= cl.epoch.Start {
			break
		}
		cl.consider(op, other)
	}
}

// consider makes op follow other, if that has ended and its chain is the longest so far.
func (cl *chainLinker) consider(op, other *Operation) {
	if other == nil || other == op || other.Planned || other.End > op.Begin {
		return
	}
	lead := other.Length(other.to)
	if op.Follows == nil || lead > op.Lead || lead == op.Lead && other.End > op.Follows.End {
		op.Follows, op.Lead = other, lead
	}
}

func (cl *chainLinker) ended(op *Operation) {
	if op.Begin < op.End {
		cl.lastEnded = op
	}
	if !op.Op.Deletes() && (cl.longest == nil || op.Length(op.to) >= cl.longest.Length(cl.longest.to)) {
		cl.longest = op
	}
}
