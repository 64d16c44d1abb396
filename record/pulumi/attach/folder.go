package attach

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"time"

	json "github.com/goccy/go-json"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// bookkeeping is the directory in which a self-managed backend keeps everything.
const bookkeeping = ".pulumi"

// folder is a stack on a file backend.
type folder struct {
	stack
	// checkpointStem is the path of the checkpoint without its extensions.
	checkpointStem string
	histories      string
	locks          string
}

// findFolder returns nil unless the stack's checkpoint is a file that can be seen from here.
func findFolder(s stack) *folder {
	root, isFile := strings.CutPrefix(s.backend, "file://")
	if !isFile {
		return nil
	}
	root, _, _ = strings.Cut(root, "?")
	// Pulumi goes by the account's home, whatever HOME says.
	if account, err := user.Current(); err == nil && strings.HasPrefix(root, "~") {
		root = account.HomeDir + root[1:]
	}
	if root != "" && filepath.VolumeName(root[1:]) != "" {
		root = root[1:]
	}
	if !filepath.IsAbs(root) {
		root = filepath.Join(s.options.Directory, root)
	}
	root, err := filepath.Abs(root)
	if err != nil {
		return nil
	}
	s.backend = "file://" + filepath.ToSlash(root) // However it was spelled, it is one backend.
	within := strings.TrimPrefix(s.name, "organization/")
	f := &folder{
		stack:          s,
		checkpointStem: filepath.Join(root, bookkeeping, "stacks", within),
		histories:      filepath.Join(root, bookkeeping, "history", within),
		locks:          filepath.Join(root, bookkeeping, "locks", s.name),
	}
	if _, _, err := f.checkpoint(); err != nil {
		return nil
	}
	return f
}

// checkpoint finds the newest of the forms that it may have, as Pulumi does.
func (f *folder) checkpoint() (path string, newest fs.FileInfo, err error) {
	for _, extension := range []string{".json", ".json.gz", ".json.zst"} {
		info, err := os.Stat(f.checkpointStem + extension)
		if err == nil && (newest == nil || !info.ModTime().Before(newest.ModTime())) {
			path, newest = f.checkpointStem+extension, info
		}
	}
	if newest == nil {
		return "", nil, fs.ErrNotExist
	}
	return path, newest, nil
}

// history lists the files that describe finished updates, oldest first. Their names hold the time.
func (f *folder) history() ([]string, error) {
	files, err := os.ReadDir(f.histories)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var paths []string
	for _, file := range files {
		name := strings.TrimSuffix(strings.TrimSuffix(file.Name(), ".gz"), ".zst")
		if strings.HasSuffix(name, ".history.json") {
			paths = append(paths, filepath.Join(f.histories, file.Name()))
		}
	}
	return paths, err
}

// find counts versions from 1, since the backend gives its updates no numbers.
func (f *folder) find(ctx context.Context, version int) (update, error) {
	for {
		// The lock is looked at last, so that an update which ends in between is found as a past one.
		history, err := f.history()
		if err != nil {
			return nil, err
		}
		if held := findLock(f.locks); held != nil && (version == 0 || version == len(history)+1) {
			return &liveUpdate{folder: f, lock: held, earlier: slices.DeleteFunc(history, held.precedes)}, nil
		}
		if history, err = f.history(); err != nil {
			return nil, err
		}
		switch {
		case version > len(history):
			return nil, unknownVersion(f.stack, version, len(history))
		case version > 0:
			return f.pastUpdate(history[:version])
		case len(history) > 0:
			return f.pastUpdate(history)
		}
		if err := f.wait(ctx, waitingForFirst(f.stack)); err != nil {
			return nil, err
		}
	}
}

// stateAfter returns the state that the last update of a history left.
func stateAfter(history []string) (*state, error) {
	if len(history) == 0 {
		return newEmptyState(), nil
	}
	path := history[len(history)-1]
	at := strings.LastIndex(path, ".history.")
	return readState(path[:at] + strings.Replace(path[at:], "history", "checkpoint", 1))
}

func readState(path string) (*state, error) {
	text, err := readFile(path)
	if err != nil {
		return nil, err
	}
	s, err := parseState(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

func readAccount(path string) (a account, err error) {
	text, err := readFile(path)
	if err == nil && json.Unmarshal(text, &a) != nil {
		err = fmt.Errorf("%s: it is no description of an update", path)
	}
	return a, err
}

// readFile goes by the content, since a copy in the history may be compressed otherwise than its name says.
func readFile(path string) ([]byte, error) {
	text, err := os.ReadFile(path)
	switch {
	case bytes.HasPrefix(text, []byte("\x1f\x8b")):
		reader, err := gzip.NewReader(bytes.NewReader(text))
		if err != nil {
			return nil, err
		}
		return io.ReadAll(reader)
	case bytes.HasPrefix(text, []byte("\x28\xb5\x2f\xfd")):
		reader, err := zstd.NewReader(nil)
		if err != nil {
			return nil, err
		}
		defer reader.Close()
		return reader.DecodeAll(text, nil)
	default:
		return text, err
	}
}

// endOf returns the time in the name of a history's file, which is when its update ended.
func endOf(path string) time.Time {
	name := path[:strings.LastIndex(path, ".history.")]
	var nanoseconds int64
	_, _ = fmt.Sscan(name[strings.LastIndexByte(name, '-')+1:], &nanoseconds) // Without one, it is long ago.
	return time.Unix(0, nanoseconds)
}
