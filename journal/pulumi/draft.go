package pulumi

import (
	"fmt"

	"stacktail/journal/entry"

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

func (c *reader) draft(w *wireRecord, e *entry.Entry) {
	e.Format, e.Seq = draftFormat, w.Sequence
	var old entry.Ref
	if w.Old != 0 {
		old = entry.NewRef(entry.ByIndex, w.Old-1)
	}
	state := c.resource(w.State, e.Raw.At(entryState))
	switch w.Kind {
	case draftBegin, draftSuccess, draftFailure:
		draftStep(w, e, state, old)
	case draftOutputs:
		e.Kind, e.State, e.OutputsOnly = entry.Outputs, state, true
		e.Remove = entry.NewRef(entry.ByOperation, w.New)
	case draftPendingDeletion:
		e.Kind, e.MarkDelete = entry.Mark, entry.NewRef(entry.ByIndex, w.Old-1)
	case draftPendingReplacement:
		e.Kind, e.MarkPending = entry.Mark, entry.NewRef(entry.ByIndex, w.Old-1)
	case draftSecrets:
		setSecretsProvider(e, w.Secrets)
		e.Detail.Change.OnlyOnce = true
	default:
		e.SetUnknown(fmt.Sprintf("entry kind %d", w.Kind))
	}
}

func draftStep(w *wireRecord, e *entry.Entry, state *entry.Resource, old entry.Ref) {
	e.Op = entry.ParseOp(w.Op)
	if e.Op == entry.NoOp {
		e.SetUnknown(fmt.Sprintf("op %.40q", w.Op))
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
	case w.Kind == draftBegin:
		e.Operation = e.Seq
	default:
		e.Operation = w.New
	}
	switch {
	case w.Kind == draftFailure:
		e.Kind, e.Old = entry.Failure, state
	case e.Op == entry.Replace, e.Op == entry.Same && w.Old == -1:
		e.Kind, e.Detail = entry.Note, &entry.Detail{URN: urn}
	case w.Kind == draftBegin:
		e.Kind, e.State = entry.Begin, state
	default:
		e.Kind = entry.Success
		draftSucceeded(e, state, old)
	}
}

func draftSucceeded(e *entry.Entry, state *entry.Resource, old entry.Ref) {
	switch e.Op {
	case entry.Same, entry.Update, entry.Refresh, entry.ReadReplacement:
		e.State, e.Remove = state, old
	case entry.Create, entry.CreateReplacement:
		old.When = entry.IfPendingReplacement
		e.State, e.Remove = state, old
	case entry.Delete, entry.DeleteReplaced, entry.Discard, entry.DiscardReplaced:
		old.When = entry.UnlessPendingReplacement
		e.Remove = old
	case entry.Read:
		e.State, e.Remove = state, entry.Ref{By: entry.ByName}
	case entry.Import:
		e.State = state
	case entry.ImportReplacement:
		e.State, e.MarkDelete = state, entry.Ref{By: entry.ByName}
	case entry.RemovePendingReplace:
		e.Remove = old
	default:
	}
}
