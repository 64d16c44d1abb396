package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"stacktail/journal/entry"
	"stacktail/journal/plain"
	"stacktail/replay"
	"stacktail/replay/live"
	"stacktail/replay/words"
	"stacktail/tui/draw"
)

// herald tells a person who has looked away how the newest run stands, wherever the view is: in
// the window's title, and with the bell and a notification at its first failure and at its end.
type herald struct {
	title string
	// newest is the last position that has been observed, or nil.
	newest *replay.Overview
	// isListening is false until all that was there at the start has been read. None of that is news.
	isListening bool
	// failed and ended are the numbers of the last epochs that are known to have done so.
	failed, ended int
	alerts        []string
}

func (h *herald) observe(state live.State, overview func() *replay.Overview) {
	if state.Loading {
		return
	}
	if state.History.Last() >= 0 {
		h.update(overview())
	}
	h.isListening = true
}

func (h *herald) update(o *replay.Overview) {
	const widestMessage = 160
	if o == h.newest {
		return
	}
	run := strings.TrimSpace(o.Stack() + " " + words.Title(o.Epoch))
	h.newest, h.title = o, plain.Summary(run+": "+progressOf(o))
	if h.failed < o.Epoch.Number {
		findings := o.Findings()
		if i := slices.IndexFunc(findings, (*replay.Finding).IsFailure); i >= 0 {
			h.failed = o.Epoch.Number
			h.alert(run + ": " + draw.Gist(findings[i].What, widestMessage))
		}
	}
	// The end of a preview that an update may follow is not the end of the run.
	if h.ended < o.Epoch.Number && o.Ended() && (!o.Epoch.Preview || o.Epoch.Exit != nil) {
		h.ended = o.Epoch.Number
		h.alert(run + " " + words.Outcome(o, o.Elapsed(time.Time{})) + ": " + words.Tally(o))
	}
}

func progressOf(o *replay.Overview) string {
	switch failed := o.Count(replay.Failed); {
	case o.Closed() && o.Epoch.Preview && o.Result() == entry.Succeeded:
		return "ready"
	case o.Closed():
		return cmp.Or(string(o.Result()), "ended")
	case failed > 0:
		return fmt.Sprintf("%d/%d, %d %s", o.Done, o.Total, failed, words.Name(replay.Failed))
	default:
		return fmt.Sprintf("%d/%d", o.Done, o.Total)
	}
}

func (h *herald) alert(message string) {
	if h.isListening {
		// A terminal would take a text that starts with a number for another command.
		h.alerts = append(h.alerts, ansi.Notify("stacktail: "+plain.Summary(message)))
	}
}

// takeAlerts returns the command that sends what is new, or nil.
func (h *herald) takeAlerts() tea.Cmd {
	if len(h.alerts) == 0 {
		return nil
	}
	sequence := strings.Join(h.alerts, "") + string(rune(ansi.BEL))
	h.alerts = nil
	return tea.Raw(sequence)
}
