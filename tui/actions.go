package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"
)

// action is one row of the table that drives the keys, the footer, the help and the key docs.
type action struct {
	// keys run it. Those in reverse, if it has any, run it backwards.
	reverse, keys []string
	help          string
	// hint names it in the footer, where it stands if hinted allows.
	hint   string
	hinted func(*model) bool
	run    func(m *model, direction int)
}

type actionGroup struct {
	title   string
	actions []action
}

func keys(names ...string) []string { return names }

func once(run func(*model)) func(*model, int) { return func(m *model, _ int) { run(m) } }

func shows(p pane) func(*model, int) { return func(m *model, _ int) { m.toggle(p) } }

func actionTable() []actionGroup {
	inTiles := func(m *model) bool { return len(m.opened) == 0 }
	inProperties := func(m *model) bool { return m.active() == detailsPane || m.active() == rawPane }
	return []actionGroup{
		{"Time", []action{
			{reverse: keys("left", "h"), keys: keys("right", "l"), help: "Step one entry back or on", hint: "step", run: (*model).step},
			{keys: keys("space"), help: "Play or pause; play stops at a failure or a warning", hint: "play", run: once((*model).togglePlay),
				hinted: func(m *model) bool { return !m.live && inTiles(m) }},
			{reverse: keys("-"), keys: keys("+", "="), help: "Play slower or faster", hint: "speed", run: (*model).changeSpeed,
				hinted: func(m *model) bool { return m.playing }},
			{keys: keys("home"), help: "Go to the start of the epoch", run: once(func(m *model) { m.toEdge(-1) })},
			{keys: keys("end"), help: "Go to the newest entry, and follow live", hint: "live", run: once(func(m *model) { m.toEdge(1) }),
				hinted: func(m *model) bool { return !m.live && (!m.state.Ended || m.newer != nil) }},
			{reverse: keys("["), keys: keys("]"), help: "Previous or next epoch", run: (*model).stepEpoch},
			{reverse: keys("F"), keys: keys("f"), help: "Previous or next failure", run: (*model).nextFailure},
			{reverse: keys("N"), keys: keys("n"), help: "Previous or next warning", run: (*model).nextWarning},
			{reverse: keys("E"), keys: keys("e"), help: "Previous or next entry of the selected resource", run: (*model).nextOfSelected},
			{keys: keys(":"), help: "Jump to an entry: 71, or 2:71 for one of epoch 2", run: once((*model).askEntry)},
		}},
		{"Panes", []action{
			{reverse: keys("up", "k"), keys: keys("down", "j"), help: "Move in the pane", run: (*model).moveCursor},
			{reverse: keys("pgup"), keys: keys("pgdown"), help: "Move by a page", run: (*model).movePage},
			{reverse: keys("g"), keys: keys("G"), help: "First or last row", run: (*model).moveToEnd},
			{keys: keys("enter"), help: "Show a resource's details, or follow the row", hint: "open", run: once((*model).enter)},
			{keys: keys("b", "backspace"), help: "Go back to before the last jump", hint: "back", run: once((*model).goBack),
				hinted: func(m *model) bool { return len(m.trail) > 0 }},
			{keys: keys("esc"), help: "Close the pane, clear the filter, or let the selection follow the run", hint: "close", run: once((*model).escape),
				hinted: func(m *model) bool { return !inTiles(m) }},
			{keys: keys("tab"), help: "Next pane", hint: "pane", hinted: inTiles, run: (*model).nextPane},
			{keys: keys("shift+tab"), help: "Previous pane", run: once(func(m *model) { m.nextPane(-1) })},
			{keys: keys("z"), help: "Zoom the pane", run: once((*model).zoom)},
		}},
		{"Resources", []action{
			{keys: keys("/"), help: "Filter by name, former name or type, and by status:failed, op:update or type:bucket", hint: "filter",
				hinted: inTiles, run: once((*model).askFilter)},
			{keys: keys("u"), help: "Show or hide unchanged resources", run: once((*model).toggleUnchanged)},
			{keys: keys("x"), help: "Fold or unfold a parent", run: once((*model).toggleFold)},
			{keys: keys("y"), help: "Copy the URN", run: once((*model).copyURN)},
			{keys: keys("s"), help: "Show or hide credential-like values; secrets stay masked", hint: "reveal", hinted: inProperties,
				run: once((*model).toggleReveal)},
		}},
		{"Views", []action{
			{keys: keys("w"), help: "Warnings and failures in full, with what to do", run: shows(warningsPane)},
			{keys: keys("t"), help: "Timeline, with the critical path", hint: "timeline", hinted: inTiles, run: shows(timelinePane)},
			{keys: keys("o"), help: "Program output, diagnostics and policy violations", run: shows(outputPane)},
			{keys: keys("r"), help: "The raw entry, masked", run: shows(rawPane)},
			{keys: keys("?"), help: "This help", hint: "help", run: shows(helpPane)},
			{keys: keys(quitKey), help: "Quit; a deployment goes on", hint: "quit", run: once((*model).quit)},
			{keys: keys(interruptKey), help: "Under run, ask Pulumi to stop; otherwise quit", run: once((*model).interrupt)},
		}},
	}
}

// These two work before there is anything to show.
const (
	quitKey      = "q"
	interruptKey = "ctrl+c"
)

func (m *model) press(msg tea.KeyPressMsg) {
	key := msg.String()
	if m.notice = ""; m.prompt.label != "" {
		m.answer(msg)
		return
	}
	if !m.ready() && key != quitKey && key != interruptKey {
		return
	}
	for _, group := range actionTable() {
		for _, a := range group.actions {
			if slices.Contains(a.keys, key) {
				a.run(m, 1)
			} else if slices.Contains(a.reverse, key) {
				a.run(m, -1)
			}
		}
	}
}

func (m *model) quit() { m.issue(tea.Quit) }

func (m *model) interrupt() {
	switch d := m.Deployment; {
	case d == nil || !d.Interruptible():
		m.quit()
	case d.Stopping():
		m.confirm("A second interrupt abandons what is running and leaves it pending. Do it? y/N", d.Interrupt)
	default:
		d.Interrupt()
		m.notice = "Asked Pulumi to stop; it lets running operations finish"
	}
}
