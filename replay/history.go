package replay

import (
	"fmt"
	"sort"

	"stacktail/journal"
	"stacktail/journal/plain"
	"stacktail/journal/property"
)

// History is everything that a log says, at every entry. Queries may run
// concurrently with each other, but not with [History.Extend].
type History struct {
	revision                  int
	redactor, messageRedactor *property.Redactor

	epochs []*Epoch
	steps  []Step
	// now is the position that is being applied: the last of steps.
	now Position
	// epoch is the last of epochs.
	epoch *Epoch

	state
	names
	integrity
	nodes     []*Node
	hops      []*Hop
	root      timeline[*Node]
	standings []standingFact
	pending   []*pendingFact
	// open holds the pending facts that have not been seen to end.
	open   []*pendingFact
	extras timeline[*journal.Extras]
	// touched lists the nodes whose standing must be worked out again.
	touched []*Node
	// stamp marks instances and nodes during one pass, in place of a set.
	stamp        uint32
	scratchNodes []*Node
	scratchEdges []Edge
}

// Step is one position in a history.
type Step struct {
	// Entry is nil at the start of an epoch.
	Entry *journal.Entry
	// Operation and Node are what the entry is about, if anything.
	Operation *Operation
	Node      *Node
	// Clock is the latest time so far in the epoch, in Unix milliseconds, or 0.
	Clock int64
}

// New replays all that log has released.
func New(log *journal.Log) *History {
	h := &History{revision: log.Revision, now: -1}
	h.redactor, h.messageRedactor = log.Redactors()
	h.reserve(log)
	h.Extend(log)
	return h
}

// reserve sizes the long lists for the usual run, which has two entries for each
// resource, as growing them would leave several times their size as garbage.
func (h *History) reserve(log *journal.Log) {
	size, entries := 0, 0
	for _, p := range log.Epochs {
		if entries += len(p.Entries) + 1; p.Base != nil {
			size = max(size, len(p.Base.Resources))
		}
	}
	size += size / 8
	entries = max(entries, 2*size)
	h.byURN, h.nodes, h.touched = make(map[string]*name, size), make([]*Node, 0, size), make([]*Node, 0, size)
	h.changed, h.suspects = make([]*name, 0, size), make([]*version, 0, size)
	h.steps, h.standings = make([]Step, 0, entries), make([]standingFact, 0, size+entries)
	h.versions = make([]*version, 0, size+entries/2)
}

// Extend applies what log has gained since the last call. If the log has
// changed in another way, as by a late entry, Extend does nothing and reports
// false; call [New] then.
func (h *History) Extend(log *journal.Log) bool {
	if log.Revision != h.revision {
		return false
	}
	for i := max(0, len(h.epochs)-1); i < len(log.Epochs); i++ {
		source := log.Epochs[i]
		if i == len(h.epochs) {
			h.beginEpoch(source)
		}
		h.extendEpoch(source)
		if i < len(log.Epochs)-1 || log.Complete || source.Final != nil || source.Exit != nil {
			h.closeEpoch()
		}
	}
	return true
}

func (h *History) advance(step Step) {
	h.steps = append(h.steps, step)
	h.now++
	h.epoch.End = h.now
}

// settle brings everything that is derived up to date with the current step.
func (h *History) settle() {
	h.settleNames()
	h.verify()
	h.settleNodes()
}

// Epochs lists the epochs, oldest first.
func (h *History) Epochs() []*Epoch { return h.epochs }

// Last is the position of the newest step, or -1 if there is none.
func (h *History) Last() Position { return h.now }

// Step returns the step at a position from 0 to [History.Last].
func (h *History) Step(at Position) Step { return h.steps[at] }

// Redactor masks the secrets that the input showed in plain text.
func (h *History) Redactor() *property.Redactor { return h.redactor }

// Mask returns a message from the input with secrets and credentials masked.
func (h *History) Mask(message string) string {
	return property.MaskCredentials(h.messageRedactor.Redact(message))
}

// brief returns the start of a message, masked and on one line.
func (h *History) brief(message string) string {
	// The patterns are slow. They get far more than is kept, so no cut exposes what they would mask.
	const examined = 4 << 10
	message = h.messageRedactor.Redact(message)
	return plain.Summary(property.MaskCredentials(message[:min(len(message), examined)]))
}

// Epoch returns the epoch with that number, from 1. For 0 it returns the last
// that has entries.
func (h *History) Epoch(number int) (*Epoch, error) {
	if number == 0 {
		for number = len(h.epochs); number > 1 && h.epochs[number-1].Entries() == 0; {
			number--
		}
	}
	if number < 1 || number > len(h.epochs) {
		return nil, fmt.Errorf("there is no epoch %d; the last is %d", number, len(h.epochs))
	}
	return h.epochs[number-1], nil
}

// Seek returns the position after the entry of epoch that is numbered seq; for
// 0, if no entry has that number, the epoch's start. If there is no such entry,
// it returns an error and the nearest position before.
func (h *History) Seek(epoch *Epoch, seq int64) (Position, error) {
	entries := h.steps[epoch.Start+1 : epoch.End+1]
	at := epoch.Start + Position(sort.Search(len(entries), func(i int) bool { return entries[i].Entry.Seq > seq }))
	switch {
	case h.Sequence(at) == seq:
		return at, nil
	case at == epoch.End:
		return at, fmt.Errorf("epoch %d has no entry %d; its last is %d", epoch.Number, seq, h.Sequence(at))
	default:
		return at, fmt.Errorf("epoch %d has no entry %d; the nearest are %d and %d", epoch.Number, seq, h.Sequence(at), h.Sequence(at+1))
	}
}
