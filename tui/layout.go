package tui

import (
	"slices"

	"stacktail/replay"
	"stacktail/themes"
	"stacktail/tui/draw"
	"stacktail/tui/panes"
	"stacktail/tui/scene"
)

// With less room for panes than either of these, the lists become tabs.
const tiledWidth, tiledHeight = 100, 20

// fewRows is the height of a box that shows just enough to be of use.
const fewRows = 3 + draw.BorderHeight

// placement is a window as it stands on the screen.
type placement struct {
	window *panes.Window
	box    *draw.Box
	// tabs are the titles in its border, if it has several.
	tabs []tab
}

type tab struct {
	draw.Rect
	window *panes.Window
}

// claim asks for part of a column.
type claim struct {
	window *panes.Window
	// It gets the height that it needs up to its fair share, and more if the first window has room to spare.
	needed, fair int
}

func isTiled(body draw.Rect) bool { return body.Width >= tiledWidth && body.Height >= tiledHeight }

// hidesEntries reports whether stepping through the run would go unexplained, for want of the list of entries.
func (k *desk) hidesEntries(body draw.Rect) bool {
	return k.active() != k.entries && (len(k.opened) > 0 || !isTiled(body))
}

// arrange places the windows, from left to right.
func (k *desk) arrange(s *scene.Scene, body draw.Rect, reviewing bool) []placement {
	wasBeside := k.focus == k.details || k.focus == k.review
	k.beside = k.details
	if reviewing {
		k.beside = k.review
	}
	if wasBeside {
		k.focus = k.beside
	} else {
		k.tab = k.focus
	}
	if !s.IsUnfolding() {
		k.pendingPeak = 0
	}
	switch {
	case len(k.opened) > 0:
		k.compose(s, k.active(), body)
		return []placement{k.place(k.active(), body)}
	case isTiled(body):
		return k.tile(s, body)
	default:
		return k.stack(s, body)
	}
}

// compose returns the height that the window needs, up to that of area.
func (k *desk) compose(s *scene.Scene, w *panes.Window, area draw.Rect) int {
	width := max(1, area.Width-draw.BorderWidth)
	w.Compose(s, panes.Room{Width: width, Focused: w == k.active(), Full: len(k.opened) > 0})
	needed := w.Needs(area.Height)
	switch {
	case !s.IsUnfolding():
	case w == k.pending:
		// It does not shrink each time that an operation ends.
		k.pendingPeak = max(k.pendingPeak, needed)
		return k.pendingPeak
	case w == k.resources && !s.Epoch.Planned:
		// It will grow, and does so in steps, so as not to push the others down a row at a time.
		const step = 8
		return (needed/step + 1) * step
	}
	return needed
}

func (k *desk) place(w *panes.Window, r draw.Rect) placement {
	k.heights[w] = r.Height
	w.Fit(r.Height)
	box := w.Box(r)
	if w == k.beside {
		k.besideOverflows = box.Overflow.Width() > 0
	}
	return placement{window: w, box: box}
}

