package tui

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"stacktail/replay"
	"stacktail/replay/live"
)

const (
	loadingTick = 100 * time.Millisecond
	// restfulTick moves the clocks once nothing runs and nothing has happened for as long.
	restfulTick = 5 * time.Second
)

type (
	changedMsg struct {
		feed *live.Feed
		more bool
	}
	newerMsg struct{ feed *live.Feed }
	// workedMsg says that something has been loaded in the background.
	workedMsg struct{}
	// tickMsg only causes a frame.
	tickMsg struct{}
)

// opening is a feed to show, and how.
type opening struct {
	feed *live.Feed
	// start is as in [Options].
	start    func(*replay.History) (replay.Position, error)
	isPicked bool
}

// await stops with the program, so that it takes nothing that the next program is waiting for.
func await[T any](from <-chan T, done <-chan struct{}, message func(value T, open bool) tea.Msg) tea.Cmd {
	return func() tea.Msg {
		select {
		case value, open := <-from:
			return message(value, open)
		case <-done:
			return nil
		}
	}
}

func (m *model) awaitChange(rest time.Duration) tea.Cmd {
	feed := m.Feed
	next := await(feed.Changed(), m.done, func(_ struct{}, more bool) tea.Msg { return changedMsg{feed, more} })
	return func() tea.Msg {
		time.Sleep(rest)
		return next()
	}
}

// restAfter says how long to ignore the feed after a change that took some time to show. That leaves room
// for keys while a writer floods the file. With 30,000 resources, a frame for each change took 12% of a core.
func restAfter(frame time.Duration, isLoading bool) time.Duration {
	const shortest, longest, restPerWork = 12 * time.Millisecond, 250 * time.Millisecond, 50
	if isLoading {
		return shortest // The user is waiting for the end.
	}
	return min(max(shortest, restPerWork*frame), longest)
}

func (m *model) awaitNewer() tea.Cmd {
	return await(m.Newer, m.done, func(feed *live.Feed, _ bool) tea.Msg { return newerMsg{feed} })
}

func (m *model) awaitWorker() tea.Cmd {
	return await(m.worker.Finished(), m.done, func(struct{}, bool) tea.Msg { return workedMsg{} })
}

// offer takes the newest recording, or nil once there will be no more.
func (m *model) offer(feed *live.Feed) {
	if feed == nil {
		return
	}
	m.dropNewer()
	m.newer = feed
	m.issue(m.awaitNewer())
}

func (m *model) dropNewer() {
	if m.newer != nil {
		m.newer.Close()
		m.newer = nil
	}
}

func (m *model) switchFeed() {
	m.Feed.Close()
	m.dropNewer()
	m.Feed, m.Start, m.wasPicked = m.next.feed, m.next.start, m.next.isPicked
	m.next, m.herald = nil, herald{}
	filter := m.dashboard.resources.Filter()
	m.dashboard = newDashboard(&m.shell)
	if !m.wasPicked {
		m.dashboard.resources.SetFilter(filter)
	}
	m.issue(m.awaitChange(0))
}

// adopt takes the feed's present state.
func (m *model) adopt(state live.State) {
	m.state = state
	m.dashboard.adopt(state.History)
	switch {
	case state.Err != nil && (m.Start != nil || state.HasNothingToShow()):
		m.fail(state.Err)
	case m.Start != nil && state.Ended:
		m.open()
	case state.Err != nil:
		m.err = state.Err
	}
	m.herald.observe(state, m.dashboard.stage.Newest)
}

func (m *model) open() {
	at, err := m.Start(m.state.History)
	if err != nil {
		m.fail(err)
		return
	}
	m.Start = nil
	m.dashboard.playhead.seek(at)
}

// fail ends the program or, if the user chose this feed, lets them choose another.
func (m *model) fail(err error) {
	if !m.wasPicked {
		m.err, m.leaving = err, true
		return
	}
	if m.overlay == nil {
		picker := newPicker(&m.shell)
		picker.err = err
		m.overlay = picker
	}
}

// isReady reports whether there is an entry to show.
func (sh *shell) isReady() bool { return sh.Start == nil && sh.state.History.Last() >= 0 }

// scheduleTick wakes the screen only while something on it moves by itself.
func (m *model) scheduleTick() {
	wait := time.Second
	switch {
	case m.state.Ended:
		return
	case m.state.Loading || m.Start != nil:
		wait = loadingTick
	case m.Trouble != nil || m.Deployment != nil:
		// Either can change with no word from the feed.
	case !m.isReady() || !m.dashboard.playhead.live || m.herald.newest.Closed():
		return
	case m.herald.newest.Count(replay.Running) == 0 && m.state.Quiet(m.now) > restfulTick:
		wait = restfulTick
	}
	if due := m.now.Add(wait); !m.nextTick.After(m.now) || due.Before(m.nextTick) {
		m.nextTick = due
		m.issue(tea.Tick(wait, func(time.Time) tea.Msg { return tickMsg{} }))
	}
}
