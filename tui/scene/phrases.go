package scene

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"stacktail/journal/entry"
	"stacktail/journal/plain"
	"stacktail/replay"
	"stacktail/replay/analysis"
	"stacktail/replay/words"
	"stacktail/themes"
	"stacktail/tui/draw"
)

// RoleOf is the look of a status.
func RoleOf(status replay.Status) themes.Role {
	switch status {
	case replay.Created, replay.Imported:
		return themes.Created
	case replay.Updated, replay.Drifted:
		return themes.Updated
	case replay.Replaced, replay.OldCopy, replay.AwaitingReplacement, replay.Renamed, replay.Retained:
		return themes.Replaced
	case replay.Deleted, replay.CleanedUp, replay.Gone:
		return themes.Deleted
	case replay.Running:
		return themes.Running
	case replay.Interrupted, replay.Awaited:
		return themes.Warning
	case replay.Failed, replay.NotRecreated:
		return themes.Error
	default:
		return themes.Muted
	}
}

// RoleOfNode is the look of a node's status, or a warning if a preview would delete it before replacing it.
func (s *Scene) RoleOfNode(node *replay.Node) themes.Role {
	if s.Epoch.Preview && s.Status(node) == replay.Replaced && s.DeletesFirst(node) {
		return themes.Warning
	}
	return RoleOf(s.Status(node))
}

// MarkOf is the look and the glyph of a severity.
func MarkOf(severity entry.Severity) (role themes.Role, glyph string) {
	switch severity {
	case entry.Error:
		return themes.Error, "✖"
	case entry.Warning:
		return themes.Warning, "⚠"
	default:
		return themes.Muted, "·"
	}
}

// Marked starts a line with the glyph of a status.
func Marked(indent string, status replay.Status) draw.Line {
	return draw.Text(RoleOf(status), indent+words.Glyph(status)+" ")
}

// Time is when the entry at a position was made, or the zero time if it has no clock.
func (s *Scene) Time(at replay.Position) time.Time {
	if clock := s.History().Step(at).Clock; clock != 0 && s.History().At(at).Epoch.Timed {
		return time.UnixMilli(clock)
	}
	return time.Time{}
}

// When names an entry by its time or else its number, and says so if it is of another run.
func (s *Scene) When(at replay.Position) string {
	epoch, made := s.History().At(at).Epoch, s.Time(at)
	name := fmt.Sprintf("entry %d", s.History().Sequence(at))
	switch {
	case !made.IsZero():
		name = made.Format(time.TimeOnly)
	case at == epoch.Start:
		name = "the start"
	}
	switch {
	case epoch == s.Epoch:
		return name
	case epoch.Preview && epoch.Number == s.Epoch.Number-1:
		return name + ", in the " + words.Title(epoch)
	case !made.IsZero():
		return made.Format(time.DateTime)
	default:
		return fmt.Sprintf("%s of epoch %d", name, epoch.Number)
	}
}

// Length gives whole seconds of what is still growing, since fractions would only flicker.
func (s *Scene) Length(ticks replay.Ticks, growing bool) string {
	if growing && s.Epoch.Timed {
		ticks -= ticks % 1000
	}
	return words.Length(s.Epoch, ticks)
}

// age says how long a running operation has run and how long it usually does, and stands out when it is far over.
func (s *Scene) age(op *replay.Operation) draw.Line {
	from, to := s.Extent(op, s.Clock)
	age := s.Length(to-from, true)
	if !s.Epoch.Timed {
		return draw.Text(themes.Muted, "since "+s.When(op.Begin))
	}
	usual, known := s.Past.Usual(s.Moment, op)
	if !known {
		return draw.Text(themes.Running, age)
	}
	usually := ", usually " + roughly(usual)
	if analysis.IsFarOver(time.Duration(to-from)*time.Millisecond, usual) {
		return draw.Text(themes.Warning, age).Clause(draw.Major, themes.Warning, usually).Add(themes.Warning, " ⚠")
	}
	return draw.Text(themes.Running, age).Clause(draw.Major, themes.Muted, usually)
}

