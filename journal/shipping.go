package journal

import (
	"cmp"
	"fmt"
	"strings"

	json "github.com/goccy/go-json"
)

const newestJournal = 2

type wireShipping struct {
	Version               int64           `json:"version"`
	SequenceID            *int64          `json:"sequenceID"`
	OperationID           int64           `json:"operationID"`
	RemoveOld             *int64          `json:"removeOld"`
	RemoveNew             *int64          `json:"removeNew"`
	DeleteOld             *int64          `json:"deleteOld"`
	DeleteNew             *int64          `json:"deleteNew"`
	PendingReplacementOld *int64          `json:"pendingReplacementOld"`
	PendingReplacementNew *int64          `json:"pendingReplacementNew"`
	Operation             *wireOperation  `json:"operation"`
	IsRefresh             bool            `json:"isRefresh"`
	RequiresByteString    bool            `json:"requiresByteString"`
	SecretsProvider       json.RawMessage `json:"secretsProvider"`
	NewSnapshot           json.RawMessage `json:"newSnapshot"`
	Snippets              json.RawMessage `json:"snippets"`
	ExtensionRef          string          `json:"extensionRef"`
	Extension             json.RawMessage `json:"extension"`
	Layout                []wirePlacement `json:"layout"`
	States                json.RawMessage `json:"states"`
	BaseStatePatches      []wirePatch     `json:"baseStatePatches"`
	NewStatePatches       []wirePatch     `json:"newStatePatches"`
}

type wirePlacement struct {
	BaseIndex  *int64 `json:"baseIndex"`
	StateIndex *int64 `json:"stateIndex"`
}

type wirePatch struct {
	Index       int64           `json:"index"`
	OperationID int64           `json:"operationID"`
	State       json.RawMessage `json:"state"`
}

func (c *converter) shipping(w *wireRecord, e *Entry) (err error) {
	e.Format, e.Seq, e.Operation, e.byteStrings = Shipping, *w.SequenceID, w.OperationID, w.RequiresByteString
	kinds := [...]Kind{Begin, Success, Failure, Refreshed, Outputs, Write, Secrets, Rebuild, Extension, Snippets, Migrate}
	switch {
	case w.Version < 1 || w.Version > newestJournal:
		e.setUnknown(fmt.Sprintf("journal version %d", w.Version))
		return nil
	case w.Kind == nil:
		return errMalformed
	case *w.Kind < 0 || *w.Kind >= int64(len(kinds)):
		e.setUnknown(fmt.Sprintf("entry kind %d", *w.Kind))
		return nil
	}
	e.Kind = kinds[*w.Kind]
	switch e.Kind {
	case Begin:
		c.shippingBegin(w.Operation, e)
	case Success, Failure, Refreshed, Outputs:
		c.shippingEnd(w, e)
	case Write:
		if len(w.NewSnapshot) == 0 || string(w.NewSnapshot) == "null" {
			return errMalformed
		}
		e.Detail = new(Detail)
		e.Detail.Snapshot, err = c.decodeDeployment(w.NewSnapshot)
	case Secrets:
		e.Detail = &Detail{amendment: Extras{secretsProviders: w.SecretsProvider}}
	case Extension:
		if w.Extension == nil {
			return errMalformed
		}
		added := map[string]json.RawMessage{strings.Clone(w.ExtensionRef): w.Extension}
		e.Detail = &Detail{amendment: Extras{added: added}}
	case Snippets:
		e.Detail = new(Detail)
		e.Detail.amendment.Snippets, err = decodeSnippets(w.Snippets)
	case Migrate:
		e.Detail = new(Detail)
		e.Detail.Migration, err = c.migration(w)
	default:
	}
	return err
}

func (c *converter) shippingBegin(operation *wireOperation, e *Entry) {
	if operation == nil {
		return
	}
	if e.Op = pendingOp(operation.Type); e.Op == NoOp {
		e.setUnknown(fmt.Sprintf("operation type %.40q", operation.Type))
		return
	}
	e.State = c.resource(cmp.Or(operation.Resource, new(wireResource)), e.raw.at(operationResource))
}

func (c *converter) shippingEnd(w *wireRecord, e *Entry) {
	if w.IsRefresh || e.Kind == Refreshed {
		e.Op = Refresh
	}
	if e.Kind == Failure {
		// A failure changes nothing, whatever it carries, but it does say what failed.
		e.Old = c.resource(w.State, e.raw.at(entryState))
		return
	}
	e.State = c.resource(w.State, e.raw.at(entryState))
	e.Remove = oldOrNew(w.RemoveOld, w.RemoveNew)
	if e.Kind == Success {
		e.MarkDelete = oldOrNew(w.DeleteOld, w.DeleteNew)
		e.MarkPending = oldOrNew(w.PendingReplacementOld, w.PendingReplacementNew)
	}
}

// oldOrNew relies on the engine setting only one of each pair.
func oldOrNew(index, operation *int64) Ref {
	switch {
	case index != nil:
		return Ref{By: ByIndex, N: *index}
	case operation != nil:
		return Ref{By: ByOperation, N: *operation}
	default:
		return Ref{}
	}
}

func (c *converter) migration(w *wireRecord) (*Migration, error) {
	states, err := decodeEach(w.States, c.decodeResource)
	if err != nil {
		return nil, err
	}
	m := new(Migration)
	for _, item := range w.Layout {
		switch {
		case (item.BaseIndex == nil) == (item.StateIndex == nil):
			m.Fault = "has a place in its layout that names no resource, or two"
		case item.BaseIndex != nil:
			m.Layout = append(m.Layout, Placement{Index: *item.BaseIndex})
		case *item.StateIndex < 0 || *item.StateIndex >= int64(len(states)) || states[*item.StateIndex] == nil:
			m.Fault = fmt.Sprintf("places state %d, which it does not hold or has placed already", *item.StateIndex)
		default:
			m.Layout = append(m.Layout, Placement{Inserted: states[*item.StateIndex]})
			states[*item.StateIndex] = nil
		}
	}
	if unplaced := cmp.Or(states...); unplaced != nil && m.Fault == "" {
		m.Fault = "holds a state that its layout does not place"
	}
	for i, patch := range append(w.BaseStatePatches, w.NewStatePatches...) {
		target := Ref{By: ByIndex, N: patch.Index}
		if i >= len(w.BaseStatePatches) {
			target = Ref{By: ByOperation, N: patch.OperationID}
		}
		state, err := c.decodeResource(patch.State)
		if err != nil {
			return nil, err
		}
		m.Patches = append(m.Patches, Patch{target, state})
	}
	return m, nil
}
