package replay

import (
	"errors"
	"slices"

	"stacktail/journal"
	"stacktail/journal/entry"
)

// Snapshot returns the state for the engine to import, and the reasons for which
// it may be incomplete or invalid. Importing a state that lacks a resource makes
// the engine forget that resource, so a caller should not use a snapshot that has
// doubts unless told to. The error says why there is no state to give.
func (m Moment) Snapshot() (snapshot *entry.Snapshot, doubts []string, err error) {
	h, p := m.history, m.Epoch
	isShared := func(p *Epoch) bool { return p.Header != nil && p.Header.Shared }
	if slices.ContainsFunc(h.Epochs()[:p.Number], isShared) {
		return nil, nil, errShared
	}
	switch atStart := m.Position == p.Start || m.Position == p.Start+1 && h.steps[m.Position].Entry.Kind == entry.Prelude; {
	case !p.Format.Engine.StateFormat().Exact:
		return nil, nil, m.ErrInexact()
	case p.final != nil && m.Position == p.End && (!p.Format.Exact || p.applied == 0):
		alone := New(&journal.Log{Epochs: []*journal.EpochRecords{{Base: p.final, Format: p.final.Format}}})
		return alone.At(0).replayedSnapshot()
	case p.Format.Exact:
		return m.replayedSnapshot()
	case atStart && h.list.hasBase.at(p.Start):
		return h.At(p.Start).replayedSnapshot()
	default:
		return nil, nil, m.ErrInexact()
	}
}

var errShared = errors.New("it is a shared copy, which has none of the values of its resources")

// ErrInexact is the error for a state that the input does not give exactly.
func (m Moment) ErrInexact() error {
	return errors.New(m.Epoch.Format.Engine.Advise(entry.Problem{Kind: entry.Inexact}).Text)
}

func (m Moment) replayedSnapshot() (*entry.Snapshot, []string, error) {
	list := m.history.list
	if list.inexact.at(m.Position) {
		return nil, nil, m.ErrInexact()
	}
	snapshot := &entry.Snapshot{Format: m.Epoch.Format, Pending: m.Pending(), Metadata: list.savedMetadata(m.Position)}
	for _, item := range m.Resources() {
		snapshot.Resources = append(snapshot.Resources, item.Resource)
	}
	return snapshot, m.doubts(), nil
}

var damagingCodes = []Code{SequenceGap, BadRecord, UnknownRecord, MissingBase, BadReference, AliasConflict}

func (m Moment) doubts() (doubts []string) {
	h, missingBase := m.history, false
	doubt := func(code Code, what string) { doubts = append(doubts, string(code)+": "+what) }
	// An epoch without a base of its own inherits what the one before lacked.
	for at := m; ; at = h.At(at.Epoch.Start - 1) {
		for _, f := range at.Findings() {
			if slices.Contains(damagingCodes, f.Code) && f.Severity > entry.Info {
				doubt(f.Code, f.What)
				missingBase = missingBase || f.Code == MissingBase
			}
		}
		if at.Epoch.base != nil || at.Epoch.Number == 1 {
			break
		}
	}
	if !missingBase && !h.list.hasBase.at(m.Position) && !h.Epochs()[0].beganFromNothing() {
		doubt(MissingBase, "no base was given, so resources that the run has not touched are unknown")
	}
	if metadata := h.list.metadataAt(m.Position); metadata != nil && metadata.Foreign() != "" {
		doubt(UnknownRecord, "it comes from "+metadata.Foreign()+", and would be written as a version that is known")
	}
	if rule := m.Integrity(); rule != "" && !missingBase {
		doubt(IntegrityError, rule)
	}
	return doubts
}

// beganFromNothing reports whether the run created the stack's own resource and
// never referred to a base, so that its base was empty.
func (p *Epoch) beganFromNothing() bool {
	return !p.missingBase && slices.ContainsFunc(p.operations, func(op *Operation) bool {
		return op.Op == entry.Create && op.Node != nil && op.Node.Role == entry.Root
	})
}
