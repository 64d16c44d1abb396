package cli

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"stacktail/replay"
	"stacktail/replay/analysis"
	"stacktail/replay/words"
	"stacktail/report"
	"stacktail/runs"
)

func (a *app) compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "compare [[RUN] RUN]", Short: "Show where two runs differ in time and outcome",
		Args: withUsage(cobra.MaximumNArgs(2)),
		Long: `Show where two runs differ in time and outcome, the largest difference first.

One run alone is compared with the last before it of the same stack and kind.` + aboutRuns,
		Example: "  stacktail compare\n  stacktail compare 9aaf latest --json",
	}
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	a.takeRuns(cmd, func(paths []string) error {
		secondPath := paths[len(paths)-1]
		second, err := a.wholeRun(secondPath)
		if err != nil {
			return err
		}
		firstPath := paths[0]
		if len(paths) == 1 {
			if firstPath, err = a.runBefore(secondPath, second); err != nil {
				return err
			}
		}
		first, err := a.wholeRun(firstPath)
		if err != nil {
			return err
		}
		write := report.Comparison
		if *asJSON {
			write = report.ComparisonJSON
		}
		return write(a.stdout, analysis.Compare(first, second), [2]string{nameOf(firstPath), nameOf(secondPath)})
	})
	return cmd
}

// wholeRun is the end of the last epoch of a file that has entries.
func (a *app) wholeRun(path string) (replay.Moment, error) {
	h, err := a.load([]string{path}, nil)
	if err != nil {
		return replay.Moment{}, err
	}
	epoch, err := h.Epoch(0)
	if err != nil {
		return replay.Moment{}, err
	}
	return h.At(epoch.End), nil
}

func (a *app) runBefore(path string, m replay.Moment) (string, error) {
	later, err := runs.Describe(path)
	if err != nil {
		return "", fmt.Errorf("%w, so name the run to compare it with", err)
	}
	catalogue, err := runs.Finished()
	if err != nil {
		return "", err
	}
	kind := words.Title(m.Epoch)
	earlier := catalogue.Before(later, cmp.Or(m.Stack(), later.Stack), kind)
	if earlier == nil {
		return "", fmt.Errorf("no %s of the same stack was recorded before %s; name two runs", kind, nameOf(path))
	}
	return earlier.File, nil
}

// nameOf is the ID of a recording in the state directory, and the path of any other file.
func nameOf(path string) string {
	if directory, err := runs.Directory(); err == nil && filepath.Dir(path) == directory {
		return runs.ID(path)
	}
	return path
}
