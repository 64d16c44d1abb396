package tofu

import (
	"slices"
	"strings"

	"stacktail/journal/entry"
	"stacktail/journal/plain"
)

// takeDiagnostic knows that errors come only when the run is over, which no other line says of one that fails.
func (t *translator) takeDiagnostic(d *wireDiagnostic) {
	message := entry.Detail{Severity: entry.Warning, URN: d.Address, Text: plain.Uncoloured(d.text())}
	if d.Severity == "error" {
		t.stream.hasError = true
		mayAccuse := t.stream.isApplying && !t.stream.isInterrupted
		if d.Address == "" && mayAccuse {
			message.URN = t.soleSuspect(d)
		}
		if message.URN == "" && !t.stream.isInterrupted {
			message.URN = t.unendedRead()
		}
		isOfStep := t.blame(message.URN)
		t.endUnreported()
		message.Severity, message.Result = entry.Error, entry.Failed
		if t.stream.isInterrupted {
			message.Result = entry.Canceled
			message.OnlyVerdict = d.Address == "" && d.Detail == ""
		}
		// Nothing has failed while it is merely planned, so such an error is the run's.
		if d.Address != "" && !isOfStep && !mayAccuse {
			message.URN, message.Text = "", d.Address+": "+message.Text
		}
	}
	t.say(message)
}

// soleSuspect returns the address that an error without one must be about, or "". Such an error
// names its block, but neither the module nor the key, so all other instances have to be ruled out.
func (t *translator) soleSuspect(d *wireDiagnostic) (suspect string) {
	for _, address := range t.instancesNamed(d.resourceName()) {
		switch {
		case !t.mayHaveRaised(address, d):
		case suspect != "":
			return ""
		default:
			suspect = address
		}
	}
	return suspect
}

// mayHaveRaised knows that a precondition keeps its step from beginning, and that a postcondition follows its
// step. Both are checked on an instance that has no step, too.
func (t *translator) mayHaveRaised(address string, d *wireDiagnostic) bool {
	isPrecondition := d.Summary == "Resource precondition failed"
	isPostcondition := d.Summary == "Resource postcondition failed"
	switch {
	case !isPrecondition && !isPostcondition || !t.plan.changesLive(address):
		return true
	case !slices.ContainsFunc(t.plan.live(address).actions, makesState):
		return false
	default:
		return t.objects.at(address).hasApplied == isPostcondition
	}
}

// instancesNamed lists the addresses, in any module, of the blocks with a name such as aws_vpc.main.
func (t *translator) instancesNamed(name string) []string {
	if t.stream.instancesByName == nil {
		for _, c := range t.plan.changes {
			t.objects.at(c.address) // One that was never begun has no objects yet.
		}
		index := map[string][]string{}
		for address, at := range t.objects {
			if block := blockOf(resourceOf(address)); at.live != nil || t.plan.changesLive(address) {
				index[block] = append(index[block], address)
			}
		}
		t.stream.instancesByName = index
	}
	return t.stream.instancesByName[name]
}

// resourceName turns a heading such as resource "aws_vpc" "main" into aws_vpc.main. It is "" for any other block.
func (d *wireDiagnostic) resourceName() string {
	if d.Snippet == nil {
		return ""
	}
	switch words := strings.Fields(strings.ReplaceAll(d.Snippet.Context, `"`, "")); {
	case len(words) != 3:
		return ""
	case words[0] == "resource":
		return strings.Join(words[1:], ".")
	case words[0] == "data":
		return strings.Join(words, ".")
	default:
		return ""
	}
}

// unendedRead returns the address of a read that is still running, or "". One that fails
// reports no end, and its error may have no address.
func (t *translator) unendedRead() string {
	for _, c := range t.plan.changes {
		if at := t.objects[c.address]; at != nil && len(at.running) > 0 && at.running[0].action == readAction {
			return c.address
		}
	}
	return ""
}

// blame fails a step at an address that an error names, if none has failed there, and reports whether one now has.
func (t *translator) blame(address string) bool {
	at := t.objects[address]
	switch {
	case at == nil || at.hasFailed:
	case len(at.running) > 0 && !t.stream.isAborted:
		t.endStep(at, at.running[0], "", true)
	case len(at.presumedDone) > 0:
		// Told again, the step puts its object back.
		begin := *at.presumedDone[0].begin
		t.add(&begin)
		t.endStep(at, at.presumedDone[0], "", true)
	}
	return at != nil && at.hasFailed
}
