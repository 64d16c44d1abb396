package tui

import "stacktail/replay"

// playhead is where in the history the view is, and how it moves.
type playhead struct {
	history *replay.History
	at      replay.Position
	place   place
	// live keeps the view at the newest entry.
	live    bool
	playing bool
	// speed is in entries a second.
	speed int
	// playback tells the ticks of this play from those of one that was paused.
	playback int
}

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

// adopt keeps the place in a history that has grown or been rebuilt.
func (p *playhead) adopt(h *replay.History) {
	isRebuilt := h != p.history
	p.history = h
	switch {
	case h.Last() < 0:
	case p.live:
		p.moveTo(h.Last())
	case isRebuilt:
		p.moveTo(p.place.in(h))
	}
}

func (p *playhead) epoch() *replay.Epoch { return p.history.At(p.at).Epoch }

func (p *playhead) moveTo(at replay.Position) {
	p.at = max(0, min(at, p.history.Last()))
	p.place = place{p.epoch().Number, p.history.Sequence(p.at)}
	if p.at == p.epoch().Start {
		p.place.sequence = -1
	}
}

// seek pauses at a position.
func (p *playhead) seek(at replay.Position) {
	p.live, p.playing = false, false
	p.moveTo(at)
}

func (p *playhead) step(direction int) {
	if direction < 0 || !p.live {
		p.seek(p.at + replay.Position(direction))
	}
}

func (p *playhead) goLive() {
	p.seek(p.history.Last())
	p.live = true
}
