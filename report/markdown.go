package report

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"stacktail/journal/entry"
	"stacktail/journal/plain"
	"stacktail/replay"
	"stacktail/replay/analysis"
	"stacktail/replay/words"
)

// GitHub shows a job summary of up to 1 MiB. A part of the report ends once the
// whole has reached its size here, which leaves room for one more item and for what follows.
const (
	sizeAfterFailures = 200 << 10
	sizeAfterTable    = 450 << 10
	sizeAfterChanges  = 850 << 10
)

type postMortem struct {
	page
	*replay.Overview
	timing   *analysis.Timing
	findings []*replay.Finding
	changes  []analysis.Change
}

// Markdown writes what happened in the epoch up to a moment, for a CI job
// summary or a pull request. It counts whatever it has no room for.
func Markdown(w io.Writer, m replay.Moment) error {
	r := postMortem{newPage(w), m.Overview(), analysis.Time(m, time.Time{}), m.Findings(), analysis.Changes(m)}
	r.line("## ", code(heading(m)), " ", words.Outcome(r.Overview, r.timing.Elapsed))
	r.say(words.Tally(r.Overview), ".")
	r.failures()
	r.outages()
	r.unfinished()
	r.neverStarted()
	r.leftBehind()
	r.otherFindings()
	r.warnings()
	r.time()
	r.renames()
	r.plannedOutputs()
	r.whatChanged()
	return r.Flush()
}

// plannedOutputs matters because a plan may change nothing else.
func (r postMortem) plannedOutputs() {
	const mostLines = 100
	for _, at := range r.Messages() {
		if message := r.History().Step(at).Entry.Detail; message.HoldsOutputs && r.Epoch.Preview {
			r.block("text", plain.Lines(r.History().Mask(message.Text)), mostLines)
		}
	}
}

func (r postMortem) name(n *replay.Node) string { return code(n.Name(r.Position)) }

func (r postMortem) findingsThat(wanted func(*replay.Finding) bool) []*replay.Finding {
	return slices.DeleteFunc(slices.Clone(r.findings), func(f *replay.Finding) bool { return !wanted(f) })
}

func (r postMortem) failures() {
	failures := r.findingsThat((*replay.Finding).IsFailure)
	if len(failures) > 0 {
		r.section("What failed")
		within(r.page, sizeAfterFailures, failures, "failures", r.failure)
	}
}

func (r postMortem) failure(f *replay.Finding) {
	const mostLines = 60
	op := f.Operation
	switch {
	case f.Code == replay.Outage:
		r.say(r.name(f.Node), " (", code(f.Node.Type(r.Position)), ") was **deleted, not recreated**.")
		if change, ok := analysis.ChangeOf(r.Moment, f.Node); ok {
			r.sayAny("It is required by ", r.endangered(change, mostItems))
		}
		r.advice(f)
		return
	case op == nil || op.Node == nil:
		r.block("text", plain.Lines(f.What), mostLines)
	default:
		r.say(r.name(op.Node), " (", code(op.Node.Type(r.Position)), "): ",
			fmt.Sprintf("**%s failed** at entry %d.", plainWords(op.Doing()), f.Sequence))
		if op.Error() != "" {
			r.block("text", plain.Lines(op.Error()), mostLines)
		}
	}
	r.outputBefore(f)
	if op != nil {
		r.sayAny("Blocked behind it: ", r.blocked(op))
	}
}

// sayAny writes a sentence that ends with a list, unless the list is empty.
func (r postMortem) sayAny(start, list string) {
	if list != "" {
		r.say(start, list, ".")
	}
}

func (r postMortem) outputBefore(f *replay.Finding) {
	const mostLines = 30
	var lines []string
	for _, at := range analysis.OutputBefore(r.Moment, f, mostLines) {
		lines = append(lines, plain.Lines(r.History().Mask(r.History().Step(at).Entry.Detail.Text))...)
	}
	if len(lines) > 0 {
		r.say("Its output ended with:")
		r.block("text", lines[max(0, len(lines)-mostLines):], mostLines)
	}
}

func (r postMortem) advice(f *replay.Finding) {
	r.say(f.Advice)
	if len(f.Commands) > 0 {
		r.block("sh", f.Commands, len(f.Commands))
	}
}

func (r postMortem) blocked(op *replay.Operation) string {
	waiters := analysis.Waiters(r.Overview, op, math.MaxInt)
	return inline(waiters, mostItems/2, func(w analysis.Waiter) string { return r.name(w.Node) })
}

// outages warns of what a preview will delete before it replaces it.
func (r postMortem) outages() {
	end := slices.IndexFunc(r.changes, func(c analysis.Change) bool { return c.Harm != analysis.Outage })
	if end < 0 {
		end = len(r.changes)
	}
	if end == 0 || !r.Epoch.Preview {
		return
	}
	r.section(fmt.Sprintf("Replace, deletes first (%d)", end))
	r.say("Each of these will not exist from its delete until its replacement is made.")
	r.line()
	listed(r.page, r.changes[:end], 5*mostItems, func(c analysis.Change) string {
		line := fmt.Sprintf("- %s (%s)", r.name(c.Node), code(c.Node.Type(r.Position)))
		if users := r.endangered(c, mostItems/4); users != "" {
			line += ", required by " + users
		}
		return line
	})
}

