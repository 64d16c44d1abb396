package pulumi

import (
	"bytes"
	"math"

	json "github.com/goccy/go-json"

	"stacktail/journal/entry"
	"stacktail/journal/internal/intern"
	"stacktail/journal/internal/spool"
)

// reading is what the readers of one series of inputs share.
type reading struct {
	keeper    entry.Keeper
	strings   intern.Table[string]
	providers intern.Table[*entry.Provider]
	// identities holds the first state that had each set of names and references. No one changes those fields.
	identities intern.Table[*entry.Resource]
	events     eventFollower
}

// NewReaders begins the reading of a series of inputs.
func (e Engine) NewReaders(s *spool.Spool) func() entry.Reader {
	shared := &reading{keeper: entry.Keeper{Engine: e, Spool: s}}
	return func() entry.Reader { return shared.newReader() }
}

func (shared *reading) newReader() *reader {
	return &reader{shared: shared, strings: intern.Strings{Shared: &shared.strings}}
}

// reader is an [entry.Reader]. It decodes without copying, which saves a sixth of the
// processor time of `check`, so a wire value's strings must go through strings to be kept.
type reader struct {
	shared  *reading
	strings intern.Strings
	// malformed is set when a part that is decoded late turns out to be.
	malformed bool

	// These are used again for each record.
	wire                    wireRecord
	operation               wireOperation
	state, operated, listed wireResource
	steps                   stepMemory
	identity                []byte
	dependencies            dependencyDecoder
	lastProvider            keptProvider
}

// wireRecord is the union of the members of Pulumi's streams, so that one pass
// over a record both tells its format and decodes it.
type wireRecord struct {
	Kind     int64         `json:"kind"`
	Sequence int64         `json:"sequence"`
	State    *wireResource `json:"state"`

	wireShipping
	wireDraft
	wireEvent
}

// absent is the value of a number that a record lacks. As pointers, these numbers would be allocated for each record.
const absent = math.MinInt64

// blankRecord is what a record is decoded over. It is never changed.
var blankRecord = wireRecord{
	Kind: absent, Sequence: absent, wireShipping: wireShipping{SequenceID: absent}, wireEvent: wireEvent{Timestamp: absent},
}

// unmarshal decodes into memory that it used for the record before, which would
// otherwise be most of the garbage of a journal.
func (c *reader) unmarshal(text []byte) (*wireRecord, error) {
	w := &c.wire
	c.operation = wireOperation{Resource: c.operated.emptied()}
	*w = blankRecord
	w.State, w.Operation = c.state.emptied(), &c.operation
	c.steps.offer(&w.wireEvent)
	err := json.UnmarshalOf(text, w, json.DecodeNoCopyString())
	c.steps.takeBackUnused(&w.wireEvent)
	if c.state.URN == "" {
		w.State = nil
	}
	if c.operation.Type == "" {
		w.Operation = nil
	}
	// What seems absent may be there, and lack the member that would show it.
	if w.Kind != absent && w.State == nil && w.Operation == nil && bytes.LastIndexByte(text, '{') > 0 {
		*w = blankRecord
		err = json.UnmarshalOf(text, w, json.DecodeNoCopyString())
	}
	return w, err
}

func (c *reader) Record(text []byte) (entry.Record, error) {
	w, err := c.unmarshal(text)
	isShipping, isDraft := w.SequenceID != absent, w.Sequence != absent && w.Kind != absent
	if err != nil || !isShipping && !isDraft && !w.isEvent() {
		return notAnEntry(text, err)
	}
	e := &entry.Entry{Raw: c.shared.keeper.Keep(text), Digest: entry.DigestOf(text)}
	switch {
	case isShipping:
		err = c.shipping(w, e)
	case isDraft:
		c.draft(w, e)
	default:
		err = c.event(w, e, text)
	}
	if c.lateError() != nil || err != nil || e.Seq < e.Format.FirstSequence {
		return nil, entry.ErrMalformed
	}
	if e.Format == eventFormat {
		return c.shared.events.follow(e, text, w.stamp()), nil
	}
	return withSensitive(e, text), nil
}

// notAnEntry takes the error from decoding text, which it does not pass on because that would quote the input.
func notAnEntry(text []byte, err error) (entry.Record, error) {
	if notice := identifyUnusable(text); notice != nil {
		return notice, nil
	}
	if err != nil {
		return nil, entry.ErrMalformed
	}
	return nil, entry.ErrUnrecognised
}
