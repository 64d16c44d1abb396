package pulumi

import (
	"strings"
	"testing"

	"stacktail/journal/entry"
)

func TestLocateFindsThePartThatAnExportDoes(t *testing.T) {
	const form = `{"inputs":1,"state":{"inputs":2},"operation":{"resource":{"inputs":3}},"resource":{"inputs":4},` +
		`"oldState":{"inputs":5},"NewState":{"inputs":6},"EVENT":{"metadata":{"old":{"inputs":7},"new":{"inputs":8}}}}`
	parts := []entry.Part{
		wholeRecord, entryState, operationResource, pendingResource, digestOld, digestNew, eventOld, eventNew,
	}
	for _, event := range []string{"resourcePreEvent", "resOutputsEvent", "resOpFailedEvent"} {
		record := []byte(strings.Replace(form, "EVENT", event, 1))
		for _, part := range parts {
			state, err := partOf(record, part)
			inputs, _ := Engine{}.Locate(dialect.Parse(record), part)
			found := string(inputs.BlindedWith(nil))
			if err != nil || found == "" || !strings.HasPrefix(string(state), `{"inputs":`+found) {
				t.Errorf("part %d of a %s is %s (%v), but its inputs are %s", part, event, state, err, found)
			}
		}
	}
}
