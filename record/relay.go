package record

import (
	"bytes"
	"io"
	"sync"
)

// backlogSize bounds the output that waits for the terminal.
const backlogSize = 4 << 20

// relay carries Pulumi's output to the terminal. Taking output never waits, so
// a terminal that is stopped, slow or showing the UI cannot hold Pulumi up.
type relay struct {
	mu      sync.Mutex
	changed sync.Cond
	backlog []byte
	// held keeps the backlog from the terminal, and writing is true during a write to it.
	held, writing, closed bool
}

func newRelay(terminal io.Writer) *relay {
	r := new(relay)
	r.changed.L = &r.mu
	go r.deliver(terminal)
	return r
}

// take adds output. While it is held, it returns the answers to any questions
// that the terminal would have given, without which Pulumi stalls.
func (r *relay) take(output []byte) (answers []byte) {
	const whereIsCursor, atOrigin = "\x1b[6n", "\x1b[1;1R"
	r.mu.Lock()
	defer r.mu.Unlock()
	if n := bytes.Count(output, []byte(whereIsCursor)); n > 0 && r.held {
		answers, output = bytes.Repeat([]byte(atOrigin), n), bytes.ReplaceAll(output, []byte(whereIsCursor), nil)
	}
	if r.backlog = append(r.backlog, output...); len(r.backlog) > backlogSize {
		// The display redraws by moving up, so blank lines keep it off what was there before.
		const tallest = 200
		_, kept, _ := bytes.Cut(r.backlog[len(r.backlog)-backlogSize/2:], []byte("\n"))
		r.backlog = append(bytes.Repeat([]byte("\r\n"), tallest), kept...)
	}
	r.changed.Broadcast()
	return answers
}

func (r *relay) deliver(terminal io.Writer) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for !r.closed {
		if r.held || len(r.backlog) == 0 {
			r.changed.Wait()
			continue
		}
		output := r.backlog
		r.backlog, r.writing = nil, true
		r.mu.Unlock()
		_, _ = terminal.Write(output) // The terminal may be gone.
		r.mu.Lock()
		r.writing = false
		r.changed.Broadcast()
	}
}

// hold returns once nothing more will be written, or lets the backlog through.
func (r *relay) hold(held bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.held = held
	r.changed.Broadcast()
	for r.held && r.writing {
		r.changed.Wait()
	}
}

// flush waits until the backlog is delivered, unless it is held.
func (r *relay) flush() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for r.writing || !r.held && len(r.backlog) > 0 {
		r.changed.Wait()
	}
}

// close delivers the backlog or, if it is held, returns it.
func (r *relay) close() (unseen []byte) {
	r.flush()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.closed = true
	r.changed.Broadcast()
	return r.backlog
}
