package journal

import (
	"bytes"
	"errors"

	json "github.com/goccy/go-json"
	"github.com/zeebo/xxh3"

	"stacktail/journal/property"
)

// Record is one thing that a [Decoder] found, for a [Log] to take.
type Record struct {
	entry  *Entry
	notice *Notice
	// other is nil for most records, of which there are many.
	other *otherRecord
}

type otherRecord struct {
	snapshot *Snapshot
	header   *Header
	exit     *Exit
	// secrets are the values of secrets that the record holds in plain text.
	secrets []string
	// echoes are the masked values of a failed step, which its error may repeat.
	echoes []string
}

// IsFlaw reports whether the record stands for text that could not be read.
func (r Record) IsFlaw() bool { return r.notice != nil }

// wireRecord is the union of the formats' members, so that one pass over a
// record both tells its format and decodes it.
type wireRecord struct {
	Kind     *int64        `json:"kind"`
	Sequence *int64        `json:"sequence"`
	State    *wireResource `json:"state"`

	wireShipping
	wireDraft
	wireEvent
	wireRecording

	// Members of containers, which are streamed instead.
	Deployment json.RawMessage `json:"deployment"`
	Checkpoint json.RawMessage `json:"checkpoint"`
	Entries    json.RawMessage `json:"entries"`
	Events     json.RawMessage `json:"events"`

	// Members of the preview digest that `pulumi up --json` prints first.
	Steps         json.RawMessage `json:"steps"`
	ChangeSummary json.RawMessage `json:"changeSummary"`
	Duration      json.RawMessage `json:"duration"`
	Diagnostics   json.RawMessage `json:"diagnostics"`
}

func (w *wireRecord) isContainer() bool {
	return w.Deployment != nil || w.Checkpoint != nil || w.Entries != nil || w.Events != nil
}

func (w *wireRecord) isDigest() bool {
	return w.Steps != nil || w.ChangeSummary != nil || w.Duration != nil || w.Diagnostics != nil
}

var (
	errUnrecognised = errors.New("it is JSON of another kind")
	errMalformed    = errors.New("a field is missing, out of range or of the wrong type")
	errContainer    = errors.New("holds other records")
)

// unmarshal decodes into memory that it used for the record before, which would
// otherwise be most of the garbage of a journal.
func (c *converter) unmarshal(text []byte) (*wireRecord, error) {
	w := &c.wire
	c.operation = wireOperation{Resource: c.operated.emptied()}
	*w = wireRecord{State: c.state.emptied(), wireShipping: wireShipping{Operation: &c.operation}}
	err := json.UnmarshalOf(text, w, json.DecodeNoCopyString())
	if c.state.URN == "" {
		w.State = nil
	}
	if c.operation.Type == "" {
		w.Operation = nil
	}
	// What seems absent may be there, and lack the member that would show it.
	if w.Kind != nil && w.State == nil && w.Operation == nil && bytes.LastIndexByte(text, '{') > 0 {
		*w = wireRecord{}
		err = json.UnmarshalOf(text, w, json.DecodeNoCopyString())
	}
	return w, err
}

// decodeRecord reads one JSON object. With flat set, it fails on one that may
// hold other records. The result is empty for a record that is meant to be skipped.
func (c *converter) decodeRecord(text []byte, flat bool) (Record, error) {
	w, err := c.unmarshal(text)
	if w.Header != nil && w.Header.Version > recordingVersion {
		return Record{}, newerRecording(w.Header.Version)
	}
	if err != nil {
		return Record{}, errMalformed // The library's message would quote the input.
	}
	if flat && w.isContainer() {
		return Record{}, errContainer
	}
	var convert func(*wireRecord, *Entry) error
	switch {
	case w.Header != nil || w.Exit != nil:
		return w.recordingRecord(), nil
	case w.SequenceID != nil:
		convert = c.shipping
	case w.Sequence != nil && w.Kind != nil:
		convert = c.draft
	case w.isEvent():
		convert = func(w *wireRecord, e *Entry) error { return c.event(w, e, text) }
	case w.isDigest():
		return Record{}, nil
	default:
		return Record{}, errUnrecognised
	}
	e := &Entry{raw: c.spool.keep(text), digest: digest(text)}
	if err := convert(w, e); c.lateError() != nil || err != nil || e.Seq < e.Format.FirstSequence() {
		return Record{}, errMalformed
	}
	other := otherRecord{secrets: plaintextSecrets(text)}
	if e.Kind == Failure || e.Partial || e.State != nil && e.State.InitError() != "" {
		other.echoes = property.Parse(text).Masked()
	}
	if len(other.secrets)+len(other.echoes) > 0 {
		return Record{entry: e, other: new(other)}, nil
	}
	return Record{entry: e}, nil
}

// digest tells a resend from a restart. It ignores the layout of a record, which shows at its first member.
func digest(text []byte) uint64 {
	var compact bytes.Buffer
	if start := text[:min(len(text), bytes.IndexByte(text, ':')+2)]; bytes.ContainsAny(start, " \t\r\n") && json.Compact(&compact, text) == nil {
		text = compact.Bytes()
	}
	return xxh3.Hash(text)
}

// Entry returns the entry or event that one line holds, or nil.
func (d *Decoder) Entry(line []byte) *Entry {
	if d.single == nil {
		d.single = d.converter()
	}
	record, _ := d.single.decodeRecord(line, true)
	return record.entry
}

func (e *Entry) setUnknown(what string) {
	e.Kind, e.Detail = Unknown, &Detail{Text: what}
}
