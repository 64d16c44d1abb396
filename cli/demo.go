package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"stacktail/cli/demo"
	"stacktail/record"
	"stacktail/replay/live"
	"stacktail/tui"
)

// builtInDemo is the demo of one engine. notice says what in it is not as it happened.
type builtInDemo struct {
	play   func(ctx context.Context, path string, speed float64, opened func() bool) error
	notice string
}

var demos = map[string]builtInDemo{
	"pulumi": {demo.PlayPulumi, "The gap and the reset in this demo are staged."},
	"tofu":   {play: demo.PlayTofu},
}

func (a *app) demoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "demo", Short: "Play a built-in deployment, with no set-up", Args: cobra.NoArgs,
		Long:    "Play a recorded deployment into a temporary file, and follow that file like any other.",
		Example: "  stacktail demo\n  stacktail demo --engine tofu\n  stacktail demo --speed 4 --theme light",
	}
	speed := cmd.Flags().Float64("speed", 1, "play `N` times as fast")
	names := slices.Sorted(maps.Keys(demos))
	choice := strings.Join(names, " or ")
	engine := cmd.Flags().String("engine", "pulumi", "play a run of this `ENGINE`: "+choice)
	completeFrom(cmd, "engine", names, cobra.ShellCompDirectiveNoFileComp)
	a.addScreenFlags(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		if !(*speed > 0) {
			return usageError(cmd, errors.New("the speed must be more than 0"))
		}
		chosen, ok := demos[*engine]
		if !ok {
			return usageError(cmd, fmt.Errorf("there is no demo of %q; choose %s", *engine, choice))
		}
		scratch, err := record.NewScratch(os.TempDir())
		if err != nil {
			return err
		}
		defer scratch.Remove()
		path := filepath.Join(scratch.Path, "demo.jsonl")
		ctx, stop := context.WithCancel(context.Background())
		sources := live.Sources{Follow: path}
		feed, played := live.Start(ctx, sources), make(chan error, 1)
		go func() {
			played <- chosen.play(ctx, path, *speed, func() (read bool) {
				feed.Borrow(func(state live.State) { read = state.History.Last() > 0 })
				return read
			})
			feed.Stop()
		}()
		err = a.follow(feed, sources, tui.Options{Notice: chosen.notice})
		stop()
		return errors.Join(err, <-played)
	}
	return cmd
}
