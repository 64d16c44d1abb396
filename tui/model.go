package tui

import (
	"time"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"

	"stacktail/replay/live"
	"stacktail/themes"
	"stacktail/tui/draw"
	"stacktail/tui/scene"
)

// screen is one of the things that can fill the terminal.
type screen interface {
	// handle takes a key, a paste or the mouse.
	handle(tea.Msg)
	// picture brings the screen up to date, and returns what is to be drawn.
	picture() picture
}

// picture is a frame that is ready to be drawn. It refers to no history, and drawing it changes nothing.
type picture struct {
	// lines are whole rows, by their distance from the top.
	lines map[int]draw.Line
	// boxes are listed from left to right.
	boxes []*draw.Box
}

// shell is what all screens share: the terminal, the feed's state, and the requests that they make of the root.
type shell struct {
	Options
	// state may be used only while a message is handled, and now is when that began.
	state live.State
	now   time.Time

	width, height int
	palette       *themes.Palette
	worker        *scene.Worker

	// overlay is the screen that covers the dashboard, or nil.
	overlay screen
	// next is the feed that is to be shown instead, or nil.
	next *opening
	// newer is a recording that has begun since, and waits until the view is live.
	newer    *live.Feed
	commands []tea.Cmd
	leaving  bool
}

func (sh *shell) issue(command tea.Cmd) { sh.commands = append(sh.commands, command) }

func (sh *shell) style(role themes.Role) lipgloss.Style { return sh.palette[role].Style }

// model is the root. It follows the feed, and routes messages to the screen that is showing.
type model struct {
	shell
	dashboard *dashboard
	herald    herald

	clock func() time.Time
	done  <-chan struct{}
	// nextTick is when the screen will next be woken.
	nextTick time.Time
	// wasPicked is true if the feed is one that the user chose.
	wasPicked bool
	// background is the palette for the terminal's background, and isBasic is true if it has only 16 colours.
	background *themes.Palette
	isBasic    bool

	shown picture
	// err is what Run returns.
	err error
}

func newModel(options Options) *model {
	m := &model{shell: shell{Options: options, worker: scene.NewWorker()}, clock: time.Now}
	m.background, m.palette = &m.Theme.Neutral, &m.Theme.Neutral
	m.dashboard = newDashboard(&m.shell)
	if m.Pick && m.Archive != nil {
		m.overlay = newPicker(&m.shell)
	}
	return m
}

// resume readies the model for a program. Whatever an earlier program was waiting for will never arrive.
func (m *model) resume(done <-chan struct{}) {
	m.done, m.leaving, m.nextTick, m.herald = done, false, time.Time{}, herald{}
	m.dashboard.playhead.playing = false
	m.dashboard.stage.Refresh()
}

// doneMsg says that the caller wants the terminal back.
type doneMsg struct{}

func (m *model) Init() tea.Cmd {
	done := m.done
	return tea.Batch(tea.RequestBackgroundColor, m.awaitChange(0), m.awaitNewer(), m.awaitWorker(), func() tea.Msg {
		<-done
		return doneMsg{}
	})
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	m.now, m.commands = m.clock(), nil
	m.show(msg)
	if m.newer != nil && m.dashboard.playhead.live {
		m.next, m.newer = &opening{feed: m.newer}, nil
	}
	if m.next != nil {
		m.switchFeed()
		m.show(tickMsg{})
	}
	alerts := m.herald.takeAlerts()
	if m.leaving {
		return m, tea.Sequence(alerts, tea.Quit)
	}
	return m, tea.Batch(append(m.commands, alerts)...)
}

func (m *model) show(msg tea.Msg) {
	m.Feed.Borrow(func(state live.State) {
		change, hasChanged := msg.(changedMsg)
		if hasChanged {
			m.dashboard.stage.Refresh()
		}
		m.adopt(state)
		m.dispatch(msg)
		m.shown = m.screen().picture()
		m.scheduleTick()
		if change.feed == m.Feed && change.more {
			m.issue(m.awaitChange(restAfter(m.clock().Sub(m.now), state.Loading)))
		}
	})
}

func (m *model) screen() screen {
	switch {
	case m.overlay != nil:
		return m.overlay
	case m.isReady():
		return m.dashboard
	default:
		return waiting{&m.shell}
	}
}

func (m *model) dispatch(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.KeyPressMsg, tea.PasteMsg, tea.MouseMsg:
		m.screen().handle(msg)
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.BackgroundColorMsg:
		m.background = m.Theme.On(msg.IsDark())
	case tea.ColorProfileMsg:
		m.isBasic = msg.Profile < colorprofile.ANSI256
	case newerMsg:
		m.offer(msg.feed)
	case workedMsg:
		m.issue(m.awaitWorker())
	case playMsg:
		m.dashboard.advance(msg)
	case doneMsg:
		m.leaving = true
	}
	m.palette = m.background
	if m.isBasic {
		m.palette = &m.Theme.Basic
	}
}

func (m *model) View() tea.View {
	canvas := draw.NewCanvas(m.width, m.height, m.palette)
	for y, l := range m.shown.lines {
		canvas.Row(y, l)
	}
	for _, box := range m.shown.boxes {
		canvas.Box(box)
	}
	frame, title := canvas.String(), m.herald.title
	if m.ASCII {
		frame, title = draw.ASCII(frame), draw.ASCII(title)
	}
	return tea.View{Content: frame, WindowTitle: title, AltScreen: true, MouseMode: tea.MouseModeCellMotion}
}
