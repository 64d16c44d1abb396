package journal

import (
	"cmp"
	"maps"
	"slices"
)

// Cause says why an epoch began.
type Cause uint8

// The reasons for a new epoch.
const (
	// Opened is the cause of the first epoch.
	Opened Cause = iota
	// NextFile: the next input began.
	NextFile
	// Exported: a stack export closed the epoch before.
	Exported
	// Finished: the run before had ended.
	Finished
	// Renumbered: a sequence number came again with other content.
	Renumbered
	// Truncated and Replaced: the followed file was.
	Truncated
	Replaced
)

// NoticeKind classifies a [Notice].
type NoticeKind uint8

// What a notice can be about.
const (
	// Broken is text that starts like a record and is not one.
	Broken NoticeKind = iota
	// PlainText is a line that does not start like a record.
	PlainText
	// Newer is a stack export in a version that is not known.
	Newer
	// Resent is an entry that had arrived before.
	Resent
)

// Notice is something in the input that is not an entry.
type Notice struct {
	Kind NoticeKind
	// After is the highest sequence number that had arrived, or -1 if none had.
	After  int64
	Source string
	Line   int
	Reason string
}

// Epoch is one run of a writer: entries whose sequence numbers belong together.
type Epoch struct {
	Source string
	Cause  Cause
	// Expected is true if the epoch before was known to be over when this began.
	Expected bool
	Format   Format
	Preview  bool
	// Header and Exit are those of the recording that holds the epoch, if any.
	Header *Header
	Exit   *Exit

	// Base is nil if the epoch starts from the end of the one before.
	Base *Snapshot
	// Final is the export that closed the epoch, if one did.
	Final *Snapshot
	// Entries are in sequence order. Those behind a gap join at [Log.Release].
	Entries []*Entry
	// Notices are in the order of their After.
	Notices []Notice

	held        map[int64]*Entry
	highest     int64
	hasPrelude  bool
	end         *Entry
	unsequenced bool
}

func (p *Epoch) empty() bool { return p.Format == 0 }

func (p *Epoch) find(seq int64) *Entry {
	if seq > p.highest {
		return nil
	}
	if i, ok := slices.BinarySearchFunc(p.Entries, seq, func(e *Entry, seq int64) int { return cmp.Compare(e.Seq, seq) }); ok {
		return p.Entries[i]
	}
	return p.held[seq]
}

func (p *Epoch) nextSequence() int64 {
	if len(p.Entries) == 0 {
		return p.Format.FirstSequence()
	}
	return p.Entries[len(p.Entries)-1].Seq + 1
}

// insert takes an entry whose number is unused.
func (p *Epoch) insert(e *Entry) {
	p.highest = max(p.highest, e.Seq)
	p.hasPrelude = p.hasPrelude || e.Kind == Prelude
	if e.Kind == End {
		p.end = e
	}
	if e.Seq != p.nextSequence() {
		p.held[e.Seq] = e
		return
	}
	for ; e != nil; e = p.held[p.nextSequence()] {
		delete(p.held, e.Seq)
		p.Entries = append(p.Entries, e)
	}
}

// release stops waiting for missing entries. It reports whether an entry went
// in before one that had been released earlier.
func (p *Epoch) release() (late bool) {
	if len(p.held) == 0 {
		return false
	}
	bySequence := func(a, b *Entry) int { return cmp.Compare(a.Seq, b.Seq) }
	held := slices.SortedFunc(maps.Values(p.held), bySequence)
	clear(p.held)
	late = len(p.Entries) > 0 && held[0].Seq < p.Entries[len(p.Entries)-1].Seq
	if p.Entries = append(p.Entries, held...); late {
		slices.SortFunc(p.Entries, bySequence)
	}
	return late
}
