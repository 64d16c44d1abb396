package tui

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os/signal"
	"syscall"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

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
	// Memory, if it is not nil, lets the next Run with the same Feed go on where this one left off.
	Memory *Memory
}

// Memory is what a user has left on the screen: the place, the selection, the filter and the open panes.
type Memory struct{ model *model }

// Deployment is an engine's command that was started beside the UI.
type Deployment interface {
	// Interruptible is false once a signal could no longer help.
	Interruptible() bool
	// Stopping reports whether it has been interrupted already.
	Stopping() bool
	Interrupt()
	// Interrupts says what the first interrupt does, and what a second would.
	Interrupts() (first, second string)
	// MayAsk reports whether the engine has yet to be told to go ahead.
	MayAsk() bool
}

// New returns the UI as a model, for a program that drives it itself.
func New(options Options) tea.Model { return newModel(options) }

// The window operations that save the terminal's title and put it back.
const pushTitle, popTitle = 22, 23

// Run shows the UI on screen until the user quits, ctx is done or a signal
// asks it to end. The error is that of the terminal or of the feed.
func Run(ctx context.Context, screen io.Writer, options Options) error {
	if options.Deployment == nil {
		var stop context.CancelFunc
		ctx, stop = signal.NotifyContext(ctx, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
		defer stop()
	}
	ctx, leave := context.WithCancel(ctx)
	defer leave()
	memory := cmp.Or(options.Memory, new(Memory))
	if memory.model == nil {
		memory.model = newModel(options)
	}
	m := memory.model
	m.resume(ctx.Done())

	// The renderer wakes at this rate for half a second after each frame, which is much of the cost of an idle screen.
	const framesPerSecond = 40
	program := tea.NewProgram(m, tea.WithOutput(screen), tea.WithFPS(framesPerSecond), tea.WithoutSignalHandler())
	_, _ = io.WriteString(screen, ansi.WindowOp(pushTitle, 0)) // The program reports a broken terminal.
	_, err := program.Run()
	_, _ = io.WriteString(screen, ansi.WindowOp(popTitle, 0))
	if m.Feed != options.Feed {
		m.Feed.Close()
	}
	return errors.Join(err, m.err)
}
