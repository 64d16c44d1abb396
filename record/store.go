package record

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"stacktail/journal"
)

const extension = ".jsonl"

// stateDirectory is where recordings are kept.
func stateDirectory() (string, error) {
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

// createRecording gives names that sort by time.
func createRecording(verb string, now time.Time) (*os.File, error) {
	directory, err := stateDirectory()
	if err == nil {
		err = os.MkdirAll(directory, 0o700)
	}
	if err != nil {
		return nil, err
	}
	for ; ; now = now.Add(time.Millisecond) {
		file, err := createHeld(filepath.Join(directory, now.UTC().Format("20060102-150405.000")+"-"+verb+extension))
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
	}
}

// createHeld makes a new private file, which is [InProgress] until it is closed or its process ends.
func createHeld(path string) (*os.File, error) {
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
	directory, err := stateDirectory()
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

// Listing is what the two ends of a recording say of it.
type Listing struct {
	journal.Header
	// Stack is "project/stack", or empty if no resource is named near the start.
	Stack string
	// Exit is nil if the command has not ended, or the recording was cut off.
	Exit *journal.Exit
	Size int64
}

// Describe reads only the ends of a recording, however large it is.
func Describe(path string) (l Listing, err error) {
	const headSize, tailSize = 64 << 10, 512
	file, err := os.Open(path)
	if err != nil {
		return l, err
	}
	defer file.Close()
	if l.Size, err = file.Seek(0, io.SeekEnd); err != nil {
		return l, err
	}
	head, headErr := io.ReadAll(io.NewSectionReader(file, 0, headSize))
	tail, tailErr := io.ReadAll(io.NewSectionReader(file, max(0, l.Size-tailSize), tailSize))
	first, _, _ := bytes.Cut(head, []byte("\n"))
	header, _, err := journal.ParseMarker(first)
	if err = errors.Join(headErr, tailErr, err); err != nil {
		return l, fmt.Errorf("%s: %w", path, err)
	}
	if header == nil {
		return l, fmt.Errorf("%s: not a recording", path)
	}
	tail = bytes.TrimSpace(tail)
	_, l.Exit, _ = journal.ParseMarker(tail[bytes.LastIndexByte(tail, '\n')+1:])
	l.Header, l.Stack = *header, firstStack(head)
	return l, nil
}
