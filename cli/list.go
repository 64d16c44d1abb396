package cli

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"stacktail/journal/plain"
	"stacktail/report"
	"stacktail/runs"
)

func (a *app) listCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "list", Short: "List the recorded runs", Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
		Long: `List the recorded runs, the newest last. A wide terminal also shows the commit
and the first error. Changes are marked as on the screen: + created, ~ updated,
± replaced, - deleted, → renamed, ✖ failed.`,
		Example: "  stacktail list\n  stacktail list --stack shop/dev --json",
	}
	stack, asJSON := addStackFlag(cmd), cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = func(*cobra.Command, []string) error {
		catalogue, err := a.catalogue(*stack)
		switch {
		case err != nil:
			return err
		case *asJSON:
			return report.ListJSON(a.stdout, listed(catalogue.Runs))
		case len(catalogue.Runs) > 0:
			return report.List(a.stdout, listed(catalogue.Runs), a.width(), time.Now())
		case *stack != "":
			a.warn("there are no recordings of the stack " + plain.Line(*stack))
		default:
			a.warn(noRecordings)
		}
		return nil
	}
	return cmd
}

func (a *app) historyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "history RESOURCE", Short: "List every recorded change of one resource",
		Args: withUsage(cobra.ExactArgs(1)), ValidArgsFunction: cobra.NoFileCompletions,
		Long: `List every recorded change of one resource, through its renames, the newest last.

RESOURCE is any name that it has had, short or in full. The exit status is 1 if
no recorded run changed a resource of that name.`,
		Example: "  stacktail history uploads\n  stacktail history db-primary --stack dev --json",
	}
	stack, asJSON := addStackFlag(cmd), cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		catalogue, err := a.catalogue(*stack)
		if err != nil {
			return err
		}
		lineages, err := catalogue.History(args[0])
		if err != nil {
			return err
		}
		write := report.History
		if *asJSON {
			write = report.HistoryJSON
		}
		if err := write(a.stdout, lineages); err != nil || len(lineages) > 0 {
			return err
		}
		searched := plain.Count(len(catalogue.Runs), "recorded run", "recorded runs")
		a.warn(fmt.Sprintf("no resource named %q changed in %s", args[0], searched))
		return exitStatus(statusFindings)
	}
	return cmd
}

func withUsage(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if err := check(cmd, args); err != nil {
			return usageError(cmd, err)
		}
		return nil
	}
}

func addStackFlag(cmd *cobra.Command) *string {
	stack := cmd.Flags().String("stack", "", "only the runs of `STACK`, as project/stack or either part")
	// It fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc("stack", completeStacks)
	return stack
}

func completeStacks(*cobra.Command, []string, string) (stacks []cobra.Completion, _ cobra.ShellCompDirective) {
	paths, _ := runs.Paths() // There is then nothing to offer.
	for _, path := range paths {
		if run, err := runs.Describe(path); err == nil && run.Stack != "" {
			stacks = append(stacks, plain.Line(run.Stack))
		}
	}
	slices.Sort(stacks)
	return slices.Compact(stacks), cobra.ShellCompDirectiveNoFileComp
}

// catalogue has the runs of a stack, or all for "". It tells of the files that it leaves out.
func (a *app) catalogue(stack string) (*runs.Catalogue, error) {
	catalogue, err := runs.All()
	if err != nil {
		return nil, err
	}
	for _, err := range catalogue.Unreadable {
		a.warn(err.Error())
	}
	catalogue.Keep(func(run *runs.Run) bool { return stack == "" || runs.IsOfStack(run.Stack, stack) })
	return catalogue, nil
}

func listed(all []*runs.Run) (rows []*report.Run) {
	for _, run := range all {
		rows = append(rows, &run.Run)
	}
	return rows
}

// width is that of the output, in columns.
func (a *app) width() int {
	if columns, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && columns > 0 {
		return columns
	}
	if file, ok := a.stdout.(*os.File); ok {
		if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns > 0 {
			return columns
		}
	}
	return 80
}
