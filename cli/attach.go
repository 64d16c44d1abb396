package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"syscall"

	"github.com/spf13/cobra"

	"stacktail/journal/plain"
	"stacktail/record/pulumi/attach"
	"stacktail/replay/live"
	"stacktail/tui"
)

func (a *app) attachCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "attach [VERSION] [--stack S] [--cwd DIR] [-o FILE]", DisableFlagsInUseLine: true,
		Short: "Follow and record a Pulumi update that was started elsewhere",
		Long: `Follow the Pulumi update that is running on a stack, or else open its latest.
VERSION opens a past update. Either way it becomes an ordinary recording.

It only reads, through your own pulumi and its login: Ctrl-C quits, and leaves
the update alone. Pulumi Cloud gives every event, through the experimental
command pulumi api. A self-managed backend gives only states, so it shows no
plan, no messages and no quick steps. When the output is not a terminal, it
prints a line for each change and ends with the update.`,
		Example: "  stacktail attach\n  stacktail attach --stack acme/shop/prod\n  stacktail attach 41 -o failed.jsonl",
	}
	var options attach.Options
	cmd.Flags().StringVarP(&options.Stack, "stack", "s", "", "the stack `S` (default: the selected one)")
	cmd.Flags().StringVarP(&options.Directory, "cwd", "C", "", "the project's directory `DIR`")
	cmd.Flags().StringVarP(&options.Output, "output", "o", "",
		"record to `FILE` (default: a new file in the state directory)")
	a.addScreenFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) (err error) {
		if options.Output == stdinArgument {
			return usageError(cmd, errors.New("standard output shows the update, so -o needs the name of a file"))
		}
		if options.Version, err = parseUpdateVersion(args); err != nil {
			return usageError(cmd, err)
		}
		return (&attacher{app: a}).run(options)
	}
	return cmd
}

// parseUpdateVersion returns 0 if none is given.
func parseUpdateVersion(args []string) (int, error) {
	if len(args) == 0 {
		return 0, nil
	}
	version, err := strconv.Atoi(args[0])
	if err != nil || version < 1 || len(args) > 1 {
		return 0, errors.New("VERSION is the number of one update, from 1; name a stack with --stack")
	}
	return version, nil
}

// attacher shows an update while another goroutine records it.
type attacher struct {
	*app
	// onScreen keeps messages off the terminal, and warnings in held, which is read once the recording has ended.
	onScreen bool
	held     []string
}

func (at *attacher) note(message string) {
	if !at.onScreen {
		at.warn(message)
	}
}

func (at *attacher) tell(warning string) {
	if at.onScreen {
		at.held = append(at.held, warning)
	}
	at.note(warning)
}

func (at *attacher) run(options attach.Options) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	options.Note, options.Warn = at.note, at.tell
	attachment, err := attach.Open(ctx, options)
	if errors.Is(err, context.Canceled) {
		return nil
	}
	if err != nil {
		return err
	}
	err = errors.Join(at.showWhileRecording(ctx, attachment), attachment.Close())
	for _, warning := range at.held {
		at.warn(warning)
	}
	if attachment.IsNew() {
		at.warn("recorded in " + plain.Line(attachment.Path()))
	} else {
		at.warn("it was recorded already, in " + plain.Line(attachment.Path()))
	}
	return err
}

func (at *attacher) showWhileRecording(ctx context.Context, attachment *attach.Attachment) error {
	sources, err := at.sources([]string{attachment.Path()}, true)
	if err != nil {
		return err
	}
	at.onScreen = at.hasScreen()
	notice := attachment.Notice()
	at.note(notice)
	feed := live.Start(context.Background(), sources)
	ctx, leave := context.WithCancel(ctx)
	var recordErr error
	recorded := make(chan struct{})
	go func() {
		defer close(recorded)
		// If it is cut short, the feed stays open, or what is still running would be shown as abandoned.
		if recordErr = attachment.Record(ctx); recordErr == nil && ctx.Err() == nil {
			feed.Stop()
		}
	}()
	trouble := func() string {
		select {
		case <-recorded:
			if recordErr != nil {
				return fmt.Sprintf("No longer following the update: %v", recordErr)
			}
		default:
		}
		return attachment.Trouble()
	}
	err = at.follow(feed, sources, tui.Options{Notice: notice, Trouble: trouble})
	leave()
	<-recorded
	return errors.Join(err, recordErr)
}

// withLiveCheckpoint has a checkpoint that is being updated read once before it is followed. With
// a second state after it, its pending operations are shown as running, and not as left behind.
func withLiveCheckpoint(paths []string, follow bool) []string {
	if !follow || len(paths) == 0 || !attach.IsBeingUpdated(paths[len(paths)-1]) {
		return paths
	}
	return append(slices.Clip(paths), paths[len(paths)-1])
}
