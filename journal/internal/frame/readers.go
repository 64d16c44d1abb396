package frame

import (
	"bytes"
	"errors"

	"stacktail/journal/entry"
	"stacktail/journal/internal/object"
)

// Readers holds a reader for each engine. The first that recognises a text takes it.
type Readers []entry.Reader

// Record is [entry.Reader.Record] for all of them.
func (all Readers) Record(text []byte) (entry.Record, error) {
	verdict := entry.ErrUnrecognised
	for _, reader := range all {
		record, err := reader.Record(text)
		if err == nil || isRefusal(err) {
			return record, err
		}
		// What is malformed to one engine may be another's record.
		if !errors.Is(err, entry.ErrUnrecognised) {
			verdict = err
		}
	}
	return nil, verdict
}

// line reads a line that is one record, and is not indented.
func (all Readers) line(text []byte) (entry.Record, error) {
	if text[0] != '{' {
		return nil, entry.ErrUnrecognised
	}
	return all.Record(bytes.TrimRight(text, object.WhiteSpace))
}

func (all Readers) document(member string, first byte) entry.Document {
	for _, reader := range all {
		if document := reader.Document(member, first); document != nil {
			return document
		}
	}
	return nil
}

func (all Readers) text(line []byte, nextLine func() []byte) entry.Record {
	for _, reader := range all {
		if record := reader.Text(line, nextLine); record != nil {
			return record
		}
	}
	return nil
}
