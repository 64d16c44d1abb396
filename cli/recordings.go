package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"stacktail/journal"
	"stacktail/journal/plain"
	"stacktail/replay/live"
	"stacktail/runs"
	"stacktail/tui"
)

func (a *app) listCommand() *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "List recordings", Args: cobra.NoArgs,
		Long:    "List the recordings in the state directory, the newest last.",
		Example: "  stacktail list",
		RunE:    func(*cobra.Command, []string) error { return a.list() },
	}
}

func (a *app) list() error {
	paths, err := runs.Paths()
	if err != nil {
		return err
	}
	if len(paths) == 0 {
		a.warn("there are no recordings yet; make one with `stacktail run -- pulumi up`")
		return nil
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "STACK\tCOMMAND\tSTARTED\tRESULT\tSIZE\tFILE") // Flush reports the error.
	for _, path := range paths {
		l, err := runs.Describe(path)
		if err != nil && runs.InProgress(path) {
			continue // Its header comes once the stack is known.
		} else if err != nil {
			a.warn(err.Error())
			continue
		}
		result := "cut off"
		if l.Exit != nil {
			result = cmp.Or(string(l.Exit.Result), "ended")
		} else if runs.InProgress(path) {
			result = "running"
		}
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", plain.Line(cmp.Or(l.Stack, "-")), plain.Line(l.Command),
			time.UnixMilli(l.Started).Format(time.DateTime), plain.Line(result), plain.Size(l.Size), plain.Line(path))
	}
	return table.Flush()
}

// lookEvery is how often the state directory is looked at.
const lookEvery = 250 * time.Millisecond

// followRecordings follows the newest recording, and on a screen those that come after it.
func (a *app) followRecordings() error {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	path, err := runs.Newest("")
	if err != nil {
		return err
	}
	const awaited = "a recording; start one with `stacktail record -- pulumi up`"
	if path == "" && !a.hasScreen() {
		a.warn("waiting for " + awaited)
		path = awaitRecording(ctx, "")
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
		go a.offerRecordings(ctx, path, newer)
	}
	return a.follow(followRecording(ctx, sources), sources, tui.Options{Newer: newer})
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

func (a *app) offerRecordings(ctx context.Context, path string, newer chan<- *live.Feed) {
	for ctx.Err() == nil {
		path = awaitRecording(ctx, path)
		if sources, err := a.sources([]string{path}, true); err == nil && ctx.Err() == nil {
			newer <- followRecording(ctx, sources)
		}
	}
}

// awaitRecording returns a later recording than current, once that one is over.
func awaitRecording(ctx context.Context, current string) (newest string) {
	await(ctx, func() bool {
		if !runs.InProgress(current) {
			newest, _ = runs.Newest(current) // A directory that cannot be read holds nothing new.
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
