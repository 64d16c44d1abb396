//go:build unix

package watch_test

import (
	"path/filepath"
	"syscall"
	"testing"

	"stacktail/watch"
)

func TestAPipeEndsWithItsWriter(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(path, 0o600))
	written := make(chan error)
	go func() { written <- add(path, "one") }()
	if got := transcript(t, path, watch.Options{}); got != "one" {
		t.Errorf("read %q", got)
	}
	must(t, <-written)
}
