package journal

import "slices"

// addEntry decides whether e continues the epoch, repeats an entry, or shows
// that the writer has restarted.
func (l *Log) addEntry(e *Entry) {
	p := l.current()
	l.begun = true
	if l.boundary != Opened {
		p = l.beginEpoch(l.boundary)
	}
	if p.empty() {
		l.firstEntry(p, e)
		return
	}
	if p.Format == Events && e.Format == Events && e.Seq == 0 && p.takesUnsequenced(e) {
		p.unsequenced = true
		e.Seq = p.highest + 1
		l.insert(p, e)
		return
	}
	used := p.find(e.Seq)
	switch {
	case e.Format != p.Format || p.unsequenced:
		l.stretch = nil
		l.restart(p, e)
	case used != nil && used.digest == e.digest:
		l.resend(p, e)
	case used != nil, p.end != nil && e.Seq > p.end.Seq, e.Kind == Prelude && p.hasPrelude:
		l.restart(p, e)
	default:
		l.stretch = nil
		l.insert(p, e)
	}
}

// takesUnsequenced reports whether an event numbered 0 continues a run in
// which every event is.
func (p *Epoch) takesUnsequenced(e *Entry) bool {
	return (p.unsequenced || p.highest == 0) && p.end == nil && (e.Kind != Prelude || !p.hasPrelude)
}

func (l *Log) firstEntry(p *Epoch, e *Entry) {
	// The format grades the notices so far, and picks the rules for the base.
	if len(p.Notices) > 0 || e.Format == Draft || p.Exit != nil {
		l.Revision++
	}
	p.Format, p.Source, p.Header, p.Exit = e.Format, l.source, l.header, nil
	for _, notice := range l.waiting {
		notice.After = -1
		p.Notices = append(p.Notices, notice)
	}
	l.waiting = nil
	l.insert(p, e)
}

func (l *Log) insert(p *Epoch, e *Entry) {
	if e.Planning && !p.Preview {
		p.Preview = true
		// Until now, the epoch seemed to carry out the plan of the preview before it.
		if n := len(l.Epochs); n > 1 && l.Epochs[n-2].Preview {
			l.Revision++
		}
	}
	p.insert(e)
}

func (l *Log) resend(p *Epoch, e *Entry) {
	if e.Seq == e.Format.FirstSequence() {
		l.stretch, l.stretchFrom = []*Entry{e}, len(p.Notices)
	} else if l.stretch != nil {
		l.stretch = append(l.stretch, e)
	}
	p.Notices = append(p.Notices, Notice{Kind: Resent, After: p.highest, Source: l.source, Line: int(e.Line)})
}

// restart begins an epoch with e. A restarted writer often begins with the very
// entries that it began with before, so the stretch of seeming resends moves too.
func (l *Log) restart(p *Epoch, e *Entry) {
	stretch, cause := l.stretch, Renumbered
	if p.end != nil {
		cause = Finished
	}
	var moved []Notice
	if stretch != nil {
		moved = slices.Clone(p.Notices[l.stretchFrom:])
		p.Notices = p.Notices[:l.stretchFrom]
		l.Revision++
	}
	l.beginEpoch(cause)
	for _, notice := range moved {
		if notice.Kind == Resent {
			l.addEntry(stretch[0])
			stretch = stretch[1:]
		} else {
			l.waiting = append(l.waiting, notice)
			l.placeNotices()
		}
	}
	l.addEntry(e)
}
