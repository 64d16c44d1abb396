package live

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"stacktail/journal"
	"stacktail/watch"
)

// noisePatience is how long a followed file may hold nothing but noise, and not grow.
const noisePatience = time.Second

func (f *Feed) read(ctx context.Context) {
	defer close(f.drained)
	var err error
	var names []string
	for _, in := range f.sources.Inputs {
		if names = append(names, in.Name); err == nil {
			f.change(func(i *input) { i.log.Open(in.Name) })
			err = f.decode(in)
		}
		if err != nil {
			f.end(err)
		}
		f.drain(in.Reader)
	}
	if f.sources.Follow != "" {
		f.follow(ctx, err)
	}
	f.change(func(i *input) {
		if i.log.Empty() && i.err == nil && f.sources.Follow == "" {
			i.err = fmt.Errorf("%s: %w", strings.Join(names, ", "), journal.ErrEmpty)
		}
	})
	f.end(nil)
}

func (f *Feed) change(change func(*input)) {
	f.reading.Lock()
	defer f.reading.Unlock()
	if !f.input.ended {
		change(&f.input)
		notify(f.arrived)
	}
}

func (f *Feed) end(err error) {
	f.change(func(i *input) {
		i.log.Close()
		i.ended, i.loaded, i.err = true, true, errors.Join(i.err, err)
	})
}

func (f *Feed) drain(r io.Reader) {
	if f.sources.Piped {
		_, _ = io.Copy(io.Discard, r) // An error ends the pipe too.
	}
}

func (f *Feed) decode(in journal.Input) error {
	err := journal.Decode(&meter{Feed: f, from: in.Reader}, &f.spool, func(records []journal.Record) {
		f.change(func(i *input) { i.add(records) })
	})
	if err != nil {
		return fmt.Errorf("%s: %w", in.Name, err)
	}
	return nil
}

func (i *input) add(records []journal.Record) {
	i.log.Add(records)
	if i.loaded {
		i.updated = time.Now()
	}
	for _, r := range records {
		if r.IsFlaw() {
			i.flaws++
		} else {
			i.records++
		}
	}
}

// follow only drains the file if an input before it has failed.
func (f *Feed) follow(ctx context.Context, failure error) {
	path, started := f.sources.Follow, time.Now()
	if f.sources.Piped {
		ctx = context.WithoutCancel(ctx)
	}
	file := watch.Follow(ctx, path, watch.Options{Idle: func() { f.idle(started) }})
	defer file.Close()
	f.change(func(i *input) {
		i.log.Open(path)
		i.records, i.flaws = 0, 0
	})
	for failure == nil {
		failure = f.decode(journal.Input{Name: path, Reader: file})
		cause, changed := map[watch.Change]journal.Cause{watch.Truncated: journal.Truncated, watch.Replaced: journal.Replaced}[file.Next()]
		if !changed {
			break
		}
		// Noise is in the findings, and what comes next may be good.
		if errors.Is(failure, journal.ErrNothingRecognised) {
			failure = nil
		}
		f.change(func(i *input) { i.log.Restart(cause) })
	}
	f.end(failure)
	f.drain(file)
}

// idle gives up on a file that held only noise at the start and has not grown.
func (f *Feed) idle(started time.Time) {
	f.markLoaded()
	f.reading.Lock()
	defer f.reading.Unlock()
	if i := &f.input; i.flaws > 0 && i.records == 0 && i.updated.Before(started) && time.Since(started) > noisePatience {
		f.stop()
	}
}

func (f *Feed) markLoaded() {
	f.reading.Lock()
	defer f.reading.Unlock()
	if !f.input.loaded {
		f.input.loaded = true
		notify(f.arrived)
	}
}

// meter counts the bytes that are decoded.
type meter struct {
	*Feed
	from io.Reader
}

func (m *meter) Read(p []byte) (int, error) {
	if m.discarding.Load() {
		return 0, io.EOF
	}
	// The decoder has passed on all that it had before it reads again.
	if m.bytesRead.Load() >= m.sources.Size {
		m.markLoaded()
	}
	n, err := m.from.Read(p)
	m.bytesRead.Add(int64(n))
	return n, err
}
