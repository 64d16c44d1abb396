package report

import (
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"stacktail/journal/plain"
	"stacktail/replay"
	"stacktail/replay/words"
)

// The results of a recording that has no exit.
const (
	Running = "running"
	CutOff  = "cut off"
)

// Run is a recorded run as it is listed.
type Run struct {
	ID     string `json:"id"`
	File   string `json:"file"`
	Engine string `json:"engine"`
	Stack  string `json:"stack"`
	// Command is the engine's verb, and Kind what came of it: an update that was declined is a preview.
	Command string    `json:"command"`
	Kind    string    `json:"kind"`
	Started time.Time `json:"started"`
	Seconds float64   `json:"seconds"`
	Result  string    `json:"result"`
	Counts  Counts    `json:"counts"`
	// NotRecreated counts the resources that it deleted and did not make again.
	NotRecreated int `json:"notRecreated"`
	// Interrupted counts those that have an operation left pending.
	Interrupted int `json:"interrupted"`
	// Changes are the counts in words, without what stayed as it was.
	Changes string `json:"changes"`
	// Error is the first one, masked and on one line.
	Error  string `json:"error"`
	Commit string `json:"commit"`
	Branch string `json:"branch"`
}

// Took is the length of the run.
func (r *Run) Took() time.Duration { return time.Duration(r.Seconds * float64(time.Second)) }

type listJSON struct {
	Runs []*Run `json:"runs"`
}

// ListJSON writes runs.
func ListJSON(w io.Writer, runs []*Run) error {
	return writeArchiveJSON(w, listJSON{append([]*Run{}, runs...)})
}

// List writes runs as a table of at most width columns. The more room it has, the more it says.
func List(w io.Writer, runs []*Run, width int, now time.Time) error {
	const leastStack, leastChanges, leastError = 12, 7, 20
	stack := newColumn("STACK", runs, func(r *Run) string { return cmp.Or(r.Stack, "-") })
	changes := newColumn("CHANGES", runs, func(r *Run) string { return cmp.Or(marks(r), "none") })
	columns := []*column{
		newColumn("ID", runs, func(r *Run) string { return r.ID }),
		stack,
		newColumn("KIND", runs, func(r *Run) string { return r.Kind }),
		newColumn("STARTED", runs, func(r *Run) string { return briefDate(r.Started, now) }),
		newColumn("TOOK", runs, func(r *Run) string { return plain.Duration(r.Took()) }),
		newColumn("RESULT", runs, func(r *Run) string { return r.Result }),
		changes,
	}
	spare := func() int { return width - widthOf(columns...) }
	stack.keepEnds(max(leastStack, stack.width+spare()))
	changes.width = max(leastChanges, changes.width+min(0, spare()))

	commit := newColumn("COMMIT", runs, func(r *Run) string { return shortCommit(r.Commit) })
	hasCommit := slices.ContainsFunc(runs, func(r *Run) bool { return r.Commit != "" })
	if hasCommit && spare() >= len(columnGap)+commit.width {
		columns = append(columns, commit)
	}
	hasError := slices.ContainsFunc(runs, func(r *Run) bool { return r.Error != "" })
	forError := 0
	if hasError && spare() >= len(columnGap)+leastError {
		forError = 3 * leastError
	}
	inWords := newColumn("CHANGES", runs, func(r *Run) string { return cmp.Or(r.Changes, "none") })
	if inWords.width-changes.width <= spare()-forError {
		*changes = *inWords
	}
	if forError > 0 {
		firstError := newColumn("ERROR", runs, func(r *Run) string { return r.Error })
		firstError.width = spare() - len(columnGap)
		columns = append(columns, firstError)
	}
	p := newPage(w)
	p.columns(columns...)
	return p.Flush()
}

// keepEnds narrows a column from the left, since it is the end of a stack's name that tells it from its siblings.
func (c *column) keepEnds(width int) {
	c.width = min(c.width, width)
	for i, cell := range c.cells {
		// A cut in the middle of a wide character leaves it whole, and takes another turn.
		for cut := ansi.StringWidth(cell) - c.width + 1; ansi.StringWidth(c.cells[i]) > c.width; cut++ {
			c.cells[i] = ansi.TruncateLeft(cell, cut, "…")
		}
	}
}

// keepEndsIfDistinct leaves a column as it is if narrowing it would make two of its cells alike.
func (c *column) keepEndsIfDistinct(width int) {
	distinct := func(cells []string) int { return len(slices.Compact(slices.Sorted(slices.Values(cells)))) }
	narrowed := column{slices.Clone(c.cells), c.width}
	narrowed.keepEnds(width)
	if distinct(narrowed.cells) == distinct(c.cells) {
		*c = narrowed
	}
}

func briefDate(t, now time.Time) string {
	const year = 365 * 24 * time.Hour
	if age := now.Sub(t); age > year*11/12 || age < -year/12 {
		return t.Local().Format(time.DateOnly)
	}
	return t.Local().Format("Jan _2 15:04")
}

// marks writes counts with the glyphs of the screen, the gravest first: "✖1 ±1 +3".
func marks(r *Run) string {
	c := r.Counts
	counts := map[replay.Status]int{
		replay.Failed: c.Failed, replay.Deleted: c.Deleted + r.NotRecreated,
		replay.Retained: c.Retained, replay.Replaced: c.Replaced,
		replay.Created: c.Created, replay.Gone: c.Gone, replay.Imported: c.Imported, replay.Updated: c.Updated,
		replay.Renamed: c.Renamed, replay.Drifted: c.Drifted, replay.Interrupted: r.Interrupted,
	}
	var parts []string
	for _, status := range replay.Statuses() {
		if counts[status] > 0 {
			parts = append(parts, words.Glyph(status)+strconv.Itoa(counts[status]))
		}
	}
	return strings.Join(parts, " ")
}
