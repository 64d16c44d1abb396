package cli

import (
	"errors"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/spf13/cobra"

	"stacktail/journal/plain"
	"stacktail/record"
)

const recordableCommands = `The command is pulumi with up, preview, refresh, destroy or import, or else
tofu or terraform with plan, apply or destroy.`

func (a *app) runCommand() *cobra.Command {
	var exit bool
	cmd := a.deploymentCommand("run [-o FILE] [--exit]", func(d *deployment) (int, error) { return d.run(exit) })
	cmd.Flags().BoolVar(&exit, "exit", false, "leave the UI when the run ends")
	cmd.Short = "Run a deployment, record it and show it"
	cmd.Long = `Run a deployment, record it and show it.

` + recordableCommands + `

The engine's preview or plan and its question come first, and the UI takes over
when the work starts. Ctrl-T switches between the two at any time, and Ctrl-C
asks the engine to stop. The exit status is the engine's. Without a terminal
this is record.`
	cmd.Example = `  stacktail run -- pulumi up
  stacktail run -- tofu apply
  stacktail run -o destroy.jsonl -- pulumi destroy --stack dev`
	a.addScreenFlags(cmd)
	return cmd
}

func (a *app) recordCommand() *cobra.Command {
	cmd := a.deploymentCommand("record [-o FILE]", (*deployment).record)
	cmd.Short = "Run a deployment and only record it"
	cmd.Long = `Run a deployment and record it.

` + recordableCommands + `

The terminal, the signals and the exit status are the engine's. To watch, run
stacktail with no arguments in another terminal.`
	cmd.Example = `  stacktail record -- pulumi up
  stacktail record -o run.jsonl -- pulumi up --yes
  stacktail record -o run.jsonl -- terraform apply -auto-approve`
	return cmd
}

func (a *app) deploymentCommand(use string, start func(*deployment) (int, error)) *cobra.Command {
	cmd := &cobra.Command{Use: use + " -- COMMAND", DisableFlagsInUseLine: true}
	cmd.Flags().SetInterspersed(false)
	output := cmd.Flags().StringP("output", "o", "", "record to `FILE` (default: a new file in the state directory)")
	cmd.RunE = func(_ *cobra.Command, command []string) (err error) {
		if *output == stdinArgument {
			return usageError(cmd, errors.New("standard output is the deployment's, so -o needs the name of a file"))
		}
		if len(command) < 2 {
			return usageError(cmd, errors.New("name the whole command after --, as in `-- pulumi up`"))
		}
		// A closed output must not end this process in its last words, with another status than the engine's.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
		d := &deployment{app: a}
		d.Session, err = record.NewSession(drivers(), command, record.Options{Output: *output, Warn: d.tell})
		if err != nil {
			return usageError(cmd, err)
		}
		status, err := start(d)
		d.holdWarnings(false)
		if err != nil {
			return err
		}
		if path := d.Recording().Path(); path != "" {
			a.warn("recorded in " + plain.Line(path))
		}
		return exitStatus(status)
	}
	return cmd
}

// deployment is an engine's command that this process has started.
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

func (d *deployment) streams() record.Streams {
	return record.Streams{In: d.stdin, Out: d.stdout, Err: d.stderr}
}

func (d *deployment) record() (int, error) { return d.Run(d.streams()) }

func (d *deployment) run(exit bool) (int, error) {
	if !d.hasScreen() || d.Recording().IsBroken() {
		return d.record()
	}
	hint := "stacktail: Ctrl-T switches between " + d.Title + "'s display and stacktail's."
	console, err := d.RunOnTerminal(d.streams(), hint)
	if errors.Is(err, record.ErrNoTerminal) {
		return d.record()
	}
	d.holdWarnings(true)
	screens := &switcher{deployment: d, console: console, exit: exit}
	screens.run()
	return d.Wait()
}
