package record

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"stacktail/journal"
	"stacktail/runs"
)

func TestABrokenRecordingStillGetsItsEnd(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.jsonl")
	var warnings []string
	warn := func(message string) { warnings = append(warnings, message) }
	r := NewRecording(journal.Header{Command: "up"}, Options{Output: path, Warn: warn})
	r.Begin("shop/dev")
	for range 2 {
		r.Write(func(*journal.Writer) error {
			_, _ = r.file.WriteString(`{"torn`)
			return errors.New("the disk is full")
		})
	}
	r.WriteFinal([]byte(`{"version":3}`))
	r.End(Outcome{Status: 1})
	listing, err := runs.Describe(path)
	text, _ := os.ReadFile(path)
	if err != nil || listing.Exit == nil || listing.Exit.Lost == "" || len(warnings) != 1 ||
		!strings.Contains(string(text), "\n{\"torn\n{\"version\":3}\n") {
		t.Errorf("%v, with the warnings %q:\n%s", err, warnings, text)
	}
}

func TestArrivalTimes(t *testing.T) {
	// The recorder began a minute ago, and was paused 30 seconds ago.
	now := time.Now()
	ago := func(seconds time.Duration) time.Time { return now.Add(-seconds * time.Second) }
	stamp := func(seconds time.Duration) time.Time { return ago(seconds).Round(0) }
	c := Clock{started: ago(60), earliest: ago(30)}
	want := func(what string, got, want time.Time) {
		t.Helper()
		if got.Sub(want).Abs() > 4*time.Second {
			t.Errorf("%s is %v off", what, got.Sub(want))
		}
	}
	want("an event with a stamp from before the pause", c.Arrival(stamp(3600)), ago(30))
	want("an event during the pause", c.Arrival(stamp(20)), ago(20))
	noticed := c.Now()
	c.CaughtUp()
	want("an end during the pause", c.Ending(noticed), ago(20))
	want("an event after the clock was set forward", c.Arrival(stamp(600)), now)
	want("an event after the clock was set back", c.Arrival(stamp(-600)), now)
	want("an end without a pause", c.Ending(ago(-10)), ago(-10))
}
