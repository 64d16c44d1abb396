package replay

import (
	"fmt"
	"sort"

	"stacktail/journal"
	"stacktail/journal/property"
)

// History is everything that a log says, at every entry. Queries may run
// concurrently with each other, but not with [History.Extend].
type History struct {
	log      *journal.Log
	revision int
	// replayer is the only thing that writes. Queries read what its parts have recorded.
	replayer *replayer
	*cursor
	*state
}

// state is the parts that hold what is true at each position.
type state struct {
	list      *resourceList
	names     *nameIndex
	verifier  *verifier
	nodes     *nodeSet
	standings *standingSet
	pending   *pendingSet
	masker    *masker
}

// New replays all that log has released.
func New(log *journal.Log) *History {
	re := newReplayer(log)
	h := &History{log: log, revision: log.Revision, replayer: re, cursor: re.cursor, state: re.state}
	h.Extend(log)
	return h
}

// Extend applies what log has gained since the last call. If the log has
// changed in another way, as by a late entry, Extend does nothing and reports
// false; call [New] then.
func (h *History) Extend(log *journal.Log) bool {
	if log != h.log || log.Revision != h.revision || h.masker.isStale() {
		return false
	}
	h.replayer.catchUp(log)
	return true
}

// Epochs lists the epochs, oldest first.
func (h *History) Epochs() []*Epoch { return h.replayer.epochs }

// Last is the position of the newest step, or -1 if there is none.
func (h *History) Last() Position { return h.now }

// Step returns the step at a position from 0 to [History.Last].
func (h *History) Step(at Position) Step { return h.steps[at] }

// Sequence is the number of the entry at a position, or 0 at the start of an epoch.
func (h *History) Sequence(at Position) int64 { return h.sequence(at) }

// Lookup returns the node that has or had a URN, or nil.
func (h *History) Lookup(urn string) *Node { return h.nodes.nodeNamed(urn) }

// Nodes lists every node, indexed by its ID.
func (h *History) Nodes() []*Node { return h.nodes.all }

// Redactor masks the secrets and credentials that the input showed in the clear.
func (h *History) Redactor() *property.Redactor { return h.masker.redactor }

// Mask returns a message from the input with secrets and credentials masked.
func (h *History) Mask(message string) string { return h.masker.redactor.Mask(message) }

// Brief returns the start of a message, masked and on one line.
func (h *History) Brief(message string) string { return h.masker.brief(message) }

// Epoch returns the epoch with that number, from 1. For 0 it returns the last
// that has entries.
func (h *History) Epoch(number int) (*Epoch, error) {
	epochs := h.Epochs()
	if number == 0 {
		for number = len(epochs); number > 1 && epochs[number-1].Entries() == 0; {
			number--
		}
	}
	if number < 1 || number > len(epochs) {
		return nil, fmt.Errorf("there is no epoch %d; the last is %d", number, len(epochs))
	}
	return epochs[number-1], nil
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
		return at, fmt.Errorf("epoch %d has no entry %d; the nearest are %d and %d",
			epoch.Number, seq, h.Sequence(at), h.Sequence(at+1))
	}
}
