package report

import (
	"cmp"
	"io"
	"slices"
	"time"

	"stacktail/journal/plain"
)

// Rename is the Op of a change that gave a resource another URN.
const Rename = "rename"

// Change is what one recorded run did to one resource.
type Change struct {
	Run *Run `json:"-"`
	// URN and Name are the resource's after the run. From is its URN before a [Rename].
	URN, Name, From string
	Op, Status      string
	// What is the change in words: "updated", "update failed", "renamed from uploads".
	What       string
	Properties []string
}

// Lineage is the changes of one resource through its renames, oldest first.
type Lineage struct {
	// URN is the last that it had.
	URN     string
	Changes []Change
}

// History writes a table for each resource.
func History(w io.Writer, lineages []*Lineage) error {
	const mostProperties = 8
	p := newPage(w)
	for i, lineage := range lineages {
		if i > 0 {
			p.line()
		}
		changes := lineage.Changes
		p.line(lineage.URN)
		columns := []*column{
			newColumn("STARTED", changes, func(c Change) string { return dateAndTime(c.Run.Started) }),
			newColumn("RUN", changes, func(c Change) string { return c.Run.ID }),
			newColumn("COMMIT", changes, func(c Change) string { return cmp.Or(shortCommit(c.Run.Commit), "-") }),
			newColumn("NAME", changes, func(c Change) string { return c.Name }),
			newColumn("CHANGE", changes, func(c Change) string {
				if len(c.Properties) == 0 {
					return c.What
				}
				property := func(i int) string { return c.Properties[i] }
				return c.What + ": " + plain.Some(len(c.Properties), mostProperties, property)
			}),
		}
		p.columns(columns...)
	}
	return p.Flush()
}

type historyJSON struct {
	Changes []changeJSON `json:"changes"`
}

type changeJSON struct {
	Run        string    `json:"run"`
	Started    time.Time `json:"started"`
	Stack      string    `json:"stack"`
	Commit     string    `json:"commit"`
	URN        string    `json:"urn"`
	From       string    `json:"from,omitempty"`
	Op         string    `json:"op"`
	Status     string    `json:"status"`
	Properties []string  `json:"properties"`
}

// HistoryJSON writes the changes of all the resources in one list, oldest first.
func HistoryJSON(w io.Writer, lineages []*Lineage) error {
	var changes []Change
	for _, lineage := range lineages {
		changes = append(changes, lineage.Changes...)
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return a.Run.Started.Compare(b.Run.Started) })
	return writeArchiveJSON(w, historyJSON{each(changes, func(c Change) changeJSON {
		return changeJSON{
			Run: c.Run.ID, Started: c.Run.Started, Stack: c.Run.Stack, Commit: c.Run.Commit,
			URN: c.URN, From: c.From, Op: c.Op, Status: c.Status, Properties: append([]string{}, c.Properties...),
		}
	})})
}
