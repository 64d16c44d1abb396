package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"stacktail/journal/plain"
	"stacktail/record"
	"stacktail/replay/live"
	"stacktail/report"
	"stacktail/tui"
)

func (a *app) runCommand() *cobra.Command {
	cmd := a.deploymentCommand("run", (*deployment).run)
	cmd.Short = "Run a deployment, record it and show it"
	cmd.Long = `Run pulumi up, preview, refresh, destroy or import, record it and show it.

Pulumi's preview and prompts work as usual, and the UI takes over when the
update starts. q returns to Pulumi's own display, and Ctrl-C asks Pulumi to
stop. The exit status is Pulumi's. Without a terminal this is record.`
	cmd.Example = "  stacktail run -- pulumi up\n  stacktail run -o destroy.jsonl -- pulumi destroy --stack dev"
	a.addScreenFlags(cmd)
	return cmd
}

func (a *app) recordCommand() *cobra.Command {
	cmd := a.deploymentCommand("record", (*deployment).record)
	cmd.Short = "Run a deployment and only record it"
	cmd.Long = `Run pulumi up, preview, refresh, destroy or import, and record it.

The terminal, the signals and the exit status are Pulumi's. To watch, run
stacktail with no arguments in another terminal.`
	cmd.Example = "  stacktail record -- pulumi up\n  stacktail record -o run.jsonl -- pulumi up --yes"
	return cmd
}

func (a *app) deploymentCommand(name string, start func(*deployment) (int, error)) *cobra.Command {
	cmd := &cobra.Command{Use: name + " [-o FILE] -- pulumi ARGS", DisableFlagsInUseLine: true}
	cmd.Flags().SetInterspersed(false)
	output := cmd.Flags().StringP("output", "o", "", "record to `FILE`, which must be new (default: in the state directory)")
	cmd.RunE = func(_ *cobra.Command, command []string) (err error) {
		d := &deployment{app: a}
		if d.Session, err = record.Begin(record.Options{Command: command, Output: *output, Warn: d.tell}); err != nil {
			return usageError(cmd, err)
		}
		status, err := start(d)
		if d.holdWarnings(false); err != nil {
			return err
		}
		if d.Path() != "" {
			a.warn("recorded in " + plain.Line(d.Path()))
		}
		return exitStatus(status)
	}
	return cmd
}

// deployment is a Pulumi command that this process has started.
type deployment struct {
	*app
	*record.Session

	mu sync.Mutex
	// holding keeps warnings in held, while the terminal is not ours to write to.
	holding bool
	held    []string
}

func (d *deployment) tell(warning string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.holding {
		d.held = append(d.held, warning)
	} else {
		d.warn(warning)
	}
}

func (d *deployment) holdWarnings(hold bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, warning := range d.held {
		d.warn(warning)
	}
	d.holding, d.held = hold, nil
}

func (d *deployment) record() (int, error) {
	return d.Run(d.stdin, d.stdout, d.stderr, isTerminal(d.stdinFile()) || isTerminal(d.stdout) || isTerminal(d.stderr))
}

func (d *deployment) run() (int, error) {
	screen, _ := d.stdout.(*os.File)
	if !d.hasScreen() || !isTerminal(d.stdinFile()) || !d.Recording() {
		return d.record()
	}
	var redirected *os.File
	if !isTerminal(d.stderr) {
		redirected, _ = d.stderr.(*os.File)
	}
	console, err := d.RunOnTerminal(d.stdinFile(), screen, redirected)
	if errors.Is(err, record.ErrNoPty) {
		return d.record()
	} else if err != nil {
		return 0, err
	}
	d.holdWarnings(true)
	if d.AwaitChanges() {
		d.watch(console)
	} else {
		console.Close()
	}
	return d.Wait(), nil
}

// watch shows the recording until the user quits, and then sees the deployment out.
func (d *deployment) watch(console *record.Console) {
	sources, _ := d.sources([]string{d.Path()}, true) // Only files before the last can fail.
	feed := live.Start(context.Background(), sources)
	defer feed.Close()
	ctx, leave := context.WithCancel(console.Dismissed)
	defer leave()
	go func() {
		select {
		case <-d.Broken():
			leave() // Pulumi's own display is then the only true one.
		case <-d.Done():
		}
		feed.Stop()
	}()

	console.Detach()
	if err := d.show(ctx, tui.Options{Feed: feed, Deployment: d.Session}); err != nil {
		d.tell(err.Error())
	}
	seenOut := d.Interruptible() || !d.Recording()
	if seenOut {
		console.Attach()
	}
	d.Wait()
	unseen := console.Close()
	if unseen != "" {
		// Pulumi's display was left in mid-frame.
		_, _ = fmt.Fprint(d.stdout, ansi.ResetStyle, ansi.ShowCursor, "\r\n", ansi.EraseScreenBelow)
	}
	if d.Recording() {
		d.summarise(feed, unseen, !seenOut && !d.PreviewOnly() && !d.SuppressesOutputs())
	}
}

func (d *deployment) summarise(feed *live.Feed, unseen string, withOutputs bool) {
	if h := feed.Wait().History; h.Last() >= 0 {
		// The terminal may be gone, and the exit status is Pulumi's regardless.
		_ = report.Summary(d.stdout, h.At(h.Last()), unseen, withOutputs)
	}
}
