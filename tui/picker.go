package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"stacktail/journal/entry"
	"stacktail/journal/plain"
	"stacktail/replay"
	"stacktail/themes"
	"stacktail/tui/draw"
	"stacktail/tui/scene"
)

// picker is the screen that chooses among the recorded runs. Whatever is typed filters them.
type picker struct {
	*shell
	listing *scene.Future[listing]
	filter  *prompt
	// matches are the runs that pass the filter, and cursor and top are indices into them.
	matches     []PastRun
	cursor, top int
	// opening is the run that was chosen, until it has been opened.
	opening *scene.Future[opened]
	err     error
}

type listing struct {
	runs []PastRun
	err  error
}

type opened struct {
	opening
	err error
}

const stillRunning = "running"

// canPick is false beside a deployment, whose feed must stay on the screen.
func (sh *shell) canPick() bool { return sh.Archive != nil && sh.Deployment == nil }

// pick opens the picker, or returns the reason why it cannot.
func (sh *shell) pick() (refusal string) {
	if !sh.canPick() {
		return "Other runs cannot be opened from here."
	}
	sh.overlay = newPicker(sh)
	return ""
}

func newPicker(sh *shell) *picker {
	p, archive := &picker{shell: sh}, sh.Archive
	p.listing = scene.Later(sh.worker, func() (l listing) {
		l.runs, l.err = archive.Runs()
		return l
	})
	p.filter = newQuestion("/", "", func(string) { p.cursor = 0 }, func(string) {})
	p.filter.input.Placeholder = "type to filter by stack, date, result, commit or error"
	return p
}

// listTop is the row of the first run, under the filter, the border and the headings.
const listTop = 3

func (p *picker) rows() int { return max(1, p.height-listTop-2) }

func (p *picker) handle(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		p.press(msg)
	case tea.MouseMsg:
		area := draw.Rect{Y: listTop, Width: p.width, Height: min(p.rows(), len(p.matches))}
		point([]target{{Rect: area, click: p.click, wheel: func(direction int) { p.cursor += direction }}}, msg)
	default:
		p.filter.edit(msg)
	}
}

func (p *picker) press(msg tea.KeyPressMsg) {
	moves := map[string]int{"up": -1, "down": 1, "pgup": -p.rows(), "pgdown": p.rows()}
	switch {
	case key.Matches(msg, interruptKey):
		p.leaving = true
	case key.Matches(msg, cancelKey):
		p.overlay = nil
	case key.Matches(msg, acceptKey):
		p.open()
	case moves[msg.String()] != 0:
		p.cursor += moves[msg.String()]
	default:
		p.filter.edit(msg)
	}
}

func (p *picker) click(_, y int) {
	if p.cursor == p.top+y {
		p.open()
	}
	p.cursor = p.top + y
}

func (p *picker) open() {
	if len(p.matches) == 0 || p.opening != nil {
		return
	}
	run, archive := p.matches[p.cursor], p.Archive
	p.opening = scene.Later(p.worker, func() opened {
		o := opened{opening: opening{isPicked: true}}
		if run.Result != stillRunning {
			o.start = firstFailureOrEnd
		}
		o.feed, o.err = archive.Open(run)
		return o
	})
}

func firstFailureOrEnd(h *replay.History) (replay.Position, error) {
	epoch, err := h.Epoch(0)
	if err != nil {
		return 0, err
	}
	return FirstFailure(h.At(epoch.End)), nil
}

// FirstFailure is where a recorded run is best opened: at its epoch's first failure, or else at the moment itself.
func FirstFailure(m replay.Moment) replay.Position {
	if failure := m.History().NextFinding(m.Epoch.Start, 1, (*replay.Finding).IsFailure); failure != nil {
		return min(failure.Since(), m.Position)
	}
	return m.Position
}

// settle takes whatever has been loaded, and returns all the runs.
func (p *picker) settle() (runs []PastRun, isLoaded bool) {
	if p.opening != nil {
		if o, ready := p.opening.Value(); ready && o.err != nil {
			p.opening, p.err = nil, o.err
		} else if ready {
			p.next, p.overlay = &o.opening, nil
		}
	}
	l, isLoaded := p.listing.Value()
	p.err = cmp.Or(p.err, l.err)
	terms := strings.Fields(strings.ToLower(p.filter.input.Value()))
	p.matches = slices.DeleteFunc(slices.Clone(l.runs), func(run PastRun) bool {
		return len(terms) > 0 && !matchesAll(run, terms)
	})
	p.cursor = max(0, min(p.cursor, len(p.matches)-1))
	p.top = max(0, min(p.top, p.cursor), p.cursor-p.rows()+1)
	return l.runs, isLoaded
}

func matchesAll(run PastRun, terms []string) bool {
	text := strings.ToLower(strings.Join(append(cellsOf(run), run.Commit, run.Changes, run.Error), " "))
	return !slices.ContainsFunc(terms, func(term string) bool { return !strings.Contains(text, term) })
}

var runHeadings = []string{"Started", "Stack", "Command", "Took", "Result", "ID"}

func cellsOf(run PastRun) []string {
	started := run.Started.Local().Format("2006-01-02 15:04")
	return []string{started, run.Stack, run.Command, plain.Duration(run.Took), run.Result, run.ID}
}

var resultRoles = map[string]themes.Role{
	string(entry.Succeeded): themes.Created, string(entry.Failed): themes.Error,
	string(entry.Canceled): themes.Warning, stillRunning: themes.Running,
}

func (p *picker) picture() picture {
	runs, isLoaded := p.settle()
	box := &draw.Box{
		Rect:  draw.Rect{Y: 1, Width: p.width, Height: p.height - 2},
		Title: draw.Text(themes.Accent, "Runs"), Focused: true, Cursor: -1,
		Note: draw.Text(themes.Muted, fmt.Sprintf("%d of %d", len(p.matches), len(runs))),
	}
	switch {
	case !isLoaded:
		box.Rows = []draw.Line{draw.Text(themes.Muted, "Reading the recordings…")}
	case len(p.matches) == 0:
		box.Rows = []draw.Line{draw.Text(themes.Muted, "There is no such run.")}
	default:
		box.Rows = runTable(p.matches[p.top:min(len(p.matches), p.top+p.rows())], p.width)
		box.Cursor = 1 + p.cursor - p.top
	}
	footer := p.hintLine(nil, acceptKey, cancelKey, hint("ctrl+c", "quit"))
	if p.err != nil {
		footer = draw.Text(themes.Error, " ✖ "+plain.Summary(p.err.Error()))
	}
	return picture{lines: map[int]draw.Line{p.height - 1: footer, 0: p.filter.line(p.shell)}, boxes: []*draw.Box{box}}
}

// runTable returns a row of headings, and a row for each run.
func runTable(runs []PastRun, width int) []draw.Line {
	table := [][]string{runHeadings}
	for _, run := range runs {
		table = append(table, cellsOf(run))
	}
	lines, edge := make([]draw.Line, len(table)), 0
	for column := range runHeadings {
		widest := 0
		for _, cells := range table {
			widest = max(widest, draw.Width(cells[column]))
		}
		edge += min(widest, max(width/4, len("2006-01-02 15:04"))) + draw.Gutter
		for i, cells := range table {
			role := resultRoles[cells[column]]
			if i == 0 {
				role = themes.Muted
			}
			lines[i] = lines[i].Column(role, cells[column], edge)
		}
	}
	for i, run := range runs {
		lines[i+1] = lines[i+1].Add(themes.Muted, plain.Summary(cmp.Or(run.Error, run.Changes)))
	}
	return lines
}
