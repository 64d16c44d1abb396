package live

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"stacktail/journal"
	"stacktail/replay"
)

// How long entries wait behind a missing one before it counts as a gap. A
// format that skips numbers by design is not kept waiting for them.
const (
	reorderPatience = 400 * time.Millisecond
	skipPatience    = 20 * time.Millisecond
)

// restFactor keeps rebuilds for late entries, with the garbage that they leave, within a tenth of a core.
const restFactor = 30

// holdBack times the wait for one missing entry.
type holdBack struct {
	expired <-chan time.Time
	// epochs and entries tell that entry from the next that goes missing.
	epochs, entries int
}

func (b *holdBack) update(log *journal.Log) {
	if !log.AwaitsMissing() {
		b.expired = nil
		return
	}
	last := log.Epochs[len(log.Epochs)-1]
	if b.expired != nil && b.epochs == len(log.Epochs) && b.entries == len(last.Entries) {
		return
	}
	patience := reorderPatience
	if last.Format.SkipsNumbers {
		patience = skipPatience
	}
	*b = holdBack{time.After(patience), len(log.Epochs), len(last.Entries)}
}

// replayer is the goroutine that orders records and replays them.
type replayer struct {
	*Feed
	log     journal.Log
	hold    holdBack
	updated time.Time
	// restedAt is when another rebuild can be afforded.
	restedAt time.Time
	// loaded is true once Sources.Size bytes are in the log.
	loaded, ended bool
	err           error

	// early is the history so far while the sources load, and restarts the times that it was given up.
	early    *replay.History
	restarts int
}

func (p *replayer) run(arrivals <-chan arrival) {
	defer close(p.changed)
	for !p.ended {
		select {
		case take := <-arrivals:
			take(p)
			// Viewers wait while a turn is replayed, so it is kept short.
			const mostPerTurn = 4
			for range min(len(arrivals), mostPerTurn) {
				(<-arrivals)(p)
			}
		case <-p.hold.expired:
			p.log.SkipMissing()
		case <-p.lateTurn():
			p.log.PlaceLate()
		case <-p.closed.Done():
			return
		}
		if !p.loaded {
			p.workAhead()
			continue
		}
		p.hold.update(&p.log)
		if !p.state.Loading || !p.log.Waiting() {
			p.publish(arrivals)
		}
	}
}

// lateTurn yields when late entries may be placed. Each turn rebuilds the history, so they
// are gathered while it rests; entries that come in order go on being shown at once.
func (p *replayer) lateTurn() <-chan time.Time {
	if !p.log.HasLate() || !p.loaded {
		return nil
	}
	return time.After(time.Until(p.restedAt))
}

func (p *replayer) add(records []journal.Record) {
	p.log.Add(records)
	if p.loaded {
		p.updated = time.Now()
	}
}

func (p *replayer) end(err error) {
	if err == nil && p.log.Empty() && p.sources.Follow == "" {
		names := make([]string, len(p.sources.Inputs))
		for i, in := range p.sources.Inputs {
			names[i] = in.Name
		}
		err = fmt.Errorf("%s: %w", strings.Join(names, ", "), journal.ErrEmpty)
	}
	p.log.Close()
	p.ended, p.loaded, p.err = true, true, err
}

// workAhead replays while the rest is decoded. Where the log keeps changing in
// ways that undo this, it waits for the whole.
func (p *replayer) workAhead() {
	const mostRestarts = 3
	if p.early != nil && p.early.Extend(&p.log) || len(p.log.Epochs) == 0 {
		return
	}
	p.early = nil
	if p.restarts < mostRestarts && !p.log.Epochs[len(p.log.Epochs)-1].Format.RevisedLater {
		p.early, p.restarts = replay.New(&p.log), p.restarts+1
	}
}

// publish brings the state up to date. Only this goroutine writes it.
func (p *replayer) publish(arrivals <-chan arrival) {
	history, rebuilding := cmp.Or(p.early, p.state.History), time.Duration(0)
	p.early = nil
	p.viewing.Lock()
	if !history.Extend(&p.log) {
		// Viewers keep the old history while the new one is built.
		p.viewing.Unlock()
		for range len(arrivals) {
			(<-arrivals)(p)
		}
		p.hold.update(&p.log)
		started := time.Now()
		history = replay.New(&p.log)
		if !p.state.Loading && !p.ended {
			rebuilding = time.Since(started)
			p.restedAt = time.Now().Add(restFactor * rebuilding)
		}
		p.viewing.Lock()
	}
	p.state = State{History: history, Source: p.state.Source, Updated: p.updated, Ended: p.ended, Err: p.err}
	p.viewing.Unlock()
	select {
	case p.changed <- struct{}{}:
	default:
	}
	time.Sleep(rebuilding) // Whatever else causes a flood of rebuilds, it gets at most half the time.
}
