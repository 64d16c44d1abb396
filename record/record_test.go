package record

import (
	"bytes"
	"io"
	"os"
	"syscall"
	"testing"
)

func TestRelayNeverWaitsForTheTerminal(t *testing.T) {
	stopped, terminal := io.Pipe()
	r := newRelay(terminal)
	for range 3 * backlogSize >> 10 {
		r.take(append(make([]byte, 1<<10), '\n'))
	}
	r.take([]byte("the end"))
	go func() {
		r.close()
		_ = terminal.Close()
	}()
	if shown, _ := io.ReadAll(stopped); !bytes.HasSuffix(shown, []byte("the end")) {
		t.Errorf("the last output is not among the %d bytes shown", len(shown))
	}
}

func TestRelayAnswersForTheTerminalWhileHeld(t *testing.T) {
	r := newRelay(io.Discard)
	r.hold(true)
	if answer, unseen := r.take([]byte("a\x1b[6nb")), r.close(); string(answer) != "\x1b[1;1R" ||
		string(unseen) != "ab" {
		t.Errorf("answered %q, and kept %q", answer, unseen)
	}
}

func TestOnlyAbandonedScratchIsSwept(t *testing.T) {
	root := t.TempDir()
	var all [3]*Scratch
	for i := range all {
		var err error
		if all[i], err = NewScratch(root); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(all[i].Remove)
		if i == 1 {
			_ = all[i].owner.Close()
		}
	}
	_, held := os.Stat(all[0].Path)
	if _, abandoned := os.Stat(all[1].Path); held != nil || abandoned == nil {
		t.Errorf("held: %v; abandoned: %v", held, abandoned)
	}
}

func TestRelayPassesStatusesWhileHeld(t *testing.T) {
	var shown bytes.Buffer
	r := newRelay(&shown)
	r.hold(true)
	r.take([]byte("a\x1b]7501;sta"))
	r.take([]byte("te=clear\x1b\\b"))
	if unseen := r.close(); shown.String() != "\x1b]7501;state=clear\x1b\\" || string(unseen) != "ab" {
		t.Errorf("showed %q, and kept %q", shown.String(), unseen)
	}
}

func TestWitnessSeesEachSignalOnce(t *testing.T) {
	w := newWitness(true)
	defer w.close()
	if _, known := w.sawSignal(); !known {
		t.Skip("there is no shell")
	}
	for _, signalled := range []bool{true, false, true} {
		if signalled {
			_ = w.shell.Process.Signal(syscall.SIGTERM) // A background job would inherit SIGINT as ignored.
		}
		if saw, _ := w.sawSignal(); saw != signalled {
			t.Errorf("signalled %v, but it saw %v", signalled, saw)
		}
	}
}
