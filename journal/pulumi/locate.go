package pulumi

import (
	"cmp"

	"stacktail/journal/entry"
	"stacktail/journal/property"
)

// Locate implements [entry.Locator].
func (Engine) Locate(record *property.Value, part entry.Part) (inputs, outputs *property.Value) {
	event := cmp.Or(record.Field("resourcePreEvent"), record.Field("resOutputsEvent"), record.Field("resOpFailedEvent"))
	state := record
	switch part {
	case entryState:
		state = record.Field("state")
	case operationResource:
		state = record.Field("operation").Field("resource")
	case pendingResource:
		state = record.Field("resource")
	case digestOld:
		state = record.Field("oldState")
	case digestNew:
		state = record.Field("newState")
	case eventOld:
		state = event.Field("metadata").Field("old")
	case eventNew:
		state = event.Field("metadata").Field("new")
	}
	return state.Field("inputs"), state.Field("outputs")
}
