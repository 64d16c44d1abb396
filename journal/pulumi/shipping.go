package pulumi

import (
	"cmp"
	"fmt"
	"strings"

	"stacktail/journal/entry"

	json "github.com/goccy/go-json"
)

const newestJournal = 2

type wireShipping struct {
	Version               int64           `json:"version"`
	SequenceID            int64           `json:"sequenceID"`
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

// The kinds of the shipping journal.
const (
	shippingBegin     = 0
	shippingSuccess   = 1
	shippingFailure   = 2
	shippingRefreshed = 3
	shippingOutputs   = 4
	shippingWrite     = 5
	shippingSecrets   = 6
	shippingRebuild   = 7
	shippingExtension = 8
	shippingSnippets  = 9
	shippingMigration = 10
)

func (c *reader) shipping(w *wireRecord, e *entry.Entry) error {
	e.Format, e.Seq, e.Operation = shippingFormat, w.SequenceID, w.OperationID
	if w.Version < 1 || w.Version > newestJournal {
		e.SetUnknown(fmt.Sprintf("journal version %d", w.Version))
		return nil
	}
	if w.Kind == absent {
		return entry.ErrMalformed
	}
	err := c.shippingKind(w, e)
	if w.RequiresByteString {
		amend(e, func(x *metadata) { x.byteStrings = true })
	}
	return err
}

func (c *reader) shippingKind(w *wireRecord, e *entry.Entry) error {
	switch w.Kind {
	case shippingBegin:
		c.beginStep(w.Operation, e)
	case shippingSuccess:
		c.endStep(entry.Success, w, e)
	case shippingFailure:
		c.endStep(entry.Failure, w, e)
	case shippingRefreshed:
		c.endStep(entry.Refreshed, w, e)
	case shippingOutputs:
		c.endStep(entry.Outputs, w, e)
	case shippingWrite:
		return c.write(w.NewSnapshot, e)
	case shippingSecrets:
		setSecretsProvider(e, w.SecretsProvider)
	case shippingRebuild:
		e.Kind = entry.Rebuild
	case shippingExtension:
		return addExtension(e, strings.Clone(w.ExtensionRef), w.Extension)
	case shippingSnippets:
		snippets, err := decodeSnippets(w.Snippets)
		e.Kind, e.Detail = entry.Amend, &entry.Detail{Text: "snippets"}
		amend(e, func(x *metadata) { x.snippets = snippets })
		return err
	case shippingMigration:
		migration, err := c.migration(w)
		e.Kind, e.Detail = entry.Migrate, &entry.Detail{Change: &entry.Change{Migration: migration}}
		return err
	default:
		e.SetUnknown(fmt.Sprintf("entry kind %d", w.Kind))
	}
	return nil
}

func (c *reader) write(deployment []byte, e *entry.Entry) error {
	if len(deployment) == 0 || string(deployment) == "null" {
		return entry.ErrMalformed
	}
	snapshot, err := c.decodeDeployment(deployment)
	e.Kind, e.Detail = entry.Write, &entry.Detail{Change: &entry.Change{Snapshot: snapshot}}
	amend(e, func(x *metadata) { x.overwrite(metadataOf(snapshot.Metadata)) })
	return err
}

func setSecretsProvider(e *entry.Entry, provider json.RawMessage) {
	e.Kind, e.Detail = entry.Amend, &entry.Detail{Text: "secrets"}
	amend(e, func(x *metadata) { x.secretsProviders = provider })
}

func addExtension(e *entry.Entry, reference string, extension json.RawMessage) error {
	if extension == nil {
		return entry.ErrMalformed
	}
	e.Kind, e.Detail = entry.Amend, &entry.Detail{Text: "extension"}
	amend(e, func(x *metadata) { x.added = merged(x.added, map[string]json.RawMessage{reference: extension}) })
	return nil
}

func (c *reader) beginStep(operation *wireOperation, e *entry.Entry) {
	e.Kind = entry.Begin
	if operation == nil {
		return
	}
	e.Op = entry.PendingOp(operation.Type)
	if e.Op == entry.NoOp {
		e.SetUnknown(fmt.Sprintf("operation type %.40q", operation.Type))
		return
	}
	e.State = c.resource(cmp.Or(operation.Resource, &noResource), e.Raw.At(operationResource))
}

func (c *reader) endStep(kind entry.Kind, w *wireRecord, e *entry.Entry) {
	e.Kind = kind
	if w.IsRefresh || e.Kind == entry.Refreshed {
		e.Op = entry.Refresh
	}
	if e.Kind == entry.Failure {
		// A failure changes nothing, whatever it carries, but it does say what failed.
		e.Old = c.resource(w.State, e.Raw.At(entryState))
		return
	}
	e.State = c.resource(w.State, e.Raw.At(entryState))
	e.Remove = oldOrNew(w.RemoveOld, w.RemoveNew)
	if e.Kind == entry.Success {
		e.MarkDelete = oldOrNew(w.DeleteOld, w.DeleteNew)
		e.MarkPending = oldOrNew(w.PendingReplacementOld, w.PendingReplacementNew)
	}
}

// oldOrNew relies on the engine setting only one of each pair.
func oldOrNew(index, operation *int64) entry.Ref {
	switch {
	case index != nil:
		return entry.NewRef(entry.ByIndex, *index)
	case operation != nil:
		return entry.NewRef(entry.ByOperation, *operation)
	default:
		return entry.Ref{}
	}
}

func (c *reader) migration(w *wireRecord) (*entry.Migration, error) {
	states, err := decodeEach(w.States, c.decodeResource)
	if err != nil {
		return nil, err
	}
	m := new(entry.Migration)
	for _, item := range w.Layout {
		switch {
		case (item.BaseIndex == nil) == (item.StateIndex == nil):
			m.Fault = "has a place in its layout that names no resource, or two"
		case item.BaseIndex != nil:
			m.Layout = append(m.Layout, entry.Placement{Index: *item.BaseIndex})
		case *item.StateIndex < 0 || *item.StateIndex >= int64(len(states)) || states[*item.StateIndex] == nil:
			m.Fault = fmt.Sprintf("places state %d, which it does not hold or has placed already", *item.StateIndex)
		default:
			m.Layout = append(m.Layout, entry.Placement{Inserted: states[*item.StateIndex]})
			states[*item.StateIndex] = nil
		}
	}
	if unplaced := cmp.Or(states...); unplaced != nil && m.Fault == "" {
		m.Fault = "holds a state that its layout does not place"
	}
	for i, patch := range append(w.BaseStatePatches, w.NewStatePatches...) {
		target := entry.NewRef(entry.ByIndex, patch.Index)
		if i >= len(w.BaseStatePatches) {
			target = entry.NewRef(entry.ByOperation, patch.OperationID)
		}
		state, err := c.decodeResource(patch.State)
		if err != nil {
			return nil, err
		}
		m.Patches = append(m.Patches, entry.Patch{Target: target, State: state})
	}
	return m, nil
}
