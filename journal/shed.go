package journal

import (
	"cmp"
	"slices"

	"stacktail/journal/entry"
)

// MostOutputLines is how many lines of output a log keeps, unless [Log.OutputLines] says otherwise.
const MostOutputLines = 1_000_000

// quotedLines is how many of a resource's last lines outlast the shedding, at its end and before each error.
const quotedLines = 200

// outputCount says when a log has to shed lines of output.
type outputCount struct{ kept, ever, otherEntries int }

// countOutput takes an entry that has just been inserted.
func (l *Log) countOutput(e *entry.Entry) {
	if !e.IsOutput() {
		l.output.otherEntries++
		return
	}
	l.output.kept++
	l.output.ever++
	// Shedding looks at every entry, so it waits until the lines are most of them.
	if limit := cmp.Or(l.OutputLines, MostOutputLines); l.output.kept > max(limit, l.output.otherEntries) {
		l.shedOutput(limit)
	}
}

// HasShedOutput reports whether the input has more output than [MostOutputLines].
func (l *Log) HasShedOutput() bool {
	return l.output.ever > max(MostOutputLines, l.output.otherEntries)
}

// shedOutput keeps the newest lines, and of the older ones those that a post-mortem may quote.
func (l *Log) shedOutput(limit int) {
	l.Release()
	s := shedder{newest: limit / 2, older: limit / 4, seen: map[string]int{}}
	for _, p := range slices.Backward(l.Epochs) {
		s.shed(p)
	}
	l.output.kept = s.kept
	l.Revision++
}

// shedder goes through entries from the last to the first.
type shedder struct {
	// newest and older are how many more lines of each sort may be kept.
	newest, older int
	// seen counts each resource's lines since an error or the end.
	seen map[string]int
	kept int
}

func (s *shedder) shed(p *EpochRecords) {
	clear(s.seen)
	var kept []*entry.Entry
	for _, e := range slices.Backward(p.Entries) {
		// The last entry says which number comes next.
		if len(kept) == 0 || s.keeps(e) {
			kept = append(kept, e)
			continue
		}
		if p.FollowsShed == nil {
			p.FollowsShed = map[int64]bool{}
		}
		delete(p.FollowsShed, e.Seq)
		p.FollowsShed[kept[len(kept)-1].Seq], p.lastShed = true, max(p.lastShed, e.Seq)
	}
	slices.Reverse(kept)
	p.Entries = kept
}

func (s *shedder) keeps(e *entry.Entry) bool {
	if !e.IsOutput() {
		if e.Kind == entry.Message && e.Detail.Severity == entry.Error {
			clear(s.seen)
		}
		return true
	}
	s.seen[e.Detail.URN]++
	switch {
	case s.newest > 0:
		s.newest--
	case s.older > 0 && s.seen[e.Detail.URN] <= quotedLines && !e.Detail.Debug:
		s.older--
	default:
		return false
	}
	s.kept++
	return true
}
