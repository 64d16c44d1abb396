package runs

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"stacktail/journal"
)

// endSize is how much is read at either end of a recording.
const endSize = 64 << 10

// Listing is what the two ends of a recording say of it. If its header names
// no stack, Stack is that of the first resource near the start, or empty.
type Listing struct {
	journal.Header
	// Exit is nil if the command has not ended, or the recording was cut off.
	Exit *journal.Exit
	Path string
	Size int64
}

// Describe reads only the ends of a recording, however large it is.
func Describe(path string) (l Listing, err error) {
	file, err := openRegular(path)
	if err != nil {
		return l, err
	}
	defer file.Close()
	if l.Header, err = headerOf(file); err != nil {
		return l, err
	}
	if l.Size, err = file.Seek(0, io.SeekEnd); err != nil {
		return l, err
	}
	head, tail := make([]byte, min(l.Size, endSize)), make([]byte, min(l.Size, endSize))
	_, headErr := file.ReadAt(head, 0)
	_, tailErr := file.ReadAt(tail, l.Size-int64(len(tail)))
	if err := errors.Join(headErr, tailErr); err != nil {
		return l, fmt.Errorf("%s: %w", path, err)
	}
	tail = bytes.TrimSpace(tail)
	_, l.Exit, _ = journal.ParseMarker(tail[bytes.LastIndexByte(tail, '\n')+1:])
	l.Path = path
	if l.Stack == "" {
		l.Stack = l.firstStack(head)
	}
	return l, nil
}

// firstStack asks the engine about each string in a JSON text, which may be cut short.
func (l Listing) firstStack(text []byte) string {
	engine := journal.EngineNamed(l.Engine)
	for quoted := range bytes.SplitSeq(text, []byte(`"`)) {
		if stack := engine.StackOf(string(quoted)); stack != "" {
			return stack
		}
	}
	return ""
}

// engine names the engine of a recording whose header does not, too.
func (l Listing) engine() string { return journal.EngineNamed(l.Engine).Terms().ID }

// openRegular leaves a pipe alone: opening one may wait, and reading it takes its bytes from their reader.
func openRegular(path string) (*os.File, error) {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: not a recording", path)
	}
	return os.Open(path)
}

func readHeader(path string) (journal.Header, error) {
	file, err := openRegular(path)
	if err != nil {
		return journal.Header{}, err
	}
	defer file.Close()
	return headerOf(file)
}

func headerOf(file *os.File) (journal.Header, error) {
	first, err := bufio.NewReader(io.LimitReader(file, endSize)).ReadBytes('\n')
	if err != nil && !errors.Is(err, io.EOF) {
		return journal.Header{}, err
	}
	switch header, _, err := journal.ParseMarker(first); {
	case err != nil:
		return journal.Header{}, fmt.Errorf("%s: %w", file.Name(), err)
	case header == nil:
		return journal.Header{}, fmt.Errorf("%s: not a recording", file.Name())
	default:
		return *header, nil
	}
}
