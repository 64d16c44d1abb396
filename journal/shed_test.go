package journal_test

import (
	"fmt"
	"strings"
	"testing"

	"stacktail/journal"
	"stacktail/journal/journaltest"
	"stacktail/replay"
	"stacktail/report"
)

func TestShedOutputLeavesThePostMortemAsItWas(t *testing.T) {
	lines := []string{"prelude", "pre create new=db", "info db the disk is full", "error db it failed",
		"failed create new=db", "pre create new=image"}
	for i := range 9000 {
		lines = append(lines, fmt.Sprint("info image step ", i))
	}
	lines = append(lines, "error image exit status 1", "failed create new=image", "summary failed")
	var script strings.Builder
	for i, line := range lines {
		fmt.Fprintf(&script, "%d @0 %s\n", i, line)
	}
	script.WriteString("100 @0 info image step 94\n")

	postMortem := func(outputLines int) (text string, entries int) {
		log := journal.Log{OutputLines: outputLines}
		log.Open("events")
		if err := new(journal.Decoder).Decode(strings.NewReader(journaltest.Compile(script.String())), log.Add); err != nil {
			t.Fatal(err)
		}
		log.Close()
		var out strings.Builder
		h := replay.New(&log)
		if err := report.Markdown(&out, h.At(h.Last())); err != nil {
			t.Fatal(err)
		}
		for _, f := range h.Findings() {
			fmt.Fprintln(&out, f.Code, f.What)
		}
		return out.String(), len(log.Epochs[0].Entries)
	}
	whole, _ := postMortem(0)
	shed, entries := postMortem(1000)
	if shed != whole || entries > 1100 || !strings.Contains(shed, "the disk is full") {
		t.Errorf("with %d entries:\n%s\nwith all:\n%s", entries, shed, whole)
	}
}
