package tofu

import (
	"strconv"
	"time"

	json "github.com/goccy/go-json"

	"stacktail/journal/entry"
	"stacktail/journal/internal/object"
)

const rightOrder = "; name the files in the order of the run: " +
	"the state before, the plan, the graph, the stream, the state after"

// chronology notices a plan or a state that is older than what was read before it, as when a
// shell's * sorts the files by name. To use it would show the past as the outcome.
type chronology struct {
	// applied is the time of the last line of an apply, in Unix milliseconds.
	applied int64
	lineage string
	serial  int64
}

// objection takes the members of a plan or a state, and returns nil if it comes in its turn and its history.
func (c *chronology) objection(members object.Object) (notice *entry.Notice) {
	var planned time.Time
	if json.Unmarshal(members.Get("timestamp"), &planned) == nil && planned.Unix() < c.applied/1000 {
		return entry.CannotUse("it is a plan from before the apply that was named before it" + rightOrder)
	}
	lineage := string(members.Get("lineage"))
	serial, err := strconv.ParseInt(string(members.Get("serial")), 10, 64)
	if err != nil {
		return nil
	}
	if lineage == c.lineage && serial < c.serial {
		return entry.CannotUse("it is an older state than one that was named before it" + rightOrder)
	}
	if lineage != c.lineage && c.lineage != "" {
		notice = mismatch(otherLineage)
	}
	c.lineage, c.serial = lineage, serial
	return notice
}
