package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"stacktail/journal"
	"stacktail/replay/live"
	"stacktail/runs"
	"stacktail/tui"
)

// lookEvery is how often the state directory is looked at.
const lookEvery = 250 * time.Millisecond

// followRecordings follows the run in progress, or else the latest, and on a screen those that come after it.
func (a *app) followRecordings() error {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	// Whatever is no newer than this is old news, even if it is not what is shown.
	newest, err := runs.Newest("")
	if err != nil {
		return err
	}
	path, running, err := mostWanted()
	if err != nil {
		return err
	}
	const awaited = "a recording; start one with `stacktail record -- pulumi up`"
	if path == "" && !a.hasScreen() {
		a.warn("waiting for " + awaited)
		path = awaitRecording(ctx, "", newest)
	}
	if running > 1 && !a.hasScreen() {
		a.warn(fmt.Sprintf("%d runs are in progress; this is %s, and `stacktail list` shows the others",
			running, runs.ID(path)))
	}
	silence, _ := io.Pipe()
	sources := live.Sources{Inputs: []journal.Input{{Name: awaited, Reader: silence}}}
	if path != "" {
		if sources, err = a.sources([]string{path}, true); err != nil {
			return err
		}
	}
	newer := make(chan *live.Feed)
	if a.hasScreen() {
		go a.offerRecordings(ctx, path, max(path, newest), newer)
	}
	return a.follow(followRecording(ctx, sources), sources, tui.Options{Newer: newer, Pick: running > 1})
}

// mostWanted returns the recording that someone who names none wants to see, or "", and the number
// of runs in progress. One in progress comes before one that is over, and then this project's comes first.
func mostWanted() (path string, running int, err error) {
	here := projectHere()
	inProgress, err := runs.Running()
	if err != nil {
		return "", 0, err
	}
	for _, run := range slices.Backward(inProgress) {
		if here.has(run) {
			return run.Path, len(inProgress), nil
		}
	}
	if len(inProgress) > 0 {
		return inProgress[len(inProgress)-1].Path, len(inProgress), nil
	}
	run, found, err := runs.Latest(here.has)
	if !found && err == nil {
		run, _, err = runs.Latest(project{}.has)
	}
	return run.Path, 0, err
}

// followRecording ends the feed when the recorder does, even if that is killed.
func followRecording(ctx context.Context, sources live.Sources) *live.Feed {
	feed := live.Start(ctx, sources)
	go func() {
		await(ctx, func() bool { return !runs.InProgress(sources.Follow) })
		feed.Stop()
	}()
	return feed
}

func (a *app) offerRecordings(ctx context.Context, path, newest string, newer chan<- *live.Feed) {
	for ctx.Err() == nil {
		path = awaitRecording(ctx, path, newest)
		newest = path
		if sources, err := a.sources([]string{path}, true); err == nil && ctx.Err() == nil {
			newer <- followRecording(ctx, sources)
		}
	}
}

// awaitRecording returns a recording that was made after another, once the current one is over.
func awaitRecording(ctx context.Context, current, after string) (newest string) {
	await(ctx, func() bool {
		if !runs.InProgress(current) {
			newest, _ = runs.Newest(after) // A directory that cannot be read holds nothing new.
		}
		return newest != ""
	})
	return newest
}

func await(ctx context.Context, condition func() bool) {
	for !condition() && ctx.Err() == nil {
		time.Sleep(lookEvery)
	}
}
