package tui

import (
	"context"
	"errors"
	"io"
	"os/signal"
	"syscall"

	tea "charm.land/bubbletea/v2"

	"stacktail/replay"
	"stacktail/replay/live"
	"stacktail/themes"
)

// Options say what is shown, and how.
type Options struct {
	Feed  *live.Feed
	Theme themes.Theme
	// ASCII limits the screen to ASCII characters.
	ASCII bool
	// Start picks the entry to open at, paused, once the feed has ended. If it is nil, the view is live.
	Start func(*replay.History) (replay.Position, error)
	// Newer yields feeds that take the place of Feed, which is then closed.
	Newer <-chan *live.Feed
	// Deployment is the run that Ctrl-C interrupts, or nil.
	Deployment Deployment
	// Notice is a sentence that the banner shows while it has nothing graver to say.
	Notice string
	// Trouble says what keeps the feed from being current, or returns "". It is called for each frame.
	Trouble func() string
	// Archive is nil if earlier runs are not to be used.
	Archive Archive
	// Pick opens the picker over the Archive's runs at the start.
	Pick bool
}

// Deployment is a Pulumi command that was started beside the UI.
type Deployment interface {
	// Interruptible is false once a signal could no longer help.
	Interruptible() bool
	// Stopping reports whether it has been interrupted already.
	Stopping() bool
	Interrupt()
}

// New returns the UI as a model, for a program that drives it itself.
func New(options Options) tea.Model { return newModel(options) }

// Run shows the UI on screen until the user quits, ctx is done or a signal
// asks it to end. The error is that of the terminal or of the feed.
func Run(ctx context.Context, screen io.Writer, options Options) error {
	if options.Deployment == nil {
		var stop context.CancelFunc
		ctx, stop = signal.NotifyContext(ctx, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
		defer stop()
	}
	m := newModel(options)
	m.done = ctx.Done()
	// The renderer wakes at this rate for half a second after each frame, which is much of the cost of an idle screen.
	const framesPerSecond = 40
	_, err := tea.NewProgram(m, tea.WithOutput(screen), tea.WithFPS(framesPerSecond), tea.WithoutSignalHandler()).Run()
	return errors.Join(err, m.err)
}
