package tui

import (
	"slices"

	"stacktail/tui/panes"
	"stacktail/tui/scene"
)

// desk holds the dashboard's windows, and knows which has the keys.
type desk struct {
	resources, pending, entries, details, requires, aliases, warnings *panes.Window
	review, timeline, output, raw                                     *panes.Window
	// names is the pane in resources, which sets the width of the left column.
	names *panes.Resources

	// focus is the tile that has the keys while nothing is opened.
	focus *panes.Window
	// opened are the windows that fill the screen, the last on top.
	opened []*panes.Window
	// beside is the window next to the lists: the details, or the review of a preview.
	beside *panes.Window
	// besideOverflows is true if it has rows out of view.
	besideOverflows bool
	// tab is the list that a small screen shows.
	tab *panes.Window
	// heights holds that of each window when it was last shown.
	heights map[*panes.Window]int
	// pendingPeak is the most room that Pending has needed while the run in view unfolds.
	pendingPeak int
}

// deskState is what going back restores.
type deskState struct {
	focus   *panes.Window
	opened  []*panes.Window
	scrolls map[*panes.Window]panes.Scroll
}

func newDesk(resources *panes.Resources, review *panes.Review) *desk {
	k := &desk{
		resources: panes.NewWindow(resources),
		pending:   panes.NewWindow(panes.Pending{}),
		entries:   panes.NewWindow(panes.Entries{}),
		details:   panes.NewWindow(new(panes.Details)),
		requires:  panes.NewWindow(panes.Requires{}),
		aliases:   panes.NewWindow(panes.Aliases{}),
		warnings:  panes.NewWindow(panes.Warnings{}),
		review:    panes.NewWindow(review),
		timeline:  panes.NewWindow(panes.Timeline{}),
		output:    panes.NewWindow(new(panes.Output)),
		raw:       panes.NewWindow(new(panes.Raw)),
		names:     resources,
		heights:   map[*panes.Window]int{},
	}
	k.focus, k.tab, k.beside = k.resources, k.resources, k.details
	return k
}

// tabs are the windows that share one place on a small screen.
func (k *desk) tabs() []*panes.Window {
	return []*panes.Window{k.resources, k.pending, k.entries, k.requires, k.aliases, k.warnings}
}

// tiles are the windows that tab goes through.
func (k *desk) tiles() []*panes.Window { return slices.Insert(k.tabs(), 1, k.beside) }

func (k *desk) active() *panes.Window {
	if n := len(k.opened); n > 0 {
		return k.opened[n-1]
	}
	return k.focus
}

func (k *desk) focusOn(w *panes.Window) { k.focus, k.opened = w, nil }

func (k *desk) next(direction int) {
	tiles := k.tiles()
	if k.active() != k.focus {
		direction = 0
	}
	k.focusOn(tiles[(slices.Index(tiles, k.focus)+len(tiles)+direction)%len(tiles)])
}

// toggle fills the screen with a window, or closes it if it does.
func (k *desk) toggle(w *panes.Window) {
	if len(k.opened) > 0 && k.active() == w {
		k.close()
		return
	}
	k.opened = append(slices.DeleteFunc(k.opened, func(other *panes.Window) bool { return other == w }), w)
	if w != k.focus {
		w.Rewind(w == k.output)
	}
}

func (k *desk) close() { k.opened = k.opened[:len(k.opened)-1] }

// refresh brings a window up to date in the room that it last had, so that a key acts on the present history.
func (k *desk) refresh(w *panes.Window, s *scene.Scene) {
	room := w.Room()
	room.Focused = w == k.active()
	w.Compose(s, room)
	w.Fit(k.heights[w])
}

func (k *desk) save() deskState {
	state := deskState{k.focus, slices.Clone(k.opened), map[*panes.Window]panes.Scroll{}}
	for w := range k.heights {
		state.scrolls[w] = w.Scroll
	}
	return state
}

func (k *desk) restore(state deskState) {
	k.focus, k.opened = state.focus, state.opened
	for w, scroll := range state.scrolls {
		w.Scroll = scroll
	}
}
