package runs

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	json "github.com/goccy/go-json"
	"github.com/zeebo/xxh3"
)

// The index is a folder beside the recordings, with a card for each. A card is only ever put in
// place whole, by a rename, so any number of processes can share the folder without a lock. One that
// is missing, stale or damaged is made again from its recording, and one that cannot be written is
// done without. Its lines are a cardHead, the Run, the lessons and then each change.
const (
	indexFolder      = "index"
	cardExtension    = ".card"
	unfinishedPrefix = "new-"
)

// cardHead says what a card was made from, and holds the checksums of the rest.
type cardHead struct {
	Origin       string
	Run, Details uint64
}

func cardPath(recording string) string {
	return filepath.Join(filepath.Dir(recording), indexFolder, filepath.Base(recording)+cardExtension)
}

func stampOf(info fs.FileInfo) string {
	return fmt.Sprint(info.Size(), " ", info.ModTime().UnixNano())
}

// programStamp makes cards stale when stacktail changes, since another version may count or mask differently.
var programStamp = sync.OnceValue(func() string {
	path, _ := os.Executable() // Stat then fails.
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return stampOf(info)
})

func originOf(recording string) (string, error) {
	info, err := os.Stat(recording)
	if err != nil {
		return "", err
	}
	return programStamp() + " " + stampOf(info) + " " + recording, nil
}

// indexed returns the run that a recording holds, from its card if that is sound.
func indexed(recording string, withDetails bool) (*Run, error) {
	origin, err := originOf(recording)
	if err != nil {
		return nil, err
	}
	if run := readCard(cardPath(recording), origin, withDetails); run != nil {
		return run, nil
	}
	inProgress := InProgress(recording)
	listing, err := Describe(recording)
	if err != nil {
		return nil, err
	}
	d, err := digestOf(listing, inProgress)
	if err != nil {
		return nil, err
	}
	run := new(d.run) // A copy, so that the rest of the digest is freed.
	if run.details, err = d.encodeDetails(); err != nil {
		return nil, err
	}
	isStored := !inProgress && writeCard(cardPath(recording), origin, run) == nil
	if isStored && !withDetails {
		run.details = nil
	}
	return run, nil
}

// readDetails returns the line of the run's lessons, and the lines of its changes.
func (r *Run) readDetails() (lessons, changes []byte, err error) {
	if r.details == nil {
		if r, err = indexed(r.File, true); err != nil {
			return nil, nil, err
		}
	}
	lessons, changes, _ = bytes.Cut(r.details, []byte("\n"))
	return lessons, changes, nil
}

func (d *digest) encodeDetails() ([]byte, error) {
	var details bytes.Buffer
	encoder := json.NewEncoder(&details)
	err := encoder.Encode(d.lessons)
	for i := 0; i < len(d.changes) && err == nil; i++ {
		err = encoder.Encode(d.changes[i])
	}
	return details.Bytes(), err
}

// readCard returns nil for a card that cannot be trusted.
func readCard(path, origin string, withDetails bool) *Run {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	// What a failed read leaves out, the checksums notice.
	lines := bufio.NewReader(file)
	headLine, _ := lines.ReadBytes('\n')
	runLine, _ := lines.ReadBytes('\n')
	var head cardHead
	if json.Unmarshal(headLine, &head) != nil || head.Origin != origin || head.Run != xxh3.Hash(runLine) {
		return nil
	}
	run := new(Run)
	if info, err := file.Stat(); err == nil && withDetails {
		run.details = make([]byte, max(0, int(info.Size())-len(headLine)-len(runLine)))
		_, _ = io.ReadFull(lines, run.details)
	}
	if json.Unmarshal(runLine, run) != nil || withDetails && head.Details != xxh3.Hash(run.details) {
		return nil
	}
	return run
}

func writeCard(path, origin string, run *Run) error {
	runLine, runErr := json.Marshal(run)
	runLine = append(runLine, '\n')
	head, headErr := json.Marshal(cardHead{origin, xxh3.Hash(runLine), xxh3.Hash(run.details)})
	if err := errors.Join(runErr, headErr, os.MkdirAll(filepath.Dir(path), 0o700)); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), unfinishedPrefix+"*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = fmt.Fprintf(file, "%s\n%s%s", head, runLine, run.details)
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// sweepIndex removes the cards of recordings that are gone, and what a killed process left half written.
func sweepIndex(recordings []string) {
	directory, err := Directory()
	if err != nil {
		return
	}
	wanted := map[string]bool{}
	for _, path := range recordings {
		wanted[filepath.Base(path)+cardExtension] = true
	}
	folder := filepath.Join(directory, indexFolder)
	files, _ := os.ReadDir(folder) // An index that cannot be read has nothing to sweep.
	for _, file := range files {
		isOrphan := strings.HasSuffix(file.Name(), cardExtension) && !wanted[file.Name()]
		if isOrphan || isAbandoned(file) {
			_ = os.Remove(filepath.Join(folder, file.Name()))
		}
	}
}

func isAbandoned(file fs.DirEntry) bool {
	if !strings.HasPrefix(file.Name(), unfinishedPrefix) || strings.HasSuffix(file.Name(), cardExtension) {
		return false
	}
	info, err := file.Info()
	return err == nil && time.Since(info.ModTime()) > time.Minute
}
