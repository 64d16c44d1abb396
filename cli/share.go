package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"stacktail/journal"
	"stacktail/replay/live"
)

const whatACopyHolds = `It has no property value, output value, provider's ID, ciphertext or secrets provider.
It still holds:
  the names of the project, the stack, its resources, their types and their properties
  dependencies, steps, times, and which properties changed
  the git commit and branch, if they were recorded
  messages and program output, with known values and credentials masked
A message can say anything, so read them before you send it.`

func (a *app) shareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "share [RUN] -o FILE", Short: "Write a copy of a run that is fit for a bug report",
		Args:    withUsage(cobra.MaximumNArgs(1)),
		Long:    "Write a copy of a recording that opens like any other.\n\n" + whatACopyHolds + aboutRuns,
		Example: "  stacktail share latest -o bug.jsonl",
	}
	output := cmd.Flags().StringP("output", "o", "", "write the copy to `FILE`, or - for standard output")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if *output == "" {
			return usageError(cmd, errors.New("name the copy with -o FILE"))
		}
		return nil
	}
	a.takeRuns(cmd, func(paths []string) error { return a.share(paths[0], *output) })
	return cmd
}

func openToShare(path string) (file *os.File, size int64, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() {
		return nil, 0, errors.New("share takes a file, and not a pipe or a device")
	}
	file, err = os.Open(path)
	return file, info.Size(), err
}

func (a *app) share(path, output string) error {
	if path == stdinArgument {
		return errors.New("share takes a file, and not standard input")
	}
	if err := errors.Join(checkReadable(path), a.checkOutput(output, []string{path})); err != nil {
		return err
	}
	file, size, err := openToShare(path)
	if err != nil {
		return fmt.Errorf("%s: %w", path, withoutPath(err))
	}
	defer file.Close()
	// Both readings end at one size, so that the replay learns every secret that is copied from a growing file.
	h, err := live.LoadBriefly(nil, journal.Input{Name: path, Reader: io.NewSectionReader(file, 0, size)})
	if err != nil {
		return err
	}
	if h.Epochs()[0].Header == nil {
		return fmt.Errorf("%s: it is not a recording; share takes what run, record or attach wrote", path)
	}
	original := journal.Original{
		Text: io.NewSectionReader(file, 0, size), Redactor: h.Redactor(),
		Resource: func(urn string) string {
			if node := h.Lookup(urn); node != nil {
				return strconv.Itoa(int(node.ID))
			}
			return urn
		},
	}
	if err := a.writeOutput(output, func(w io.Writer) error { return journal.Share(w, original) }); err != nil {
		return err
	}
	if output == stdinArgument {
		output = "standard output"
	}
	a.warn("the copy is in " + output + ".\n" + whatACopyHolds)
	return nil
}
