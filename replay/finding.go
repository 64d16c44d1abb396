package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"stacktail/journal"
)

// Code names a kind of finding.
type Code string

// The kinds of finding.
const (
	SequenceGap      Code = "sequence-gap"
	Resend           Code = "resend"
	EpochReset       Code = "epoch-reset"
	BadRecord        Code = "bad-record"
	UnknownRecord    Code = "unknown-record"
	MissingBase      Code = "missing-base"
	BadReference     Code = "bad-reference"
	IntegrityError   Code = "integrity"
	AliasConflict    Code = "alias-conflict"
	UnsafeDelete     Code = "unsafe-delete"
	OperationFailed  Code = "operation-failed"
	PendingOperation Code = "pending-operation"
)

// Finding is something that a person should know about the input or the run.
type Finding struct {
	Code     Code
	Severity journal.Severity
	Epoch    int
	// Position is that of the entry to look at.
	Position Position
	Sequence int64
	// Line is in the file Source, or 0.
	Line   int
	Source string
	URN    string
	Node   *Node
	// What says what happened, and Advice what it means and what to do.
	What, Advice string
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
	return f.What + separator + f.Advice
}

// group holds findings that are repeats of each other, in the order of since.
type group struct {
	repeats []*Finding
	// apart is how many are listed one by one before they fold.
	apart int
}

type groupKey struct {
	code     Code
	severity journal.Severity
	subject  string
}

type findings struct {
	groups  []*group
	grouped map[groupKey]*group
}

// How findings fold.
const (
	foldAlways = 1
	// foldMany leaves a few apart, since each has its own place to look at.
	foldMany  = 5
	foldNever = 1 << 30
)

// add completes f with the place of the entry at f.Position.
func (h *History) add(f Finding, apart int, subject string) *Finding {
	p := h.epoch
	step := h.steps[f.Position]
	f.Epoch, f.Sequence, f.Count, f.since = p.Number, h.Sequence(f.Position), 1, cmp.Or(f.since, f.Position)
	if step.Entry != nil && f.Line == 0 {
		f.Line, f.Source = int(step.Entry.Line), p.Source
	}
	if f.Node != nil && f.URN == "" {
		f.URN = f.Node.name.urn
	}
	key := groupKey{f.Code, f.Severity, subject}
	g := p.grouped[key]
	if g == nil {
		if g = (&group{apart: apart}); p.grouped == nil {
			p.grouped = map[groupKey]*group{}
		}
		p.groups, p.grouped[key] = append(p.groups, g), g
	}
	g.repeats = slices.Insert(g.repeats, len(g.upTo(f.since)), &f)
	return &f
}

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
	for _, p := range h.epochs {
		found = append(found, h.At(p.End).Findings()...)
	}
	return found
}

// NextFinding returns the nearest finding after a position, or before it if
// direction is negative, that is at least a warning and that wanted accepts. It
// returns nil if there is none. Repeats count one by one.
func (h *History) NextFinding(from Position, direction int, wanted func(*Finding) bool) (next *Finding) {
	for i := h.At(from).Epoch.Number - 1; next == nil && i >= 0 && i < len(h.epochs); i += direction {
		for _, g := range h.epochs[i].groups {
			for _, f := range g.repeats {
				ahead := int(f.since-from) * direction
				if ahead > 0 && f.Severity > journal.Info && wanted(f) && (next == nil || ahead < int(next.since-from)*direction) {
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
func (p *Epoch) Alarms(mark func(Position, journal.Severity)) {
	for _, g := range p.groups {
		for _, f := range g.repeats {
			if f.Severity == journal.Info {
				break
			}
			mark(f.since, f.Severity)
		}
	}
}
