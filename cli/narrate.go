package cli

import (
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	"stacktail/record/pulumi/attach"
	"stacktail/replay"
	"stacktail/replay/live"
	"stacktail/report"
	"stacktail/runs"
)

const (
	remindEvery = 10 * time.Second
	// updatePatience is how long the end of a preview may be followed by silence and not end the run.
	updatePatience = 5 * time.Second
	// endPatience is how long after a summary the end of the run is waited for.
	endPatience = time.Second
	// recorderPatience is how long a recording that no recorder holds may be quiet, as while it is being copied.
	recorderPatience = 2 * time.Second
)

// narrator prints a feed's changes as lines, until its run is over.
type narrator struct {
	*app
	sources  live.Sources
	progress *report.Progress
	// hadBytes is true if the followed file was not empty at the start.
	hadBytes bool
	// sawLock is true once the followed file has been seen to be a checkpoint whose stack is locked.
	sawLock  bool
	reminded time.Time
	// noted is the last thing said about why it is still waiting.
	noted string
}

// narrate only checks start, since lines have no place to start at.
func (a *app) narrate(
	feed *live.Feed, sources live.Sources, start func(*replay.History) (replay.Position, error),
) (err error) {
	signal.Ignore(syscall.SIGPIPE) // A closed output must not end the reading of a pipe.
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(signals)
	second := time.NewTicker(time.Second)
	defer second.Stop()

	info, statErr := os.Stat(sources.Follow)
	n := &narrator{app: a, sources: sources, progress: report.NewProgress(a.stdout), reminded: time.Now()}
	n.hadBytes = statErr == nil && info.Size() > 0
	for more, interrupts := true, 0; more && err == nil; {
		select {
		case _, more = <-feed.Changed():
		case <-second.C:
		case <-signals:
			// The engine has the first Ctrl-C too, and tells through the pipe how it stops.
			interrupts++
			more = sources.Piped && interrupts == 1
		}
		feed.Borrow(func(state live.State) {
			if start != nil && state.Ended && state.Err == nil {
				_, state.Err = start(state.History)
			}
			err = state.Err
			if !state.Loading && (start == nil || state.Ended && err == nil) {
				err = errors.Join(err, n.update(state))
				more = more && !n.isOver(state)
			}
			if !more && err == nil {
				err = n.progress.Finish()
			}
		})
	}
	return err
}

func (n *narrator) update(state live.State) error {
	err := n.progress.Update(state.History)
	if now := time.Now(); err == nil && now.Sub(n.reminded) >= remindEvery {
		n.reminded, err = now, n.progress.Remind(state.Now(now))
	}
	return err
}

// isOver reports whether the followed file has told the end of its run. Pipes end by themselves.
func (n *narrator) isOver(state live.State) bool {
	h, path := state.History, n.sources.Follow
	if path == "" || state.Ended {
		return false
	}
	if h.Last() < 0 {
		return !n.hadBytes && n.note("waiting for "+path)
	}
	m := h.At(h.Last())
	switch epoch := m.Epoch; {
	case epoch.Source != path && !n.hadBytes:
		return n.note("waiting for " + path)
	case epoch.Header != nil:
		// A recorder holds a lock on its file, so one that was killed can be told from one that is quiet.
		return epoch.Exit != nil || state.Quiet(time.Now()) > recorderPatience && !runs.InProgress(path)
	case epoch.HasFinal():
		return true
	case epoch.Format.Narrated && epoch.Preview:
		return (m.Ended() || m.Result() != "") && state.Quiet(time.Now()) > updatePatience
	case epoch.Format.Narrated:
		// Some logs have a summary and no end.
		return m.Ended() || m.Result() != "" && state.Quiet(time.Now()) > endPatience
	case attach.IsBeingUpdated(path):
		n.sawLock = true
		return n.note("the stack is locked, so this follows until the lock is released")
	case n.sawLock:
		return state.Quiet(time.Now()) > endPatience
	case epoch.Format.Inferred:
		return n.note("a state does not mark the end of a run, so this follows until it is interrupted")
	case epoch.Entries() == 0:
		return n.note("waiting for entries in " + path + "; `stacktail show` prints a state and ends")
	default:
		return n.note("a journal does not mark its end, so this follows until it is interrupted")
	}
}

// note explains a wait, which is not the end.
func (n *narrator) note(why string) (over bool) {
	if why != n.noted {
		n.noted = why
		n.warn(why)
	}
	return false
}
