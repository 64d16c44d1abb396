package journal

import (
	"cmp"
	"maps"
	"slices"

	"stacktail/journal/entry"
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

// EpochRecords is what one run of a writer wrote: entries whose sequence numbers belong together.
type EpochRecords struct {
	Source string
	Cause  Cause
	// Expected is true if the epoch before was known to be over when this began.
	Expected bool
	// Format is that of its entries or, while it has none, of a state.
	Format *entry.Format
	// Stack names what was deployed, once a record has said.
	Stack      string
	HasEntries bool
	Preview    bool
	// Header and Exit are those of the recording that holds the epoch, if any.
	Header *Header
	Exit   *Exit

	// Base is nil if the epoch starts from the end of the one before.
	Base *entry.Snapshot
	// Final is the export that closed the epoch, if one did.
	Final *entry.Snapshot
	// Graph orders the epoch's steps, or those that it plans. It is nil unless the input has one.
	Graph *entry.Graph
	// Entries are in sequence order. Those behind a gap join at [Log.Release].
	Entries []*entry.Entry
	// FollowsShed holds the numbers of the entries before which lines of output were shed.
	FollowsShed map[int64]bool
	// Notices are in the order of their After.
	Notices []entry.Notice

	// held are the entries behind a missing one, and late those that were missing when later ones were released.
	held, late map[int64]*entry.Entry
	highest    int64
	// lastShed is the highest number of a line that was shed.
	lastShed int64
	// isCarriedOut is true once a run that states its plan has gone on to carry it out.
	isCarriedOut bool
	hasPrelude   bool
	end          *entry.Entry
	unnumbered   bool
	// states is nil unless the entries are worked out from successive states.
	states *stateSeries
	// intent is empty unless a preview came between those states.
	intent intent
}

func (p *EpochRecords) setBase(base *entry.Snapshot) {
	p.Base, p.Format, p.Stack = base, base.Format, ""
	if len(base.Resources) > 0 {
		p.nameStack(base.Resources[0])
	} else if len(base.Pending) > 0 {
		p.nameStack(base.Pending[0].Resource)
	}
}

func (p *EpochRecords) nameStack(r *entry.Resource) {
	if p.Stack == "" && r != nil {
		p.Stack = p.Format.Engine.StackOf(r.URN)
	}
}

func (p *EpochRecords) find(seq int64) *entry.Entry {
	if seq > p.highest {
		return nil
	}
	bySequence := func(e *entry.Entry, seq int64) int { return cmp.Compare(e.Seq, seq) }
	if i, ok := slices.BinarySearchFunc(p.Entries, seq, bySequence); ok {
		return p.Entries[i]
	}
	return cmp.Or(p.held[seq], p.late[seq])
}

func (p *EpochRecords) nextSequence() int64 {
	if len(p.Entries) == 0 {
		return p.Format.FirstSequence
	}
	return p.Entries[len(p.Entries)-1].Seq + 1
}

// insert takes an entry whose number is unused.
func (p *EpochRecords) insert(e *entry.Entry) {
	p.nameStack(cmp.Or(e.State, e.Old))
	p.highest = max(p.highest, e.Seq)
	p.hasPrelude = p.hasPrelude || e.Kind == entry.Prelude
	if e.Kind == entry.End {
		p.end = e
	}
	switch next := p.nextSequence(); {
	case e.Seq > next:
		p.held[e.Seq] = e
		return
	case e.Seq < next:
		p.late[e.Seq] = e
		return
	}
	for ; e != nil; e = p.held[p.nextSequence()] {
		delete(p.held, e.Seq)
		p.Entries = append(p.Entries, e)
	}
}

// take moves entries that have been waiting to their places.
func (p *EpochRecords) take(waiting map[int64]*entry.Entry) {
	bySequence := func(a, b *entry.Entry) int { return cmp.Compare(a.Seq, b.Seq) }
	entries := slices.SortedFunc(maps.Values(waiting), bySequence)
	clear(waiting)
	isLate := len(entries) > 0 && entries[0].Seq < p.nextSequence()
	p.Entries = append(p.Entries, entries...)
	if isLate {
		slices.SortFunc(p.Entries, bySequence)
	}
}

// isRun is false while the epoch is only states that wait for entries.
func (p *EpochRecords) isRun() bool {
	return p.HasEntries && !p.isOnlyStates() || p.Final != nil || p.Exit != nil
}

// isOnlyStates reports whether the epoch shows the changes between states that are in no recording.
func (p *EpochRecords) isOnlyStates() bool { return p.states != nil && p.states.latest != nil }
