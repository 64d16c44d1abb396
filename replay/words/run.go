package words

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"stacktail/journal/entry"
	"stacktail/journal/plain"
	"stacktail/replay"
	"stacktail/replay/analysis"
)

// Title says what kind of run an epoch is: "preview", "update", "destroy" or "journal".
func Title(p *replay.Epoch) string {
	terms := p.Terms()
	switch {
	case p.Preview:
		return terms.Preview
	case p.Header != nil && p.Header.Command != terms.UpdateCommand:
		return cmp.Or(p.Header.Command, terms.Update)
	case p.Command != "":
		return p.Command
	case p.Header == nil && p.Format.StatesItsPlan && !p.HasOperations():
		return "run" // Until it does something, a preview and an update look alike.
	case p.Header != nil || p.Format.Narrated:
		return terms.Update
	case p.Format.Inferred:
		return "changes"
	case p.Graph != nil && p.Base() == nil && p.Entries() == 0:
		return "graph"
	default:
		return p.Format.Name
	}
}

// Length writes a length in the epoch's unit.
func Length(p *replay.Epoch, t replay.Ticks) string {
	length, resolution := time.Duration(t)*time.Millisecond, p.Resolution()
	switch {
	case !p.Timed:
		return plain.Count(int(t), "entry", "entries")
	case resolution == 0:
		return plain.Duration(length)
	case length < resolution:
		return "under " + plain.Duration(resolution)
	default:
		return "about " + plain.Duration(length.Round(time.Second))
	}
}

// RunLength is the [Length] of a whole run, whose start and end are known more exactly than the times of its steps.
func RunLength(p *replay.Epoch, t replay.Ticks) string {
	if length := time.Duration(t) * time.Millisecond; p.Timed && p.Resolution() > 0 && length >= time.Second {
		return "about " + plain.Duration(length.Round(time.Second))
	}
	return Length(p, t)
}

// Outcome says how the run stands, and how long it has taken: "failed after 6s".
func Outcome(o *replay.Overview, elapsed replay.Ticks) string {
	p, state := o.Epoch, string(o.Result())
	switch {
	case p.NeverBegan() && o.Closed() && len(o.Operations()) == 0 && p.Exit.Status != 0:
		return fmt.Sprintf("%s: %s exited with status %d before it began", state, p.Terms().Title, p.Exit.Status)
	case p.NeverBegan() && o.Closed():
		return state + ", and its steps were not recorded"
	case p.Entries() == 0 && p.Base() != nil && len(p.Base().Resources) == 0:
		return "is empty"
	case p.Entries() == 0 && (p.Base() != nil || p.Graph != nil):
		return "on its own, without a run"
	case p.Entries() == 0:
		return "has no entries"
	case p.Format.Inferred && p.Header == nil && o.Closed():
		return "between the states"
	case p.Format.Inferred && p.Header == nil:
		return "so far"
	case o.Result() == entry.Failed && o.Count(replay.Failed) == 0 && o.Count(replay.Awaited) > 0:
		state = "stopped to await its provider"
	case o.Closed():
		state = cmp.Or(state, "stops")
	}
	if p.Format.Narrated && !p.Timed {
		return cmp.Or(state, "in progress")
	}
	return cmp.Or(state, "in progress") + " after " + RunLength(p, elapsed)
}

// Total is one of a run's counts.
type Total struct {
	Status replay.Status
	// Text is the count with its words: "3 created".
	Text string
}

// Totals lists the counts that are not zero, the gravest first.
func Totals(o *replay.Overview) (totals []Total) {
	oldCopy := o.Epoch.Terms().OldCopy
	for _, status := range replay.Statuses() {
		count, name := o.Count(status), Status(o.Moment, status)
		switch {
		case count == 0:
			continue
		case status == replay.NotRecreated:
			name = "deleted and not recreated" // A comma would read as the next count.
		case status == replay.OldCopy:
			name = "with " + WithArticle(oldCopy)
		case status == replay.CleanedUp && count > 1:
			name = strings.Replace(name, oldCopy, o.Epoch.Terms().OldCopies, 1)
		}
		totals = append(totals, Total{status, fmt.Sprintf("%d %s", count, name)})
	}
	return totals
}

// Tally joins the totals into one phrase.
func Tally(o *replay.Overview) string {
	var parts []string
	for _, total := range Totals(o) {
		parts = append(parts, total.Text)
	}
	return cmp.Or(strings.Join(parts, ", "), "no resources")
}

// Load says how busy the run was: "At most 8 operations ran at once; idle for 3s".
func Load(t *analysis.Timing) string {
	load := "At most " + plain.Count(t.Concurrency(1)[0], "operation", "operations") + " ran at once"
	if idle := t.IdleTotal(); idle > 0 {
		load += "; idle for " + Length(t.Epoch, idle)
	}
	return load
}

// Place says where an entry is. It speaks of epochs only where nothing plainer
// tells them apart: "entry 7", "update, entry 7" or "epoch 3, entry 7".
func Place(h *replay.History, epoch int, sequence int64) string {
	return strings.TrimPrefix(fmt.Sprintf("%s, entry %d", EpochName(h, epoch), sequence), ", ")
}

// EpochName is "" for the only epoch, and the title for a preview and the update that follows it.
func EpochName(h *replay.History, number int) string {
	switch epochs := h.Epochs(); {
	case len(epochs) == 1 || number < 1:
		return ""
	case len(epochs) == 2 && epochs[0].Preview && !epochs[1].Preview && epochs[1].Format.Narrated:
		return Title(epochs[number-1])
	default:
		return fmt.Sprint("epoch ", number)
	}
}
