//go:build unix

package watch_test

import (
	"context"
	"io"
	"os"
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

func TestAPipeEndsWithTheContext(t *testing.T) {
	for name, written := range map[string]string{"no writer": "", "a silent writer": "one"} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "pipe")
			must(t, syscall.Mkfifo(path, 0o600))
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			file := watch.Follow(ctx, path, watch.Options{SkipExisting: true})
			defer file.Close()
			if written != "" {
				writer, err := os.OpenFile(path, os.O_WRONLY, 0)
				must(t, err)
				defer writer.Close()
				_, writeErr := writer.WriteString(written)
				_, readErr := io.ReadFull(file, make([]byte, len(written)))
				must(t, writeErr, readErr)
			}
			stop()
			if rest, err := io.ReadAll(file); len(rest) > 0 || err != nil || file.Next() != watch.Ended {
				t.Errorf("read %q, %v", rest, err)
			}
		})
	}
}
