package runs

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"stacktail/journal"
	"stacktail/journal/entry"
	"stacktail/journal/property"
	"stacktail/replay"
	"stacktail/replay/analysis"
	"stacktail/replay/words"
	"stacktail/report"
)

// Run is the summary of one recording.
type Run struct {
	report.Run
	Listing Listing
	// HasLessons and HasChanges spare the reading of details that say nothing.
	HasLessons, HasChanges bool
	// Renames lets a history find all the names of a resource before it reads any change.
	Renames []rename `json:",omitempty"`
	// Copies are the paths of the other recordings of the same run.
	Copies []string `json:"-"`

	// details is nil if they are in the index.
	details []byte
}

type rename struct{ From, To string }

// digest is all that the index keeps of a recording.
type digest struct {
	run     Run
	lessons []analysis.Lesson
	changes []report.Change
}

// replayOf reads a recording as far as the listing saw it. In one that is in progress, what has begun is still running.
func replayOf(listing Listing, inProgress bool, spool *journal.Spool) (*replay.History, error) {
	file, err := os.Open(listing.Path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var log journal.Log
	log.Open(listing.Path)
	decoder := journal.Decoder{Spool: spool}
	if err := decoder.Decode(io.LimitReader(file, listing.Size), log.Add); err != nil {
		return nil, fmt.Errorf("%s: %w", listing.Path, err)
	}
	if inProgress {
		log.Release()
	} else {
		log.Close()
	}
	return replay.New(&log), nil
}

func digestOf(listing Listing, inProgress bool) (d digest, err error) {
	spool := new(journal.Spool)
	defer spool.Close()
	h, err := replayOf(listing, inProgress, spool)
	if err != nil {
		return d, err
	}
	epoch, err := h.Epoch(0)
	if err != nil {
		return d, fmt.Errorf("%s: %w", listing.Path, err)
	}
	d.run = Run{Run: summarise(h.At(epoch.End), listing), Listing: listing}
	if listing.Exit != nil {
		d.run.Listing.Exit = &journal.Exit{Status: listing.Exit.Status} // Its texts have not been masked.
	}
	for _, epoch := range h.Epochs() {
		if !epoch.Preview {
			d.addEpoch(h.At(epoch.End))
		}
	}
	d.run.HasLessons, d.run.HasChanges = len(d.lessons) > 0, len(d.changes) > 0
	// Without the spool a change would lack its properties, and the index would keep it so.
	return d, spool.Err()
}

func summarise(m replay.Moment, listing Listing) report.Run {
	o := m.Overview()
	run := report.Run{
		ID: ID(listing.Path), File: listing.Path, Engine: m.Epoch.Terms().ID, Stack: cmp.Or(m.Stack(), listing.Stack),
		Command: listing.Command, Kind: words.Title(m.Epoch), Started: time.UnixMilli(listing.Started),
		Seconds: float64(m.Elapsed(time.Time{})) / 1000, Result: report.CutOff, Counts: report.CountsOf(o),
		NotRecreated: o.Count(replay.NotRecreated), Interrupted: o.Count(replay.Interrupted),
		Changes: changesInWords(o), Error: firstError(m), Commit: listing.Commit, Branch: listing.Branch,
	}
	if exit := listing.Exit; exit != nil {
		run.Result = cmp.Or(string(m.Result()), string(exit.Result), "ended")
	}
	if !m.Epoch.Timed {
		run.Seconds = 0
	}
	return run
}

func changesInWords(o *replay.Overview) string {
	var parts []string
	for _, total := range words.Totals(o) {
		if !total.Status.Quiet() {
			parts = append(parts, total.Text)
		}
	}
	return strings.Join(parts, ", ")
}

func firstError(m replay.Moment) string {
	for _, f := range m.Findings() {
		switch {
		case f.Severity != entry.Error:
		case f.Node != nil && f.Operation != nil && f.Operation.Error() != "":
			return f.Node.Name(m.Position) + ": " + m.History().Brief(f.Operation.Error())
		default:
			return m.History().Brief(f.What)
		}
	}
	if exit := m.Epoch.Exit; exit != nil {
		return m.History().Brief(exit.Error)
	}
	return ""
}

func (d *digest) addEpoch(m replay.Moment) {
	d.lessons = append(d.lessons, analysis.Lessons(m)...)
	for _, hop := range m.Renames() {
		d.run.Renames = append(d.run.Renames, rename{hop.From, hop.To})
		d.changes = append(d.changes, report.Change{
			URN: hop.To, Name: hop.ToName(), From: hop.From, Op: report.Rename, Status: replay.Succeeded.String(),
			What: words.Status(m, replay.Renamed) + " from " + hop.FromName(),
		})
	}
	o := m.Overview()
	for _, change := range analysis.Changes(m) {
		if change.Effect != replay.Renamed {
			d.changes = append(d.changes, describe(o, change))
		}
	}
}

func describe(o *replay.Overview, change analysis.Change) report.Change {
	node, op := change.Node, change.Operation
	described := report.Change{
		URN: node.URN(o.Position), Name: node.Name(o.Position), Op: words.Step(op), Status: o.Outcome(op).String(),
		What: words.Status(o.Moment, change.Effect), Properties: changedProperties(o.Moment, change),
	}
	switch {
	case o.Is(node, replay.NotRecreated):
		described.Status, described.What = replay.Errored.String(), words.Name(replay.NotRecreated)
	case o.Outcome(op) != replay.Succeeded:
		described.What = described.Op + " " + described.Status
	case o.Is(node, replay.OldCopy):
		described.What += ", " + words.Status(o.Moment, replay.OldCopy)
	}
	return described
}

// changedProperties is empty for a resource that is made or removed, where all of them would be listed.
func changedProperties(m replay.Moment, change analysis.Change) []string {
	op := change.Operation
	before := op.Before
	if before == nil && change.Effect == replay.Replaced && change.Removal != nil {
		before = change.Removal.Before
	}
	if before == nil || op.After == nil {
		return nil
	}
	c, err := entry.Compare(before, op.After)
	if err != nil {
		return nil
	}
	view := c.View(property.Options{Redactor: m.History().Redactor()})
	if op.Op == entry.Refresh && (c.OldOutputs != nil || c.NewOutputs != nil) {
		return view.ChangedPaths(c.OldOutputs, c.NewOutputs)
	}
	paths := view.ChangedPaths(c.OldInputs, c.NewInputs)
	// A secret that changed looks the same on both sides.
	for _, forced := range m.Forced(change.Node) {
		if !slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(path, forced) }) {
			paths = append(paths, forced)
		}
	}
	return paths
}
