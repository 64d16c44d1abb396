// Package live keeps a [replay.History] up to date with files that grow.
//
// It holds the goroutines and the clock that package replay does without: one
// goroutine decodes records, another orders and replays them, and any number of
// viewers borrow the result.
package live

import (
	"context"
	"math"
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

	// outputLines is the log's [journal.Log.OutputLines].
	outputLines int
	// Piped is true if an input is a pipe, which is read to its end come what may.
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

// HasNothingToShow reports whether the history has neither a resource nor an entry.
func (s State) HasNothingToShow() bool {
	return int(s.History.Last()) < len(s.History.Epochs()) && len(s.History.Nodes()) == 0
}

// Quiet is the time since anything was written.
func (s State) Quiet(present time.Time) time.Duration { return max(present.Sub(s.Updated), 0) }

// Feed reads its sources in the background. It is safe for concurrent use.
type Feed struct {
	sources Sources
	spool   *journal.Spool
	stop    context.CancelFunc
	// closed is done once no one will look any more.
	closed    context.Context
	close     context.CancelFunc
	bytesRead atomic.Int64

	// viewing guards state and the history in it.
	viewing sync.RWMutex
	state   State

	changed, drained chan struct{}
}

// Start begins to read. When ctx is done, a followed file is read as far as it
// has been written, and the feed ends.
func Start(ctx context.Context, sources Sources) *Feed {
	return start(ctx, sources, new(journal.Spool))
}

// Load replays the whole of the inputs. spool is nil if no property will be looked at.
func Load(spool *journal.Spool, inputs ...journal.Input) (*replay.History, error) {
	return load(spool, inputs, journal.MostOutputLines)
}

// LoadBriefly is [Load] for those who ask only how the runs ended. Where there is
// very much output, it keeps little more than a post-mortem quotes.
func LoadBriefly(spool *journal.Spool, inputs ...journal.Input) (*replay.History, error) {
	const outputLines = 40_000
	return load(spool, inputs, outputLines)
}

func load(spool *journal.Spool, inputs []journal.Input, outputLines int) (*replay.History, error) {
	sources := Sources{Inputs: inputs, Size: math.MaxInt64, outputLines: outputLines}
	state := start(context.Background(), sources, spool).Wait()
	return state.History, state.Err
}

func start(ctx context.Context, sources Sources, spool *journal.Spool) *Feed {
	// The reader gets this far ahead, so that both have work while a large base is replayed.
	const batchesAhead = 256
	f := &Feed{sources: sources, spool: spool, changed: make(chan struct{}, 1), drained: make(chan struct{})}
	f.state = State{History: replay.New(new(journal.Log)), Loading: true, Source: sources.Follow}
	if n := len(sources.Inputs); n > 0 && sources.Follow == "" {
		f.state.Source = sources.Inputs[n-1].Name
	}
	ctx, f.stop = context.WithCancel(ctx)
	f.closed, f.close = context.WithCancel(context.Background())
	arrivals := make(chan arrival, batchesAhead)
	go (&reader{Feed: f, arrivals: arrivals, decoder: journal.Decoder{Spool: spool}}).read(ctx)
	go (&replayer{Feed: f, updated: sources.Modified, log: journal.Log{OutputLines: sources.outputLines}}).run(arrivals)
	return f
}

// Wait returns the last state, which no longer changes, once the feed has ended.
func (f *Feed) Wait() (last State) {
	for more := true; more; {
		_, more = <-f.changed
	}
	f.Borrow(func(state State) { last = state })
	return last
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
	f.close()
	f.stop()
	f.spool.Close()
	return f.drained
}
