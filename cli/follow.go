package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"stacktail/replay"
	"stacktail/replay/live"
	"stacktail/tui"
)

func (a *app) followCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "stacktail [FILE...]", Short: "A live monitor and time-travel debugger for Pulumi deployments", Args: cobra.ArbitraryArgs,
		Long: `stacktail is a live monitor and time-travel debugger for Pulumi deployments.

It reads the files in order and follows the last, which need not exist yet; - is
standard input. With no file it follows the newest recording. When the output
is not a terminal, it prints a line for each change and ends with the run.`,
		Example: `  stacktail demo
  stacktail run -- pulumi up
  stacktail
  stacktail base.json events.jsonl
  pulumi up --yes --json | stacktail -`,
	}
	a.addScreenFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		if err := mistypedCommand(cmd, paths); err != nil {
			return err
		}
		if info, err := a.stat(stdinArgument); len(paths) == 0 && err == nil && info.Mode()&fs.ModeNamedPipe != 0 &&
			(isTerminal(a.stdout) || isTerminal(a.stderr)) {
			// Left unread, the pipe would stall the deployment that writes to it.
			paths = []string{stdinArgument}
		}
		if len(paths) == 0 {
			return a.followRecordings()
		}
		sources, err := a.sources(paths, true)
		if err != nil {
			return err
		}
		return a.follow(live.Start(context.Background(), sources), sources, tui.Options{})
	}
	return cmd
}

// mistypedCommand keeps `stacktail lst` from waiting for a file of that name.
func mistypedCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 || strings.ContainsAny(args[0], `./\`) {
		return nil
	}
	root.SuggestionsMinimumDistance = min(2, len(args[0])/2)
	meant := root.SuggestionsFor(args[0])
	if _, err := os.Stat(args[0]); err != nil && len(meant) > 0 {
		return fmt.Errorf("there is no command or file %q; did you mean %s? To wait for a file, write ./%[1]s", args[0], meant[0])
	}
	return nil
}

func (a *app) replayCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "replay FILE...", Short: "Open paused at the start, to step or play", Args: needsFiles,
		Long: "Read the files to their end, and open paused at the start of an epoch or at an entry.",
		Example: `  stacktail replay run.jsonl
  stacktail replay base.json journal.jsonl --at 71
  stacktail replay before.json monday.jsonl tuesday.jsonl --epoch 1`,
	}
	place := addMomentFlags(cmd)
	a.addScreenFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		sources, err := a.sources(paths, false)
		if err != nil {
			return err
		}
		return a.follow(live.Start(context.Background(), sources), sources, tui.Options{Start: func(h *replay.History) (replay.Position, error) {
			m, err := place.find(h)
			if err == nil && !place.hasAt() {
				m.Position = m.Epoch.Start
			}
			return m.Position, err
		}})
	}
	return cmd
}

// sources follows the last path if asked to, unless it is a pipe, which ends by itself.
func (a *app) sources(paths []string, follow bool) (sources live.Sources, err error) {
	last := len(paths) - 1
	for i, path := range paths {
		info, err := a.stat(path)
		if follow && i == last && path != stdinArgument && (errors.Is(err, fs.ErrNotExist) || err == nil && info.Mode().IsRegular()) {
			sources.Follow, paths = path, paths[:last]
		}
		switch {
		case err != nil:
		case info.Mode().IsRegular():
			sources.Size, sources.Modified = sources.Size+info.Size(), info.ModTime()
		case info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0:
			sources.Piped = true
		}
	}
	// A file system's clock may be ahead of this one.
	if now := time.Now(); sources.Modified.IsZero() || sources.Modified.After(now) {
		sources.Modified = now
	}
	sources.Inputs, err = a.open(paths)
	return sources, err
}

// follow shows a feed on the screen or, if there is none, as lines.
func (a *app) follow(feed *live.Feed, sources live.Sources, options tui.Options) (err error) {
	if options.Feed = feed; a.hasScreen() {
		err = a.show(context.Background(), options)
	} else {
		err = a.narrate(feed, sources, options.Start)
	}
	if drained := feed.Close(); sources.Piped {
		a.awaitPipes(drained)
	}
	return err
}

// awaitPipes keeps reading, because a Pulumi whose output closes is killed in mid-update.
func (a *app) awaitPipes(drained <-chan struct{}) {
	const unnoticed = 100 * time.Millisecond
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	select {
	case <-drained:
		return
	case <-time.After(unnoticed):
		a.warn("reading the pipe to its end, so that its writer is not killed")
	}
	// The first Ctrl-C reaches Pulumi too, which then writes on while it stops.
	for range 2 {
		select {
		case <-drained:
			return
		case <-interrupts:
		}
	}
}
