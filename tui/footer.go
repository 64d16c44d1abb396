package tui

import (
	"slices"

	"charm.land/bubbles/v2/help"
	"charm.land/bubbles/v2/key"

	"stacktail/replay"
	"stacktail/themes"
	"stacktail/tui/draw"
	"stacktail/tui/panes"
	"stacktail/tui/scene"
)

func footer(d *dashboard, s *scene.Scene) draw.Line {
	switch {
	case d.prompt != nil:
		return d.prompt.line(d.shell)
	case d.notice != "":
		return draw.Text(themes.Accent, " "+d.notice)
	case d.newer != nil:
		return draw.Text(themes.Accent, " A newer recording has started; end goes to it.")
	default:
		return d.hintLine(offers(d, s), hint("?", "help"), hint("q", "quit"))
	}
}

func hint(keys, does string) key.Binding {
	return key.NewBinding(key.WithKeys(keys), key.WithHelp(keys, does))
}

// offers lists the keys that fit the selection and the moment, the most useful first.
func offers(d *dashboard, s *scene.Scene) (hints []key.Binding) {
	offer := func(fits bool, keys, does string) {
		if fits {
			hints = append(hints, hint(keys, does))
		}
	}
	k, p := d.desk, &d.playhead
	inTiles, cursor := len(k.opened) == 0, k.active().Chosen()
	copied := copyable(s, cursor)
	isInTrouble := copied.Noun == "error" || copied.Noun == "command"
	step := "←/→"
	if d.ASCII {
		step = "h/l"
	}
	offer(!inTiles, "esc", "close")
	offer(d.Deployment != nil && d.Deployment.Interruptible(), "ctrl+t", "back to "+s.Epoch.Terms().Title)
	offer(!p.live && (!d.state.Ended && !d.stage.Newest().Closed()), "end", "live")
	offer(len(d.trail) > 0, "b", "back")
	offer(isInTrouble, "y", "copy "+copied.Noun)
	offer(inTiles && s.Epoch.Preview, "v", "review")
	offer(linkVerbs[cursor.Kind] != "", "enter", linkVerbs[cursor.Kind])
	offer(k.active() == k.resources && d.resources.IsOnParent(s), "x/X", "fold")
	offer(p.playing, "-/+", "speed")
	offer(p.playing, "space", "pause")
	offer(!p.live && !p.playing && inTiles, "space", "play")
	offer(s.History().NextFinding(s.At, 1, (*replay.Finding).IsFailure) != nil, "f", "next failure")
	offer(inTiles && k.focus != k.beside && k.besideOverflows, "J/K", "scroll")
	offer(inTiles && len(s.Messages()) > 0, "o", "output")
	offer(inTiles, "/", "filter")
	offer(inTiles && !s.Epoch.Preview, "t", "timeline")
	offer(slices.Contains([]*panes.Window{k.details, k.review, k.raw}, k.active()), "s", "reveal")
	offer(true, step, "step")
	offer(inTiles, "tab", "pane")
	offer(!isInTrouble && copied.Text != "", "y", "copy "+copied.Noun)
	offer(inTiles && d.canPick(), "R", "runs")
	return hints
}

var linkVerbs = map[panes.LinkKind]string{
	panes.Resource: "details", panes.Entry: "open", panes.Unchanged: "show",
	panes.Visit: "select", panes.Jump: "go there", panes.Expand: "show all",
}

func (sh *shell) newHelp() help.Model {
	keys, words := sh.style(themes.Text), sh.style(themes.Muted)
	return help.Model{
		ShortSeparator: "  ",
		Styles:         help.Styles{ShortKey: keys, ShortDesc: words, FullKey: keys, FullDesc: words},
	}
}

// hintLine shows as many of the hints as leave room for the lasting ones.
func (sh *shell) hintLine(hints []key.Binding, lasting ...key.Binding) draw.Line {
	view := sh.newHelp()
	widthOf := func(b key.Binding) int { return draw.Width(view.ShortSeparator + b.Help().Key + " " + b.Help().Desc) }
	room := sh.width
	for _, b := range lasting {
		room -= widthOf(b)
	}
	var shown []key.Binding
	for _, b := range hints {
		room -= widthOf(b)
		if room >= 0 {
			shown = append(shown, b)
		}
	}
	return draw.Rendered(" " + view.ShortHelpView(append(shown, lasting...)))
}
