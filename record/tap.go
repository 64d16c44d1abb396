package record

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"stacktail/watch"
)

// tap follows the event log of one Pulumi command.
type tap struct {
	path string
	// scratch holds the log, unless it is the user's own.
	scratch *Scratch
	file    *watch.File
	stop    context.CancelFunc
	stopped chan struct{}
}

// newTap makes cmd write an event log, unless own names the one that it writes already.
func newTap(own string, cmd *exec.Cmd) (t *tap, err error) {
	t = &tap{path: own, stopped: make(chan struct{})}
	if info, err := os.Stat(own); strings.Contains(own, "tcp:") || err == nil && !info.Mode().IsRegular() {
		// Reading from it would take the events away from their reader.
		return nil, errors.New("its --event-log is not a regular file")
	}
	options := watch.Options{SkipExisting: true}
	if own == "" {
		// Waking for each event of a burst would take time from Pulumi. The user's own
		// log gets no such rest, as it is truncated sooner than that.
		options.Idle = func() { time.Sleep(5 * time.Millisecond) }
		if t.scratch, err = NewScratch(); err != nil {
			return nil, err
		}
		t.path = filepath.Join(t.scratch.Path, "events.jsonl")
		// First, because it would not be a flag after a -- of the user's.
		cmd.Args = slices.Insert(cmd.Args, 1, "--event-log="+t.path)
	}
	cmd.Env = append(os.Environ(), "PULUMI_DEBUG_COMMANDS=true")
	var ctx context.Context
	ctx, t.stop = context.WithCancel(context.Background())
	t.file = watch.Follow(ctx, t.path, options)
	return t, nil
}

// read passes on each event of each phase until finish is called.
func (t *tap) read(take func(event []byte), fail func(error)) {
	defer close(t.stopped)
	for {
		lines := bufio.NewReaderSize(t.file, 256<<10)
		if _, err := lines.Peek(1); err == nil && t.scratch != nil {
			// The update would truncate the preview's log before its end could be read. With
			// the name gone, it makes a new file. Where this fails, a truncation is still noticed.
			_ = os.Remove(t.path)
		}
		var err error
		for err == nil {
			var line []byte
			if line, err = lines.ReadBytes('\n'); len(bytes.TrimSpace(line)) > 0 {
				take(line)
			}
		}
		if !errors.Is(err, io.EOF) {
			fail(err)
			return
		}
		if t.file.Next() == watch.Ended {
			return
		}
	}
}

// finish waits until all that has been written is read.
func (t *tap) finish() {
	t.stop()
	<-t.stopped
}

func (t *tap) close() {
	t.stop()
	t.file.Close()
	if t.scratch != nil {
		t.scratch.Remove()
	}
}
