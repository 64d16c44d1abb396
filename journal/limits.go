package journal

import (
	"errors"
	"fmt"
)

// Limits on input. Each is far above what a real stack produces.
const (
	// maxRecord bounds an entry, an event, a line, or one resource of an export.
	maxRecord = 128 << 20
	// maxDepth is the JSON library's limit.
	maxDepth        = 10_000
	maxDecompressed = 2 << 30
	maxBadLines     = 1_000_000
	maxResources    = 1_000_000
	maxRecords      = 2_000_000
	// maxReread bounds the text that is read again because what began on an earlier line never closed.
	maxReread = 256 << 20
)

// refusal is an error that ends the reading of an input, unlike a bad record.
type refusal string

func (r refusal) Error() string { return string(r) }

func isRefusal(err error) bool {
	_, ok := errors.AsType[refusal](err)
	return ok
}

func recordTooLarge(line int) error {
	return refusal(fmt.Sprintf("the record at line %d is larger than the limit of %d MiB", line, maxRecord>>20))
}

func nestedTooDeep(line int) error {
	return refusal(fmt.Sprintf("the record at line %d is nested deeper than the limit of %d levels", line, maxDepth))
}

func decompressedTooLarge() error {
	return refusal(fmt.Sprintf("it decompresses to more than the limit of %d GiB", maxDecompressed>>30))
}

func tooManyBadLines() error {
	return refusal(fmt.Sprintf("it has more than the limit of %d lines that are not records", maxBadLines))
}

func tooManyResources() error {
	return refusal(fmt.Sprintf("it has a state of more than the limit of %d resources", maxResources))
}

func tooManyRecords() error {
	return refusal(fmt.Sprintf("it has more than the limit of %d records", maxRecords))
}

func tooDamaged(line int) error {
	return refusal(fmt.Sprintf("too many lines up to line %d begin a record that never ends", line))
}

// ErrNothingRecognised is the error for input that has text but no record.
var ErrNothingRecognised error = refusal("not a Pulumi journal, event log or stack export, nor a stacktail recording")

// ErrEmpty is the error for input that ends without any text.
var ErrEmpty error = refusal("holds no records")
