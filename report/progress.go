package report

import (
	"fmt"
	"io"
	"strings"
	"time"

	"stacktail/journal/entry"
	"stacktail/journal/plain"
	"stacktail/replay"
	"stacktail/replay/words"
)

// Progress writes one plain line for each change in a history that grows, for
// logs that have no terminal.
type Progress struct {
	page    page
	history *replay.History
	next    replay.Position
	// A late entry makes a new history, in which only these tell what is old.
	entries  map[*entry.Entry]bool
	findings map[findingKey]bool
	epochs   int
}

type findingKey struct {
	code     replay.Code
	epoch    int
	sequence int64
	line     int
	urn      string
}

// NewProgress returns a Progress that writes to w.
func NewProgress(w io.Writer) *Progress {
	return &Progress{page: newPage(w), entries: map[*entry.Entry]bool{}, findings: map[findingKey]bool{}}
}

// Update writes what h has that has not been written yet.
func (p *Progress) Update(h *replay.History) error {
	if h != p.history {
		p.history, p.next = h, 0
	}
	if h.Last() < 0 {
		return nil
	}
	for _, epoch := range h.Epochs()[h.At(max(p.next-1, 0)).Epoch.Number-1:] {
		findings := h.At(epoch.End).Findings()
		for ; ; p.next++ {
			for ; len(findings) > 0 && findings[0].Since() < p.next; findings = findings[1:] {
				p.finding(findings[0])
			}
			if p.next > epoch.End {
				break
			}
			p.step(epoch, p.next)
		}
	}
	return p.page.Flush()
}

func (p *Progress) step(epoch *replay.Epoch, at replay.Position) {
	h := p.history
	step := h.Step(at)
	if step.Entry == nil || p.entries[step.Entry] {
		return
	}
	m := h.At(at)
	p.entries[step.Entry] = true
	if epoch.Number > p.epochs {
		p.epochs = epoch.Number
		p.page.line(epochHeading(h, epoch))
	}
	place := fmt.Sprintf("%7s  ", fmt.Sprintf("#%d", step.Entry.Seq))
	if epoch.Timed {
		place = fmt.Sprintf("%7s  ", words.Length(epoch, m.Elapsed(time.Time{})))
	}
	if op := step.Operation; op != nil && step.Node != nil && op.Planned == epoch.Preview {
		if change := describeChange(m, op); change != "" {
			p.page.line(place, change)
		}
	} else if text := words.Entry(h, at); isWorthALine(step.Entry) && text.Note != "" {
		p.page.line(place, text.Kind, ": ", text.Label(), text.Note)
	}
}

func epochHeading(h *replay.History, epoch *replay.Epoch) string {
	if epoch.Format.Narrated && (epoch.Number == 1 || h.Epochs()[epoch.Number-2].Preview) {
		return words.Title(epoch) + ": " + epoch.Source
	}
	return fmt.Sprintf("epoch %d: %s", epoch.Number, epoch.Source)
}

func isWorthALine(e *entry.Entry) bool {
	return e.Kind == entry.Message && !e.Detail.Ephemeral && !e.Detail.Debug
}

// describeChange returns "" for an entry of op that is not worth a line.
func describeChange(m replay.Moment, op *replay.Operation) string {
	at, effect := m.Position, op.Effect()
	subject := fmt.Sprintf("%s (%s): ", op.Node.Name(at), op.Node.Type(at))
	took := ""
	if m.Epoch.Timed && op.Begin < op.End {
		from, to := m.Extent(op, 0)
		took = " after " + words.Length(m.Epoch, to-from)
	}
	switch {
	case op.End > at && op.Changes() && op.Op != entry.Refresh && op.Node.Role.IsCounted():
		return words.Glyph(replay.Running) + " " + subject + op.Doing()
	case op.End != at:
		return ""
	case op.Outcome == replay.Errored:
		return words.Glyph(replay.Failed) + " " + subject + op.Doing() + " failed" + took
	case op.Outcome == replay.Deferred:
		return words.Glyph(replay.Awaited) + " " + subject + op.Doing() + " is awaiting"
	case effect.Quiet() || !op.Node.Role.IsCounted() || m.IsUnfinishedRefresh(op):
		return ""
	case effect == replay.Renamed && !op.Planned:
		return words.Glyph(effect) + " " + subject + m.Epoch.Terms().Renamed + ": " + op.Node.Chain(at)
	case op.DeletesFirst() && op.Planned:
		return words.Glyph(replay.Deleted) + " " + subject + "to be deleted first, and then replaced"
	case op.DeletesFirst():
		return words.Glyph(replay.Deleted) + " " + subject + "original deleted" + took
	default:
		return words.Glyph(effect) + " " + subject + words.Status(m, effect) + took
	}
}

func (p *Progress) finding(f *replay.Finding) {
	key := findingKey{f.Code, f.Epoch, f.Sequence, f.Line, f.URN}
	if f.Severity > entry.Info && !p.findings[key] {
		p.findings[key] = true
		p.page.line(fmt.Sprintf("%s %s: ", f.Severity, f.Code), plain.Summary(f.What))
	}
}

// Remind names the operations that are still running, if there are any.
func (p *Progress) Remind(now time.Time) error {
	const named = 5
	if p.history == nil || p.history.Last() < 0 {
		return nil
	}
	m := p.history.At(p.history.Last())
	running := m.Unfinished()
	if m.Closed() || len(running) == 0 {
		return nil
	}
	parts := each(running[:min(len(running), named)], func(op *replay.Operation) string {
		from, to := m.Extent(op, m.Elapsed(now))
		return fmt.Sprintf("%s (%s, %s)", op.Node.Name(m.Position), op.Doing(), words.Length(m.Epoch, to-from))
	})
	if len(running) > named {
		parts = append(parts, fmt.Sprintf("%d more", len(running)-named))
	}
	p.page.line("still running: ", strings.Join(parts, ", "))
	return p.page.Flush()
}

// Finish says how the last run stands.
func (p *Progress) Finish() error {
	if p.history != nil && p.history.Last() >= 0 {
		p.page.conclusion(p.history.At(p.history.Last()))
	}
	return p.page.Flush()
}
