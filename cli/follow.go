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

	"stacktail/replay/live"
	"stacktail/runs"
	"stacktail/tui"
)

func (a *app) followCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "stacktail [RUN...]", Short: "Watch, record and replay deployments",
		Args: cobra.ArbitraryArgs, ValidArgsFunction: completeRunsAfterCommands,
		Long: `stacktail watches, records and replays deployments of Pulumi, OpenTofu and
Terraform. To begin, put "stacktail run --" before your usual command.

With no command, it follows the run in progress, or else the latest run and any
later one. Given files, it reads them in order and follows the last, which need
not exist yet. When the output is not a terminal, it prints a line for each
change and ends with the run.` + whatARunIs,
		Example: `  stacktail run -- pulumi up      Deploy, and watch it
  stacktail run -- tofu apply     The same, with OpenTofu
  stacktail                       Watch from another terminal
  stacktail replay latest         Step through the last run
  stacktail report latest         Print what happened in it
  stacktail demo                  See it work, with no set-up`,
	}
	a.addScreenFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		if err := mistypedCommand(cmd, paths); err != nil {
			return err
		}
		if len(paths) == 0 && a.isStdinPiped() && (isTerminal(a.stdout) || isTerminal(a.stderr)) {
			// Left unread, the pipe would stall the deployment that writes to it.
			paths = []string{stdinArgument}
		}
		if len(paths) == 0 {
			return a.followRecordings()
		}
		return a.followRuns(paths)
	}
	return cmd
}

func (a *app) followRuns(names []string) error {
	paths, err := a.resolve(names)
	if err != nil {
		return err
	}
	sources, err := a.sources(paths, true)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	// A file that the user named may be rewritten, and a recording that was named by its run never is.
	if paths[len(paths)-1] == names[len(names)-1] {
		return a.follow(live.Start(ctx, sources), sources, tui.Options{})
	}
	return a.follow(followRecording(ctx, sources), sources, tui.Options{})
}

func (a *app) isStdinPiped() bool {
	info, err := a.stat(stdinArgument)
	return err == nil && info.Mode()&fs.ModeNamedPipe != 0
}

// mistypedCommand keeps `stacktail lst` from waiting for a file of that name.
func mistypedCommand(root *cobra.Command, args []string) error {
	if len(args) == 0 || args[0] == latest || strings.ContainsAny(args[0], `./\`) {
		return nil
	}
	root.SuggestionsMinimumDistance = min(2, len(args[0])/2)
	meant := root.SuggestionsFor(args[0])
	if run, _ := runs.Find(args[0]); run != "" || exists(args[0]) || len(meant) == 0 {
		return nil
	}
	return fmt.Errorf(
		"there is no command or file %q; did you mean %s? To wait for a file, write ./%[1]s", args[0], meant[0])
}

func (a *app) replayCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "replay [RUN...]", Short: "Open a run in the UI, and step through it",
		Long: "Open a run in the UI, paused at its first failure or else at its end. The arrow\n" +
			"keys step through it, and space plays it." + aboutRuns,
		Example: `  stacktail replay latest
  stacktail replay latest --at 0       Open it at its start
  stacktail replay latest --epoch 1    Open its preview`,
	}
	place := addMomentFlags(cmd)
	a.addScreenFlags(cmd)
	a.takeRuns(cmd, func(paths []string) error {
		sources, err := a.sources(paths, false)
		if err != nil {
			return err
		}
		return a.follow(live.Start(context.Background(), sources), sources, tui.Options{Start: place.opening})
	})
	return cmd
}

// sources follows the last path if asked to, unless it is a pipe, which ends by itself.
func (a *app) sources(paths []string, follow bool) (sources live.Sources, err error) {
	paths = withLiveCheckpoint(paths, follow)
	last := len(paths) - 1
	for i, path := range paths {
		info, err := a.stat(path)
		canGrow := errors.Is(err, fs.ErrNotExist) || err == nil && info.Mode().IsRegular()
		if follow && i == last && path != stdinArgument && canGrow {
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
	options.Feed = feed
	if a.hasScreen() {
		err = a.show(context.Background(), options)
	} else {
		err = a.narrate(feed, sources, options.Start)
	}
	if drained := feed.Close(); sources.Piped {
		a.awaitPipes(drained)
	}
	return err
}

// awaitPipes keeps reading, because an engine whose output closes is killed in mid-update.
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
	// The first Ctrl-C reaches the engine too, which then writes on while it stops.
	for range 2 {
		select {
		case <-drained:
			return
		case <-interrupts:
		}
	}
}
