package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"stacktail/journal/entry"
)

// reportFailure takes the message unmasked, and the position of the entry to look at.
func (rp *reporter) reportFailure(op *Operation, message string, at Position) {
	f := Finding{
		Code: OperationFailed, Severity: entry.Error, Position: at, since: rp.now, Node: op.Node, Operation: op,
		What:   fmt.Sprintf("the operation of entry %d failed", rp.sequence(op.Begin)),
		Advice: fmt.Sprintf("What depends on it does not run; fix the cause and run %s again.", rp.epoch.Terms().Title),
	}
	if op.Node != nil {
		f.What = fmt.Sprintf("%s: %s failed", op.Node.Name(rp.now), op.Doing())
	}
	op.withSequel().failure = rp.add(f, foldNever, "")
	rp.addToFailure(op, message)
}

func (rp *reporter) addToFailure(op *Operation, message string) {
	if message == "" {
		return
	}
	message = rp.masker.maskToKeep(message)
	if op.sequel.errorText == "" {
		op.sequel.errorText = message
		op.sequel.failure.What += ": " + message
	} else {
		op.sequel.errorText += "\n" + message
		op.sequel.failure.What += "\n" + message
	}
}

func (rp *reporter) reportAwaited(op *Operation) {
	f := Finding{
		Code: AwaitedOperation, Severity: entry.Warning, Node: op.Node, Operation: op,
		What: fmt.Sprintf("%s: %s is awaiting", op.Node.Name(rp.now), op.Doing()),
	}
	rp.advise(&f, "Its provider is not ready to finish it, and what depends on it waits.",
		entry.Problem{Kind: entry.Unfinished})
	rp.add(f, foldNever, "")
}

// reportFailedRun takes the positions of the run's errors, and what its command printed besides.
func (rp *reporter) reportFailedRun(errors []Position, printed string) {
	p, engine := rp.epoch, rp.epoch.Terms().Title
	f := Finding{
		Code: OperationFailed, Severity: entry.Error, since: rp.now, What: "the run failed",
		Advice: fmt.Sprintf("Fix the cause, and run %s again.", engine),
	}
	text := strings.TrimSpace(rp.join(errors, entry.Error) + "\n" + printed)
	switch {
	case p.NeverBegan() && !p.HasOperations():
		f.What = fmt.Sprintf("%s exited with status %d before it began", engine, p.Exit.Status)
	case text == "" && p.Exit != nil:
		f.What = fmt.Sprintf("the run failed, and %s exited with status %d", engine, p.Exit.Status)
	}
	if len(errors) > 0 {
		f.Position, f.Node = errors[0], rp.steps[errors[0]].Node
	}
	if text == "" {
		f.Advice = fmt.Sprintf("The input does not hold the reason, so look at what %s printed.", engine)
	} else {
		f.What += ": " + rp.masker.maskToKeep(text)
	}
	rp.add(f, foldNever, "")
}

func (rp *reporter) reportCanceledRun(errors []Position) {
	f := Finding{Code: CanceledRun, Severity: entry.Warning, since: rp.now, What: "the run was canceled"}
	if len(errors) > 0 {
		f.Position = errors[0]
	}
	if rp.epoch.Preview || rp.epoch.NeverBegan() {
		f.Advice = "It had not changed anything."
	} else {
		rp.advise(&f, "", entry.Problem{Kind: entry.Unfinished})
	}
	rp.add(f, foldAlways, "")
}

// reportMissedChanges is for the resources whose changes only the final state shows.
func (rp *reporter) reportMissedChanges(nodes []*Node) {
	nodes = slices.Compact(nodes)
	names := rp.nameSome(len(nodes), func(i int) *Node { return nodes[i] })
	rp.reportIncomplete("the state after the run differs from what its entries say about " + names)
}

// reportEarlyEnd takes the recorder's reason, which may be empty.
func (rp *reporter) reportEarlyEnd(reason string) {
	rp.reportIncomplete("the recording lacks some of the run: " + cmp.Or(reason, "its entries stop before its summary"))
}

func (rp *reporter) reportIncomplete(what string) {
	f := Finding{Code: IncompleteRecording, Severity: entry.Warning, What: what}
	if rp.epoch.final != nil {
		f.Advice = "The state that was taken after the run is shown as its end, but steps, times and messages may be missing."
	} else {
		rp.advise(&f, "What is shown may not be how the run ended.", entry.Problem{Kind: entry.Doubtful})
	}
	rp.add(f, foldAlways, "")
}
