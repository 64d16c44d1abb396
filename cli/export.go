package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"stacktail/journal"
	"stacktail/journal/entry"
	"stacktail/replay"
)

func (a *app) exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "export FILE...", Short: "Print the state in the form that `pulumi stack import` takes", Args: needsFiles,
		Long: `Print the state in the form that ` + "`pulumi stack import`" + ` takes, with secrets as they are stored.

An import makes Pulumi forget every resource that the state lacks, so export
refuses (exit status 1) when the state may be incomplete or invalid.`,
		Example: `  stacktail export base.json journal.jsonl -o state.json
  stacktail export run.jsonl --at 0`,
	}
	place := addMomentFlags(cmd)
	output := cmd.Flags().StringP("output", "o", "", "write to `FILE`, atomically and with mode 0600")
	force := cmd.Flags().Bool("force", false, "export a state that may be incomplete or invalid")
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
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
		write := func(w io.Writer) error { return journal.WriteExport(w, snapshot) }
		if *output == "" || *output == stdinArgument {
			return write(a.stdout)
		}
		return writeAtomically(*output, write)
	}
	return cmd
}

// exportable returns the state at m, or says why it must not be exported.
func (a *app) exportable(m replay.Moment, chosen, force bool) (*entry.Snapshot, error) {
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
			"\nAn import would make Pulumi forget what the state lacks. --force exports it anyway.")
		return nil, exitStatus(statusFindings)
	case len(doubts) > 0:
		a.warn("exported by force; the state may be incomplete or invalid:" + reasons)
	}
	for _, p := range snapshot.Pending {
		a.warn(fmt.Sprintf("an import will drop this pending operation: %s %s", p.Type, p.Resource.URN))
	}
	return snapshot, nil
}

// checkOutput compares files, not names, so that no link can hide an input.
func (a *app) checkOutput(output string, paths []string) error {
	existing, err := os.Stat(output)
	if err != nil {
		return nil //nolint:nilerr // There is nothing to overwrite.
	}
	if !existing.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file; leave out -o to print the state", output)
	}
	for _, path := range paths {
		input, err := a.stat(path)
		if err == nil && os.SameFile(input, existing) {
			return fmt.Errorf("%s is an input, and is never overwritten", output)
		}
	}
	return nil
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
