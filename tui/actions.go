package tui

import (
	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"stacktail/tui/panes"
)

// action is one row of the table that drives the keys, the help and the page of keys in the manual.
type action struct {
	// keys run it. Those in reverse, if it has any, run it backwards.
	reverse, keys key.Binding
	// brief is for the help, which fits one screen, and full for the manual.
	brief, full string
	run         func(d *dashboard, direction int)
}

type actionGroup struct {
	title   string
	actions []action
}

func bind(keys ...string) key.Binding { return key.NewBinding(key.WithKeys(keys...)) }

// direction is 1 if a key runs the action, -1 if it runs it backwards, and otherwise 0.
func (a action) direction(msg tea.KeyPressMsg) int {
	switch {
	case key.Matches(msg, a.keys):
		return 1
	case key.Matches(msg, a.reverse):
		return -1
	default:
		return 0
	}
}

func single(keys key.Binding, brief, full string, run func(*dashboard)) action {
	return action{keys: keys, brief: brief, full: full, run: func(d *dashboard, _ int) { run(d) }}
}

func steers(move func(*panes.Window, int)) func(*dashboard, int) {
	return func(d *dashboard, direction int) {
		d.steer(d.desk.active(), func(w *panes.Window) { move(w, direction) })
	}
}

// These work on every screen.
var (
	quitKey      = bind("q")
	switchKey    = bind("ctrl+t")
	interruptKey = bind("ctrl+c")
	pickKey      = bind("R")
)

func actionGroups() []actionGroup {
	return []actionGroup{
		{"Time", timeActions()}, {"Resources", resourceActions()}, {"Panes", paneActions()}, {"Views", viewActions()},
	}
}

func timeActions() []action {
	return []action{
		{bind("left", "h"), bind("right", "l"), "step", "Step one entry back or on",
			func(d *dashboard, direction int) { d.playhead.step(direction) }},
		single(bind("space"), "play or pause", "Play or pause; play stops at a failure or a warning", togglePlay),
		{bind("-"), bind("+", "="), "slower, faster", "Play slower or faster", changeSpeed},
		single(bind("home"), "to the start", "Go to the start of the preview, update or epoch",
			func(d *dashboard) { d.playhead.seek(d.playhead.epoch().Start) }),
		single(bind("end"), "follow live", "Go to the newest entry, and follow live",
			func(d *dashboard) { d.playhead.goLive() }),
		{bind("["), bind("]"), "preview, update", "Go to the previous or next preview, update or epoch", stepEpoch},
		{bind("F"), bind("f"), "to a failure", "Go to the previous or next failure", nextFailure},
		{bind("N"), bind("n"), "to a warning", "Go to the previous or next warning", nextWarning},
		{bind("E"), bind("e"), "resource's steps", "Go to the previous or next entry of the selected resource",
			nextOfSelected},
		single(bind(":"), "to an entry", "Go to an entry: 71, or 2:71 for one of epoch 2", askEntry),
	}
}

func resourceActions() []action {
	return []action{
		single(bind("/"), "filter",
			"Filter by name, former name or type, and by status:failed, op:update or type:bucket",
			(*dashboard).askFilter),
		single(bind("u"), "show unchanged", "Show or hide unchanged resources",
			func(d *dashboard) { d.resources.ToggleUnchanged() }),
		single(bind("x"), "fold a parent", "Fold or unfold a parent", (*dashboard).toggleFold),
		single(bind("X"), "fold all", "Fold or unfold every parent",
			func(d *dashboard) { d.pin(d.resources.ToggleAllFolds(d.scene())) }),
		single(bind("y"), "copy selected", "Copy what is selected: an error, a command, a message or else the URN",
			func(d *dashboard) { d.copy(copyable(d.scene(), d.chosen())) }),
		single(bind("Y"), "copy full name", "Copy the selected resource's URN or address",
			func(d *dashboard) { d.copy(urnOf(d.scene(), d.scene().Selected)) }),
		single(bind("s"), "show [hidden]", "Show or hide values that look like credentials; secrets stay masked",
			(*dashboard).toggleReveal),
	}
}

func paneActions() []action {
	return []action{
		{bind("up", "k"), bind("down", "j"), "move", "Move in the pane", steers((*panes.Window).Move)},
		{bind("pgup"), bind("pgdown"), "page", "Move by a page", steers((*panes.Window).Page)},
		{bind("g"), bind("G"), "first, last", "Go to the first or last row", steers((*panes.Window).ToEnd)},
		{bind("K"), bind("J"), "scroll details", "Scroll the details or the review, without leaving the list",
			scrollBeside},
		single(bind("enter"), "open", "Show a resource's details on the whole screen, or follow the row",
			func(d *dashboard) { d.follow(d.chosen()) }),
		single(bind("b", "backspace"), "go back", "Go back to before the last jump", (*dashboard).goBack),
		single(bind("esc"), "close, clear", "Close the pane, clear the filter, or let the selection follow the run",
			(*dashboard).escape),
		{bind("shift+tab"), bind("tab"), "next pane", "Go to the previous or next pane",
			func(d *dashboard, direction int) { d.desk.next(direction) }},
	}
}

func scrollBeside(d *dashboard, direction int) {
	const rows = 3
	w := d.desk.beside
	if len(d.desk.opened) > 0 {
		w = d.desk.active()
	}
	d.steer(w, func(w *panes.Window) { w.ScrollBy(direction * rows) })
}

func viewActions() []action {
	return []action{
		single(bind("v"), "review changes", "Review what is destroyed, what depends on it, and one diff of everything",
			func(d *dashboard) { d.desk.toggle(d.desk.review) }),
		single(bind("w"), "warnings", "Show warnings and failures in full, with what to do",
			func(d *dashboard) { d.desk.toggle(d.desk.warnings) }),
		single(bind("t"), "timeline", "Show the timeline, with the critical path",
			func(d *dashboard) { d.desk.toggle(d.desk.timeline) }),
		single(bind("o"), "output", "Show program output, diagnostics and policy violations",
			func(d *dashboard) { d.desk.toggle(d.desk.output) }),
		single(bind("r"), "raw entry", "Show the raw entry, masked", func(d *dashboard) { d.desk.toggle(d.desk.raw) }),
		single(bind("z"), "zoom the pane", "Fill the screen with the pane that has the keys",
			func(d *dashboard) { d.desk.toggle(d.desk.active()) }),
		single(pickKey, "other runs", "Pick another recorded run", func(d *dashboard) { d.notice = d.pick() }),
		single(bind("?"), "this help", "Show the keys and the marks",
			func(d *dashboard) { d.overlay = &helpScreen{shell: d.shell} }),
		single(switchKey, "engine's display", "Under `run`, switch between the engine's own display and this one",
			func(d *dashboard) { d.leaving = d.Deployment != nil }),
		single(interruptKey, "stop the run", "Under `run`, ask the engine to stop; otherwise quit",
			(*dashboard).interrupt),
		single(quitKey, "quit", "Quit; a deployment goes on", func(d *dashboard) { d.leaving = true }),
	}
}
