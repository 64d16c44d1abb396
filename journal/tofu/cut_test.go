package tofu_test

import (
	"strings"
	"testing"

	"stacktail/journal"
	"stacktail/replay"
)

const refreshed = "refresh_start terraform_data.a\nrefresh_complete terraform_data.a\n"

func TestAStreamThatIsCutAnywhereIsIncomplete(t *testing.T) {
	const planned = "planned_change terraform_data.a delete\n"
	const begun = planned + "apply_start terraform_data.a delete\n"
	next := stream("summary plan")
	for _, script := range []string{
		refreshed + planned + "summary plan",
		begun + "apply_complete terraform_data.a delete\nsummary apply",
		begun + "apply_errored terraform_data.a delete\nerror terraform_data.a it is in use",
		refreshed + "summary plan",
		refreshed + "outputs",
	} {
		whole, cut := stream(script), ""
		for line := range strings.Lines(whole) {
			want := "incomplete-recording"
			if cut += line; cut == whole {
				want = "not " + want
			}
			holds(t, findings(t, cut), want)
			holds(t, findings(t, cut, next), want)
			holds(t, findings(t, cut+next), want)
		}
	}
}

func TestAStreamThatIsStillGrowingIsNotIncomplete(t *testing.T) {
	var log journal.Log
	if err := new(journal.Decoder).Decode(strings.NewReader(stream(refreshed)), log.Add); err != nil {
		t.Fatal(err)
	}
	if found := replay.New(&log).Findings(); len(found) > 0 {
		t.Error(found[0].What)
	}
}

func TestTheStreamOfInitIsNoRunThatWasCut(t *testing.T) {
	setUp := stream("init_output")
	holds(t, findings(t, setUp+stream("summary plan")), "not incomplete-recording")
	holds(t, findings(t, setUp), "incomplete-recording")
}
