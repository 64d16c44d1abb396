package record

import (
	"os"
	"sync"
	"time"
)

// line is a pty between a [Console] and one process, or one question.
type line struct {
	primary, replica *os.File
	// toProcess is false if this process reads the replica itself, and no signal comes of a Ctrl-C.
	toProcess       bool
	drained, closed latch
	// typed holds keys on their way, so that an engine that takes no input blocks no one.
	typed chan []byte

	mu   sync.Mutex
	tail []byte
}

// drain passes output to take until there is no more. An engine would freeze without it.
func (l *line) drain(take func(output []byte)) {
	defer l.drained.set()
	for buffer := make([]byte, 32<<10); ; {
		n, err := l.primary.Read(buffer)
		if n > 0 {
			l.keep(buffer[:n])
			take(buffer[:n])
		}
		if err != nil {
			return
		}
	}
}

func (l *line) keep(output []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.tail = append(l.tail, output...)
	l.tail = l.tail[max(0, len(l.tail)-printedSize):]
}

func (l *line) printed() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return string(l.tail)
}

// press drops keys that the engine has long left unread, as a terminal does.
func (l *line) press(keys ...byte) {
	select {
	case l.typed <- keys:
	default:
	}
}

func (l *line) deliverKeys() {
	for {
		select {
		case keys := <-l.typed:
			_, _ = l.primary.Write(keys) // The process may have ended.
		case <-l.closed.done():
			return
		}
	}
}

// close waits for the last of the output.
func (l *line) close() {
	if !l.toProcess {
		_, _ = l.primary.Write([]byte{keyEndOfInput}) // A read that still waits would keep the replica open.
	}
	l.closed.set()
	_ = l.replica.Close()
	select {
	case <-l.drained.done():
	case <-time.After(outputPatience):
	}
	_ = l.primary.Close()
}
