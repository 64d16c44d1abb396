package live

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"stacktail/journal"
	"stacktail/journal/entry"
	"stacktail/watch"
)

// noisePatience is how long after its last write a followed file may hold nothing but noise.
const noisePatience = 5 * time.Second

// gatherFor is the least time between two reads of a live input. A line that comes alone is
// read at once, but a trickle of them would cost a replay and a frame for each.
const gatherFor = 60 * time.Millisecond

// arrival is something that the reader has found, for the replayer's goroutine to take.
type arrival func(*replayer)

// reader is the goroutine that decodes the sources.
type reader struct {
	*Feed
	arrivals chan<- arrival
	decoder  journal.Decoder
	// loaded is true once Sources.Size bytes have been decoded, and grown once more have.
	loaded, grown, ended bool
	// records and flaws count what the current input has held.
	records, flaws int
	// warned is true if one of those flaws is an engine's own text.
	warned bool
	// caughtUp is when a read last took all that a live writer had written.
	caughtUp time.Time
}

func (r *reader) read(ctx context.Context) {
	defer close(r.drained)
	for _, in := range r.sources.Inputs {
		if !r.ended {
			r.open(in.Name)
			if err := r.decode(in); err != nil {
				r.end(err)
			} else if r.records+r.flaws == 0 {
				r.send(func(p *replayer) { p.log.AddEmptyInput() })
			}
		}
		if r.sources.Piped {
			// Its writer would be killed by SIGPIPE. An error ends the pipe too.
			_, _ = io.Copy(io.Discard, in.Reader)
		}
	}
	if r.sources.Follow != "" && !r.ended {
		r.end(r.follow(ctx))
	}
	r.end(nil)
}

func (r *reader) send(a arrival) {
	if r.ended {
		return
	}
	select {
	case r.arrivals <- a:
	case <-r.closed.Done():
	}
}

func (r *reader) open(name string) {
	r.records, r.flaws, r.warned = 0, 0, false
	r.send(func(p *replayer) { p.log.Open(name) })
}

func (r *reader) end(err error) {
	r.send(func(p *replayer) { p.end(err) })
	r.ended = true
}

func (r *reader) decode(in journal.Input) error {
	if err := r.decoder.Decode(meter{r, in.Reader}, r.add); err != nil {
		return fmt.Errorf("%s: %w", in.Name, err)
	}
	return nil
}

func (r *reader) add(records []journal.Record) {
	for _, record := range records {
		if notice, ok := record.(*entry.Notice); ok && notice.IsFlaw() {
			r.flaws++
			r.warned = r.warned || notice.FromEngine
		} else {
			r.records++
		}
	}
	r.grown = r.loaded
	r.send(func(p *replayer) { p.add(records) })
}

var restartCauses = map[watch.Change]journal.Cause{watch.Truncated: journal.Truncated, watch.Replaced: journal.Replaced}

func (r *reader) follow(ctx context.Context) error {
	path := r.sources.Follow
	file := watch.Follow(ctx, path, watch.Options{Idle: func() {
		r.markLoaded()
		if r.isHopeless() {
			r.stop()
		}
	}})
	defer file.Close()
	r.open(path)
	for {
		err := r.decode(journal.Input{Name: path, Reader: file})
		cause, changed := restartCauses[file.Next()]
		// Noise is in the findings, and what comes next may be good.
		if !changed || err != nil && !errors.Is(err, journal.ErrNothingRecognised) {
			return err
		}
		r.send(func(p *replayer) { p.log.Restart(cause) })
	}
}

// isHopeless reports whether a followed file holds only noise, and is not being written. A
// log may begin with an engine's warning, and get its first record much later.
func (r *reader) isHopeless() bool {
	return r.flaws > 0 && r.records == 0 && !r.grown && !r.warned && time.Since(r.sources.Modified) > noisePatience
}

func (r *reader) markLoaded() {
	if !r.loaded {
		r.loaded = true
		r.send(func(p *replayer) { p.loaded = true })
	}
}

// meter counts the bytes that are decoded.
type meter struct {
	*reader
	from io.Reader
}

func (m meter) Read(p []byte) (int, error) {
	if m.closed.Err() != nil {
		return 0, io.EOF
	}
	// The decoder has passed on all that it had before it reads again.
	if m.bytesRead.Load() >= m.sources.Size {
		m.markLoaded()
	}
	time.Sleep(time.Until(m.caughtUp.Add(gatherFor)))
	n, err := m.from.Read(p)
	m.bytesRead.Add(int64(n))
	const shortRead = 32 << 10
	if m.loaded && n < shortRead {
		m.caughtUp = time.Now()
	}
	return n, err
}
