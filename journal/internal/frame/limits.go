package frame

import (
	"errors"
	"fmt"

	"stacktail/journal/entry"
)

// Limits on input. Each is far above what a real stack produces.
const (
	// maxRecord bounds an entry, an event, a line, or one resource of an export.
	maxRecord = 128 << 20
	// maxDepth is the JSON library's limit.
	maxDepth        = 10_000
	maxDecompressed = 2 << 30
	maxBadLines     = 1_000_000
	maxRecords      = 2_000_000
	// maxReread bounds the text that is read again because what began on an earlier line never closed.
	maxReread = 256 << 20
)

func refusal(format string, figures ...any) error {
	return entry.Refusal(fmt.Sprintf(format, figures...))
}

func isRefusal(err error) bool {
	_, ok := errors.AsType[entry.Refusal](err)
	return ok
}

func recordTooLarge(line int) error {
	return refusal("the record at line %d is larger than the limit of %d MiB", line, maxRecord>>20)
}

func nestedTooDeep(line int) error {
	return refusal("the record at line %d is nested deeper than the limit of %d levels", line, maxDepth)
}

func decompressedTooLarge() error {
	return refusal("it decompresses to more than the limit of %d GiB", maxDecompressed>>30)
}

func tooManyBadLines() error {
	return refusal("it has more than the limit of %d lines that are not records", maxBadLines)
}

func tooManyRecords() error {
	return refusal("it has more than the limit of %d records besides lines of output", maxRecords)
}

func tooDamaged(line int) error {
	return refusal("too many lines up to line %d begin a record that never ends", line)
}
