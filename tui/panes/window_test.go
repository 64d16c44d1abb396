package panes

import (
	"fmt"
	"strings"
	"testing"

	"stacktail/themes"
	"stacktail/tui/draw"
	"stacktail/tui/scene"
)

// ledger has many blocks of up to two rows, and counts those that are made.
type ledger struct{ blocks, made int }

func (*ledger) Title() string { return "Ledger" }

func (l *ledger) Compose(_ *scene.Scene, c *Content) {
	c.blockList(l.blocks, func(i int) *block {
		l.made++
		return blockOf(prose(themes.Text, "", strings.Repeat(fmt.Sprintln(i), i%3), c.Width))
	})
}

func view(w *Window) string {
	w.Compose(nil, Room{Width: 20})
	w.Fit(3 + draw.BorderHeight)
	return fmt.Sprint(w.Box(draw.Rect{Width: 24, Height: 3 + draw.BorderHeight}).Rows)
}

func TestAWindowMakesOnlyWhatIsInView(t *testing.T) {
	pane := &ledger{blocks: 500_000}
	w := NewWindow(pane)
	for _, step := range []struct {
		act  func()
		want string
	}{
		{func() {}, "[1 2 2]"},
		{func() { w.Move(1) }, "[2 2 4]"},
		{func() { w.Page(1) }, "[4 5 5]"},
		{func() { w.ToEnd(1) }, "[499997 499997 499999]"},
		{func() { pane.blocks++ }, "[499999 500000 500000]"},
		{func() { w.Move(-1) }, "[499997 499999 500000]"},
		{func() { pane.blocks += 9 }, "[499997 499999 500000]"},
		{func() { pane.blocks = 3 }, "[1 2 2]"},
	} {
		step.act()
		if got := view(w); got != step.want {
			t.Fatalf("got %s, want %s", got, step.want)
		}
	}
	if pane.made > 100 {
		t.Errorf("%d blocks were made", pane.made)
	}
}
