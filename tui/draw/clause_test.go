package draw_test

import (
	"strings"
	"testing"

	"stacktail/themes"
	"stacktail/tui/draw"
)

func TestFitDropsWholeClausesByRank(t *testing.T) {
	l := draw.Text(themes.Text, "failed").Clause(draw.Minor, themes.Text, " after 20ms").
		Clause(draw.Useful, themes.Text, ", 2 blocked")
	for width, want := range map[int]string{
		28: "failed after 20ms, 2 blocked", 27: "failed, 2 blocked", 16: "failed", 5: "fail…",
	} {
		if got := l.Fit(width).String(); got != want {
			t.Errorf("at %d columns got %q, want %q", width, got, want)
		}
	}
}

func TestACutKeepsANumberWithItsUnit(t *testing.T) {
	for _, number := range []string{"20ms", "1m05s", "40%", "12/300"} {
		l := draw.Text(themes.Text, "at "+number+" so far")
		for width := range l.Width() {
			if got := l.Cut(width).String(); strings.ContainsAny(got, "124") && !strings.Contains(got, number) {
				t.Errorf("at %d columns got %q", width, got)
			}
		}
	}
}
