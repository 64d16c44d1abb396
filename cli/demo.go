package cli

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"stacktail/cli/demo"
	"stacktail/record"
	"stacktail/replay/live"
	"stacktail/tui"
)

func (a *app) demoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "demo", Short: "Play a built-in deployment, with no set-up", Args: cobra.NoArgs,
		Long:    "Play two recorded deployments into a temporary file, and follow that file like any other.",
		Example: "  stacktail demo\n  stacktail demo --speed 4 --theme light",
	}
	speed := cmd.Flags().Float64("speed", 1, "play `N` times as fast")
	a.addScreenFlags(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		if !(*speed > 0) {
			return usageError(cmd, errors.New("the speed must be more than 0"))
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
			played <- demo.Play(ctx, path, *speed, func() (read bool) {
				feed.Borrow(func(state live.State) { read = state.History.Last() > 0 })
				return read
			})
			feed.Stop()
		}()
		err = a.follow(feed, sources, tui.Options{})
		stop()
		return errors.Join(err, <-played)
	}
	return cmd
}
