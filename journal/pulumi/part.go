package pulumi

import (
	"cmp"

	json "github.com/goccy/go-json"

	"stacktail/journal/entry"
)

// The places at which a record holds a resource.
const (
	wholeRecord entry.Part = iota
	entryState
	entryOperation
	operationResource
	pendingResource
	eventOld
	eventNew
	digestOld
	digestNew
)

// textOf reads a value as it was written, secrets included. The result may use the memory of scratch.
func textOf(raw entry.Raw, scratch []byte) ([]byte, error) {
	record, err := raw.Record(scratch)
	if err != nil {
		return nil, err
	}
	return partOf(record, raw.Part)
}

func partOf(record []byte, part entry.Part) ([]byte, error) {
	if part == wholeRecord {
		return record, nil
	}
	type step struct {
		Metadata struct{ Old, New json.RawMessage }
	}
	var parts struct {
		State, Operation, Resource, OldState, NewState      json.RawMessage
		ResourcePreEvent, ResOutputsEvent, ResOpFailedEvent *step
	}
	if err := json.Unmarshal(record, &parts); err != nil {
		return nil, err
	}
	event := cmp.Or(parts.ResourcePreEvent, parts.ResOutputsEvent, parts.ResOpFailedEvent, new(step))
	switch part {
	case entryState:
		return parts.State, nil
	case entryOperation:
		return parts.Operation, nil
	case operationResource:
		return partOf(parts.Operation, pendingResource)
	case pendingResource:
		return parts.Resource, nil
	case digestOld:
		return parts.OldState, nil
	case digestNew:
		return parts.NewState, nil
	case eventOld:
		return event.Metadata.Old, nil
	default:
		return event.Metadata.New, nil
	}
}

// Properties reads a resource's inputs and outputs.
func (e Engine) Properties(r *entry.Resource) (inputs, outputs []byte, err error) {
	body, err := textOf(r.Raw, nil)
	if err != nil {
		return nil, nil, err
	}
	var properties struct{ Inputs, Outputs json.RawMessage }
	if err := json.Unmarshal(body, &properties); err != nil {
		return nil, nil, err
	}
	if later := r.Optional().OutputsFrom; later != nil {
		_, properties.Outputs, err = e.Properties(later)
	}
	return properties.Inputs, properties.Outputs, err
}
