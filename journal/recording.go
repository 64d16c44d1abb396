package journal

import (
	"bytes"
	"errors"
	"fmt"

	json "github.com/goccy/go-json"

	"stacktail/journal/entry"
	"stacktail/journal/internal/frame"
)

// recordingVersion is the newest version of the recording format that is
// understood, and the one that is written.
const recordingVersion = 2

// Header is the first line of a recording.
type Header = entry.Header

// Exit is the last line of a recording whose command ended.
type Exit = entry.Exit

// marker is one of the two lines that a recording adds to what its engine wrote.
type marker struct {
	Header *Header `json:"stacktail,omitempty"`
	Exit   *Exit   `json:"stacktailExit,omitempty"`
}

// markerReader is the [entry.Reader] of markers.
type markerReader struct{}

func (markerReader) Record(text []byte) (Record, error) {
	if !bytes.Contains(text, []byte(frame.HeaderMember)) {
		return nil, entry.ErrUnrecognised
	}
	var m marker
	err := json.Unmarshal(text, &m)
	switch {
	case m.Header != nil && m.Header.Version > recordingVersion:
		return nil, entry.Refusal(fmt.Sprintf(
			"it is a recording of format version %d, and this stacktail reads up to version %d; upgrade stacktail",
			m.Header.Version, recordingVersion))
	case err != nil:
		return nil, entry.ErrMalformed
	case m.Header != nil:
		return m.Header, nil
	case m.Exit != nil:
		m.Exit.Result = entry.ParseResult(string(m.Exit.Result))
		return m.Exit, nil
	default:
		return nil, entry.ErrUnrecognised
	}
}

func (markerReader) Document(string, byte) entry.Document { return nil }

func (markerReader) Text([]byte, func() []byte) Record { return nil }

// ParseMarker returns the header or the exit that a line of a recording holds.
// Both are nil for any other line. The error is for a recording that is too new.
func ParseMarker(line []byte) (*Header, *Exit, error) {
	record, err := markerReader{}.Record(line)
	if refusal, ok := errors.AsType[entry.Refusal](err); ok {
		return nil, nil, refusal
	}
	header, _ := record.(*Header)
	exit, _ := record.(*Exit)
	return header, exit, nil
}
