package watch

import (
	"context"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"
)

// waker sleeps until the file may have changed. It watches the directory,
// because a watch on the file is lost at a rename and cannot wait for it to
// appear. Notifications are only hints, so their errors are not reported.
type waker struct {
	path    string
	options Options
	started bool
	watcher *fsnotify.Watcher
	target  string // path with its symlinks resolved
}

func newWaker(path string, options Options) *waker {
	return &waker{path: filepath.Clean(path), options: options}
}

// start turns notifications on, and reports whether this call did so.
func (w *waker) start() bool {
	if w.started || w.options.PollOnly {
		return false
	}
	w.started = true
	w.watcher, _ = fsnotify.NewWatcher()
	w.subscribe()
	return true
}

// subscribe is repeated at each poll: the directory may have been created or
// re-created, or the symlink pointed elsewhere.
func (w *waker) subscribe() {
	if w.watcher == nil {
		return
	}
	_ = w.watcher.Add(filepath.Dir(w.path))
	if target, err := filepath.EvalSymlinks(w.path); err == nil && target != w.path {
		w.target = target
		_ = w.watcher.Add(filepath.Dir(target))
	}
}

func (w *waker) wait(ctx context.Context, longest time.Duration) {
	var events <-chan fsnotify.Event
	var failures <-chan error
	if w.watcher != nil {
		events, failures = w.watcher.Events, w.watcher.Errors
	}
	poll := time.NewTimer(longest)
	defer poll.Stop()
	for {
		select {
		case event := <-events:
			// One directory reached by two names is reported under either.
			if name := filepath.Base(event.Name); name == filepath.Base(w.path) || name == filepath.Base(w.target) {
				return
			}
		case <-failures: //nolint:errcheck // A lost notification is made good by the poll.
		case <-poll.C:
			w.subscribe()
			return
		case <-ctx.Done():
			return
		}
	}
}

func (w *waker) close() {
	if w.watcher != nil {
		_ = w.watcher.Close()
		w.watcher = nil
	}
}
