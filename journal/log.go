package journal

import (
	"cmp"

	"stacktail/journal/entry"
	"stacktail/journal/property"
)

// Log orders records into epochs. Once released, what it holds depends only on
// the records and their order, not on how they were batched. The zero value is
// an empty log. It is for use by one goroutine.
type Log struct {
	Epochs []*EpochRecords
	// Revision rises when something changes other than by growing at the end,
	// which tells a replayer to start over.
	Revision int
	// OutputLines is how many lines of output it keeps before it sheds the older ones. 0 means [MostOutputLines].
	OutputLines int
	// Complete is set by [Log.Close].
	Complete bool

	source string
	header *Header
	// hasOwnBase is true once the recording that header began has given a state.
	hasOwnBase bool
	// boundary is why the next entry will begin an epoch; Opened if it will not.
	boundary Cause
	nextBase *entry.Snapshot
	// unplaced holds the notices that precede a source's first record, whose
	// epoch is not known until that record arrives.
	unplaced   []entry.Notice
	begun      bool
	repeats    repeats
	hasRecords bool

	spare spareInputs

	redactor *property.Redactor
	output   outputCount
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
	if p := l.last(); p != nil && p.HasEntries && !p.isOnlyStates() {
		l.beginEpoch(cause)
	}
}

// Close announces that no more records will come.
func (l *Log) Close() {
	l.settle()
	l.followPreviewWithChanges()
	l.reportSpareInputs()
	if p := l.current(); p.isOnlyStates() {
		p.Final = p.states.latest
		l.Revision++
	}
	l.Complete = true
}

// AddEmptyInput announces that the open input has ended without any text.
func (l *Log) AddEmptyInput() {
	l.unplaced = append(l.unplaced, entry.Notice{Kind: entry.EmptyInput, Source: l.source})
}

// Empty reports whether no record, good or bad, has arrived.
func (l *Log) Empty() bool { return !l.hasRecords }

// Waiting reports whether any entry is held back: behind a missing one, or because it came late.
func (l *Log) Waiting() bool { return l.AwaitsMissing() || l.HasLate() }

// Release lets through all that is held back. A follower calls it after a
// moment, so that ordinary reordering never shows as a gap.
func (l *Log) Release() {
	l.PlaceLate()
	l.SkipMissing()
}

// AwaitsMissing reports whether entries are held back behind a missing one.
func (l *Log) AwaitsMissing() bool { return l.last() != nil && len(l.last().held) > 0 }

// SkipMissing lets those entries through.
func (l *Log) SkipMissing() {
	if l.AwaitsMissing() {
		l.last().take(l.last().held)
	}
}

// HasLate reports whether entries have come that had been given up as missing.
func (l *Log) HasLate() bool { return l.last() != nil && len(l.last().late) > 0 }

// PlaceLate puts those entries where they belong, after which the log has to be replayed again.
func (l *Log) PlaceLate() {
	if l.HasLate() {
		l.last().take(l.last().late)
		l.Revision++
	}
}

// Redactor masks what the input has shown in the clear so far. It goes on learning as records are added.
func (l *Log) Redactor() *property.Redactor {
	if l.redactor == nil {
		l.redactor = property.NewRedactor(nil)
	}
	return l.redactor
}

// Add takes the next records of the open input.
func (l *Log) Add(records []Record) {
	for _, record := range records {
		l.hasRecords = true
		switch r := record.(type) {
		case *entry.Entry:
			l.keepLatestState()
			l.addEntry(r)
			l.spare.states = nil // The run starts from the last of them.
		case *entry.StateChange:
			l.addChange(r)
		case *entry.Snapshot:
			l.addSnapshot(r)
		case *entry.Sensitive:
			l.Redactor().Learn(r.Secrets, r.Credentials)
		case entry.GraphRead:
			l.holdGraph(r.Engine)
		case *entry.Graph:
			l.addGraph(r)
		case entry.NewRun:
			l.settle()
			l.endRun(Finished)
		case *entry.Notice:
			notice := *r
			notice.Source = l.source
			l.unplaced = append(l.unplaced, notice)
		case *Header:
			l.keepLatestState()
			l.Open(l.source)
			l.header, l.hasOwnBase, l.begun = r, false, true
			l.beginRecording()
		case *Exit:
			l.keepLatestState()
			l.addExit(r)
		}
		if l.begun {
			l.placeNotices()
		}
	}
}

func (l *Log) last() *EpochRecords {
	if len(l.Epochs) == 0 {
		return nil
	}
	return l.Epochs[len(l.Epochs)-1]
}

func (l *Log) current() *EpochRecords {
	if len(l.Epochs) == 0 {
		l.beginEpoch(Opened)
	}
	return l.last()
}

func (l *Log) settle() {
	l.Release()
	l.placeNotices()
	l.repeats = repeats{}
}

func (l *Log) placeNotices() {
	for _, notice := range l.unplaced {
		p := l.current()
		notice.After = p.highest
		p.Notices = append(p.Notices, notice)
	}
	l.unplaced = nil
}

func (l *Log) beginEpoch(cause Cause) *EpochRecords {
	l.Release()
	p := &EpochRecords{Source: l.source, Cause: cause, Header: l.header, highest: -1}
	p.held, p.late = map[int64]*entry.Entry{}, map[int64]*entry.Entry{}
	p.Format = EngineNamed(cmp.Or(l.header, new(Header)).Engine).StateFormat()
	if before := l.last(); before != nil {
		p.Expected = l.boundary != Opened || before.end != nil
		p.Format = before.Format.Engine.StateFormat()
	}
	if l.nextBase != nil {
		p.setBase(l.nextBase)
	}
	l.Epochs = append(l.Epochs, p)
	l.boundary, l.nextBase, l.repeats = Opened, nil, repeats{}
	return p
}

// beginRecording gives a recording an epoch of its own at once, since its command may end without any entry.
func (l *Log) beginRecording() {
	if l.boundary != Opened {
		l.beginEpoch(l.boundary)
	}
	if p := l.last(); p != nil {
		p.Header, p.Source = l.header, l.source
		p.Format = EngineNamed(l.header.Engine).StateFormat()
	}
}

func (l *Log) addExit(exit *Exit) {
	p := l.current()
	l.Release()
	l.begun = true
	p.Exit, l.spare.states = exit, nil
	l.endRun(Finished)
}

// endRun makes the next entry begin an epoch, unless the current one has no run in it yet.
func (l *Log) endRun(cause Cause) {
	if p := l.last(); p != nil && p.isRun() && l.boundary == Opened {
		l.boundary = cause
	}
}

func (l *Log) addSnapshot(s *entry.Snapshot) {
	l.Release()
	p := l.current()
	l.begun, l.repeats = true, repeats{}
	if l.header == nil && p.isSucceededBy(s) {
		l.addLaterState(p, s)
		l.holdState(s)
		return
	}
	l.supersedeStates(s)
	l.keepLatestState()
	l.Revision++
	// The two states of a recording stand on either side of its run, even if that left no entry.
	isFinal := p.HasEntries || l.header != nil && l.hasOwnBase
	if !isFinal {
		p.setBase(s)
		p.Header, l.hasOwnBase = l.header, true
		l.holdState(s)
		return
	}
	// The state after a preview tells nothing of it. The replayer itself reports a final state of another engine.
	if p.Final != nil || p.Preview && p.Header == nil && ShareInputs(p.Format.Engine, s.Format.Engine) {
		l.holdState(s)
	}
	if p.Final == nil && !s.OnlyBase {
		p.Final = s
	}
	l.nextBase = s
	l.endRun(Exported)
}
