package runs

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"

	"stacktail/journal"
	"stacktail/journal/entry"
)

// Listing is what the two ends of a recording say of it. If its header names
// no stack, Stack is that of the first resource near the start, or empty.
type Listing struct {
	journal.Header
	// Exit is nil if the command has not ended, or the recording was cut off.
	Exit *journal.Exit
	Size int64
}

// Describe reads only the ends of a recording, however large it is.
func Describe(path string) (l Listing, err error) {
	const endSize = 64 << 10
	file, err := os.Open(path)
	if err != nil {
		return l, err
	}
	defer file.Close()
	if l.Size, err = file.Seek(0, io.SeekEnd); err != nil {
		return l, err
	}
	head, headErr := io.ReadAll(io.NewSectionReader(file, 0, endSize))
	tail, tailErr := io.ReadAll(io.NewSectionReader(file, max(0, l.Size-endSize), endSize))
	first, _, _ := bytes.Cut(head, []byte("\n"))
	header, _, err := journal.ParseMarker(first)
	if err = errors.Join(headErr, tailErr, err); err != nil {
		return l, fmt.Errorf("%s: %w", path, err)
	}
	if header == nil {
		return l, fmt.Errorf("%s: not a recording", path)
	}
	tail = bytes.TrimSpace(tail)
	_, l.Exit, _ = journal.ParseMarker(tail[bytes.LastIndexByte(tail, '\n')+1:])
	l.Header = *header
	if l.Stack == "" {
		l.Stack = firstStack(head, journal.EngineNamed(header.Engine))
	}
	return l, nil
}

var urnMember = regexp.MustCompile(`"urn": ?"([^"]+)`)

func firstStack(text []byte, engine entry.Engine) string {
	if match := urnMember.FindSubmatch(text); match != nil {
		return engine.StackOf(string(match[1]))
	}
	return ""
}
