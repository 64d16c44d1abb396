package runs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

const (
	extension   = ".jsonl"
	timeInNames = "20060102-150405.000"
)

// Directory is where recordings are kept.
func Directory() (string, error) {
	if state := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(state) {
		return filepath.Join(state, "stacktail"), nil
	}
	if runtime.GOOS == "windows" {
		local, err := os.UserCacheDir()
		return filepath.Join(local, "stacktail"), err
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "state", "stacktail"), err
}

// Create makes the file of a new recording in [Directory]. The names sort by time.
func Create(verb string, now time.Time) (*os.File, error) {
	directory, err := Directory()
	if err == nil {
		err = os.MkdirAll(directory, 0o700)
	}
	if err != nil {
		return nil, err
	}
	for ; ; now = now.Add(time.Millisecond) {
		file, err := CreateHeld(filepath.Join(directory, now.UTC().Format(timeInNames)+"-"+verb+extension))
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
	}
}

// CreateAt makes the file of a new recording at a path that the user chose. An earlier recording
// there is kept under a dated name, which is returned. Any other file with contents is an error.
func CreateAt(path string) (file *os.File, movedTo string, err error) {
	info, err := os.Lstat(path)
	if err == nil && info.Mode().IsRegular() && !InProgress(path) {
		if info.Size() == 0 {
			_ = os.Remove(path) // If it stays, creating it says so.
		} else {
			movedTo = moveAside(path)
		}
	}
	file, err = CreateHeld(path)
	return file, movedTo, err
}

// moveAside renames a recording after the time at which it began. It returns "" if it did not.
func moveAside(path string) string {
	listing, err := Describe(path)
	if err != nil {
		return ""
	}
	suffix := filepath.Ext(path)
	for date := time.UnixMilli(listing.Started).UTC(); ; date = date.Add(time.Millisecond) {
		dated := strings.TrimSuffix(path, suffix) + "-" + date.Format(timeInNames) + suffix
		if _, err := os.Lstat(dated); err == nil {
			continue
		}
		if os.Rename(path, dated) != nil {
			return ""
		}
		return dated
	}
}

// CreateHeld makes a new private file, which is [InProgress] until it is closed or its process ends.
func CreateHeld(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		hold(file)
	}
	return file, err
}

// InProgress reports whether a recording is still being written.
func InProgress(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return isHeld(file)
}

// Paths lists the recordings in the state directory, oldest first.
func Paths() ([]string, error) {
	directory, err := Directory()
	if err != nil {
		return nil, err
	}
	files, err := os.ReadDir(directory)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	var paths []string
	for _, file := range files {
		if strings.HasSuffix(file.Name(), extension) && file.Type().IsRegular() {
			paths = append(paths, filepath.Join(directory, file.Name()))
		}
	}
	return paths, err
}

// Newest returns the path of the latest recording that has begun, or "" if none
// is later than the one at after.
func Newest(after string) (string, error) {
	paths, err := Paths()
	for _, path := range slices.Backward(paths) {
		if path <= after {
			break
		}
		if _, err := Describe(path); err == nil {
			return path, nil
		}
	}
	return "", err
}
