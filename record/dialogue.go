package record

import (
	"io"
	"os"
	"strings"

	"golang.org/x/term"
)

// Stdout is where a job prints its own lines for the user.
func (s *Session) Stdout() io.Writer { return printer{s, s.streams.Out} }

// Stderr is where a job prints its own errors.
func (s *Session) Stderr() io.Writer { return printer{s, s.streams.Err} }

// printer writes to a stream, through the console while that has the terminal.
type printer struct {
	session *Session
	stream  io.Writer
}

func (p printer) Write(text []byte) (int, error) {
	// A console that was borrowed for a process closes while the last lines about that process are printed.
	if console := p.session.currentConsole(); console != nil && terminalOf(p.stream) != nil {
		if taken := console.print(string(text)); taken {
			return len(text), nil
		}
	}
	return p.stream.Write(text)
}

// Ask prints a question and returns the line that the user types. The error is
// [ErrInterrupted], or io.EOF if no answer can come.
func (s *Session) Ask(question string) (string, error) {
	in, out := s.streams.In, s.streams.Out
	if console := s.currentConsole(); console != nil {
		console.showHint()
		line, err := console.open(false)
		if err != nil {
			return "", err
		}
		defer line.close()
		in, out = line.replica, line.replica
	}
	_, _ = io.WriteString(out, question) // An answer may be piped in even so.
	return readAnswer(in, s.stopping.done())
}

func readAnswer(in io.Reader, interrupted <-chan struct{}) (string, error) {
	answered := make(chan string)
	go func() {
		defer close(answered)
		// One byte at a time, because the rest of the input is the engine's.
		var line []byte
		for next := make([]byte, 1); next[0] != '\n'; line = append(line, next[0]) {
			if _, err := io.ReadFull(in, next); err != nil {
				return // A line that was never finished is no answer.
			}
		}
		select {
		case answered <- strings.TrimSpace(string(line)):
		case <-interrupted:
		}
	}()
	select {
	case <-interrupted:
		return "", ErrInterrupted
	case answer, ok := <-answered:
		if !ok {
			return "", io.EOF
		}
		return answer, nil
	}
}

// terminalOf is nil unless a stream is a terminal.
func terminalOf[Stream any](stream Stream) *os.File {
	if file, ok := any(stream).(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return file
	}
	return nil
}
