package cli_test

import (
	"maps"
	"testing"
)

const tofuRecording = "../testdata/recordings/version-2-opentofu.jsonl"

// These were recorded from the real engines, and are never made again.
func TestVersion2RecordingsOpenWhole(t *testing.T) {
	for path, want := range map[string]map[string]int{
		tofuRecording: {"created": 1, "updated": 1, "replaced": 1, "deleted": 1, "renamed": 1},
		"../testdata/recordings/version-2-pulumi.jsonl": {"created": 1, "updated": 1, "replaced": 1, "deleted": 1},
	} {
		got := decode[struct {
			Result string
			Counts map[string]int
		}](t, stacktail("report", "--format", "json", path).stdout)
		maps.DeleteFunc(got.Counts, func(name string, count int) bool { return count == 0 || name == "unchanged" })
		if got.Result != "succeeded" || !maps.Equal(got.Counts, want) || len(show(t, path).alarms()) > 0 {
			t.Errorf("%s: %+v, with %+v", path, got, show(t, path).Findings)
		}
	}
}

func TestTofuDemo(t *testing.T) {
	stacktail("demo", "--engine", "tofu", "--speed", "1000").want(t, 0,
		"terraform_data.uploads → terraform_data.media", "QUEUE_URL is not set", "deposed object", "apply failed")
	stacktail("demo", "--engine", "other").want(t, 2, "pulumi or tofu")
}
