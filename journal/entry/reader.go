package entry

import (
	"errors"

	"stacktail/journal/internal/object"
)

// Reader turns one engine's text into records. It is for use by one goroutine.
// Text may be read ahead, out of order and twice, so whatever depends on earlier
// records belongs in an [InOrder]. The text that it is given lasts only for the call.
type Reader interface {
	// Record reads one whole JSON object. The error is [ErrUnrecognised] for one
	// that is not the engine's or that is a document, [ErrMalformed] or a [Refusal].
	Record(text []byte) (Record, error)
	// Document returns a reader for an object that has this member, whose value
	// starts with the byte first. It returns nil if the member shows nothing.
	Document(member string, first byte) Document
	// Text reads what starts at a line that is not JSON, or returns nil.
	// nextLine gives the lines after it, and nil at the end of the input.
	Text(line []byte, nextLine func() []byte) Record
}

// Document reads a JSON object that may be too large to hold, one member at a time.
type Document interface {
	// Member consumes the value of a member from the stream, or reports that it has not.
	Member(name string, stream Stream) (consumed bool, err error)
	// Finish takes the members that were not consumed. Its errors are those of [Reader.Record].
	Finish(others object.Object) (Record, error)
}

// Stream is a JSON text that is read once. Each method consumes the next value.
type Stream interface {
	// Value returns the value's text, which lasts until the next call.
	Value() ([]byte, error)
	// Skip passes over a value of any size.
	Skip() error
	// Members calls read for each member of an object. read consumes the member's value.
	Members(read func(name string) error) error
	// Elements calls read for each element of an array. read consumes the element.
	Elements(read func(line int) error) error
	// AtHand consumes nothing. It returns the text after the last value as far as that has been read, and its position.
	AtHand() (text []byte, position int64)
	// PassElements is for use after an element. It consumes whole elements that are at hand, up to a position.
	PassElements(position int64)
	// Records reads an array whose elements are records of their own.
	Records() error
}

// The errors of a [Reader]. They never quote the text, which may hold a secret.
var (
	ErrUnrecognised = errors.New("it is JSON of another kind")
	ErrMalformed    = errors.New("a field is missing, out of range or of the wrong type")
)

// MalformedAt is [ErrMalformed] for a line that the stream has passed.
type MalformedAt struct{ Line int }

func (MalformedAt) Error() string { return ErrMalformed.Error() }

// Refusal is an error that ends the reading of an input, unlike a bad record.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// MaxResources is the most resources that one state or plan may have.
const MaxResources = 1_000_000

// ErrTooManyResources is the error for a state that has more.
const ErrTooManyResources Refusal = "it has a state of more than the limit of 1000000 resources"
