package tui

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"stacktail/replay"
	"stacktail/replay/live"
)

const (
	// restBetweenChanges leaves room for keys while a writer floods the file.
	restBetweenChanges = 12 * time.Millisecond
	loadingTick        = 100 * time.Millisecond
	// restfulTick moves the clocks once nothing runs and nothing has happened for as long.
	restfulTick = 5 * time.Second
)

// following is what keeps the screen up with the feed and the clock.
type following struct {
	// nextTick is when the screen will next be woken.
	nextTick time.Time
	// newer waits until the view is live again.
	newer *live.Feed
}

type changedMsg struct {
	feed *live.Feed
	more bool
}

type newerMsg struct{ feed *live.Feed }

// tickMsg only causes a frame.
type tickMsg struct{}

func awaitChange(feed *live.Feed, rest time.Duration) tea.Cmd {
	return func() tea.Msg {
		time.Sleep(rest)
		_, more := <-feed.Changed()
		return changedMsg{feed, more}
	}
}

func (m *model) changed(msg changedMsg) {
	if msg.feed != m.Feed {
		return
	}
	if m.scene = nil; msg.more {
		m.issue(awaitChange(m.Feed, restBetweenChanges))
	}
}

func (m *model) awaitNewer() tea.Msg { return newerMsg{<-m.Newer} }

func (m *model) offer(feed *live.Feed) {
	if m.newer != nil {
		m.newer.Close()
	}
	m.newer = feed
	m.issue(m.awaitNewer)
}

func (m *model) switchFeed() {
	m.Feed.Close()
	m.Feed, m.newer = m.newer, nil
	m.selection, m.opened, m.viewports = selection{}, nil, [paneCount]viewport{}
	m.issue(awaitChange(m.Feed, 0))
}

// adopt takes the feed's present state, and keeps the place and the selection in it.
func (m *model) adopt(state live.State) {
	rebuilt := state.History != m.state.History
	if m.state = state; rebuilt {
		m.scene, m.transcript, m.pastAlarms = nil, transcript{}, pastAlarms{}
		m.filter.index, m.filter.renamed = nil, nil
		m.selected = state.History.Lookup(m.selectedURN)
	}
	if state.Err != nil {
		m.err = state.Err
	}
	switch {
	case state.Err != nil && (m.Start != nil || state.HasNothingToShow()):
		m.issue(tea.Quit)
	case m.Start != nil && state.Ended:
		m.open()
	case !m.ready():
	case m.live:
		m.moveTo(state.History.Last())
	case rebuilt:
		m.moveTo(m.place.in(state.History))
	}
}

func (m *model) open() {
	at, err := m.Start(m.state.History)
	if m.err = err; err != nil {
		m.issue(tea.Quit)
		return
	}
	m.Start = nil
	m.moveTo(at)
}

// ready reports whether there is an entry to show.
func (m *model) ready() bool { return m.Start == nil && m.state.History.Last() >= 0 }

// scheduleTick wakes the screen only while something on it moves by itself.
func (m *model) scheduleTick() {
	wait := time.Second
	switch {
	case m.state.Ended:
		return
	case m.state.Loading || m.Start != nil:
		wait = loadingTick
	case !m.ready() || !m.live || m.view().Closed():
		return
	case m.view().Count(replay.Running) == 0 && m.state.Quiet(m.now) > restfulTick:
		wait = restfulTick
	}
	if due := m.now.Add(wait); !m.nextTick.After(m.now) || due.Before(m.nextTick) {
		m.nextTick = due
		m.issue(tea.Tick(wait, func(time.Time) tea.Msg { return tickMsg{} }))
	}
}
