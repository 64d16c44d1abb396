package record

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
)

// A scratch directory may have a guarded one inside it, and beside that a file with its mark.
const guardedDirectory, markFile = "kept", "mark"

// Guard returns a private directory for output that may come to hold the only copy of a state.
// While a file in it holds mark, no one deletes it, and each later session says where it is.
func (s *Session) Guard(mark string) (string, error) {
	scratch, err := s.Scratch()
	if err != nil {
		return "", err
	}
	if err := os.WriteFile(filepath.Join(scratch, markFile), []byte(mark), 0o600); err != nil {
		return "", err
	}
	guarded := filepath.Join(scratch, guardedDirectory)
	return guarded, os.Mkdir(guarded, 0o700)
}

// clearScratch deletes a scratch directory, or all of it but what is guarded and must be kept.
func clearScratch(directory string) (kept bool) {
	if !holdsMark(directory) {
		_ = os.RemoveAll(directory)
		return false
	}
	entries, _ := os.ReadDir(directory)
	for _, entry := range entries {
		if !slices.Contains([]string{guardedDirectory, markFile, ownerFile}, entry.Name()) {
			_ = os.RemoveAll(filepath.Join(directory, entry.Name()))
		}
	}
	return true
}

// holdsMark is also true of a file that cannot be read, since that might hold it.
func holdsMark(directory string) bool {
	mark, _ := os.ReadFile(filepath.Join(directory, markFile))
	guarded := filepath.Join(directory, guardedDirectory)
	entries, _ := os.ReadDir(guarded)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		text, err := os.ReadFile(filepath.Join(guarded, entry.Name()))
		return err != nil || bytes.Contains(text, mark)
	})
}
