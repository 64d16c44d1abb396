package frame

import (
	"bytes"
	"io"
)

// window holds the text from the start of the current record on. Positions are
// offsets into the whole text, so they stay valid when the buffer moves.
type window struct {
	source io.Reader
	// beforeRead is called before each read, any of which may wait for a writer.
	beforeRead func()

	buffer []byte
	unread []byte // the part of buffer from position on
	// position and line are those of the first unread byte.
	position int64
	line     int
	// column counts the bytes since the last newline.
	column int
	// indent is the column of the latest record, at which the next is expected after damage.
	indent int
	err    error
}

// fill reads more text, and reports whether there was any.
func (w *window) fill() bool {
	if w.err == nil && len(w.unread) > maxRecord {
		w.err = recordTooLarge(w.line)
	}
	for w.err == nil {
		w.makeRoom()
		w.beforeRead()
		var n int
		n, w.err = w.source.Read(w.unread[len(w.unread):cap(w.unread)])
		w.unread = w.unread[:len(w.unread)+n]
		if n > 0 {
			return true
		}
	}
	return false
}

func (w *window) makeRoom() {
	if cap(w.unread)-len(w.unread) >= readSize {
		return
	}
	if need := len(w.unread) + readSize; need > len(w.buffer) {
		w.buffer = make([]byte, min(need+max(len(w.unread), readSize/8), maxRecord+readSize))
	}
	w.unread = w.buffer[:copy(w.buffer, w.unread)]
}

func (w *window) advance(n int) {
	if n > 0 {
		if lines := bytes.Count(w.unread[:n], []byte{'\n'}); lines > 0 {
			w.line, w.column = w.line+lines, n-1-bytes.LastIndexByte(w.unread[:n], '\n')
		} else {
			w.column += n
		}
		w.unread, w.position = w.unread[n:], w.position+int64(n)
	}
}

func (w *window) advanceTo(position int64) { w.advance(int(position - w.position)) }

// between returns text that has been read and not yet advanced past.
func (w *window) between(from, to int64) []byte {
	return w.unread[from-w.position : to-w.position]
}

// separators may stand between records.
const separators = " \t\r\n,"

// skipSeparators reports whether any text follows them.
func (w *window) skipSeparators() bool {
	// Files that were joined have a byte-order mark where each began.
	const mark = "\ufeff"
	// A file that was truncated under its writer has zeros up to where that goes on.
	const padding = "\x00"
	for {
		w.advance(len(w.unread) - len(bytes.TrimLeft(w.unread, separators+mark+padding)))
		if !bytes.HasPrefix([]byte(mark), w.unread) || !w.fill() {
			return len(w.unread) > 0
		}
	}
}

// peekLine returns the rest of the line, without its end, and waits until it is whole.
func (w *window) peekLine() []byte {
	for searched := 0; ; {
		if end := bytes.IndexByte(w.unread[searched:], '\n'); end >= 0 {
			return bytes.TrimRight(w.unread[:searched+end], "\r")
		}
		searched = len(w.unread)
		if !w.fill() {
			return w.unread
		}
	}
}

func (w *window) skipLine() {
	for start := w.position; ; {
		if end := bytes.IndexByte(w.unread, '\n'); end >= 0 {
			w.advance(end + 1)
			return
		}
		w.advance(len(w.unread))
		if w.position-start > maxRecord {
			w.err = recordTooLarge(w.line)
		}
		if !w.fill() {
			return
		}
	}
}

// lookahead reads the window's text without advancing it, so that reading can
// resume inside a value that turns out to be broken.
type lookahead struct {
	window   *window
	position int64
}

func (l *lookahead) Read(p []byte) (int, error) {
	w := l.window
	if l.position == w.position+int64(len(w.unread)) && !w.fill() {
		return 0, w.err
	}
	n := copy(p, w.unread[l.position-w.position:])
	l.position += int64(n)
	return n, nil
}
