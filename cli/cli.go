// Package cli holds stacktail's commands and flags.
package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"stacktail/journal/plain"
	"stacktail/themes"
)

// Exit statuses. run and record exit as Pulumi did.
const (
	statusFindings = 1
	statusUnusable = 2
)

// version is set by the release build.
var version string

// app is the streams and the flags that all commands share.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	theme          themes.Theme
	ascii          bool
}

// exitStatus ends a command that has said all there is to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// Main runs the command that args name and returns its exit status.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr}
	root := a.followCommand()
	a.addCommands(root, a.runCommand(), a.recordCommand(), a.attachCommand(), a.demoCommand())
	root.Version, root.SilenceErrors, root.SilenceUsage = buildVersion(), true, true
	root.SetArgs(append([]string{}, args...)) // Cobra reads os.Args if given nil.
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.SetFlagErrorFunc(usageError)

	err := misplacedDeployment(args)
	if err == nil {
		err = root.Execute()
	}
	if status, ok := errors.AsType[exitStatus](err); ok || err == nil {
		return int(status)
	}
	// A reader such as head has left because it has all that it wants.
	if !errors.Is(err, syscall.EPIPE) {
		a.warn(err.Error())
	}
	return statusUnusable
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nFor help, run `%s --help`", err, cmd.CommandPath())
}

func (a *app) warn(message string) {
	for i, line := range plain.Lines(message) {
		if i == 0 {
			line = "stacktail: " + line
		}
		_, _ = fmt.Fprintln(a.stderr, line)
	}
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" && info.Main.Version != "(devel)" && info.Main.Version != "" {
		return info.Main.Version
	}
	if version == "" {
		return "devel"
	}
	return version
}

// hasScreen reports whether the output is a terminal that can show the UI.
func (a *app) hasScreen() bool { return isTerminal(a.stdout) && os.Getenv("TERM") != "dumb" }

func isTerminal(stream io.Writer) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// stdinFile is nil if the input is not a file.
func (a *app) stdinFile() *os.File {
	file, _ := a.stdin.(*os.File)
	return file
}
