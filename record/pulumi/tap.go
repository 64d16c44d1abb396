package pulumi

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"stacktail/journal"
	"stacktail/record"
	"stacktail/watch"
)

// tap copies the event log of one Pulumi command into its recording.
type tap struct {
	path string
	// private is false if the log is the user's own.
	private   bool
	recording *record.Recording
	run       *progress
	decoder   journal.Decoder
	file      *watch.File
	stop      context.CancelFunc
	stopped   chan struct{}
}

// startTap makes cmd write an event log, unless own names the one that it writes already.
func startTap(s *record.Session, own string, cmd *exec.Cmd, run *progress) (*tap, error) {
	t := &tap{path: own, private: own == "", recording: s.Recording(), run: run, stopped: make(chan struct{})}
	info, err := os.Stat(own)
	if strings.Contains(own, "tcp:") || err == nil && !info.Mode().IsRegular() {
		// Reading from it would take the events away from their reader.
		return nil, errors.New("the command's own --event-log is not a regular file")
	}
	if t.private {
		scratch, err := s.Scratch()
		if err != nil {
			return nil, fmt.Errorf("there is no place for Pulumi's event log: %w", err)
		}
		t.path = filepath.Join(scratch, "events.jsonl")
		// First, because it would not be a flag after a -- of the user's.
		cmd.Args = slices.Insert(cmd.Args, 1, "--event-log="+t.path)
	}
	cmd.Env = append(os.Environ(), "PULUMI_DEBUG_COMMANDS=true")
	var ctx context.Context
	ctx, t.stop = context.WithCancel(context.Background())
	t.file = watch.Follow(ctx, t.path, watch.Options{SkipExisting: true, TrustSize: true, Idle: t.rest})
	go t.read()
	return t, nil
}

func (t *tap) rest() {
	t.recording.CaughtUp()
	// Waking for each event of a burst would take time from Pulumi. The user's own
	// log gets no such rest, as it is truncated sooner than that.
	if t.private {
		time.Sleep(5 * time.Millisecond)
	}
}

// read passes on each event of each phase until finish is called.
func (t *tap) read() {
	defer close(t.stopped)
	for {
		if err := t.readPhase(); !errors.Is(err, io.EOF) {
			t.recording.Lose("Pulumi's event log cannot be read: " + err.Error())
			return
		}
		if t.file.Next() == watch.Ended {
			return
		}
	}
}

func (t *tap) readPhase() error {
	lines := bufio.NewReaderSize(t.file, 256<<10)
	if _, err := lines.Peek(1); err == nil && t.private {
		// The update would truncate the preview's log before its end could be read. With
		// the name gone, it makes a new file. Where this fails, a truncation is still noticed.
		_ = os.Remove(t.path)
	}
	for {
		line, err := lines.ReadBytes('\n')
		if len(bytes.TrimSpace(line)) > 0 {
			t.take(line)
		}
		if err != nil {
			return err
		}
	}
}

func (t *tap) take(event []byte) {
	e := t.decoder.Entry(event)
	var writtenBy time.Time
	if e != nil && e.Time > 0 {
		writtenBy = time.UnixMilli(e.Time).Add(time.Second) // Its stamp is in whole seconds.
	}
	arrived := t.recording.Arrival(writtenBy)
	t.recording.Write(func(w *journal.Writer) error { return w.AppendEvent(event, arrived) })
	if e != nil {
		t.run.observe(e)
	}
}

// finish waits until all that has been written is read. It reports whether Pulumi
// began a log, even one that it could not write to. A nil tap has read nothing.
func (t *tap) finish() (logged bool) {
	if t == nil {
		return false
	}
	t.stop()
	<-t.stopped
	t.file.Close()
	if info, err := os.Stat(t.path); t.private && err == nil && info.Size() == 0 {
		t.run.ended = false
		return true
	}
	return t.run.begun
}
