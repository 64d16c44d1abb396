package journal

import (
	"slices"

	"stacktail/journal/entry"
)

// repeats are the seeming resends since the last that bore the first number. If
// the writer turns out to have restarted, they are the start of its new run.
type repeats struct {
	entries []*entry.Entry
	// firstNotice is the number of notices that the epoch had before them.
	firstNotice int
}

// addEntry decides whether e continues the epoch, repeats an entry, or shows
// that the writer has restarted.
func (l *Log) addEntry(e *entry.Entry) {
	p := l.current()
	l.begun = true
	if l.boundary != Opened {
		p = l.beginEpoch(l.boundary)
	}
	if !p.HasEntries {
		l.firstEntry(p, e)
		return
	}
	if p.takesUnnumbered(e) {
		p.unnumbered = true
		e.Seq = p.highest + 1
		l.insert(p, e)
		return
	}
	used := p.find(e.Seq)
	switch {
	case e.Format != p.Format || p.unnumbered:
		l.repeats = repeats{}
		l.restart(p, e)
	case used != nil && used.Repeats(e), used == nil && e.Seq <= p.lastShed && e.IsOutput():
		l.resend(p, e)
	case used != nil, p.end != nil && e.Seq > p.end.Seq, e.Kind == entry.Prelude && p.hasPrelude:
		l.restart(p, e)
	default:
		l.repeats = repeats{}
		l.insert(p, e)
	}
}

// takesUnnumbered reports whether e continues a run in which every entry has the first number.
func (p *EpochRecords) takesUnnumbered(e *entry.Entry) bool {
	first := e.Format.FirstSequence
	return e.Format == p.Format && e.Format.MayBeUnnumbered && e.Seq == first &&
		(p.unnumbered || p.highest == first) && p.end == nil && (e.Kind != entry.Prelude || !p.hasPrelude)
}

func (l *Log) firstEntry(p *EpochRecords, e *entry.Entry) {
	// The format grades the notices so far and picks the rules for the base, and a
	// run that has begun shows that what is pending in its base is not another's work.
	changesRules := e.Format.Rules != p.Format.Rules || e.Format.Engine != p.Format.Engine
	if len(p.Notices) > 0 || changesRules || p.Exit != nil || p.Base != nil && len(p.Base.Pending) > 0 {
		l.Revision++
	}
	p.HasEntries, p.Format, p.Source, p.Header, p.Exit = true, e.Format, l.source, l.header, nil
	for _, notice := range l.unplaced {
		notice.After = -1
		p.Notices = append(p.Notices, notice)
	}
	l.unplaced = nil
	if p.Base != nil {
		// Most runs have a begin and an end for each resource. Growing to that would leave four times its size as garbage.
		p.Entries = slices.Grow(p.Entries, len(p.Base.Resources)*9/4)
	}
	l.insert(p, e)
}

func (l *Log) insert(p *EpochRecords, e *entry.Entry) {
	if e.Format.StatesItsPlan && !e.Planning && (e.Kind.OfOperation() || e.Kind == entry.Summary) && !p.isCarriedOut {
		p.isCarriedOut, p.Preview = true, false
		l.Revision++ // Until now, the epoch seemed to be only a preview.
	}
	if e.Planning && !p.Preview && !p.isCarriedOut {
		p.Preview = true
		// Until now, the epoch seemed to carry out the plan of the preview before it.
		if n := len(l.Epochs); n > 1 && l.Epochs[n-2].Preview || p.Base != nil && len(p.Base.Pending) > 0 {
			l.Revision++
		}
	}
	p.insert(e)
	l.countOutput(e)
}

func (l *Log) resend(p *EpochRecords, e *entry.Entry) {
	if e.Seq == e.Format.FirstSequence {
		l.repeats = repeats{[]*entry.Entry{e}, len(p.Notices)}
	} else if l.repeats.entries != nil {
		l.repeats.entries = append(l.repeats.entries, e)
	}
	p.Notices = append(p.Notices, entry.Notice{Kind: entry.Resent, After: p.highest, Source: l.source, Line: int(e.Line)})
}

// restart begins an epoch with e. A restarted writer often begins with the very
// entries that it began with before, so the seeming resends move to that epoch too.
func (l *Log) restart(p *EpochRecords, e *entry.Entry) {
	repeated, cause := l.repeats.entries, Renumbered
	if p.end != nil {
		cause = Finished
	}
	var moved []entry.Notice
	if repeated != nil {
		moved = slices.Clone(p.Notices[l.repeats.firstNotice:])
		p.Notices = p.Notices[:l.repeats.firstNotice]
		l.Revision++
	}
	l.beginEpoch(cause)
	for _, notice := range moved {
		if notice.Kind == entry.Resent {
			l.addEntry(repeated[0])
			repeated = repeated[1:]
		} else {
			l.unplaced = append(l.unplaced, notice)
			l.placeNotices()
		}
	}
	l.addEntry(e)
}
