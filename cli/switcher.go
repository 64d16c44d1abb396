package cli

import (
	"context"
	"fmt"

	"github.com/charmbracelet/x/ansi"

	"stacktail/record"
	"stacktail/replay/live"
	"stacktail/report"
	"stacktail/tui"
)

// switcher gives the terminal to the engine's own display and to the UI in turn.
type switcher struct {
	*deployment
	console *record.Console
	// exit leaves the UI when the run ends.
	exit bool
	// feed is nil until the UI first opens.
	feed *live.Feed
	// shownChanges is true once the UI has been open during the work itself.
	shownChanges bool
	// memory keeps the view while the engine has the terminal.
	memory tui.Memory
}

// run returns when the deployment has ended and the user has left the UI.
func (s *switcher) run() {
	onEngine := true
	for onEngine && s.awaitTurn() {
		s.console.Detach()
		if isClosed(s.Changing()) && !s.shownChanges {
			s.memory = tui.Memory{} // The review is over, and the work is followed live.
		}
		s.showUI()
		s.shownChanges = isClosed(s.Changing())
		onEngine = s.Interruptible() || s.Recording().IsBroken() || !s.HasSteps()
		if onEngine {
			s.console.Attach()
		}
	}
	<-s.Done()
	unseen := s.console.Close()
	if s.feed == nil {
		return
	}
	defer s.feed.Close()
	if unseen != "" {
		// The engine's display was left in mid-frame.
		_, _ = fmt.Fprint(s.stdout, ansi.ResetStyle, ansi.ShowCursor, "\r\n", ansi.EraseScreenBelow)
	}
	if s.HasSteps() && !s.Recording().IsBroken() {
		s.summarise(unseen, !onEngine && !s.PreviewOnly && !s.SuppressOutputs)
	}
}

// awaitTurn waits until the UI should open: at Ctrl-T, when the work begins, or when a command
// that only previews has ended. It returns false if the UI will not open again.
func (s *switcher) awaitTurn() bool {
	changing := s.Changing()
	if s.shownChanges {
		changing = nil
	}
	wanted := true
	select {
	case <-s.console.Switches():
	case <-changing:
	case <-s.Done():
		wanted = isClosed(changing) || s.PreviewOnly && s.HasSteps() && !s.exit
	}
	return wanted && !isClosed(s.Dismissed()) && !s.Recording().IsBroken()
}

func (s *switcher) showUI() {
	if s.feed == nil {
		s.startFeed()
	}
	ctx, leave := context.WithCancel(context.Background())
	defer leave()
	go func() {
		defer leave()
		for done := s.Done(); ; done = nil {
			select {
			case <-done:
				// Without steps, the engine's own words are all that there is to see.
				if !s.exit && s.HasSteps() {
					continue
				}
				s.feed.Wait() // The UI announces the end as it leaves.
			case <-s.Recording().Broken(): // The engine's display is then the only true one.
			case <-s.Dismissed():
			case <-ctx.Done():
			}
			return
		}
	}()
	if err := s.show(ctx, tui.Options{Feed: s.feed, Deployment: s, Memory: &s.memory}); err != nil {
		s.tell(err.Error())
	}
}

// Interrupts implements [tui.Deployment].
func (s *switcher) Interrupts() (first, second string) { return s.StopNotice, s.AbortWarning }

// MayAsk implements [tui.Deployment].
func (s *switcher) MayAsk() bool {
	return !s.PreviewOnly && !s.Approved && !s.Stopping() && !isClosed(s.Changing()) && !isClosed(s.Done())
}

func (s *switcher) startFeed() {
	sources, _ := s.sources([]string{s.Recording().Path()}, true) // Only files before the last can fail.
	s.feed = live.Start(context.Background(), sources)
	go func() {
		<-s.Done()
		s.feed.Stop()
	}()
}

func (s *switcher) summarise(unseen string, withOutputs bool) {
	if h := s.feed.Wait().History; h.Last() >= 0 {
		// The terminal may be gone, and the exit status is the engine's regardless.
		_ = report.Summary(s.stdout, h.At(h.Last()), unseen, withOutputs)
	}
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
