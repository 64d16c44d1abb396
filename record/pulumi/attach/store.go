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

// keepOne deletes all but the first whole recording or, if none is whole, the newest. Two processes
// that do this at once choose alike. It returns the path of the one that stays, or else own.
func keepOne(all []recorded, own string) string {
	if len(all) == 0 {
		return own
	}
	kept := wholeRecording(all)
	if kept == "" {
		kept = all[len(all)-1].path
	}
	for _, r := range all {
		if r.path != kept {
			_ = os.Remove(r.path) // If it stays, its header still shows that it is of the same run.
		}
	}
	return kept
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
