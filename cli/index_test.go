package cli_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// BenchmarkAThousandRecordings runs whole processes, since that is what a person waits for.
func BenchmarkAThousandRecordings(b *testing.B) {
	state := b.TempDir()
	b.Setenv("XDG_STATE_HOME", state)
	binary, directory := filepath.Join(state, "stacktail.exe"), filepath.Join(state, "stacktail")
	text, err := os.ReadFile(recording)
	err = errors.Join(err, os.Mkdir(directory, 0o700), exec.Command("go", "build", "-o", binary, "..").Run())
	for i := range 1000 {
		err = errors.Join(err, os.WriteFile(filepath.Join(directory, fmt.Sprint(i, ".jsonl")), text, 0o600))
	}
	if err = errors.Join(err, exec.Command(binary, "list").Run()); err != nil {
		b.Fatal(err)
	}
	for _, command := range []string{"check " + recording, "list", "history media"} {
		args := strings.Fields(command)
		b.Run(args[0], func(b *testing.B) {
			for b.Loop() {
				// The run failed, so check ends with the status 1.
				if out, _ := exec.Command(binary, args...).Output(); len(out) == 0 {
					b.Fatal("it printed nothing")
				}
			}
		})
	}
}
