package live

import (
	"time"

	"stacktail/journal"
	"stacktail/replay"
)

// How long entries wait behind a missing one before it counts as a gap. A
// journal arrives out of order by design, while `up --json` has gaps by design.
const (
	journalPatience = 400 * time.Millisecond
	eventPatience   = 20 * time.Millisecond
)

// holdBack times the wait for one missing entry.
type holdBack struct {
	expired <-chan time.Time
	// epochs and entries tell that entry from the next that goes missing.
	epochs, entries int
}

func (b *holdBack) update(log *journal.Log) {
	if !log.Waiting() {
		b.expired = nil
		return
	}
	last := log.Epochs[len(log.Epochs)-1]
	if b.expired != nil && b.epochs == len(log.Epochs) && b.entries == len(last.Entries) {
		return
	}
	patience := journalPatience
	if last.Format == journal.Events {
		patience = eventPatience
	}
	*b = holdBack{time.After(patience), len(log.Epochs), len(last.Entries)}
}

func (f *Feed) replay() {
	defer close(f.changed)
	var hold holdBack
	for ended := false; !ended && !f.discarding.Load(); {
		release := false
		select {
		case <-f.arrived:
		case <-hold.expired:
			release = true
		}
		var rebuilding time.Duration
		ended, rebuilding = f.catchUp(&hold, release)
		// A flood of late entries gets at most half the time.
		if !ended {
			time.Sleep(rebuilding)
		}
	}
}

// catchUp replays what has arrived, and returns the time that a rebuild took, if one was needed.
func (f *Feed) catchUp(hold *holdBack, release bool) (ended bool, rebuilding time.Duration) {
	f.reading.Lock()
	defer f.reading.Unlock()
	in := &f.input
	if !in.loaded {
		return false, 0
	}
	if release {
		in.log.Release()
	}
	hold.update(&in.log)
	loading := f.state.Loading // Only this goroutine writes the state.
	if loading && in.log.Waiting() {
		return false, 0
	}

	f.viewing.Lock()
	if loading || !f.state.History.Extend(&in.log) {
		// Viewers keep the old history while the new one is built.
		f.viewing.Unlock()
		started := time.Now()
		history := replay.New(&in.log)
		if !loading {
			rebuilding = time.Since(started)
		}
		f.viewing.Lock()
		f.state.History = history
	}
	f.state.Loading, f.state.Updated, f.state.Ended, f.state.Err = false, in.updated, in.ended, in.err
	f.viewing.Unlock()
	notify(f.changed)
	return in.ended, rebuilding
}
