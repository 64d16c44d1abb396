package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"stacktail/journal/entry"
)

// Code names a kind of finding.
type Code string

// The kinds of finding.
const (
	SequenceGap         Code = "sequence-gap"
	Resend              Code = "resend"
	EpochReset          Code = "epoch-reset"
	BadRecord           Code = "bad-record"
	UnknownRecord       Code = "unknown-record"
	MissingBase         Code = "missing-base"
	BadReference        Code = "bad-reference"
	IntegrityError      Code = "integrity"
	AliasConflict       Code = "alias-conflict"
	UnsafeDelete        Code = "unsafe-delete"
	OperationFailed     Code = "operation-failed"
	PendingOperation    Code = "pending-operation"
	AwaitedOperation    Code = "awaited-operation"
	Outage              Code = "not-recreated"
	CanceledRun         Code = "canceled"
	IncompleteRecording Code = "incomplete-recording"
	ShedOutput          Code = "shed-output"
	MismatchedInput     Code = "mismatched-input"
	UnusedInput         Code = "unused-input"
	LeftBehind          Code = "left-behind"
	Tainted             Code = "tainted"
)

// Finding is something that a person should know about the input or the run.
type Finding struct {
	Code     Code
	Severity entry.Severity
	Epoch    int
	// Position is that of the entry to look at.
	Position Position
	Sequence int64
	// Line is in the file Source, or 0.
	Line   int
	Source string
	URN    string
	// Node and Operation are nil unless it is about one.
	Node      *Node
	Operation *Operation
	// What says what happened, and Advice what it means and what to do.
	What, Advice string
	// Commands are the shell command lines that Advice refers to.
	Commands []string
	// Routine marks a note that every ordinary run has, which a screen need not show.
	Routine bool
	// Count is the number of repeats that are folded into it.
	Count int

	// since is the position from which it is known.
	since Position
	// label tells it from its repeats: "line 7", "entries 4–6".
	label string
}

// Message is the finding in full.
func (f *Finding) Message() string {
	separator := ". "
	if strings.Contains(f.What, "\n") {
		separator = "\n"
	} else if strings.HasSuffix(f.What, ".") {
		separator = " "
	}
	return strings.Join(append([]string{f.What + separator + f.Advice}, f.Commands...), "\n")
}

// IsFailure reports whether something failed, or was left deleted.
func (f *Finding) IsFailure() bool {
	return f.Code == OperationFailed || f.Code == Outage
}

// group holds findings that are repeats of each other, in the order of since.
type group struct {
	repeats []*Finding
	// apart is how many are listed one by one before they fold.
	apart int
}

type groupKey struct {
	code     Code
	severity entry.Severity
	subject  string
}

type findings struct {
	groups  []*group
	grouped map[groupKey]*group
	// reported holds the conditions that have their finding already.
	reported map[string]bool
}

// How findings fold.
const (
	foldAlways = 1
	// foldMany leaves a few apart, since each has its own place to look at.
	foldMany  = 5
	foldNever = 1 << 30
)

func (g *group) upTo(at Position) []*Finding {
	return upTo(g.repeats, at, func(f *Finding) Position { return f.since })
}

// Findings lists the epoch's findings so far, in the order of their entries.
func (m Moment) Findings() (found []*Finding) {
	for _, g := range m.Epoch.groups {
		if repeats := g.upTo(m.Position); len(repeats) <= g.apart {
			found = append(found, repeats...)
		} else {
			found = append(found, fold(repeats))
		}
	}
	slices.SortStableFunc(found, func(a, b *Finding) int { return cmp.Compare(a.since, b.since) })
	return found
}

func fold(repeats []*Finding) *Finding {
	const named = 5
	folded := *repeats[0]
	folded.Count = len(repeats)
	var labels []string
	for _, f := range repeats[1:min(len(repeats), 1+named)] {
		labels = append(labels, cmp.Or(f.label, fmt.Sprintf("entry %d", f.Sequence)))
	}
	if len(repeats) > 1+named {
		labels = append(labels, "…")
	}
	folded.What += fmt.Sprintf(" (%d times in all; also %s)", folded.Count, strings.Join(labels, ", "))
	return &folded
}

// Findings lists the findings of every epoch.
func (h *History) Findings() (found []*Finding) {
	for _, p := range h.Epochs() {
		found = append(found, h.At(p.End).Findings()...)
	}
	return found
}

// NextFinding returns the nearest finding after a position, or before it if
// direction is negative, that is at least a warning and that wanted accepts. It
// returns nil if there is none. Repeats count one by one.
func (h *History) NextFinding(from Position, direction int, wanted func(*Finding) bool) (next *Finding) {
	for i := h.At(from).Epoch.Number - 1; next == nil && i >= 0 && i < len(h.Epochs()); i += direction {
		for _, g := range h.Epochs()[i].groups {
			for _, f := range g.repeats {
				ahead := int(f.since-from) * direction
				if ahead > 0 && f.Severity > entry.Info && wanted(f) && (next == nil || ahead < int(next.since-from)*direction) {
					next = f
				}
			}
		}
	}
	return next
}

// Since is the position from which the finding is known.
func (f *Finding) Since() Position { return f.since }

// Alarms calls mark with the position and severity of each warning and error in the epoch.
func (p *Epoch) Alarms(mark func(Position, entry.Severity)) {
	for _, g := range p.groups {
		for _, f := range g.repeats {
			if f.Severity == entry.Info {
				break
			}
			mark(f.since, f.Severity)
		}
	}
}
