package record

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"stacktail/runs"
)

const (
	scratchPrefix = ".stacktail-run-"
	ownerFile     = "owner"
)

// Scratch is a private directory for files that need a name. If its process is
// killed, the next one to make a Scratch in the same place removes it.
type Scratch struct {
	// Path is absolute.
	Path  string
	owner *os.File
	// spared lists the guarded directories of earlier sessions that had to be kept.
	spared []string
}

// NewScratch makes a directory that only this user can enter, in the first of roots that allows it.
func NewScratch(roots ...string) (*Scratch, error) {
	var failures []error
	for _, root := range roots {
		s, err := newScratchIn(root)
		if err == nil {
			return s, nil
		}
		failures = append(failures, err)
	}
	return nil, errors.Join(failures...)
}

func newScratchIn(root string) (*Scratch, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	s := &Scratch{spared: sweep(root)}
	if s.Path, err = os.MkdirTemp(root, scratchPrefix); err != nil {
		return nil, err
	}
	if s.owner, err = runs.CreateHeld(filepath.Join(s.Path, ownerFile)); err == nil {
		// Until it has a byte, its owner may not have taken hold of it yet.
		_, err = s.owner.WriteString("\n")
	}
	if err != nil {
		s.Remove()
		return nil, err
	}
	return s, nil
}

// scratchRoots prefers the state directory. A temporary directory is often small, and beside a
// recording that the user placed, the files could become part of what is deployed.
func scratchRoots(recording string) (roots []string) {
	state, err := runs.Directory()
	if err == nil && os.MkdirAll(state, 0o700) == nil {
		roots = append(roots, state)
	}
	if recording != "" {
		roots = append(roots, filepath.Dir(recording))
	}
	return append(roots, os.TempDir())
}

// Remove deletes the directory, but for what [Session.Guard] keeps. What it fails to delete is swept later.
func (s *Scratch) Remove() {
	_ = s.owner.Close()
	clearScratch(s.Path)
}

// sweep passes over the directory of an engine that has outlived its recorder.
func sweep(root string) (spared []string) {
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), scratchPrefix) {
			continue
		}
		directory := filepath.Join(root, entry.Name())
		owner := filepath.Join(directory, ownerFile)
		info, err := os.Lstat(owner)
		abandoned := err == nil && info.Mode().IsRegular() && info.Size() > 0 && !runs.InProgress(owner)
		if !abandoned || isNamedByAProcess(directory) {
			continue
		}
		if kept := clearScratch(directory); kept {
			spared = append(spared, filepath.Join(directory, guardedDirectory))
		}
	}
	return spared
}
