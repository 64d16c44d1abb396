package runs

import (
	"errors"
	"io/fs"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"stacktail/report"
)

// Catalogue is the runs in the state directory at one time.
type Catalogue struct {
	// Runs has each run once, oldest first.
	Runs []*Run
	// Unreadable has an error for each file that was left out.
	Unreadable []error
}

// All summarises every recording, those in progress too.
func All() (*Catalogue, error) {
	// A replay of a large stack takes much memory.
	const mostAtOnce = 4
	return load(min(runtime.GOMAXPROCS(0), mostAtOnce), func(string) bool { return true })
}

// Finished leaves out the recordings in progress, and reads one file at a time, to stay out of a deployment's way.
func Finished() (*Catalogue, error) {
	return load(1, func(path string) bool { return !InProgress(path) })
}

func load(atOnce int, wanted func(path string) bool) (*Catalogue, error) {
	paths, err := Paths()
	if err != nil {
		return nil, err
	}
	sweepIndex(paths)
	found, failures := make([]*Run, len(paths)), make([]error, len(paths))
	var readers errgroup.Group
	readers.SetLimit(atOnce)
	for i, path := range paths {
		readers.Go(func() error {
			if wanted(path) {
				found[i], failures[i] = current(path)
			}
			return nil
		})
	}
	_ = readers.Wait() // The errors are in failures.
	return &Catalogue{
		Runs:       eachRunOnce(slices.DeleteFunc(found, func(run *Run) bool { return run == nil })),
		Unreadable: slices.DeleteFunc(failures, func(err error) bool { return err == nil }),
	}, nil
}

// current returns nil, and no error, for a recording that has just been pruned or whose header is still to come.
func current(path string) (*Run, error) {
	run, err := indexed(path, false)
	switch {
	case errors.Is(err, fs.ErrNotExist), err != nil && InProgress(path):
		return nil, nil
	case err == nil && run.Listing.Exit == nil && InProgress(path):
		run.Result, run.Seconds = report.Running, max(0, time.Since(run.Started).Round(time.Millisecond).Seconds())
	}
	return run, err
}

// eachRunOnce lets the fullest recording of a run stand for it.
func eachRunOnce(recordings []*Run) (distinct []*Run) {
	byUpdate := map[string]int{}
	for _, run := range recordings {
		i, seen := byUpdate[run.Listing.Update]
		if !seen || !run.Listing.isSameRun(distinct[i].Listing) {
			byUpdate[run.Listing.Update] = len(distinct)
			distinct = append(distinct, run)
			continue
		}
		if run.Listing.isFullerThan(distinct[i].Listing) {
			distinct[i], run = run, distinct[i]
		}
		distinct[i].Copies = slices.Concat(distinct[i].Copies, run.Copies, []string{run.File})
	}
	slices.SortFunc(distinct, func(a, b *Run) int { return byStart(a.Listing, b.Listing) })
	return distinct
}

// Keep leaves only the runs that wanted accepts.
func (c *Catalogue) Keep(wanted func(*Run) bool) {
	c.Runs = slices.DeleteFunc(c.Runs, func(run *Run) bool { return !wanted(run) })
}

// Before returns the last run of the same stack and kind that began before a recording, or nil.
func (c *Catalogue) Before(later Listing, stack, kind string) *Run {
	for _, run := range slices.Backward(c.Runs) {
		if run.precedes(later) && run.Stack == stack && run.Kind == kind && run.Listing.engine() == later.engine() {
			return run
		}
	}
	return nil
}

// precedes is false of another recording of the same run, and of a shared copy, which may be anyone's.
func (r *Run) precedes(later Listing) bool {
	return r.Listing.Started < later.Started && !r.Listing.isSameRun(later) && !r.Listing.Shared
}

// stackKey tells apart the stacks that two engines call by one name.
type stackKey struct{ engine, name string }

func (r *Run) stackKey() stackKey { return stackKey{r.Engine, r.Stack} }
