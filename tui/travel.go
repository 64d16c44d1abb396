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

const defaultSpeed = 10

func noneFurther(what string, direction int) string {
	if direction < 0 {
		return "There is no earlier " + what + "."
	}
	return "There is no later " + what + "."
}

func stepEpoch(d *dashboard, direction int) {
	epochs := d.state.History.Epochs()
	if i := d.playhead.place.epoch - 1 + direction; i >= 0 && i < len(epochs) {
		d.playhead.seek(epochs[i].End)
	} else {
		d.notice = noneFurther("run", direction)
	}
}

func askEntry(d *dashboard) {
	d.prompt = newQuestion("Go to entry: ", "", func(string) {}, func(text string) { jumpToNumber(d, text) })
}

// jumpToNumber takes "71", or "2:71" for an entry of another epoch.
func jumpToNumber(d *dashboard, text string) {
	epochText, sequenceText, named := strings.Cut(strings.TrimSpace(text), ":")
	if !named {
		epochText, sequenceText = strconv.Itoa(d.playhead.place.epoch), epochText
	}
	number, epochErr := strconv.Atoi(epochText)
	sequence, err := strconv.ParseInt(sequenceText, 10, 64)
	if epochErr != nil || err != nil {
		d.notice = "Type the number of an entry, or EPOCH:ENTRY."
		return
	}
	epoch, err := d.state.History.Epoch(number)
	if err == nil {
		var at replay.Position
		at, err = d.state.History.Seek(epoch, sequence)
		d.jump(at, nil)
	}
	if err != nil {
		d.notice = err.Error()
	}
}

func nextFailure(d *dashboard, direction int) {
	nextFinding(d, "failure", direction, (*replay.Finding).IsFailure)
}

func nextWarning(d *dashboard, direction int) {
	nextFinding(d, "warning", direction, func(f *replay.Finding) bool { return !f.IsFailure() })
}

func nextFinding(d *dashboard, what string, direction int, wanted func(*replay.Finding) bool) {
	if f := d.state.History.NextFinding(d.playhead.at, direction, wanted); f != nil {
		d.jump(f.Since(), f.Node)
	} else {
		d.notice = noneFurther(what, direction)
	}
}

func nextOfSelected(d *dashboard, direction int) {
	node, at := d.scene().Selected, d.playhead.at
	if node == nil {
		d.notice = nothingSelected
		return
	}
	steps := node.Steps()
	i, here := slices.BinarySearch(steps, at)
	if here || direction < 0 {
		i += direction
	}
	if i < 0 || i >= len(steps) {
		d.notice = noneFurther("entry of "+node.Name(at), direction)
		return
	}
	d.pin(node)
	d.playhead.seek(steps[i])
}

type playMsg struct{ playback, entries int }

func togglePlay(d *dashboard) {
	p := &d.playhead
	isOver := d.state.Ended || d.scene().Closed()
	switch {
	case p.playing, p.live && !isOver:
		p.seek(p.at)
		return
	case p.at == p.history.Last() && isOver:
		p.seek(p.epoch().Start)
	}
	p.playing = true
	p.playback++
	d.issue(nextPlayTick(p))
}

func changeSpeed(d *dashboard, direction int) {
	speeds, p := []int{1, 2, 5, 10, 25, 50, 100, 250, 1000, 5000}, &d.playhead
	p.speed = speeds[max(0, min(len(speeds)-1, slices.Index(speeds, p.speed)+direction))]
	d.notice = fmt.Sprintf("Play speed: %d entries a second", p.speed)
}

func nextPlayTick(p *playhead) tea.Cmd {
	const mostFrames = 25
	frames := min(p.speed, mostFrames)
	msg := playMsg{p.playback, p.speed / frames}
	return tea.Tick(time.Second/time.Duration(frames), func(time.Time) tea.Msg { return msg })
}

func (d *dashboard) advance(msg playMsg) {
	p := &d.playhead
	if !p.playing || msg.playback != p.playback || !d.isReady() {
		return
	}
	to := p.at + replay.Position(msg.entries)
	switch f := p.history.NextFinding(p.at, 1, func(*replay.Finding) bool { return true }); {
	case f != nil && f.Since() <= to:
		p.seek(f.Since())
		d.notice = "Paused at a warning; space plays on."
		if f.IsFailure() {
			d.notice = "Paused at a failure; space plays on."
		}
	case to >= p.history.Last():
		p.goLive()
	default:
		p.moveTo(to)
		d.issue(nextPlayTick(p))
	}
}
