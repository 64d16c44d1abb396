package report

import (
	"io"
	"slices"
	"sort"
	"time"

	"stacktail/replay"
	"stacktail/replay/analysis"
)

type traceJSON struct {
	Events []traceEvent `json:"traceEvents"`
	Unit   string       `json:"displayTimeUnit"`
}

type traceEvent struct {
	Name     string    `json:"name"`
	Category string    `json:"cat,omitempty"`
	Phase    string    `json:"ph"`
	Time     int64     `json:"ts"`
	Duration int64     `json:"dur"`
	Process  int       `json:"pid"`
	Thread   int       `json:"tid"`
	Args     traceArgs `json:"args"`
}

type traceArgs struct {
	Name     string `json:"name,omitempty"`
	URN      string `json:"urn,omitempty"`
	Status   string `json:"status,omitempty"`
	Error    string `json:"error,omitempty"`
	Critical bool   `json:"criticalPath,omitempty"`
}

// Trace writes the operations in Chrome's trace format, which Perfetto opens.
// The critical path has the first track. In a journal an entry is drawn as a millisecond.
func Trace(w io.Writer, m replay.Moment) error {
	const microseconds = 1000
	t := analysis.Time(m, time.Time{})
	title := heading(m)
	if !m.Epoch.Timed {
		title += " (no clock: 1 ms is one entry)"
	}
	events := []traceEvent{
		{Name: "process_name", Phase: "M", Process: 1, Args: traceArgs{Name: title}},
		{Name: "thread_name", Phase: "M", Process: 1, Thread: criticalTrack, Args: traceArgs{Name: "critical path"}},
	}
	critical := make(map[*replay.Operation]bool, len(t.CriticalPath))
	for _, op := range t.CriticalPath {
		critical[op] = true
	}
	var tracks tracks
	for _, op := range t.Operations {
		from, to := t.Extent(op, t.Elapsed)
		event := traceEvent{
			Name: op.Name() + " " + op.Node.Name(m.Position), Category: op.Name(), Phase: "X",
			Time: int64(from) * microseconds, Duration: int64(to-from) * microseconds,
			Process: 1, Thread: criticalTrack,
			Args: traceArgs{URN: op.Node.URN(m.Position), Status: m.Outcome(op).String(), Critical: critical[op]},
		}
		if m.Outcome(op) == replay.Errored {
			event.Args.Error = op.Error()
		}
		if !critical[op] {
			event.Thread = tracks.take(from, to)
		}
		events = append(events, event)
	}
	return writeJSON(w, traceJSON{events, "ms"})
}

const criticalTrack = 1

// tracks hands out the other tracks, since slices on one track must not
// overlap. It is sorted by when each is free.
type tracks []track

type track struct {
	id   int
	free replay.Ticks
}

func (t *tracks) take(from, to replay.Ticks) int {
	id := criticalTrack + 1 + len(*t)
	if len(*t) > 0 && (*t)[0].free <= from {
		id, *t = (*t)[0].id, (*t)[1:]
	}
	at := sort.Search(len(*t), func(i int) bool { return (*t)[i].free > to })
	*t = slices.Insert(*t, at, track{id, to})
	return id
}