// Running says what an operation is doing and for how long. It is brief, to leave room for the times.
func (s *Scene) Running(op *replay.Operation) draw.Line {
	doing := op.Doing()
	if op.Op.Replaces() {
		doing = "replacing"
	}
	return draw.Text(themes.Running, doing+" ").Join(s.age(op))
}

// roughly writes an estimate no more exactly than it deserves: "40s", "3m".
func roughly(d time.Duration) string {
	switch {
	case d < 90*time.Second:
		return fmt.Sprintf("%.0fs", max(1, d.Seconds()))
	case d < time.Hour:
		return fmt.Sprintf("%.0fm", d.Minutes())
	default:
		return plain.Duration(d)
	}
}

// Waiters says how many resources are behind op, or is empty.
func (s *Scene) Waiters(op *replay.Operation) string {
	const most, mostSuspects = 99, 3
	count, counted := s.waiters[op]
	if !counted {
		count = len(analysis.Waiters(s.Overview, op, most+1))
		s.waiters[op] = count
	}
	word := "blocked"
	if s.Outcome(op) == replay.InProgress {
		word = "waiting"
	}
	inferred := len(s.stall.Waiting)
	switch {
	case inferred > count && len(s.stall.Running) == 1 && s.stall.Running[0] == op:
		return fmt.Sprintf("%d waiting (inferred)", inferred)
	case count > most:
		return fmt.Sprintf("%d+ %s", most, word)
	case count > 0:
		return fmt.Sprintf("%d %s", count, word)
	case inferred > 0 && len(s.stall.Running) <= mostSuspects && word == "waiting":
		return fmt.Sprintf("up to %d waiting (inferred)", inferred)
	default:
		return ""
	}
}

// description is [words.Describe], with the clauses marked that it stays true without.
func (s *Scene) description(node *replay.Node) (l draw.Line) {
	role, rest := s.RoleOfNode(node), words.Describe(s.Overview, node)
	optional := func(clause string) {
		if before, after, found := strings.Cut(rest, clause); found {
			l, rest = l.Add(role, before).Clause(draw.Useful, role, clause), after
		}
	}
	switch status, op := s.Status(node), s.Subject(node); {
	case status == replay.Failed && op != nil:
		optional(": " + op.Doing() + " failed")
	case status == replay.Replaced || status == replay.OldCopy:
		if reason := words.ReplacementReason(s.Moment, node); reason != "" {
			optional(" " + reason)
		}
		optional("; the " + s.Epoch.Terms().OldCopy + " awaits its delete")
	}
	if name := words.PlannedName(s.Overview, node); name != "" {
		optional("; " + s.Epoch.Terms().Renamed + " to " + name)
		optional(" to " + name)
	}
	if rest == "" {
		return l
	}
	return l.Add(role, rest)
}

// Standing says where a resource stands, and what follows from that.
func (s *Scene) Standing(node *replay.Node) draw.Line {
	status, op := s.Status(node), s.Subject(node)
	l := s.description(node)
	if hops := node.Hops(s.At); status == replay.Renamed && len(hops) > 0 && !s.Epoch.Preview {
		return l.Clause(draw.Useful, themes.Muted, " from "+hops[len(hops)-1].FromName())
	}
	if op == nil || op.Planned || status.Quiet() {
		return l
	}
	from, to := s.Extent(op, 0)
	tookTime := s.Epoch.Timed && op.End <= s.At && to > from
	switch {
	case status == replay.Running:
		l = s.Running(op)
	case tookTime && status == replay.Failed:
		l = l.Clause(draw.Minor, themes.Muted, " after "+s.Length(to-from, false))
	case tookTime && slices.Contains([]replay.Status{replay.Created, replay.Updated, replay.Deleted}, status):
		l = l.Clause(draw.Minor, themes.Muted, " in "+s.Length(to-from, false))
	}
	if status.Urgent() && s.Waiters(op) != "" {
		l = l.Clause(draw.Useful, themes.Text, ", "+s.Waiters(op))
	}
	return l
}
