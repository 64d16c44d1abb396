package cli

import (
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"stacktail/journal"
	"stacktail/replay"
	"stacktail/report"
)

func (a *app) showCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "show [RUN...]", Short: "Print every resource of a run, with its status",
		Long: "Print the resources, unfinished operations, renames and warnings as they stood\n" +
			"at the end of a run, or at the entry that --at names." + aboutRuns,
		Example: `  stacktail show latest
  stacktail show latest --at 20 --json`,
	}
	place, asJSON := addMomentFlags(cmd), cmd.Flags().Bool("json", false, "print JSON")
	a.takeRuns(cmd, func(paths []string) error {
		spool := new(journal.Spool)
		defer spool.Close()
		m, err := a.momentToShow(paths, place, spool)
		switch {
		case err != nil:
			return err
		case *asJSON:
			return report.StateJSON(a.stdout, m)
		default:
			return report.State(a.stdout, m)
		}
	})
	return cmd
}

// momentToShow uses the spool only if it must, since that takes a fifth of the time. Successive
// states may differ in nothing but their properties, and only a regular file can be read twice.
func (a *app) momentToShow(paths []string, place *momentFlags, spool *journal.Spool) (replay.Moment, error) {
	isStream := func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || !info.Mode().IsRegular()
	}
	if !slices.ContainsFunc(paths, isStream) {
		if m, err := a.moment(paths, place, nil); err != nil || !m.Epoch.Format.Inferred {
			return m, err
		}
	}
	return a.moment(paths, place, spool)
}

func (a *app) reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "report [RUN...]", Short: "Print what happened in a run, as Markdown or JSON",
		Long: "Print what failed, what never started, what was left behind, where the time went\n" +
			"and what changed. For a preview, print what would change." + aboutRuns,
		Example: `  stacktail report latest >> "$GITHUB_STEP_SUMMARY"
  stacktail report latest --format json
  stacktail report latest --format trace > trace.json`,
	}
	place := addMomentFlags(cmd)
	format := cmd.Flags().String("format", "markdown", "markdown, json or trace (for Perfetto)")
	completeFrom(cmd, "format", []string{"markdown", "json", "trace"}, cobra.ShellCompDirectiveNoFileComp)
	a.takeRuns(cmd, func(paths []string) error {
		var write func(io.Writer, replay.Moment) error
		var spool *journal.Spool
		switch *format {
		case "markdown":
			write, spool = report.Markdown, new(journal.Spool)
		case "json":
			write = report.PostMortemJSON
		case "trace":
			write = report.Trace
		default:
			return fmt.Errorf("there is no format %q; choose markdown, json or trace", *format)
		}
		defer spool.Close()
		m, err := a.moment(paths, place, spool)
		if err != nil {
			return err
		}
		if spool != nil && spool.Err() != nil {
			a.warn("the report lacks some diffs: " + spool.Err().Error())
		}
		return write(a.stdout, m)
	})
	return cmd
}

func completeFrom(cmd *cobra.Command, flag string, choices []string, directive cobra.ShellCompDirective) {
	// It fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, directive))
}
