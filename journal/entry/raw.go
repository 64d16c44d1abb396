package entry

import (
	"errors"

	"stacktail/journal/internal/spool"
)

// Keeper puts the records of one engine in a spool.
type Keeper struct {
	Engine Engine
	// Spool is nil if nothing is to be kept.
	Spool *spool.Spool
}

// Keep copies a record into the spool.
func (k *Keeper) Keep(record []byte) Raw {
	return Raw{keeper: k, offset: k.Spool.Keep(record), size: int32(len(record))}
}

// Raw locates the bytes of a record. The zero value stands for a record that does not exist.
type Raw struct {
	keeper *Keeper
	offset int64
	size   int32
	// Part says, in the engine's own terms, which value in the record is meant.
	Part Part
}

// Part is a place inside a record. The zero value is the whole record.
type Part uint8

// At returns the location of a part of the same record.
func (r Raw) At(part Part) Raw {
	r.Part = part
	return r
}

// Exists is false for the zero value.
func (r Raw) Exists() bool { return r.keeper != nil }

// Size is the length of the record in bytes.
func (r Raw) Size() int { return int(r.size) }

var errNotKept = errors.New("the input was read without a spool")

// Record reads the whole record as it was kept, secrets included. The result may use the memory of scratch.
func (r Raw) Record(scratch []byte) ([]byte, error) {
	if r.keeper == nil || r.keeper.Spool == nil {
		return nil, errNotKept
	}
	if cap(scratch) < r.Size() {
		scratch = make([]byte, r.size)
	}
	record := scratch[:r.size]
	return record, r.keeper.Spool.ReadAt(record, r.offset)
}
