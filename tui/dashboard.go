package tui

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"stacktail/journal/entry"
	"stacktail/replay"
	"stacktail/tui/draw"
	"stacktail/tui/panes"
	"stacktail/tui/scene"
)

// dashboard is the screen that shows a run.
type dashboard struct {
	*shell
	playhead playhead
	stage    *scene.Stage
	recall   recall
	selection

	desk      *desk
	resources *panes.Resources
	review    *panes.Review
	// reveal shows values that only look like credentials.
	reveal bool

	// prompt is the open question, or nil.
	prompt *prompt
	// notice replaces the footer until the next key.
	notice string
	// targets are the parts of the last picture that take the mouse, the last on top.
	targets []target
}

func newDashboard(sh *shell) *dashboard {
	d := &dashboard{
		shell:     sh,
		playhead:  playhead{live: sh.Start == nil, speed: defaultSpeed},
		stage:     scene.NewStage(nil, sh.worker),
		recall:    recall{archive: sh.Archive, worker: sh.worker},
		resources: new(panes.Resources),
		review:    new(panes.Review),
	}
	d.desk = newDesk(d.resources, d.review)
	return d
}

// adopt keeps the place and the selection in a history that has grown or been rebuilt.
func (d *dashboard) adopt(h *replay.History) {
	if h != d.playhead.history {
		d.stage, d.pinned = scene.NewStage(h, d.worker), h.Lookup(d.pinnedURN)
	}
	d.playhead.adopt(h)
	if d.Deployment != nil && !d.Deployment.Interruptible() {
		d.forgetInterrupts()
	}
}

// scene is what there is to see now.
func (d *dashboard) scene() *scene.Scene {
	v := scene.Viewpoint{At: d.playhead.at, Pinned: d.pinned, Reveal: d.reveal, Past: &d.recall}
	if d.playhead.live {
		v.Present, v.Quiet = d.state.Now(d.now), d.state.Quiet(d.now)
	}
	s := d.stage.Scene(v)
	s.Selected = d.subject(s)
	return s
}

func (d *dashboard) handle(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		d.notice = ""
		d.press(msg)
	case tea.PasteMsg:
		if d.prompt != nil {
			d.prompt.edit(msg)
		}
	case tea.MouseMsg:
		if d.prompt == nil || d.prompt.confirmed == nil {
			point(d.targets, msg)
		}
	}
}

func (d *dashboard) press(msg tea.KeyPressMsg) {
	if d.prompt != nil && !d.prompt.letsThrough(msg) {
		question := d.prompt
		d.prompt = nil
		if question.answer(msg) {
			d.prompt = question
		}
		return
	}
	for _, group := range actionGroups() {
		for _, a := range group.actions {
			if direction := a.direction(msg); direction != 0 {
				a.run(d, direction)
			}
		}
	}
}

func (d *dashboard) picture() picture {
	// A smaller screen has only its header, its footer and one pane.
	const withBars = 10
	s := d.scene()
	// A selection that follows the run moves on too soon for reading ahead to pay.
	if d.pinned != nil || d.playhead.live && !s.IsUnfolding() {
		s.Neighbours = d.resources.Neighbours(s)
	}
	p, body := picture{lines: map[int]draw.Line{}}, draw.Rect{Y: 1, Width: d.width, Height: d.height - 2}
	d.targets = d.targets[:0]
	if d.height >= withBars {
		for _, l := range banner(d, s) {
			var row draw.Rect
			row, body = body.Split(1)
			p.lines[row.Y] = l
			d.targets = append(d.targets, target{Rect: row, click: func(int, int) { d.desk.toggle(d.desk.warnings) }})
		}
		body.Height--
		bar := newScrubber(s, d.width)
		p.lines[d.height-2] = bar.line
		d.targets = append(d.targets, scrubberTarget(d, bar))
	}
	if d.height >= 2*withBars && !d.playhead.live && d.desk.hidesEntries(body) {
		body.Height--
		p.lines[body.Y+body.Height] = draw.Line(nil).PadTo(1).Join(panes.EntryLine(s, s.At, d.width-2))
	}
	for _, placed := range d.desk.arrange(s, body, d.isReviewing(s)) {
		p.boxes = append(p.boxes, placed.box)
		d.targets = append(d.targets, windowTargets(d, placed)...)
	}
	p.lines[d.height-1] = footer(d, s)
	p.lines[0] = header(d, s)
	return p
}

