package journal

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
)

// recordingVersion is the newest version of the recording format that is
// understood, and the one that is written.
const recordingVersion = 1

// Header is the first line of a recording.
type Header struct {
	Version int64 `json:"version"`
	// Command is Pulumi's verb, such as "up", without any argument.
	Command string `json:"command"`
	// Started is in Unix milliseconds.
	Started int64 `json:"started"`
	// Engine names the tool that ran. It is empty in the earliest recordings.
	Engine string `json:"engine,omitempty"`
	// Stack names what was deployed, where the recorder knew that at the start.
	Stack string `json:"stack,omitempty"`
	// Commit and Branch are those of the git checkout that was deployed, if there was one.
	Commit string `json:"commit,omitempty"`
	Branch string `json:"branch,omitempty"`
}

// Exit is the last line of a recording whose command ended.
type Exit struct {
	Status int    `json:"status"`
	Result Result `json:"result"`
	// Ended is in Unix milliseconds.
	Ended int64 `json:"ended"`
	// Error is what a command that failed printed outside its events, where the recorder saw it.
	Error string `json:"error,omitempty"`
	// Lost says why events are missing, where the recorder knows that some are.
	Lost string `json:"lost,omitempty"`
}

const (
	headerMember = "stacktail"
	exitMember   = "stacktailExit"
)

type wireRecording struct {
	Header *Header `json:"stacktail"`
	Exit   *Exit   `json:"stacktailExit"`
}

func (w wireRecording) recordingRecord() Record {
	if w.Header != nil {
		for _, s := range []*string{&w.Header.Command, &w.Header.Engine, &w.Header.Stack, &w.Header.Commit, &w.Header.Branch} {
			*s = strings.Clone(*s)
		}
	}
	if w.Exit != nil {
		w.Exit.Result = Result(strings.Clone(string(w.Exit.Result)))
		w.Exit.Error, w.Exit.Lost = strings.Clone(w.Exit.Error), strings.Clone(w.Exit.Lost)
	}
	return Record{other: &otherRecord{header: w.Header, exit: w.Exit}}
}

// ParseMarker returns the header or the exit that a line of a recording holds.
// Both are nil for any other line.
func ParseMarker(line []byte) (*Header, *Exit, error) {
	record, err := new(Decoder).converter().decodeRecord(line, true)
	if isRefusal(err) {
		return nil, nil, err
	}
	other := cmp.Or(record.other, &otherRecord{})
	return other.header, other.exit, nil
}

// isCutHeader reports whether text is what is left of a recording that was cut
// off inside its first line.
func isCutHeader(text []byte) bool {
	start := []byte(`{"` + headerMember + `":`)
	return bytes.HasPrefix(text, start) || bytes.HasPrefix(start, text)
}

func newerRecording(version int64) error {
	return refusal(fmt.Sprintf("it is a recording of format version %d, and this stacktail reads up to version %d; upgrade stacktail",
		version, recordingVersion))
}
