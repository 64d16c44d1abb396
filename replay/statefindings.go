package replay

import (
	"fmt"
	"math"

	"stacktail/journal/entry"
	"stacktail/journal/plain"
)

func (rp *reporter) reportMissingBase() {
	if rp.epoch.missingBase {
		return
	}
	rp.epoch.missingBase = true
	f := Finding{Code: MissingBase, Severity: entry.Warning, What: "the journal refers to a base that was not given"}
	rp.advise(&f, "Resources that the run did not touch are missing.", entry.Problem{Kind: entry.LacksBase})
	rp.add(f, foldAlways, "")
}

func (rp *reporter) reportBadReference(fault string) {
	// An entry's references may be looked up more than once.
	if rp.lastBadReference == rp.now {
		return
	}
	rp.lastBadReference = rp.now
	rp.add(Finding{
		Code: BadReference, Severity: entry.Error, Node: rp.steps[rp.now].Node,
		What:   fmt.Sprintf("entry %d %s", rp.sequence(rp.now), fault),
		Advice: "The state from here on may be wrong; check that the base is the one from just before this run.",
	}, foldMany, "")
}

func (rp *reporter) reportIntegrity(broken *fault) {
	if rp.epoch.missingBase {
		return // Every reference into the base would be one.
	}
	f := Finding{
		Code: IntegrityError, Severity: entry.Error,
		What: fmt.Sprintf("entry %d breaks the state: %s", rp.sequence(rp.now), broken.rule),
	}
	if rp.now == rp.epoch.Start {
		f.What = "the state that the run starts from is broken: " + broken.rule
	}
	if broken.of != nil {
		f.Node, f.URN = broken.of.slot.instance.Node, broken.of.home.urn
	}
	rp.advise(&f, "", entry.Problem{Kind: entry.BrokenState})
	rp.add(f, foldAlways, "")
}

func (rp *reporter) reportAliasConflict(node *Node, urn, what string) {
	rp.addOnce(what, Finding{
		Code: AliasConflict, Severity: entry.Error, Node: node, URN: urn, What: what,
		Advice: "References to that name cannot be resolved with certainty; correct the aliases in the program.",
	}, foldMany)
}

func (rp *reporter) reportUnsafeDelete(op *Operation, users []Edge) {
	name := op.Node.Name(rp.now)
	f := Finding{
		Code: UnsafeDelete, Severity: entry.Warning, Node: op.Node, label: name,
		What: fmt.Sprintf("%s was deleted while still required by %s", name, rp.nameUsers(users)),
	}
	if op.makesWay() {
		f.Severity = entry.Info
		f.Advice = "It is deleted before it is replaced, so they are without it until the replacement exists."
	} else {
		rp.advise(&f, "What required it may be broken until it is updated.", entry.Problem{Kind: entry.Unfinished})
	}
	rp.add(f, foldMany, "")
}

func (rp *reporter) reportNotRecreated(deleted *Operation) {
	f := Finding{
		Code: Outage, Severity: entry.Error, Position: deleted.End, since: rp.now, Node: deleted.Node,
		What: deleted.Node.Name(rp.now) + " was deleted and not recreated",
	}
	if deleted.subject != nil {
		if users := deleted.subject.RequiredBy(rp.now, math.MaxInt); len(users) > 0 {
			f.What += ", and is required by " + rp.nameUsers(users)
		}
	}
	rp.advise(&f, "It does not exist now, because the run did not make its replacement.",
		entry.Problem{Kind: entry.Unfinished})
	rp.add(f, foldNever, "")
}

func (rp *reporter) nameUsers(users []Edge) string {
	return rp.nameSome(len(users), func(i int) *Node { return users[i].Instance.Node })
}

func (rp *reporter) nameSome(count int, at func(int) *Node) string {
	const named = 5
	return plain.Some(count, named, func(i int) string { return at(i).Name(rp.now) })
}

func (rp *reporter) reportAbandoned(op *Operation) {
	f := Finding{
		Code: PendingOperation, Severity: entry.Warning, Position: op.Begin, since: rp.now,
		Node: op.Node, URN: op.pending.Resource.URN, Operation: op,
		What: fmt.Sprintf("%s: %s began and never ended", op.Node.Name(rp.now), op.Doing()),
	}
	problem := pendingProblem(op.pending, !rp.epoch.ended)
	problem.WasKilled = rp.epoch.Exit != nil && rp.epoch.Exit.Status > firstSignalStatus && !rp.epoch.hasEnd
	rp.advise(&f, "", problem)
	rp.add(f, foldNever, "")
}

// firstSignalStatus is what a shell adds to the number of the signal that killed a command.
const firstSignalStatus = 128

func pendingProblem(fact *pendingFact, mayBeRunning bool) entry.Problem {
	return entry.Problem{
		Kind: entry.LeftPending, Resource: fact.Resource, Op: entry.PendingOp(fact.Type), MayBeRunning: mayBeRunning,
	}
}

// reportInherited is for an operation that was pending before the epoch began.
// It may belong to a run that is still going, which nothing here must disturb.
func (rp *reporter) reportInherited(fact *pendingFact) {
	p := rp.epoch
	subject := fmt.Sprintf("%s: %s", rp.engine().ShortName(fact.Resource.URN), fact.Type)
	f := Finding{Code: PendingOperation, Severity: entry.Warning, Node: fact.node, URN: fact.Resource.URN}
	switch {
	case p.isSettled(fact):
		f.Severity, f.What = entry.Info, subject+" was pending before this run, and no longer is"
		f.Advice = "Nothing more needs doing to the state."
	case p.hasEntries:
		f.What = subject + " was left pending by an earlier run"
		rp.advise(&f, "", pendingProblem(fact, p.Preview))
	case p.Header != nil:
		f.What = subject + " is pending in the state"
		f.Advice = "Another run may be doing it now, so leave it alone until that run has ended."
	default:
		f.What = subject + " is pending in the state"
		rp.advise(&f, "", pendingProblem(fact, true))
	}
	// A write entry repeats those of the base that it replaces.
	rp.addOnce(fact.Type+fact.Resource.URN, f, foldNever)
}

// reportLeftovers is for a state without a run, where nothing else would mention what is unfinished in it.
func (rp *reporter) reportLeftovers(r *entry.Resource, node *Node) {
	terms, name := rp.epoch.Terms(), rp.engine().ShortName(r.URN)
	f := Finding{Severity: entry.Info, Node: node, label: name}
	switch {
	case r.Delete:
		f.Code, f.What = LeftBehind, fmt.Sprintf("%s: its %s is still in the state", name, terms.OldCopy)
		f.Advice = fmt.Sprintf("It was replaced and not deleted; the next %s deletes it.", terms.Update)
	case r.Tainted:
		f.Code, f.What = Tainted, name+" is tainted"
		f.Advice = fmt.Sprintf("It may be half made or broken; the next %s replaces it.", terms.Update)
	default:
		return
	}
	if r.ID != "" {
		f.What += " (" + rp.masker.maskToKeep(r.ID) + ")"
	}
	rp.add(f, foldMany, "")
}
