package cli

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"stacktail/journal/plain"
	"stacktail/report"
	"stacktail/runs"
)

func (a *app) pruneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "prune --keep N | --older-than AGE [--dry-run]", Short: "Delete old recordings",
		Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions, DisableFlagsInUseLine: true,
		Long: `Delete old recordings from the state directory. Nothing else ever does.

With both flags, a run stays if either keeps it. A run in progress, and any file
that is not a recording, is never touched.`,
		Example: "  stacktail prune --keep 20\n  stacktail prune --older-than 90d --dry-run",
	}
	keep := cmd.Flags().Int("keep", 0, "keep the newest `N` runs of each stack")
	olderThan := cmd.Flags().String("older-than", "", "keep the runs younger than `AGE`, such as 12h, 30d or 8w")
	dryRun := cmd.Flags().Bool("dry-run", false, "list what would be deleted, and delete nothing")
	cmd.RunE = func(*cobra.Command, []string) error {
		hasAge := cmd.Flags().Changed("older-than")
		age, isAge := parseAge(*olderThan)
		switch {
		case !hasAge && !cmd.Flags().Changed("keep"):
			return usageError(cmd, errors.New("say what to keep, with --keep N or --older-than AGE"))
		case *keep < 0:
			return usageError(cmd, errors.New("--keep cannot be less than 0"))
		case hasAge && !isAge:
			return usageError(cmd, fmt.Errorf("%q is not an age; write one such as 12h, 30d or 8w", *olderThan))
		}
		catalogue, err := a.catalogue("")
		if err != nil {
			return err
		}
		return a.prune(catalogue.Expired(*keep, time.Now().Add(-age)), len(catalogue.Runs), *dryRun)
	}
	return cmd
}

func (a *app) prune(expired []*runs.Run, total int, dryRun bool) error {
	verb := "Deleted"
	if dryRun {
		verb = "Would delete"
	}
	var deleted []*runs.Run
	var failures error
	var size int64
	for _, run := range expired {
		if !dryRun {
			if err := run.Delete(); err != nil {
				failures = errors.Join(failures, err)
				continue
			}
		}
		deleted, size = append(deleted, run), size+run.Listing.Size
	}
	if len(deleted) > 0 {
		failures = errors.Join(failures, report.List(a.stdout, listed(deleted), a.width(), time.Now()))
	}
	_, err := fmt.Fprintf(a.stdout, "%s %d of %s (%s).\n",
		verb, len(deleted), plain.Count(total, "run", "runs"), plain.Size(size))
	return errors.Join(failures, err)
}

// parseAge takes days and weeks too, which a [time.Duration] cannot be written in.
func parseAge(text string) (age time.Duration, ok bool) {
	const day = 24 * time.Hour
	for suffix, unit := range map[string]time.Duration{"d": day, "w": 7 * day} {
		if number, found := strings.CutSuffix(text, suffix); found {
			count, err := strconv.ParseFloat(number, 64)
			length := count * float64(unit)
			return time.Duration(length), err == nil && length >= 0 && length < math.MaxInt64
		}
	}
	age, err := time.ParseDuration(text)
	return age, err == nil && age >= 0
}
