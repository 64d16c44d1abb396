//go:build unix

package cli_test

import (
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// inUI is on the screen whenever the UI is.
const inUI = "q quit"

func eventually(t *testing.T, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !condition(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// heldRun is stacktail on a terminal, with a stand-in engine whose create waits until it is released.
type heldRun struct {
	screen
	directory string
}

func startHeld(t *testing.T, binary, args string, env ...string) heldRun {
	t.Helper()
	directory := filepath.Dir(write(t, "hold", ""))
	cmd := exec.Command(binary, strings.Fields(strings.Replace(args, " pulumi ", " "+standIn+" ", 1))...)
	cmd.Env = append(append(cmd.Environ(), "STAND_IN="+directory), env...)
	return heldRun{start(t, cmd), directory}
}

func (r heldRun) release() { must(r.t, os.Remove(filepath.Join(r.directory, "hold"))) }

func (r heldRun) awaitRaw(text string) {
	r.t.Helper()
	eventually(r.t, text, func() bool { return strings.Contains(r.Raw(), text) })
}

// awaitKeyboard waits until output gets through from the engine's pty, which is when keys get to it.
// The UI reads on for a moment as it closes, to take the terminal's late replies.
func (r heldRun) awaitKeyboard() {
	mark := rand.Text()
	tty, err := os.OpenFile(strings.TrimSpace(read(r.t, r.directory, "tty")), os.O_WRONLY|syscall.O_NOCTTY, 0)
	must(r.t, err)
	_, err = tty.WriteString(mark)
	must(r.t, err, tty.Close())
	r.awaitRaw(mark)
}

func testRun(t *testing.T, binary string) {
	r := startHeld(t, binary, "run -- pulumi up", "STATUS=7")
	r.after("", "Ctrl-T", "Go on?").after("yes\r", inUI, "cache")
	r.release()
	r.after("", "failed")
	r.awaitRaw("7501;state=clear")
	r.after("q", "1 created", "recorded in").exits(7)
}

func testReviewBeforeSayingYes(t *testing.T, binary string) {
	r := startHeld(t, binary, "run --exit -- pulumi up")
	r.after("", "Go on?")
	for range 2 {
		r.after("\x14", inUI, "cache").after("q", "Previewing update", "Go on?")
		r.awaitKeyboard()
	}
	r.after("yes\r", inUI).after("q", "Updating")
	r.awaitKeyboard()
	r.after("\x14", inUI)
	r.release()
	r.after("", "1 created", "recorded in").exits(0)
}

func testInterruptBehindALauncher(t *testing.T, binary string) {
	launcher := write(t, "launcher", "#!/bin/sh\n"+standIn+` "$@"`)
	must(t, os.Chmod(launcher, 0o700))
	r := startHeld(t, binary, "run --exit -- "+launcher+" up --yes")
	r.after("", inUI, "cache").after("\x03")
	signals := filepath.Join(r.directory, "signals")
	eventually(t, "the interrupt", func() bool {
		_, err := os.Stat(signals)
		return err == nil
	})
	r.release()
	r.after("", "canceled").exits(255)
	if got := read(t, signals); got != "INT\n" {
		t.Errorf("the engine got %q", got)
	}
}

func testFailureBeforeAnyEvent(t *testing.T, binary string) {
	path := filepath.Join(t.TempDir(), "run.jsonl")
	startHeld(t, binary, "run -o "+path+" -- pulumi up", "FAULT=locked").after("", "the stack is locked").exits(255)
	wantParts(t, read(t, path), `"error":"the stack is locked`)
}

func testSignalAfterTheRun(t *testing.T, binary string) {
	r := startHeld(t, binary, "run -- pulumi preview")
	r.after("", inUI, "cache")
	must(t, r.Cmd.Process.Signal(syscall.SIGTERM))
	r.exits(0)
}

func testFollowingRecordings(t *testing.T, binary string) {
	viewer := start(t, exec.Command(binary)).after("", "a recording")
	for _, command := range []string{"up", "refresh"} {
		cmd := exec.Command(binary, "record", "--", standIn, command, "--yes")
		cmd.Env = append(viewer.Cmd.Environ(), "STAND_IN="+t.TempDir())
		must(t, cmd.Run())
		viewer.after("", "succeeded", "cache")
	}
	viewer.after("", "refresh").after("q").exits(0)
}
