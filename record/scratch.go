package record

import (
	"os"
	"path/filepath"
)

const (
	scratchPrefix = "stacktail-run-"
	ownerFile     = "owner"
)

// Scratch is a private directory for files that need a name. If its process is
// killed, the next one to make a Scratch removes it.
type Scratch struct {
	// Path is absolute.
	Path  string
	owner *os.File
}

// NewScratch makes a directory that only this user can enter.
func NewScratch() (*Scratch, error) {
	root, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, err
	}
	sweep(root)
	s := new(Scratch)
	if s.Path, err = os.MkdirTemp(root, scratchPrefix); err != nil {
		return nil, err
	}
	if s.owner, err = createHeld(filepath.Join(s.Path, ownerFile)); err == nil {
		// Until it has a byte, its owner may not have taken hold of it yet.
		_, err = s.owner.WriteString("\n")
	}
	if err != nil {
		s.Remove()
		return nil, err
	}
	return s, nil
}

// Remove deletes the directory. What it fails to delete is swept later.
func (s *Scratch) Remove() {
	_ = s.owner.Close()
	_ = os.RemoveAll(s.Path)
}

func sweep(root string) {
	owners, _ := filepath.Glob(filepath.Join(root, scratchPrefix+"*", ownerFile))
	for _, owner := range owners {
		if info, err := os.Lstat(owner); err == nil && info.Mode().IsRegular() && info.Size() > 0 && !InProgress(owner) {
			_ = os.RemoveAll(filepath.Dir(owner))
		}
	}
}