// isReviewing reports whether the review of a finished preview takes the place of the details.
func (d *dashboard) isReviewing(s *scene.Scene) bool {
	isTroubled := slices.ContainsFunc(s.Alarms, (*replay.Finding).IsFailure)
	return s.Epoch.Preview && s.Closed() && !isTroubled && d.pinned == nil && d.resources.Filter() == ""
}

// steer moves in a window, and with its cursor whatever that stands for.
func (d *dashboard) steer(w *panes.Window, move func(*panes.Window)) {
	d.desk.refresh(w, d.scene())
	move(w)
	d.track(w)
}

// track moves the selection or the playhead to a list's cursor.
func (d *dashboard) track(w *panes.Window) {
	if !w.IsTracked() {
		return
	}
	switch link := w.Cursor(); link.Kind {
	case panes.Resource:
		d.pin(link.Node)
	case panes.Unchanged:
		d.resources.OnUnchanged = true
	case panes.Entry:
		if link.At != d.playhead.at {
			d.playhead.seek(link.At)
		}
	default:
	}
}

// chosen is the link under the cursor of the window that has the keys.
func (d *dashboard) chosen() panes.Link {
	d.desk.refresh(d.desk.active(), d.scene())
	return d.desk.active().Chosen()
}

// follow does what a row of the active window stands for.
func (d *dashboard) follow(link panes.Link) {
	switch link.Kind {
	case panes.NoLink:
		if node := d.scene().Selected; node != nil && len(d.desk.opened) == 0 {
			d.inspect(node)
		}
	case panes.Resource, panes.Entry:
		if link.Node == nil {
			d.desk.toggle(d.desk.raw)
		} else {
			d.inspect(link.Node)
		}
	case panes.Unchanged:
		d.resources.ToggleUnchanged()
	case panes.Visit:
		d.remember()
		d.pin(link.Node)
	case panes.Jump:
		d.jump(link.At, link.Node)
		d.desk.focusOn(d.desk.resources)
	case panes.Expand:
		d.desk.active().Expand()
	case panes.Copy:
		d.copy(link)
	}
}

// escape undoes the innermost thing that narrows the view.
func (d *dashboard) escape() {
	switch {
	case len(d.desk.opened) > 0:
		d.desk.close()
	case d.resources.Filter() != "":
		d.resources.SetFilter("")
	default:
		d.pin(nil)
	}
}

func (d *dashboard) askFilter() {
	d.desk.focusOn(d.desk.resources)
	d.resources.PrepareFilter(d.scene())
	changed := func(text string) {
		d.resources.SetFilter(text)
		d.pin(nil)
	}
	d.prompt = newQuestion("/", d.resources.Filter(), changed, func(string) {})
}

func (d *dashboard) toggleFold() {
	if parent := d.resources.ToggleFold(d.scene()); parent != nil {
		d.pin(parent)
	}
}

func (d *dashboard) toggleReveal() {
	d.reveal = !d.reveal
	d.notice = "Values that look like credentials are hidden."
	if d.reveal {
		d.notice = "Values that look like credentials are shown. Secrets never are."
	}
}

func (d *dashboard) interrupt() {
	if d.Deployment == nil || !d.Deployment.Interruptible() {
		d.leaving = true
		return
	}
	first, second := d.Deployment.Interrupts()
	if d.Deployment.Stopping() {
		d.prompt = newConfirmation(second+" Do it? y/N", d.Deployment.Interrupt)
		return
	}
	d.Deployment.Interrupt()
	d.notice = first
}

// forgetInterrupts gives the footer back to the keys, once there is nothing left to stop.
func (d *dashboard) forgetInterrupts() {
	if first, _ := d.Deployment.Interrupts(); d.notice == first {
		d.notice = ""
	}
	if d.prompt != nil && d.prompt.confirmed != nil {
		d.prompt = nil
	}
}

// isAsked reports whether the engine's prompt is waiting. An engine that does not ask goes on at once.
func (d *dashboard) isAsked() bool {
	newest := d.stage.Newest()
	return d.Deployment != nil && d.Deployment.MayAsk() && newest.Epoch.Preview && newest.Closed() &&
		newest.Result() != entry.Failed && d.state.Quiet(d.now) >= time.Second
}
