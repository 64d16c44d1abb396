package cli

import (
	"cmp"
	"context"
	"os"

	"github.com/spf13/cobra"

	"stacktail/themes"
	"stacktail/tui"
)

// addScreenFlags also checks them before the command does anything.
func (a *app) addScreenFlags(cmd *cobra.Command) {
	name := cmd.Flags().String("theme", "", "a built-in theme's `NAME`, or a TOML file (default: $STACKTAIL_THEME)")
	completeFrom(cmd, "theme", themes.Names(), cobra.ShellCompDirectiveDefault)
	cmd.Flags().BoolVar(&a.ascii, "ascii", os.Getenv("STACKTAIL_ASCII") != "",
		"draw with ASCII characters only (or set $STACKTAIL_ASCII)")
	cmd.PreRunE = func(*cobra.Command, []string) (err error) {
		fallback := themes.Default
		if os.Getenv("NO_COLOR") != "" {
			fallback = themes.Monochrome
		}
		a.theme, err = themes.Load(cmp.Or(*name, os.Getenv("STACKTAIL_THEME"), fallback))
		return err
	}
}

func (a *app) show(ctx context.Context, options tui.Options) error {
	options.Theme, options.ASCII, options.Archive = a.theme, a.ascii, &archive{app: a}
	CollectRarely()
	return tui.Run(ctx, a.stdout, options)
}
