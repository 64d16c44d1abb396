package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"stacktail/journal"
	"stacktail/journal/entry"
	"stacktail/replay"
	"stacktail/runs"
)

func (a *app) exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "export RUN...", Short: "Print a run's state, to import it into Pulumi", Args: needsRun,
		Long: `Print the state from after a run, or with --at 0 from before it, in the form that
"pulumi stack import" takes. Secrets stay as they are stored.

An import makes Pulumi forget every resource that the state lacks, so export
refuses, with exit status 1, when the state may be incomplete or invalid. It
always refuses a copy that share made, and a run of OpenTofu or Terraform.` + whatARunIs,
		Example: `  stacktail export latest -o after.json
  stacktail export latest --at 0 -o before.json`,
	}
	place := addMomentFlags(cmd)
	output := cmd.Flags().StringP("output", "o", "", "write to `FILE`, atomically and with mode 0600")
	force := cmd.Flags().Bool("force", false, "export a state that may be incomplete or invalid")
	a.takeRuns(cmd, func(paths []string) error {
		if err := a.checkOutput(*output, paths); err != nil {
			return err
		}
		spool := new(journal.Spool)
		defer spool.Close()
		m, err := a.moment(paths, place, spool)
		if err != nil {
			return err
		}
		snapshot, err := a.exportable(m, place.hasAt(), *force)
		if err != nil {
			return err
		}
		if err := spool.Err(); err != nil {
			return err
		}
		return a.writeOutput(*output, func(w io.Writer) error { return journal.WriteExport(w, snapshot) })
	})
	return cmd
}

// exportable returns the state at m, or says why it must not be exported.
func (a *app) exportable(m replay.Moment, chosen, force bool) (*entry.Snapshot, error) {
	if slices.ContainsFunc(m.History().Epochs(), isShared) {
		a.warn("not exported: this is a shared copy, which has no values, so an import would ruin the stack")
		return nil, exitStatus(statusFindings)
	}
	snapshot, doubts, err := m.Snapshot()
	if !chosen && !m.Epoch.Format.Exact && !m.Epoch.HasFinal() {
		err = m.ErrInexact() // The run may have gone on after the events stop.
	}
	reasons := "\n  " + strings.Join(doubts, "\n  ")
	switch {
	case err != nil:
		a.warn("not exported: " + err.Error())
		return nil, exitStatus(statusFindings)
	case len(doubts) > 0 && !force:
		a.warn("not exported, because the state may be incomplete or invalid:" + reasons +
			"\nAn import would make " + m.Epoch.Terms().Title + " forget what the state lacks. " +
			"--force exports it anyway.")
		return nil, exitStatus(statusFindings)
	case len(doubts) > 0:
		a.warn("exported by force; the state may be incomplete or invalid:" + reasons)
	}
	for _, p := range snapshot.Pending {
		a.warn(fmt.Sprintf("an import will drop this pending operation: %s %s", p.Type, p.Resource.URN))
	}
	return snapshot, nil
}

func isShared(epoch *replay.Epoch) bool { return epoch.Header != nil && epoch.Header.Shared }

// checkOutput compares files, not names, so that no link can hide an input.
func (a *app) checkOutput(output string, paths []string) error {
	existing, err := os.Stat(output)
	if err != nil {
		return nil //nolint:nilerr // There is nothing to overwrite.
	}
	if !existing.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file; -o - prints to standard output", output)
	}
	for _, path := range paths {
		input, err := a.stat(path)
		if err == nil && os.SameFile(input, existing) {
			return fmt.Errorf("%s is an input, and is never overwritten", output)
		}
	}
	if listing, err := runs.Describe(output); err == nil && !listing.Shared || runs.InProgress(output) {
		return fmt.Errorf("%s is a recording, and is never overwritten", output)
	}
	return nil
}

// writeOutput writes to the file that -o names, or else to standard output.
func (a *app) writeOutput(output string, write func(io.Writer) error) error {
	if output == "" || output == stdinArgument {
		return write(a.stdout)
	}
	return writeAtomically(output, write)
}

func writeAtomically(path string, write func(io.Writer) error) error {
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err == nil {
		if err = errors.Join(write(file), file.Sync(), file.Close()); err == nil {
			err = os.Rename(file.Name(), path)
		}
		if err != nil {
			_ = os.Remove(file.Name())
		}
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", path, withoutPath(err))
	}
	return nil
}
