package tui

import (
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"stacktail/replay/live"
	"stacktail/themes"
)

type model struct {
	Options
	done <-chan struct{}
	// clock is read once for each message, into now.
	clock func() time.Time
	now   time.Time
	// state may be used only while a message is handled.
	state live.State
	// err is what Run returns.
	err error
	// commands collects those of the message that is being handled.
	commands []tea.Cmd

	following
	travel
	selection
	panes
	prompt prompt
	// notice replaces the footer until the next key.
	notice string

	filter        filter
	showUnchanged bool
	// folded holds the URNs of the parents whose children are hidden.
	folded map[string]bool
	// reveal shows values under credential-like keys.
	reveal bool

	scene       *scene
	treeBuilder treeBuilder
	properties  propertyCache
	transcript  transcript
	pastAlarms  pastAlarms

	width, height int
	// background is the palette for the terminal's background, and basic is true if it has only 16 colours.
	background *themes.Palette
	basic      bool
	canvas     canvas
	frame      string
}

func newModel(options Options) *model {
	m := &model{Options: options, clock: time.Now, folded: map[string]bool{}}
	m.live, m.speed, m.background = options.Start == nil, defaultSpeed, &m.Theme.Neutral
	return m
}

func (m *model) Init() tea.Cmd {
	return tea.Batch(tea.RequestBackgroundColor, awaitChange(m.Feed, 0), m.awaitNewer, func() tea.Msg {
		<-m.done
		return tea.Quit()
	})
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	m.now, m.commands = m.clock(), nil
	m.borrow(func() { m.dispatch(msg) })
	if m.newer != nil && m.live {
		m.switchFeed()
		m.borrow(func() {})
	}
	return m, tea.Batch(m.commands...)
}

func (m *model) borrow(handle func()) {
	m.Feed.Borrow(func(state live.State) {
		m.adopt(state)
		handle()
		m.draw()
		m.scheduleTick()
	})
}

func (m *model) dispatch(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		m.press(msg)
	case tea.PasteMsg:
		m.edit(msg)
	case tea.MouseMsg:
		m.point(msg)
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.BackgroundColorMsg:
		m.background = m.Theme.On(msg.IsDark())
	case tea.ColorProfileMsg:
		m.basic = msg.Profile < colorprofile.ANSI256
	case changedMsg:
		m.changed(msg)
	case newerMsg:
		m.offer(msg.feed)
	case playMsg:
		m.advance(msg)
	}
}

func (m *model) View() tea.View {
	return tea.View{Content: m.frame, AltScreen: true, MouseMode: tea.MouseModeCellMotion}
}

func (m *model) issue(command tea.Cmd) { m.commands = append(m.commands, command) }

func (m *model) palette() *themes.Palette {
	if m.basic {
		return &m.Theme.Basic
	}
	return m.background
}
