package replay

import (
	"errors"
	"slices"

	"stacktail/journal"
)

// ErrFromEvents is the error for a state that only an event log describes.
var ErrFromEvents = errors.New("this state is known only from events, whose values are masked and cut; " +
	"only a stack export from before the run (--at 0) or after it can be given")

// Snapshot returns the state for `pulumi stack import`, and the reasons for
// which it may be incomplete or invalid. Importing a state that lacks a
// resource makes Pulumi forget that resource, so a caller should not use a
// snapshot that has doubts unless told to.
func (m Moment) Snapshot() (snapshot *journal.Snapshot, doubts []string, err error) {
	if m.Epoch.Format == journal.Events {
		return m.heldExport()
	}
	return m.replayedExport()
}

// heldExport gives one of the exports around an event log.
func (m Moment) heldExport() (*journal.Snapshot, []string, error) {
	h, p := m.history, m.Epoch
	if p.final != nil && m.Position == p.End {
		alone := New(&journal.Log{Epochs: []*journal.Epoch{{Base: p.final}}})
		return alone.At(0).replayedExport()
	}
	if m.Position == p.Start || m.Position == p.Start+1 && h.steps[m.Position].Entry.Kind == journal.Prelude {
		if start := h.At(p.Start); h.hasBase.at(p.Start) {
			return start.replayedExport()
		}
	}
	return nil, nil, ErrFromEvents
}

func (m Moment) replayedExport() (*journal.Snapshot, []string, error) {
	h := m.history
	if h.fromEvents.at(m.Position) {
		return nil, nil, ErrFromEvents
	}
	snapshot := &journal.Snapshot{Pending: m.Pending(), Extras: h.savedExtras(m.Position)}
	for _, r := range m.Resources() {
		snapshot.Resources = append(snapshot.Resources, r.Resource)
	}
	return snapshot, m.doubts(), nil
}

func (m Moment) doubts() (doubts []string) {
	h, missingBase := m.history, false
	// An epoch without a base of its own inherits what the one before lacked.
	for at := m; ; at = h.At(at.Epoch.Start - 1) {
		for _, f := range at.Findings() {
			damaging := slices.Contains([]Code{SequenceGap, BadRecord, UnknownRecord, MissingBase, BadReference, AliasConflict}, f.Code)
			if damaging && f.Severity > journal.Info {
				doubts, missingBase = append(doubts, string(f.Code)+": "+f.What), missingBase || f.Code == MissingBase
			}
		}
		if at.Epoch.base != nil || at.Epoch.Number == 1 {
			break
		}
	}
	if !missingBase && !h.hasBase.at(m.Position) && !h.beganFromNothing() {
		doubts = append(doubts, string(MissingBase)+": no base was given, so resources that the run has not touched are unknown")
	}
	if foreign := h.extras.at(m.Position).Foreign(); foreign != "" {
		doubts = append(doubts, string(UnknownRecord)+": it comes from "+foreign+", and would be written as a version that is known")
	}
	if rule := m.Integrity(); rule != "" && !missingBase {
		doubts = append(doubts, string(IntegrityError)+": "+rule)
	}
	return doubts
}

// beganFromNothing reports whether the first run created the stack's own
// resource and never referred to a base, so that its base was empty.
func (h *History) beganFromNothing() bool {
	first := h.epochs[0]
	return !first.missingBase && slices.ContainsFunc(first.operations, func(op *Operation) bool {
		return op.Op == journal.Create && op.Node != nil && op.Node.isStack
	})
}
