package attach

import (
	"bufio"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"stacktail/journal"
	"stacktail/runs"
)

// recorded is a recording in the state directory.
type recorded struct {
	runs.Listing
	path      string
	lastWrite time.Time
}

// recordingsOf lists the recordings of an update that no one is writing, oldest first.
func recordingsOf(u update) (found []recorded) {
	paths, _ := runs.Paths() // What cannot be read is no recording of it.
	for _, path := range paths {
		listing, err := runs.Describe(path)
		if err != nil || listing.Update == "" {
			continue
		}
		info, err := os.Stat(path)
		if err != nil {
			continue
		}
		if r := (recorded{listing, path, info.ModTime()}); u.isRecordedBy(r) && !runs.InProgress(path) {
			found = append(found, r)
		}
	}
	return found
}

// wholeRecording returns the path of the first recording that has an end, or "".
func wholeRecording(all []recorded) string {
	for _, r := range all {
		if r.Exit != nil {
			return r.path
		}
	}
	return ""
}

// dropIfSecond discards the recording that was just made if another process has made a whole one of the
// same update first, and returns the path of the one to use. Recordings from earlier are never deleted.
func dropIfSecond(all []recorded, own string) string {
	first := wholeRecording(all)
	if first == "" || first == own {
		return own
	}
	_ = os.Remove(own) // If it stays, its header still shows that it is of the same run.
	return first
}

// replaceHeader gives a recording another first line, or leaves it as it was.
func replaceHeader(path string, header journal.Header) error {
	old, err := os.Open(path)
	if err != nil {
		return err
	}
	defer old.Close()
	draft, err := os.CreateTemp(filepath.Dir(path), ".stacktail-header-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	rest := bufio.NewReader(old)
	_, readErr := rest.ReadBytes('\n')
	writeErr := journal.NewWriter(draft).WriteHeader(header)
	_, copyErr := io.Copy(draft, rest)
	if err := errors.Join(readErr, writeErr, copyErr, draft.Close(), old.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}
