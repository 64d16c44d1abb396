package tui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"stacktail/replay"
)

// travel is where in the history the view is, and how it moves.
type travel struct {
	at    replay.Position
	place place
	// live keeps the view at the newest entry.
	live    bool
	playing bool
	// speed is in entries a second.
	speed int
	// playback tells the ticks of this play from those of one that was paused.
	playback int
}

const defaultSpeed = 10

// place names an entry in a way that holds when a late entry shifts the positions.
type place struct {
	epoch int
	// sequence is -1 at the start of the epoch.
	sequence int64
}

func (p place) in(h *replay.History) replay.Position {
	epoch, err := h.Epoch(p.epoch)
	if err != nil {
		return h.Last()
	}
	at, _ := h.Seek(epoch, p.sequence) // The nearest will do.
	return at
}

func (m *model) moveTo(at replay.Position) {
	h := m.state.History
	m.at = max(0, min(at, h.Last()))
	moment := h.At(m.at)
	if m.place = (place{moment.Epoch.Number, moment.Sequence()}); m.at == moment.Epoch.Start {
		m.place.sequence = -1
	}
}

// seek pauses at a position.
func (m *model) seek(at replay.Position) {
	m.live, m.playing = false, false
	m.moveTo(at)
}

func (m *model) step(direction int) {
	if direction < 0 || !m.live {
		m.seek(m.at + replay.Position(direction))
	}
}

func (m *model) toEdge(direction int) {
	if direction < 0 {
		m.seek(m.view().Epoch.Start)
		return
	}
	m.seek(m.state.History.Last())
	m.live = true
}

func (m *model) stepEpoch(direction int) {
	epochs := m.state.History.Epochs()
	if i := m.place.epoch - 1 + direction; i >= 0 && i < len(epochs) {
		m.seek(epochs[i].End)
	} else {
		m.none("epoch", direction)
	}
}

func (m *model) none(what string, direction int) {
	m.notice = "No later " + what
	if direction < 0 {
		m.notice = "No earlier " + what
	}
}

// jumpToNumber takes "71", or "2:71" for an entry of another epoch.
func (m *model) jumpToNumber(text string) {
	epochText, sequenceText, named := strings.Cut(strings.TrimSpace(text), ":")
	if !named {
		epochText, sequenceText = strconv.Itoa(m.place.epoch), epochText
	}
	number, epochErr := strconv.Atoi(epochText)
	sequence, err := strconv.ParseInt(sequenceText, 10, 64)
	if epochErr != nil || err != nil {
		m.notice = "Type the number of an entry, or EPOCH:ENTRY"
		return
	}
	epoch, err := m.state.History.Epoch(number)
	if err == nil {
		var at replay.Position
		at, err = m.state.History.Seek(epoch, sequence)
		m.jump(at, nil)
	}
	if err != nil {
		m.notice = err.Error()
	}
}

func isFailure(f *replay.Finding) bool { return f.IsFailure() }

func (m *model) nextFailure(direction int) { m.nextFinding("failure", direction, isFailure) }

func (m *model) nextWarning(direction int) {
	m.nextFinding("warning", direction, func(f *replay.Finding) bool { return !isFailure(f) })
}

func (m *model) nextFinding(what string, direction int, wanted func(*replay.Finding) bool) {
	if f := m.state.History.NextFinding(m.at, direction, wanted); f != nil {
		m.jump(f.Since(), f.Node)
	} else {
		m.none(what, direction)
	}
}

func (m *model) nextOfSelected(direction int) {
	node := m.subject()
	if node == nil {
		m.notice = "No resource is selected"
		return
	}
	steps := node.Steps()
	i, here := slices.BinarySearch(steps, m.at)
	if here || direction < 0 {
		i += direction
	}
	if i < 0 || i >= len(steps) {
		m.none("entry of "+node.Name(m.at), direction)
		return
	}
	m.pin(node)
	m.seek(steps[i])
}

type playMsg struct{ playback, entries int }

func (m *model) togglePlay() {
	atEnd := m.at == m.state.History.Last()
	switch {
	case m.playing, m.live && !m.state.Ended:
		m.seek(m.at)
		return
	case atEnd && m.state.Ended:
		m.seek(m.view().Epoch.Start)
	}
	m.playing = true
	m.playback++
	m.scheduleAdvance()
}

func (m *model) changeSpeed(direction int) {
	speeds := []int{1, 2, 5, 10, 25, 50, 100, 250, 1000, 5000}
	m.speed = speeds[max(0, min(len(speeds)-1, slices.Index(speeds, m.speed)+direction))]
	m.notice = fmt.Sprintf("Play speed: %d entries a second", m.speed)
}

func (m *model) scheduleAdvance() {
	const mostFrames = 25
	frames := min(m.speed, mostFrames)
	msg := playMsg{m.playback, m.speed / frames}
	m.issue(tea.Tick(time.Second/time.Duration(frames), func(time.Time) tea.Msg { return msg }))
}

func (m *model) advance(msg playMsg) {
	if !m.playing || msg.playback != m.playback || !m.ready() {
		return
	}
	h, to := m.state.History, m.at+replay.Position(msg.entries)
	switch f := h.NextFinding(m.at, 1, func(*replay.Finding) bool { return true }); {
	case f != nil && f.Since() <= to:
		m.seek(f.Since())
		m.notice = fmt.Sprintf("Paused at %s; space plays on", f.Code)
	case to >= h.Last():
		m.toEdge(1)
	default:
		m.moveTo(to)
		m.scheduleAdvance()
	}
}
