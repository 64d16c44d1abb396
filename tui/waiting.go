package tui

import (
	"fmt"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"stacktail/themes"
	"stacktail/tui/draw"
)

// waiting is the screen before there is anything to show.
type waiting struct{ *shell }

func (w waiting) handle(msg tea.Msg) {
	pressed, isKey := msg.(tea.KeyPressMsg)
	switch {
	case !isKey:
	case key.Matches(pressed, pickKey):
		w.pick()
	case key.Matches(pressed, interruptKey) && w.Deployment != nil && !w.Deployment.Stopping():
		w.Deployment.Interrupt()
	default:
		w.leaveAt(pressed)
	}
}

func (w waiting) picture() picture {
	const widestBar = 40
	verb, detail := "Waiting for ", draw.Text(themes.Muted, w.Notice)
	if (w.state.Loading || w.Start != nil) && w.state.Progress > 0 {
		verb = "Reading "
		detail = w.bar(themes.Running, w.state.Progress, min(widestBar, w.width/2))
		detail = detail.Add(themes.Muted, fmt.Sprintf(" %3.0f%%", 100*w.state.Progress))
	}
	if trouble := w.trouble(); trouble != "" {
		detail = draw.Text(themes.Warning, "⚠ "+trouble)
	}
	message := draw.Text(themes.Text, verb+draw.Shorten(w.state.Source, w.width-len(verb)))
	p := picture{lines: map[int]draw.Line{}}
	for i, l := range []draw.Line{draw.Text(themes.Accent, "stacktail"), nil, message, detail} {
		p.lines[w.height/2-3+i] = draw.Line(nil).PadTo((w.width - l.Width()) / 2).Join(l)
	}
	var hints []key.Binding
	if w.canPick() {
		hints = append(hints, hint("R", "runs"))
	}
	p.lines[w.height-1] = w.hintLine(hints, hint("q", "quit"))
	return p
}