// tile puts the resources on the left, as wide as their names need, and the selection on the right.
// Pending and Entries go under the resources, unless those could use the room and the screen is tall.
func (k *desk) tile(s *scene.Scene, body draw.Rect) []placement {
	const roomBesideNames, narrowestDetails, tall, veryTall = 44, 46, 30, 42
	width := max(body.Width/2, min(k.names.NameRoom(s)+roomBesideNames, body.Width*62/100, body.Width-narrowestDetails))
	if s.Epoch.Preview {
		width = body.Width / 2 // Its diffs matter as much as its names.
	}
	left, right := body.SplitAcross(width)
	in := func(area draw.Rect, w *panes.Window, fair int) claim { return claim{w, k.compose(s, w, area), fair} }
	lists, moved := []claim{in(left, k.resources, 0)}, []claim(nil)
	isLong := k.names.Length(s) > body.Height*2/3 && k.beside != k.review
	if isLong && body.Height >= tall {
		moved = append(moved, in(right, k.pending, body.Height*3/10))
	} else {
		lists = append(lists, in(left, k.pending, body.Height*3/10))
	}
	if isLong && body.Height >= veryTall {
		moved = append(moved, in(right, k.entries, body.Height/6))
	} else {
		lists = append(lists, in(left, k.entries, fewRows))
	}
	// What has moved keeps to the foot of the column, so that it stays still as the selection changes.
	var foot []placement
	for _, c := range slices.Backward(moved) {
		var r draw.Rect
		right, r = right.Split(right.Height - min(c.needed, c.fair))
		foot = append(foot, k.place(c.window, r))
	}
	requires, others := max(fewRows-1, right.Height*3/10), max(fewRows-1, right.Height/7)
	if k.beside == k.review && k.focus != k.requires {
		requires = 1 // The review says what requires each resource.
	}
	selected := []claim{
		in(right, k.beside, 0), in(right, k.requires, requires),
		in(right, k.aliases, others), in(right, k.warnings, others),
	}
	return slices.Concat(k.column(left, lists), k.column(right, selected), foot)
}

// column shares out a height. The first claim takes what the others leave.
func (k *desk) column(area draw.Rect, claims []claim) (placed []placement) {
	heights, rest := map[*panes.Window]int{}, area.Height
	main, others := claims[0], claims[1:]
	for _, c := range others {
		heights[c.window] = min(c.needed, c.fair)
		rest -= heights[c.window]
	}
	for _, c := range others {
		spare := rest - max(main.needed, area.Height/4)
		extra := max(0, min(spare, c.needed-heights[c.window]))
		if heights[c.window]+extra > draw.BorderHeight {
			heights[c.window] += extra
			rest -= extra
		}
	}
	heights[main.window] = rest
	for _, c := range claims {
		var r draw.Rect
		r, area = area.Split(heights[c.window])
		placed = append(placed, k.place(c.window, r))
	}
	return placed
}

// stack shows one of the lists over the selection. If that list hides what is running, Pending comes between.
func (k *desk) stack(s *scene.Scene, body draw.Rect) []placement {
	const roomForTwo, roomForThree = 12, 18
	if body.Height < roomForTwo {
		k.compose(s, k.focus, body)
		return []placement{k.withTabs(k.place(k.focus, body))}
	}
	list := claim{k.tab, k.compose(s, k.tab, body), 0}
	beside := claim{k.beside, k.compose(s, k.beside, body), body.Height * 2 / 5}
	if k.beside == k.review || s.Selected != nil && s.ErrorOf(s.Selected) != "" {
		beside.fair = body.Height / 2
	}
	claims := []claim{list, beside}
	isRunning := s.Count(replay.Running) > 0 || k.pendingPeak > 0
	if k.tab != k.pending && isRunning && body.Height >= roomForThree && list.needed > body.Height-beside.fair {
		beside.fair = fewRows + 1
		claims = []claim{list, {k.pending, k.compose(s, k.pending, body), fewRows}, beside}
	}
	placed := k.column(body, claims)
	placed[0] = k.withTabs(placed[0])
	return placed
}

// withTabs names the other lists in a list's border, if there is room.
func (k *desk) withTabs(p placement) placement {
	const widthOfAll = 70
	if p.box.Width < widthOfAll || !slices.Contains(k.tabs(), p.window) {
		return p
	}
	var titles draw.Line
	for i, w := range k.tabs() {
		if i > 0 {
			titles = titles.Add(themes.Text, " ")
		}
		role, title := themes.Muted, " "+w.Title()+" "
		if w == p.window {
			role, title = themes.Accent, "["+w.Title()+"]"
		}
		area := draw.Rect{X: p.box.X + len("+ ") + titles.Width(), Y: p.box.Y, Width: len(title), Height: 1}
		p.tabs = append(p.tabs, tab{area, w})
		titles = titles.Add(role, title)
	}
	p.box.Title, p.box.Note, p.box.Footnote = titles, nil, p.box.Note.Then(p.box.Footnote)
	return p
}