func (r postMortem) unfinished() {
	running := r.Unfinished()
	if len(running) == 0 || r.Closed() {
		return
	}
	r.section("Still running")
	r.line()
	listed(r.page, running, mostItems/2, func(op *replay.Operation) string {
		took := words.Length(r.Epoch, r.timing.Took(op))
		line := fmt.Sprintf("- %s: %s for %s", r.name(op.Node), plainWords(op.Doing()), took)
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
	nodes := r.With(replay.NotStarted)
	if len(nodes) == 0 {
		return
	}
	title := "Not started yet"
	if r.Closed() {
		title = "Never started"
	}
	r.section(fmt.Sprintf("%s (%d)", title, len(nodes)))
	r.say(inline(nodes, 5*mostItems, r.name), ".")
	if unknown := len(analysis.UnknownWaiters(r.Overview)); unknown > 0 {
		const form = "For %d of them the input does not say what is waited for, since no state has them yet."
		r.say(fmt.Sprintf(form, unknown))
	}
}

func isPending(f *replay.Finding) bool {
	return f.Severity > entry.Info && (f.Code == replay.PendingOperation || f.Code == replay.AwaitedOperation)
}

func (r postMortem) leftBehind() {
	copies, pending, terms := r.LeftBehind(), r.findingsThat(isPending), r.Epoch.Terms()
	if r.Epoch.Preview {
		// Those that this very plan deletes are among its destructive changes.
		copies = slices.DeleteFunc(copies, func(old *replay.Instance) bool {
			return slices.ContainsFunc(r.OperationsOf(old.Node), func(op *replay.Operation) bool {
				return op.Op == entry.Delete && op.Before != nil && op.Before.Delete
			})
		})
	}
	if len(copies)+len(pending) == 0 {
		return
	}
	r.section("Left behind")
	r.line()
	listed(r.page, copies, mostItems, func(old *replay.Instance) string {
		line := fmt.Sprintf("- %s has %s (%s), which the next %s deletes",
			r.name(old.Node), words.WithArticle(terms.OldCopy), code(r.ID(old)), terms.Update)
		if users := old.RequiredBy(r.Position, math.MaxInt); len(users) > 0 {
			nameOf := func(e replay.Edge) string { return r.name(e.Instance.Node) }
			line += "; it may still be used by " + inline(users, 5, nameOf)
		}
		return line + "."
	})
	r.listFindings(pending)
}

func (r postMortem) listFindings(findings []*replay.Finding) {
	for _, f := range findings[:min(len(findings), mostItems)] {
		r.say(fmt.Sprintf("**%s** (%s, entry %d): %s.", f.Code, f.Severity, f.Sequence, code(plain.Summary(f.What))))
		r.advice(f)
	}
	if len(findings) > mostItems {
		r.say(fmt.Sprintf("… and %d more.", len(findings)-mostItems))
	}
}

func (r postMortem) otherFindings() {
	others := r.findingsThat(func(f *replay.Finding) bool {
		return f.Code == replay.UnusedInput || f.Severity > entry.Info && !f.IsFailure() && !isPending(f)
	})
	if len(others) > 0 {
		r.section("Findings")
		r.listFindings(others)
	}
}

// warnings lists the messages that no failure has shown, among them errors that failed nothing.
func (r postMortem) warnings() {
	h, succeeded := r.History(), !slices.ContainsFunc(r.findings, (*replay.Finding).IsFailure)
	var positions []replay.Position
	for _, at := range r.Messages() {
		message := h.Step(at).Entry.Detail
		failedNothing := message.Severity == entry.Error && succeeded && !message.OnlyVerdict
		if message.Severity == entry.Warning || message.Policy || failedNothing {
			positions = append(positions, at)
		}
	}
	if len(positions) == 0 {
		return
	}
	r.section("Warnings and policy violations")
	r.line()
	listed(r.page, positions, mostItems, func(at replay.Position) string {
		text := words.Entry(h, at)
		return "- " + code(text.Label()+text.Note)
	})
}

func (r postMortem) time() {
	t := r.timing
	slowest := t.Slowest(5)
	if len(slowest) == 0 || r.Epoch.Preview {
		return
	}
	took := func(op *replay.Operation) string { return words.Length(r.Epoch, t.Took(op)) }
	r.section("Where the time went")
	if !r.Epoch.Timed {
		r.say("This input has no clock, so lengths are in entries.")
	}
	title := "Critical path: "
	if t.Inferred {
		title = "Critical path, inferred from the order of events: "
	}
	shown := t.CriticalPath[:min(len(t.CriticalPath), mostItems)]
	path := each(shown, func(op *replay.Operation) string {
		if slices.ContainsFunc(shown, func(other *replay.Operation) bool { return other != op && other.Node == op.Node }) {
			return fmt.Sprintf("%s (%s, %s)", r.name(op.Node), plainWords(stepOf(op)), took(op))
		}
		return fmt.Sprintf("%s (%s)", r.name(op.Node), took(op))
	})
	if left := len(t.CriticalPath) - len(path); left > 0 {
		path = append(path, fmt.Sprintf("%d more", left))
	}
	r.say(title, strings.Join(path, " → "), ".")
	r.say(words.Load(t), ".")
	r.say("| Slowest | Step | Took |")
	r.line("|---|---|--:|")
	for _, op := range slowest {
		r.line("| ", cell(r.name(op.Node)), " | ", plainWords(op.Name()), " | ", took(op), " |")
	}
}

func (r postMortem) renames() {
	hops := r.Renames()
	if len(hops) == 0 {
		return
	}
	r.section(fmt.Sprintf("%s (%d)", plain.Capitalised(r.Epoch.Terms().Renamed), len(hops)))
	r.line()
	listed(r.page, hops, 5*mostItems, func(hop *replay.Hop) string { return "- " + code(hop.Node.Chain(hop.At)) })
}
