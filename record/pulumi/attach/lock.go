package attach

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	json "github.com/goccy/go-json"

	"stacktail/journal/plain"
)

// lock is what a command holds on a self-managed backend, from before its preview until it ends.
type lock struct {
	PID                int
	Username, Hostname string
	Timestamp          time.Time

	path string
}

// findLock returns the oldest lock in a directory, or nil. A later one is that of a command which will give way.
func findLock(directory string) (oldest *lock) {
	files, _ := os.ReadDir(directory) // It is there only while a lock is.
	for _, file := range files {
		l := &lock{path: filepath.Join(directory, file.Name())}
		text, err := os.ReadFile(l.path)
		isLock := err == nil && filepath.Ext(l.path) == ".json" && json.Unmarshal(text, l) == nil
		if isLock && (oldest == nil || l.Timestamp.Before(oldest.Timestamp)) {
			oldest = l
		}
	}
	return oldest
}

func (l *lock) isHeld() bool {
	_, err := os.Stat(l.path)
	return !errors.Is(err, os.ErrNotExist)
}

func (l *lock) isLocal() bool {
	host, _ := os.Hostname() // Without a name, no lock is this machine's.
	return host != "" && host == l.Hostname
}

// isStale reports whether its process is known to be gone.
func (l *lock) isStale() bool {
	if !l.isLocal() || l.PID <= 0 {
		return false
	}
	process, err := os.FindProcess(l.PID)
	if err != nil {
		return !errors.Is(err, os.ErrPermission)
	}
	defer process.Release() //nolint:errcheck // It only frees a handle.
	// Signal 0 is never delivered. It only asks whether the process exists.
	return errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}

// precedes reports whether the lock was taken before the update of a history's file ended.
func (l *lock) precedes(historyFile string) bool { return l.Timestamp.Before(endOf(historyFile)) }

func (l *lock) String() string {
	since := l.Timestamp.Local().Format(time.DateTime)
	return plain.Line(fmt.Sprintf("%s@%s (process %d) since %s", l.Username, l.Hostname, l.PID, since))
}

// IsBeingUpdated reports whether path is a file backend's checkpoint, locked by a run that may be alive.
func IsBeingUpdated(path string) bool {
	path, err := filepath.Abs(path)
	root, within, found := strings.Cut(filepath.ToSlash(path), "/"+bookkeeping+"/stacks/")
	end := strings.LastIndex(within, ".json")
	if err != nil || !found || end < 0 {
		return false
	}
	name := within[:end]
	if strings.Contains(name, "/") {
		name = "organization/" + name
	}
	held := findLock(filepath.Join(root, bookkeeping, "locks", name))
	return held != nil && !held.isStale()
}
