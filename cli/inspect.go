package cli

import (
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"stacktail/journal"
	"stacktail/journal/entry"
	"stacktail/replay"
	"stacktail/report"
)

func (a *app) showCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "show FILE...", Short: "Print the state", Args: needsFiles,
		Long: "Print the resources, pending operations, renames, uncertain requirements and findings at one entry.",
		Example: `  stacktail show base.json journal.jsonl
  stacktail show base.json journal.jsonl --at 40 --json`,
	}
	place, asJSON := addMomentFlags(cmd), cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		m, err := a.moment(paths, place, nil)
		switch {
		case err != nil:
			return err
		case *asJSON:
			return report.StateJSON(a.stdout, m)
		default:
			return report.State(a.stdout, m)
		}
	}
	return cmd
}

func (a *app) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "check FILE...", Short: "Print the findings of every epoch", Args: needsFiles,
		Long: "Print the findings of every epoch. The exit status is 1 if any is a warning or an error.",
		Example: `  stacktail check base.json journal.jsonl
  stacktail check events.jsonl --json`,
	}
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		h, err := a.load(paths, nil)
		if err != nil {
			return err
		}
		findings, write := h.Findings(), report.Findings
		if *asJSON {
			write = report.FindingsJSON
		}
		if err := write(a.stdout, findings); err != nil {
			return err
		}
		if slices.ContainsFunc(findings, func(f *replay.Finding) bool { return f.Severity > entry.Info }) {
			return exitStatus(statusFindings)
		}
		return nil
	}
	return cmd
}

func (a *app) reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "report FILE...", Short: "Print the post-mortem", Args: needsFiles,
		Long: "Print what failed, what never started, what was left behind, where the time went and what changed.",
		Example: `  stacktail report run.jsonl >> "$GITHUB_STEP_SUMMARY"
  stacktail report base.json preview.jsonl events.jsonl final.json --format json
  stacktail report run.jsonl --format trace > trace.json`,
	}
	place, format := addMomentFlags(cmd), cmd.Flags().String("format", "markdown", "markdown, json or trace (for Perfetto)")
	completeFrom(cmd, "format", []string{"markdown", "json", "trace"}, cobra.ShellCompDirectiveNoFileComp)
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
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
	}
	return cmd
}

func completeFrom(cmd *cobra.Command, flag string, choices []string, directive cobra.ShellCompDirective) {
	// It fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, directive))
}
