package record

import (
	"io"
	"os/exec"
	"sync"
)

// witness tells a signal that reached the engine too from one that reached only
// this process, which the system does not say. It is an idle shell that no one
// signals by its ID. It is in this process's group if the engine is, so it dies
// of just those signals that go to that group or to every process of a job.
type witness struct {
	apart bool

	mu sync.Mutex
	// shell is nil if none could be started, or the witness is closed.
	shell    *exec.Cmd
	question io.WriteCloser
	answer   io.Reader
}

func newWitness(apart bool) *witness {
	w := &witness{apart: apart}
	w.start()
	return w
}

func (w *witness) start() {
	shell := exec.Command("/bin/sh", "-c", `trap "" HUP QUIT; while read -r line; do echo; done`)
	if w.apart {
		shell.SysProcAttr = ownSession()
	}
	// If either fails, so does the start.
	w.question, _ = shell.StdinPipe()
	w.answer, _ = shell.StdoutPipe()
	if w.question != nil && w.answer != nil && shell.Start() == nil {
		w.shell = shell
	}
}

// sawSignal reports whether a signal has come since it was last asked. A shell that has one
// pending cannot answer, however busy the machine is. With no shell, known is false.
func (w *witness) sawSignal() (saw, known bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.shell == nil {
		return false, false
	}
	_, _ = io.WriteString(w.question, "\n") // If it is dead, the read fails too.
	if _, err := w.answer.Read(make([]byte, 1)); err == nil {
		return false, true
	}
	w.stop()
	w.start()
	return true, true
}

func (w *witness) stop() {
	if w.shell != nil {
		_ = w.shell.Process.Kill()
		_ = w.shell.Wait()
		w.shell = nil
	}
}

func (w *witness) close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.stop()
}
