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
}

// Exit is the last line of a recording whose command ended.
type Exit struct {
	Status int    `json:"status"`
	Result Result `json:"result"`
	// Ended is in Unix milliseconds.
	Ended int64 `json:"ended"`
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
		w.Header.Command = strings.Clone(w.Header.Command)
	}
	if w.Exit != nil {
		w.Exit.Result = Result(strings.Clone(string(w.Exit.Result)))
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
