package replay

import (
	"cmp"
	"fmt"
	"strings"

	"stacktail/journal"
)

func (h *History) reportMissingBase() {
	if h.epoch.missingBase {
		return
	}
	h.epoch.missingBase = true
	h.add(Finding{
		Code: MissingBase, Severity: journal.Warning, Position: h.now,
		What: "the journal refers to a base that was not given",
		Advice: "Resources that the run did not touch are missing; name the `pulumi stack export` from before the run first, " +
			"as in `stacktail base.json journal.jsonl`.",
	}, foldAlways, "")
}

func (h *History) reportBadReference(fault string) {
	// An entry's references may be looked up more than once.
	if h.epoch.lastBadReference == h.now {
		return
	}
	h.epoch.lastBadReference = h.now
	h.add(Finding{
		Code: BadReference, Severity: journal.Error, Position: h.now, Node: h.steps[h.now].Node,
		What:   fmt.Sprintf("entry %d %s", h.Sequence(h.now), fault),
		Advice: "The state from here on may be wrong; check that the base is the one from just before this run.",
	}, foldMany, "")
}

func (h *History) reportIntegrity(f *fault) {
	if h.epoch.missingBase {
		return // Every reference into the base would be one.
	}
	finding := Finding{
		Code: IntegrityError, Severity: journal.Error, Position: h.now,
		What:   fmt.Sprintf("entry %d breaks the state: %s", h.Sequence(h.now), f.rule),
		Advice: "Pulumi refuses to load such a state; look at the entries before, or run `pulumi state repair` if the stack itself has it.",
	}
	if h.now == h.epoch.Start {
		finding.What = "the base is broken: " + f.rule
	}
	if f.of != nil {
		finding.Node, finding.URN = f.of.slot.instance.Node, f.of.home.urn
	}
	h.add(finding, foldAlways, "")
}

const aliasAdvice = "References to that name cannot be resolved with certainty; correct the aliases in the program."

func (h *History) reportAliasClash(alias, first string, second *version) {
	h.addOnce(Finding{
		Code: AliasConflict, Severity: journal.Error, Position: h.now, Node: second.slot.instance.Node, URN: second.resource.URN,
		What: fmt.Sprintf("%s and %s both claim the alias %s", first, second.resource.URN, alias), Advice: aliasAdvice,
	})
}

func (h *History) reportAliasCycle(n *name) {
	h.addOnce(Finding{
		Code: AliasConflict, Severity: journal.Error, Position: h.now, Node: n.node, URN: n.urn,
		What: fmt.Sprintf("aliases form a cycle: %s stands for %s, which leads back to it", n.urn, n.target().urn), Advice: aliasAdvice,
	})
}

// addOnce is for a condition that later entries come across again.
func (h *History) addOnce(f Finding) {
	if h.epoch.reported[f.What] {
		return
	}
	h.epoch.reported[f.What] = true
	h.add(f, foldMany, "")
}

func (h *History) reportUnsafeDelete(op *Operation, users []Edge) {
	const named = 3
	var names []string
	for _, user := range users[:min(len(users), named)] {
		names = append(names, user.Instance.Node.Name(h.now))
	}
	if len(users) > named {
		names = append(names, fmt.Sprintf("%d more", len(users)-named))
	}
	f := Finding{
		Code: UnsafeDelete, Severity: journal.Warning, Position: h.now, Node: op.Node, label: op.Node.Name(h.now),
		What:   fmt.Sprintf("%s was deleted while still required by %s", op.Node.Name(h.now), strings.Join(names, ", ")),
		Advice: "What required it may be broken until it is updated; run `pulumi up` again, and check it.",
	}
	if op.beforeReplacing() {
		f.Severity, f.Advice = journal.Info, "It is deleted before it is replaced, so they are without it until the replacement exists."
	}
	h.add(f, foldMany, "")
}

func (h *History) reportFailure(op *Operation) {
	f := Finding{
		Code: OperationFailed, Severity: journal.Error, Position: h.now, Node: op.Node,
		What:   fmt.Sprintf("the operation of entry %d failed", h.Sequence(op.Begin)),
		Advice: "What depends on it does not run; fix the cause and run Pulumi again.",
	}
	if op.Node != nil {
		f.What = fmt.Sprintf("%s: %s failed", op.Node.Name(h.now), op.Doing())
	}
	if op.Error != "" {
		f.What += ": " + op.Error
	}
	h.add(f, foldNever, "")
}

// reportFailedRun covers a run that failed in its program, a policy or the engine.
func (h *History) reportFailedRun() {
	p := h.epoch
	result := p.result.latest()
	if p.hasFailure || result != journal.Failed && (result != "" || p.firstError == 0) {
		return
	}
	p.hasFailure = true
	f := Finding{
		Code: OperationFailed, Severity: journal.Error, Position: cmp.Or(p.firstError, h.now), since: h.now, What: "the run failed",
		Advice: "No operation on a resource failed, so look at the program's output.",
	}
	if step := h.steps[f.Position]; p.firstError != 0 {
		f.What, f.Node = f.What+": "+h.Mask(step.Entry.Detail.Text), step.Node
		if strings.HasSuffix(f.What, " canceled") {
			f.Advice = "Pulumi was interrupted, and reports that as a failure; run it again to finish."
		}
	}
	h.add(f, foldNever, "")
}

// Remedy says how to resolve a pending operation of a type.
func Remedy(pendingType string) string {
	if pendingType == creating {
		return "The resource may exist without being in the state; look for it, then run " +
			"`pulumi refresh --import-pending-creates URN --import-pending-creates ID` if it does, " +
			"or `pulumi refresh --clear-pending-creates` if not."
	}
	return "The resource may differ from the state; run `pulumi refresh`."
}

func (h *History) reportAbandoned(op *Operation) {
	h.add(Finding{
		Code: PendingOperation, Severity: journal.Warning, Position: op.Begin, since: h.now, Node: op.Node, URN: op.pending.Resource.URN,
		What: fmt.Sprintf("%s: %s began and never ended", op.Node.Name(h.now), op.Doing()), Advice: Remedy(op.pending.Type),
	}, foldNever, "")
}

func (h *History) reportInherited(f *pendingFact) {
	what := fmt.Sprintf("%s: %s was left pending by an earlier run", journal.NameOf(f.Resource.URN), f.Type)
	// A write entry repeats those of the base that it replaces.
	if key := what + f.Resource.URN; !h.epoch.reported[key] {
		h.epoch.reported[key] = true
		h.add(Finding{
			Code: PendingOperation, Severity: journal.Warning, Position: h.now, Node: f.node, URN: f.Resource.URN,
			What: what, Advice: Remedy(f.Type),
		}, foldNever, "")
	}
}
