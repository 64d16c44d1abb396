package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"stacktail/journal/entry"
	"stacktail/replay"
	"stacktail/replay/analysis"
	"stacktail/report"
)

func (a *app) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "check [RUN...]", Short: "Print a run's errors and warnings, and fail if it has any",
		Long: `Print the errors, warnings and notes of a run, each with what to do about it. The
exit status is 1 if there is an error or a warning. With --fail-on, each change
of the kinds that you name is an error, whether it was planned or made.` + aboutRuns,
		Example: `  stacktail check latest
  stacktail check latest --fail-on delete,replace,drift
  stacktail check latest --json`,
	}
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	failOn := cmd.Flags().StringSlice("fail-on", nil, "fail on these `CHANGES`: any of delete,replace,drift")
	var gates []string
	for _, gate := range analysis.Gates() {
		gates = append(gates, string(gate))
	}
	completeFrom(cmd, "fail-on", gates, cobra.ShellCompDirectiveNoFileComp)
	cmd.PreRunE = func(*cobra.Command, []string) error {
		for _, name := range *failOn {
			if !slices.Contains(gates, name) {
				return fmt.Errorf("--fail-on cannot take %q; choose from delete, replace and drift", name)
			}
		}
		return nil
	}
	a.takeRuns(cmd, func(paths []string) error { return a.check(paths, *failOn, *asJSON) })
	return cmd
}

func (a *app) check(paths, gates []string, asJSON bool) error {
	h, err := a.load(paths, nil)
	if err != nil {
		return err
	}
	findings := h.Findings()
	if len(gates) > 0 {
		for _, trip := range analysis.Trips(h) {
			if slices.Contains(gates, string(trip.Gate)) {
				findings = append(findings, report.FindingOf(trip))
			}
		}
	}
	if asJSON {
		err = report.FindingsJSON(a.stdout, findings)
	} else {
		err = report.Findings(a.stdout, h, findings)
	}
	if err != nil {
		return err
	}
	if slices.ContainsFunc(findings, func(f *replay.Finding) bool { return f.Severity > entry.Info }) {
		return exitStatus(statusFindings)
	}
	return nil
}
