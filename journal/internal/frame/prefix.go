package frame

import (
	"bufio"
	"bytes"
	"errors"
	"regexp"
	"strings"
	"sync"
)

// linePrefix matches what CI systems and container runtimes put before each line
// of a log: a time, a job and a step between tabs, a service and a bar, a tag in brackets,
// or the time, stream and program that Terragrunt gives. Any of them may be in colour.
var linePrefix = sync.OnceValue(func() *regexp.Regexp {
	const (
		colour  = `(?:\x1b\[[\d;]*m)*`
		time    = `\[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d[\d.,]*(?:Z|[+-]\d\d:?\d\d)?\]?(?: (?:stdout|stderr) [FP]| \d\d[OE]\+?)?`
		step    = `[^\t{\[" ][^\t{"]*\t[^\t{"]+\t(?:\x{feff})?` + time
		service = `[\w.-]+ +\|`
		tag     = `\[[\w:./ -]+\]`
		wrapper = `\d\d:\d\d:\d\d\.\d+` + colour + ` ` + colour + `STD(?:OUT|ERR)[^{}"]*? ` + colour + `\w+:`
	)
	anyPrefix := strings.Join([]string{step, time, service, tag, wrapper}, "|")
	return regexp.MustCompile(`^(?:` + colour + `(?:` + anyPrefix + `)` + colour + `(?: |\r?$)` + colour + `)+`)
})

// unprefixed gives a text without the prefixes of its lines. A text that starts
// as JSON has none, and is passed through untouched.
type unprefixed struct {
	source  *bufio.Reader
	decided bool
	isJSON  bool
	// pending is the rest of the current line, and inLine is true if more of that line is still to be read.
	pending []byte
	inLine  bool
	err     error
}

func (u *unprefixed) Read(p []byte) (n int, err error) {
	if !u.decided {
		start, _ := u.source.Peek(2) // An error here is met again by the read.
		u.decided = true
		u.isJSON = len(start) < 2 || start[0] == '{' || start[0] == '[' && bytes.ContainsAny(start[1:], "{]\r\n \t")
	}
	if u.isJSON {
		return u.source.Read(p)
	}
	// It waits at most once, and goes on for as long as whole lines are at hand.
	for n < len(p) && (len(u.pending) > 0 || u.err == nil && (n == 0 || u.hasLine())) {
		if len(u.pending) == 0 {
			u.nextLine()
		}
		copied := copy(p[n:], u.pending)
		n, u.pending = n+copied, u.pending[copied:]
	}
	if len(u.pending) == 0 {
		err = u.err
	}
	return n, err
}

func (u *unprefixed) hasLine() bool {
	buffered, _ := u.source.Peek(u.source.Buffered())
	return bytes.IndexByte(buffered, '\n') >= 0
}

func (u *unprefixed) nextLine() {
	const longestPrefix = 300
	line, err := u.source.ReadSlice('\n')
	if !u.inLine && len(line) > 0 && line[0] != '{' {
		head := bytes.TrimRight(line[:min(len(line), longestPrefix)], "\r\n")
		line = line[len(linePrefix().Find(head)):]
	}
	u.pending, u.inLine = line, errors.Is(err, bufio.ErrBufferFull)
	if !u.inLine {
		u.err = err
	}
}
