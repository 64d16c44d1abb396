package report

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"stacktail/journal"
	"stacktail/journal/plain"
	"stacktail/journal/property"
	"stacktail/replay"
)

type postMortem struct {
	page
	*replay.Overview
	timing   *replay.Timing
	findings []*replay.Finding
}

// Markdown writes what happened in the epoch up to a moment, for a CI job
// summary or a pull request. Every list in it is cut short.
func Markdown(w io.Writer, m replay.Moment) error {
	r := postMortem{newPage(w), m.Overview(), m.Timing(time.Time{}), m.Findings()}
	r.line("## ", code(heading(m)), " ", outcome(m, r.timing.Elapsed))
	r.say(tally(r.Overview), ".")
	r.failures()
	r.unfinished()
	r.neverStarted()
	r.leftBehind()
	r.otherFindings()
	r.time()
	r.changes()
	r.renames()
	return r.Flush()
}

func (r postMortem) name(n *replay.Node) string { return code(n.Name(r.Position)) }

func (r postMortem) failures() {
	const inFull, mostLines = 3, 40
	failures := slices.DeleteFunc(slices.Clone(r.findings), func(f *replay.Finding) bool { return f.Code != replay.OperationFailed })
	if len(failures) == 0 {
		return
	}
	r.section("What failed")
	for i, f := range failures[:min(len(failures), inFull)] {
		op := r.History().Step(f.Position).Operation
		if op == nil || op.Node == nil || r.Outcome(op) != replay.Errored {
			r.block("text", plain.Lines(f.What), mostLines)
			continue
		}
		r.say([]string{"First: ", "Then: "}[min(i, 1)], r.name(op.Node), " (", code(op.Node.Type(r.Position)), "), ",
			fmt.Sprintf("**%s failed** at entry %d.", op.Doing(), f.Sequence))
		if op.Error != "" {
			r.block("text", plain.Lines(op.Error), mostLines)
		}
		if blocked := r.blocked(op); blocked != "" {
			r.say("Blocked behind it: ", blocked, ".")
		}
	}
	if len(failures) > inFull {
		r.line()
		listed(r.page, failures[inFull:], mostItems/2, func(f *replay.Finding) string { return "- " + code(plain.Summary(f.What)) })
	}
}

func (r postMortem) blocked(op *replay.Operation) string {
	return inline(r.Waiters(op, math.MaxInt), mostItems/2, ", ", func(w replay.Waiter) string { return r.name(w.Node) })
}

func (r postMortem) unfinished() {
	running := r.Unfinished()
	if len(running) == 0 || r.Closed() {
		return
	}
	r.section("Still running")
	r.line()
	listed(r.page, running, mostItems/2, func(op *replay.Operation) string {
		line := fmt.Sprintf("- %s: %s for %s", r.name(op.Node), op.Doing(), r.Epoch.Length(r.timing.Took(op)))
		if message := r.LatestMessage(op); message != "" {
			line += ", " + code(message)
		}
		if blocked := r.blocked(op); blocked != "" {
			line += "; waiting on it: " + blocked
		}
		return line
	})
}

func (r postMortem) neverStarted() {
	nodes := r.NeverStarted()
	if len(nodes) == 0 {
		return
	}
	title := "Not started yet"
	if r.Closed() {
		title = "Never started"
	}
	r.section(fmt.Sprintf("%s (%d)", title, len(nodes)))
	r.say(inline(nodes, mostItems, ", ", func(n *replay.Node) string {
		if r.Status(n) == replay.OldCopy {
			return "the delete of the old " + r.name(n)
		}
		return r.name(n)
	}), ".")
	if unknown := len(r.UnknownWaiters()); unknown > 0 {
		r.say(fmt.Sprintf("No export holds %d of them, so what they wait for is not known.", unknown))
	}
}

func (r postMortem) leftBehind() {
	copies := r.LeftBehind()
	pending := slices.DeleteFunc(slices.Clone(r.findings), func(f *replay.Finding) bool { return f.Code != replay.PendingOperation })
	if len(copies)+len(pending) == 0 {
		return
	}
	r.section("Left behind")
	r.line()
	listed(r.page, copies, mostItems/2, func(old *replay.Instance) string {
		line := fmt.Sprintf("- An old copy of %s (%s) awaits deletion by the next `pulumi up`", r.name(old.Node), code(r.ID(old)))
		if users := old.RequiredBy(r.Position, math.MaxInt); len(users) > 0 {
			line += "; it may still be used by " + inline(users, 5, ", ", func(e replay.Edge) string { return r.name(e.Instance.Node) })
		}
		return line + "."
	})
	listed(r.page, pending, mostItems/2, findingItem)
}

