package record

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// printedSize is how much is kept of the end of an engine's output.
const printedSize = 32 << 10

// tee copies errors that go to a pipe or a file, for the recording's exit. It
// is a process of its own, since an engine whose output closes is killed.
type tee struct {
	path    string
	input   *os.File
	ended   latch
	printed string
}

// newTee puts a tee into streams, or returns nil and leaves them as they are.
func newTee(streams *Streams, scratch string) *tee {
	program, err := exec.LookPath("tee")
	if err != nil || scratch == "" {
		return nil
	}
	output, input, err := os.Pipe()
	if err != nil {
		return nil
	}
	defer output.Close()
	t := &tee{path: filepath.Join(scratch, "printed"), input: input}
	// With /dev/null among its files, it reads on when the disk is full.
	const script = `trap "" HUP INT PIPE QUIT TERM XFSZ; exec "$0" "$1" /dev/null`
	cmd := exec.Command("/bin/sh", "-c", script, program, t.path)
	cmd.Stdin, cmd.Stdout = output, streams.Err
	if cmd.Start() != nil {
		_ = input.Close()
		return nil
	}
	go func() {
		_ = cmd.Wait() // At worst there is no copy.
		t.ended.set()
	}()
	if isSameStream(streams.Out, streams.Err) {
		streams.Out = input // Or their lines would change places.
	}
	streams.Err = input
	return t
}

func isSameStream(a, b io.Writer) bool {
	fileA, _ := a.(*os.File)
	fileB, _ := b.(*os.File)
	infoA, errA := fileA.Stat()
	infoB, errB := fileB.Stat()
	return a == b || errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// started leaves the input to the engine, so that the tee ends with it.
func (t *tee) started() { _ = t.input.Close() }

func (t *tee) finish() {
	select {
	case <-t.ended.done():
	case <-time.After(outputPatience):
	}
	file, err := os.Open(t.path)
	if err != nil {
		return
	}
	defer file.Close()
	_, _ = file.Seek(-printedSize, io.SeekEnd) // A shorter file is read from its start.
	text, _ := io.ReadAll(file)
	t.printed = string(text)
}
