package journal

import (
	"cmp"
	"maps"
	"slices"

	"stacktail/journal/property"
)

// Log orders records into epochs. Once released, what it holds depends only on
// the records and their order, not on how they were batched. The zero value is
// an empty log. It is for use by one goroutine.
type Log struct {
	Epochs []*Epoch
	// Revision rises when something changes other than by growing at the end,
	// which tells a replayer to start over.
	Revision int
	// Complete is set by [Log.Close].
	Complete bool

	source string
	header *Header
	// boundary is why the next entry will begin an epoch; Opened if it will not.
	boundary Cause
	nextBase *Snapshot
	// waiting holds the notices that precede a source's first record, whose
	// epoch is not known until that record arrives.
	waiting []Notice
	begun   bool
	// stretch is the seeming resends since the last that bore the first number,
	// and stretchFrom the number of notices that the epoch had before them.
	stretch     []*Entry
	stretchFrom int

	secrets, echoes valueSet
}

// Open announces that the records that follow come from the named input.
func (l *Log) Open(source string) {
	l.settle()
	l.source, l.header, l.begun = source, nil, false
	l.endRun(NextFile)
}

// Restart announces that the input was [Truncated] or [Replaced].
func (l *Log) Restart(cause Cause) {
	l.settle()
	l.header = nil
	if p := l.last(); p != nil && !p.empty() {
		l.beginEpoch(cause)
	}
}

// Close announces that no more records will come.
func (l *Log) Close() {
	l.settle()
	l.current()
	l.Complete = true
}

// Empty reports whether no record, good or bad, has arrived.
func (l *Log) Empty() bool { return len(l.Epochs) == 0 && len(l.waiting) == 0 && l.header == nil }

// Waiting reports whether entries are held back behind a missing one.
func (l *Log) Waiting() bool { return l.last() != nil && len(l.last().held) > 0 }

// Release lets the entries through that wait behind a missing one. A follower
// calls it after a moment, so that ordinary reordering never shows as a gap.
func (l *Log) Release() {
	if p := l.last(); p != nil && p.release() {
		l.Revision++
	}
}

// Redactors mask what the input has shown in the clear so far: its secrets and,
// for messages, also the masked values of the steps that failed.
func (l *Log) Redactors() (secrets, messages *property.Redactor) {
	return property.NewRedactor(slices.Collect(maps.Keys(l.secrets))),
		property.NewRedactor(slices.AppendSeq(slices.Collect(maps.Keys(l.secrets)), maps.Keys(l.echoes)))
}

// Add takes the next records of the open input.
func (l *Log) Add(records []Record) {
	for _, r := range records {
		other := cmp.Or(r.other, &otherRecord{})
		l.learn(&l.secrets, other.secrets)
		l.learn(&l.echoes, other.echoes)
		switch {
		case r.notice != nil:
			notice := *r.notice
			notice.Source = l.source
			l.waiting = append(l.waiting, notice)
		case other.header != nil:
			l.Open(l.source)
			l.header, l.begun = other.header, true
		case other.exit != nil:
			l.addExit(other.exit)
		case other.snapshot != nil:
			l.addSnapshot(other.snapshot)
		default:
			l.addEntry(r.entry)
		}
		if l.begun {
			l.placeNotices()
		}
	}
}

type valueSet map[string]bool

func (l *Log) learn(known *valueSet, values []string) {
	for _, value := range values {
		if *known == nil {
			*known = valueSet{}
		}
		if !(*known)[value] {
			(*known)[value] = true
			l.Revision++ // An earlier message may hold it.
		}
	}
}

func (l *Log) last() *Epoch {
	if len(l.Epochs) == 0 {
		return nil
	}
	return l.Epochs[len(l.Epochs)-1]
}

func (l *Log) current() *Epoch {
	if len(l.Epochs) == 0 {
		l.beginEpoch(Opened)
	}
	return l.last()
}

func (l *Log) settle() {
	l.Release()
	l.placeNotices()
	l.stretch = nil
}

func (l *Log) placeNotices() {
	for _, notice := range l.waiting {
		p := l.current()
		notice.After = p.highest
		p.Notices = append(p.Notices, notice)
	}
	l.waiting = nil
}

func (l *Log) beginEpoch(cause Cause) *Epoch {
	l.Release()
	p := &Epoch{Source: l.source, Cause: cause, Header: l.header, Base: l.nextBase, held: map[int64]*Entry{}, highest: -1}
	if before := l.last(); before != nil {
		p.Expected = l.boundary != Opened || before.end != nil
	}
	l.Epochs = append(l.Epochs, p)
	l.boundary, l.nextBase, l.stretch = Opened, nil, nil
	return p
}

func (l *Log) addExit(exit *Exit) {
	p := l.current()
	l.Release()
	l.begun = true
	// A recording that holds no entries says nothing of the run before it.
	if p.empty() || p.Header == l.header {
		p.Exit, p.Header = exit, l.header
	}
	l.endRun(Finished)
}

// endRun makes the next entry begin an epoch, unless the current one has none.
func (l *Log) endRun(cause Cause) {
	if p := l.last(); p != nil && !p.empty() && l.boundary == Opened {
		l.boundary = cause
	}
}

func (l *Log) addSnapshot(s *Snapshot) {
	l.Release()
	l.Revision++
	p := l.current()
	l.begun, l.stretch = true, nil
	if p.empty() {
		p.Base, p.Header = s, l.header
		return
	}
	// The base of a later recording says nothing of how this run ended.
	if p.Final == nil && l.header == p.Header {
		p.Final = s
	}
	l.nextBase = s
	l.endRun(Exported)
}
