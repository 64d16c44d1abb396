package journal

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"stacktail/journal/entry"
	"stacktail/journal/internal/frame"
	"stacktail/journal/internal/spool"
	"stacktail/journal/property"
)

// Record is one thing that a [Decoder] found, for a [Log] to take.
type Record = entry.Record

// Spool keeps the bytes of records off the heap, in a private temporary file, so
// that they outlive a truncation of their source. The zero value is ready. A nil
// *Spool keeps nothing, which is faster when no one will look at properties.
type Spool = spool.Spool

// Input is one file or pipe, with the name that messages call it by.
type Input struct {
	Name   string
	Reader io.Reader
}

// ErrNothingRecognised is the error for input that has text but no record.
var ErrNothingRecognised = errors.New("not " + readableInputs() + ", nor a stacktail recording")

// unusableError is [ErrNothingRecognised] for input that can be named.
type unusableError string

func (e unusableError) Error() string { return string(e) }

func (unusableError) Is(target error) bool { return target == ErrNothingRecognised }

// ErrEmpty is the error for input that ends without any text.
var ErrEmpty = errors.New("holds no records")

func readableInputs() string {
	var inputs []string
	for _, engine := range engines {
		inputs = append(inputs, engine.Terms().Inputs)
	}
	return strings.Join(slices.Compact(inputs), ", nor ")
}

// Decoder turns bytes into records. The inputs of one [Log] should share a
// Decoder, which takes less memory and lets each be read in the light of those
// before it. The zero value is ready, and keeps no properties. It is for use by one goroutine.
type Decoder struct {
	// Spool keeps the bytes of the records.
	Spool *Spool

	// newReader holds a function for each engine, once the first input is read.
	newReader []func() entry.Reader
	// lineReaders are those of [Decoder.Entry].
	lineReaders frame.Readers
}

func (d *Decoder) newReaders() frame.Readers {
	if d.newReader == nil {
		for _, engine := range engines {
			if newReader := engine.NewReaders(d.Spool); newReader != nil {
				d.newReader = append(d.newReader, newReader)
			}
		}
	}
	var readers frame.Readers
	for _, newReader := range d.newReader {
		readers = append(readers, newReader())
	}
	return append(readers, changeReader{readers}, markerReader{})
}

// Decode reads r to its end and passes the records to emit in batches, each
// before any read that may wait. Damaged text becomes a record too, and
// reading goes on. The error is that of r, or names a limit that was passed,
// or is [ErrNothingRecognised].
func (d *Decoder) Decode(r io.Reader, emit func([]Record)) error {
	err := frame.Scan(r, d.newReaders, emit)
	switch unrecognised, ok := errors.AsType[frame.Unrecognised](err); {
	case !ok:
		return err
	case unrecognised.First != nil && unrecognised.First.Kind == entry.Unusable:
		return unusableError(unrecognised.First.Reason)
	case unrecognised.First != nil && unrecognised.First.Kind == entry.PrintedError:
		return unusableError("it holds no records, and says: " + property.MaskCredentials(unrecognised.First.Reason))
	case unrecognised.First != nil:
		first := unrecognised.First
		return unusableError(fmt.Sprintf("nothing in it can be read; at line %d, %s", first.Line, first.Reason))
	default:
		return ErrNothingRecognised
	}
}

// Entry returns the last entry that one line gives, or nil.
func (d *Decoder) Entry(line []byte) (last *entry.Entry) {
	if d.lineReaders == nil {
		d.lineReaders = d.newReaders()
	}
	record, _ := d.lineReaders.Record(line) // A line that is no record has no entry.
	entry.Unfold(record, func(record Record) {
		if e, ok := record.(*entry.Entry); ok {
			last = e
		}
	})
	return last
}
