package record

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestGuardedOutputIsKeptOnlyWithItsMark(t *testing.T) {
	for output, isKept := range map[string]bool{"progress": false, "progress, and THE STATE": true} {
		root := t.TempDir()
		scratch, err := NewScratch(root)
		if err != nil {
			t.Fatal(err)
		}
		guarded, err := (&Session{scratch: scratch}).Guard("THE STATE")
		raw, stream := filepath.Join(scratch.Path, "raw"), filepath.Join(guarded, "stream")
		err = errors.Join(err, os.WriteFile(raw, nil, 0o600), os.WriteFile(stream, []byte(output), 0o600))
		if err != nil {
			t.Fatal(err)
		}
		scratch.Remove()
		spared := sweep(root)
		_, rawErr := os.Stat(raw)
		_, streamErr := os.Stat(stream)
		if rawErr == nil || (streamErr == nil) != isKept || slices.Contains(spared, guarded) != isKept {
			t.Errorf("%q: raw: %v; stream: %v; spared: %v", output, rawErr, streamErr, spared)
		}
	}
}
