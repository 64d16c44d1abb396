package report_test

import (
	"fmt"
	"strings"
	"testing"

	"stacktail/report"
)

func markdownOfCreates(t *testing.T, states ...string) string {
	t.Helper()
	var script, out strings.Builder
	for i, state := range states {
		fmt.Fprintf(&script, "%d @0 pre create new=%s\n%d @0 done create new=%[2]s\n", 2*i, state, 2*i+1)
	}
	h := history(script.String())
	if err := report.Markdown(&out, h.At(h.Last())); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestEachResourceHasItsOwnDiff(t *testing.T) {
	var states []string
	for i := range 600 {
		states = append(states, fmt.Sprintf("r%d,in.size=s%[1]d", i))
	}
	markdown := markdownOfCreates(t, states...)
	for i := range states {
		want := fmt.Sprintf("`r%d` (`cloud:index:Thing`): created\n\n```diff\n+ size: \"s%[1]d\"\n", i)
		if !strings.Contains(markdown, want) {
			t.Fatalf("the report lacks %q:\n%.1000s", want, markdown)
		}
	}
}

func TestALongDiffCountsWhatIsLeftOutUpToAPoint(t *testing.T) {
	// Each line takes 1,024 bytes, so 101 are shown.
	for lines, want := range map[int]string{1101: "… and 1000 more lines", 1102: "… and over 1000 more lines"} {
		var state strings.Builder
		for i := range lines {
			fmt.Fprintf(&state, ",in.k%04d=%s", i, strings.Repeat("x-", 506))
		}
		if markdown := markdownOfCreates(t, "big"+state.String()); !strings.Contains(markdown, want) {
			t.Errorf("a diff of %d lines ends with\n%s", lines, markdown[len(markdown)-100:])
		}
	}
}
