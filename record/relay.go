package record

import (
	"bytes"
	"io"
	"regexp"
	"sync"
)

// backlogSize bounds the output that waits for the terminal.
const backlogSize = 4 << 20

const (
	whereIsCursor, atOrigin = "\x1b[6n", "\x1b[1;1R"
	// statusStart begins OSC 7501, with which a program tells the terminal what it is doing.
	statusStart = "\x1b]7501;"
	// longestStatus is more than the protocol allows.
	longestStatus = 8 << 10
)

// cannotWait matches the output that must not stay in the backlog.
var cannotWait = regexp.MustCompile(
	regexp.QuoteMeta(whereIsCursor) + "|" + regexp.QuoteMeta(statusStart) + `[^\a\x1b]*(\a|\x1b\\)`)

// relay carries an engine's output to the terminal. Taking output never waits, so
// a terminal that is stopped, slow or showing the UI cannot hold the engine up.
type relay struct {
	mu      sync.Mutex
	changed sync.Cond
	backlog []byte
	// statuses go to the terminal even while the backlog is held. They draw nothing.
	statuses []byte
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
// that the terminal would have given, without which the engine stalls.
func (r *relay) take(output []byte) (answers []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.add(output)
}

// offer adds output that asks nothing of the terminal, unless the relay is closed.
func (r *relay) offer(output []byte) (taken bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.closed {
		r.add(output)
	}
	return !r.closed
}

func (r *relay) add(output []byte) (answers []byte) {
	// A sequence may have begun in the output before.
	unread := max(0, len(r.backlog)-longestStatus)
	r.backlog = append(r.backlog, output...)
	if r.held {
		answers = r.sift(unread)
	}
	if len(r.backlog) > backlogSize {
		// The display redraws by moving up, so blank lines keep it off what was there before.
		const tallest = 200
		_, kept, _ := bytes.Cut(r.backlog[len(r.backlog)-backlogSize/2:], []byte("\n"))
		r.backlog = append(bytes.Repeat([]byte("\r\n"), tallest), kept...)
	}
	r.changed.Broadcast()
	return answers
}

// sift takes questions and statuses out of the backlog from an offset on, and returns the answers.
func (r *relay) sift(from int) (answers []byte) {
	kept := cannotWait.ReplaceAllFunc(r.backlog[from:], func(sequence []byte) []byte {
		if string(sequence) == whereIsCursor {
			answers = append(answers, atOrigin...)
		} else {
			r.statuses = append(r.statuses, sequence...)
		}
		return nil
	})
	r.backlog = append(r.backlog[:from], kept...)
	return answers
}

func (r *relay) hasDue() bool { return len(r.statuses) > 0 || !r.held && len(r.backlog) > 0 }

func (r *relay) deliver(terminal io.Writer) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for !r.closed {
		if !r.hasDue() {
			r.changed.Wait()
			continue
		}
		output := r.statuses
		r.statuses, r.writing = nil, true
		if !r.held {
			output, r.backlog = append(output, r.backlog...), nil
		}
		r.mu.Unlock()
		_, _ = terminal.Write(output) // The terminal may be gone.
		r.mu.Lock()
		r.writing = false
		r.changed.Broadcast()
	}
}

// hold returns once nothing more will be drawn, or lets the backlog through.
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
	r.awaitDelivery()
}

func (r *relay) awaitDelivery() {
	for r.writing || r.hasDue() {
		r.changed.Wait()
	}
}

// close delivers the backlog or, if it is held, returns it.
func (r *relay) close() (unseen []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.awaitDelivery()
	r.closed = true
	r.changed.Broadcast()
	return r.backlog
}
