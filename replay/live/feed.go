// Package live keeps a [replay.History] up to date with files that grow.
//
// It holds the goroutines and the clock that package replay does without: one
// goroutine reads and orders records, another replays them, and any number of
// viewers borrow the result.
package live

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"stacktail/journal"
	"stacktail/replay"
)

// Sources are what a [Feed] reads, as one stream.
type Sources struct {
	// Inputs are each read to their end.
	Inputs []journal.Input
	// Follow is the path of a file to follow after them, or empty. It need not exist yet.
	Follow string
	// Size is the number of bytes that are there already, as far as is known.
	Size int64
	// Modified is when they were last written.
	Modified time.Time
	// Piped is true if a source is a pipe, which is read to its end come what may.
	Piped bool
}

// State is what a [Feed] has at one time.
type State struct {
	// History is replaced by a new one when an entry comes late.
	History *replay.History
	// Loading is true until the bytes that were there at the start are in History.
	Loading bool
	// Progress is the part of those bytes that has been read, from 0 to 1.
	Progress float64
	// Source names the last input.
	Source string
	// Updated is when the newest record was written.
	Updated time.Time
	// Ended is true once nothing more can come. Err says why, if it was a fault.
	Ended bool
	Err   error
}

// Now is the present on the clock of the newest entry, which need not agree
// with this machine's. It is the zero time if nothing more can come.
func (s State) Now(present time.Time) time.Time {
	if s.Ended || s.History.Last() < 0 {
		return time.Time{}
	}
	return time.UnixMilli(s.History.Step(s.History.Last()).Clock).Add(s.Quiet(present))
}

// Fruitless reports whether the history has neither a resource nor an entry.
func (s State) Fruitless() bool {
	return s.History.Last() < 0 || int(s.History.Last()) < len(s.History.Epochs()) && s.History.At(s.History.Last()).Stack() == ""
}

// Quiet is the time since anything was written.
func (s State) Quiet(present time.Time) time.Duration { return max(present.Sub(s.Updated), 0) }

// Feed reads its sources in the background. It is safe for concurrent use.
type Feed struct {
	sources Sources
	spool   journal.Spool
	stop    context.CancelFunc
	// discarding is set once no one will look any more.
	discarding atomic.Bool
	bytesRead  atomic.Int64

	// reading guards what the reader writes and the replayer takes.
	reading sync.Mutex
	input   input

	// viewing guards state and the history in it.
	viewing sync.RWMutex
	state   State

	arrived, changed, drained chan struct{}
}

// input is what has been read so far.
type input struct {
	log     journal.Log
	updated time.Time
	// loaded is true once Sources.Size bytes have been decoded.
	loaded, ended bool
	// records and flaws count what the followed file has held.
	records, flaws int
	err            error
}

// Start begins to read. When ctx is done, a followed file is read as far as it
// has been written, and the feed ends.
func Start(ctx context.Context, sources Sources) *Feed {
	f := &Feed{sources: sources, arrived: make(chan struct{}, 1), changed: make(chan struct{}, 1), drained: make(chan struct{})}
	f.input.updated = sources.Modified
	f.state = State{History: replay.New(&f.input.log), Loading: true, Source: sources.Follow}
	if n := len(sources.Inputs); n > 0 && sources.Follow == "" {
		f.state.Source = sources.Inputs[n-1].Name
	}
	ctx, f.stop = context.WithCancel(ctx)
	go f.read(ctx)
	go f.replay()
	return f
}

// Borrow calls look with the state, which does not change until look returns.
func (f *Feed) Borrow(look func(State)) {
	f.viewing.RLock()
	defer f.viewing.RUnlock()
	state := f.state
	state.Progress = min(1, float64(f.bytesRead.Load())/float64(max(f.sources.Size, 1)))
	look(state)
}

// Changed yields a value when the state has changed since the last was taken.
// It is closed after the last change.
func (f *Feed) Changed() <-chan struct{} { return f.changed }

// Stop ends the following, as the end of the context does.
func (f *Feed) Stop() { f.stop() }

// Close frees the feed. The channel is closed once its pipes have been read to
// their end, so that no writer is killed by SIGPIPE.
func (f *Feed) Close() <-chan struct{} {
	f.discarding.Store(true)
	f.stop()
	f.spool.Close()
	return f.drained
}

func notify(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