func findingItem(f *replay.Finding) string {
	return fmt.Sprintf("- **%s** (%s, entry %d): %s. %s", f.Code, f.Severity, f.Sequence, code(plain.Summary(f.What)), f.Advice)
}

func (r postMortem) otherFindings() {
	others := slices.DeleteFunc(slices.Clone(r.findings), func(f *replay.Finding) bool {
		return f.Severity == journal.Info || f.Code == replay.OperationFailed || f.Code == replay.PendingOperation
	})
	if len(others) > 0 {
		r.section("Findings")
		r.line()
		listed(r.page, others, mostItems/2, findingItem)
	}
	var warnings []replay.EntryText
	for _, at := range r.Messages() {
		if text := r.History().DescribeEntry(at); text.Severity == journal.Warning || r.History().Step(at).Entry.Detail.Policy {
			warnings = append(warnings, text)
		}
	}
	if len(warnings) > 0 {
		r.section("Warnings and policy violations")
		r.line()
		listed(r.page, warnings, mostItems/2, func(text replay.EntryText) string {
			return "- " + code(strings.TrimPrefix(text.Name+": ", ": ")+text.Note)
		})
	}
}

func (r postMortem) time() {
	t := r.timing
	slowest := t.Slowest(5)
	if len(slowest) == 0 || r.Epoch.Preview {
		return
	}
	r.section("Where the time went")
	if !r.Epoch.Timed {
		r.say("A journal has no clock, so lengths are in entries.")
	}
	path := "Critical path: "
	if t.Inferred {
		path = "Critical path, inferred from the order of events: "
	}
	r.say(path, inline(t.CriticalPath, mostItems/2, " → ", func(op *replay.Operation) string {
		return fmt.Sprintf("%s (%s)", r.name(op.Node), r.Epoch.Length(t.Took(op)))
	}), ".")
	r.say(t.Load(), ".")
	r.say("| Slowest | Step | Took |")
	r.line("|---|---|--:|")
	for _, op := range slowest {
		r.line("| ", cell(op.Node.Name(r.Position)), " | ", op.Op.String(), " | ", r.Epoch.Length(t.Took(op)), " |")
	}
}

func (r postMortem) changes() {
	var changed []*replay.Node
	// Those that destroy or alter come before those that only add.
	for _, status := range []replay.Status{
		replay.AwaitingReplacement, replay.OldCopy, replay.Replaced, replay.Deleted, replay.Gone,
		replay.Drifted, replay.Updated, replay.CleanedUp, replay.Imported, replay.Created,
	} {
		changed = append(changed, r.With(status)...)
	}
	if len(changed) == 0 {
		return
	}
	r.section(fmt.Sprintf("What changed (%d)", len(changed)))
	r.say("| Resource | Type | Change |")
	r.line("|---|---|---|")
	listed(r.page, changed, mostItems, func(n *replay.Node) string {
		change := r.Describe(n)
		if forced := r.Forced(n); len(forced) > 0 {
			change += ", because of " + inline(forced, 3, ", ", cell)
		}
		return fmt.Sprintf("| %s | %s | %s |", cell(n.Name(r.Position)), cell(n.Type(r.Position)), change)
	})
	r.diffs(changed[:min(len(changed), mostItems/4)])
}

func (r postMortem) diffs(nodes []*replay.Node) {
	const mostLines = 10
	var lines []string
	for _, node := range nodes {
		op := r.Subject(node)
		if op == nil || op.Before == nil || op.After == nil {
			continue
		}
		comparison, err := journal.Compare(op.Before, op.After)
		if err != nil {
			continue
		}
		diff, outputs := comparison.Diff(property.Options{Redactor: r.History().Redactor()})
		if op.Op == journal.Refresh {
			diff = outputs
		}
		if len(diff) > 0 {
			lines = append(lines, "# "+node.Name(r.Position))
		}
		for _, line := range diff[:min(len(diff), mostLines)] {
			lines = append(lines, line.Mark.String()+" "+strings.Repeat("  ", line.Depth)+line.Text)
		}
		if len(diff) > mostLines {
			lines = append(lines, "  …")
		}
	}
	if len(lines) > 0 {
		r.block("diff", lines, len(lines))
	}
}

func (r postMortem) renames() {
	hops := r.Renames()
	if len(hops) == 0 {
		return
	}
	r.section(fmt.Sprintf("Renamed (%d)", len(hops)))
	r.line()
	listed(r.page, hops, mostItems/2, func(hop *replay.Hop) string { return "- " + code(hop.Node.Chain(hop.At)) })
}
