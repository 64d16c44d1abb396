package journal

import (
	"fmt"

	json "github.com/goccy/go-json"
	"github.com/zeebo/xxh3"
)

// The kinds of the 2023 draft.
const (
	draftBegin = iota + 1
	draftSuccess
	draftFailure
	draftOutputs
	draftPendingDeletion
	draftPendingReplacement
	draftSecrets
)

type wireDraft struct {
	Op string `json:"op"`
	// Old is an index into the base from 1; -1 marks a skipped create.
	Old int64 `json:"old"`
	// New is the sequence number of the operation's begin.
	New     int64           `json:"new"`
	Secrets json.RawMessage `json:"secrets"`
}

func (c *converter) draft(w *wireRecord, e *Entry) error {
	e.Format, e.Seq = Draft, *w.Sequence
	var old Ref
	if w.Old != 0 {
		old = Ref{By: ByIndex, N: w.Old - 1}
	}
	state := c.resource(w.State, e.raw.at(entryState))
	switch *w.Kind {
	case draftBegin, draftSuccess, draftFailure:
		draftStep(w, e, state, old)
	case draftOutputs:
		e.Kind, e.State, e.OutputsOnly = Outputs, state, true
		e.Remove = Ref{By: ByOperation, N: w.New}
	case draftPendingDeletion:
		e.Kind, e.MarkDelete = Mark, Ref{By: ByIndex, N: w.Old - 1}
	case draftPendingReplacement:
		e.Kind, e.MarkPending = Mark, Ref{By: ByIndex, N: w.Old - 1}
	case draftSecrets:
		e.Kind, e.Detail = Secrets, &Detail{amendment: Extras{secretsProviders: w.Secrets}}
	default:
		e.setUnknown(fmt.Sprintf("entry kind %d", *w.Kind))
	}
	return nil
}

func draftStep(w *wireRecord, e *Entry, state *Resource, old Ref) {
	if e.Op = parseOp(w.Op); e.Op == NoOp {
		e.setUnknown(fmt.Sprintf("op %.40q", w.Op))
		return
	}
	urn := ""
	if state != nil {
		urn = state.URN
	}
	switch {
	case e.Op.Deletes():
		// On a delete, "new" names the latest delete of any resource.
		e.Operation = int64(xxh3.HashStringSeed(urn, uint64(w.Old)<<8|uint64(e.Op)))
	case *w.Kind == draftBegin:
		e.Operation = e.Seq
	default:
		e.Operation = w.New
	}
	switch {
	case *w.Kind == draftFailure:
		e.Kind, e.Old = Failure, state
	case e.Op == Replace, e.Op == Same && w.Old == -1:
		e.Kind, e.Detail = Note, &Detail{URN: urn}
	case *w.Kind == draftBegin:
		e.Kind, e.State = Begin, state
	default:
		e.Kind = Success
		draftSucceeded(e, state, old)
	}
}

func draftSucceeded(e *Entry, state *Resource, old Ref) {
	switch e.Op {
	case Same, Update, Refresh, ReadReplacement:
		e.State, e.Remove = state, old
	case Create, CreateReplacement:
		old.When = IfPendingReplacement
		e.State, e.Remove = state, old
	case Delete, DeleteReplaced, Discard, DiscardReplaced:
		old.When = UnlessPendingReplacement
		e.Remove = old
	case Read:
		e.State, e.Remove = state, Ref{By: ByName}
	case Import:
		e.State = state
	case ImportReplacement:
		e.State, e.MarkDelete = state, Ref{By: ByName}
	case RemovePendingReplace:
		e.Remove = old
	default:
	}
}
