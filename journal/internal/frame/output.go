package frame

import (
	"math"

	"stacktail/journal/entry"
)

// output collects the records of one input into batches.
type output struct {
	emit  func([]entry.Record)
	batch []entry.Record
	// line is that of the record which is being added.
	line int
	// addUnfolded is the method append, bound once so that no record allocates it again.
	addUnfolded func(entry.Record)

	records, badLines int
	// outputLines are those of the records that a log can shed, and that no limit applies to.
	outputLines int
	// These may tell why there was no record.
	firstBroken, firstUnusable *entry.Notice
}

// add takes a record that starts at a line.
func (o *output) add(record entry.Record, line int) {
	o.line = line
	entry.Unfold(record, o.addUnfolded)
}

func (o *output) append(record entry.Record) {
	switch r := record.(type) {
	case *entry.Entry:
		r.Line = int32(min(o.line, math.MaxInt32))
		o.records++
		if r.IsOutput() {
			o.outputLines++
		}
	case *entry.Notice:
		r.Line = o.line
		o.count(r)
	default:
		o.records++
	}
	o.batch = append(o.batch, record)
}

func (o *output) count(notice *entry.Notice) {
	if notice.IsFlaw() {
		o.badLines++
	}
	if o.firstBroken == nil && notice.Kind == entry.Broken {
		o.firstBroken = notice
	}
	if o.firstUnusable == nil && (notice.Kind == entry.Unusable || notice.Kind == entry.PrintedError) {
		o.firstUnusable = notice
	}
}

// flaw never quotes the text, which may hold a secret.
func (o *output) flaw(kind entry.NoticeKind, reason string, line int) {
	o.add(&entry.Notice{Kind: kind, Reason: reason}, line)
}

func (o *output) flush() {
	if len(o.batch) > 0 {
		o.emit(o.batch)
		o.batch = make([]entry.Record, 0, len(o.batch)+len(o.batch)/8)
	}
}

func (o *output) checkCount() error {
	if o.records-o.outputLines > maxRecords {
		return tooManyRecords()
	}
	return nil
}
