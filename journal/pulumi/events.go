package pulumi

import (
	"cmp"
	"fmt"
	"strings"

	json "github.com/goccy/go-json"

	"stacktail/journal/entry"
)

type wireEvent struct {
	Timestamp int64 `json:"timestamp"`
	// Arrived is the time in milliseconds that a recording adds.
	Arrived int64 `json:"arrived"`
	// Stepped is the recorder's word that the system's clock jumped ahead, so that Arrived is the right time.
	Stepped bool `json:"clockStepped"`

	Pre        *wireStep    `json:"resourcePreEvent"`
	Outputs    *wireStep    `json:"resOutputsEvent"`
	Failed     *wireStep    `json:"resOpFailedEvent"`
	Diagnostic *wireMessage `json:"diagnosticEvent"`
	Stdout     *wireMessage `json:"stdoutEvent"`
	Policy     *wireMessage `json:"policyEvent"`
	Remedy     *wireMessage `json:"policyRemediationEvent"`
	Error      *wireMessage `json:"errorEvent"`
	Progress   *wireMessage `json:"progressEvent"`
	Summary    *wireSummary `json:"summaryEvent"`
	Prelude    *struct{}    `json:"preludeEvent"`
	Cancel     *struct{}    `json:"cancelEvent"`
}

type wireSummary struct {
	IsPreview bool        `json:"isPreview"`
	Result    string      `json:"result"`
	Changes   wireChanges `json:"resourceChanges"`
}

type wireChanges struct {
	Same   int32 `json:"same"`
	Update int32 `json:"update"`
}

func (w *wireEvent) step() *wireStep { return cmp.Or(w.Pre, w.Outputs, w.Failed) }

func (w *wireEvent) message() *wireMessage {
	return cmp.Or(w.Diagnostic, w.Stdout, w.Policy, w.Remedy, w.Error, w.Progress)
}

func (w *wireRecord) isEvent() bool {
	return w.Sequence != absent && w.Timestamp != absent ||
		w.step() != nil || w.message() != nil || w.Summary != nil || w.Prelude != nil || w.Cancel != nil
}

// stamp is the time that Pulumi gave the event, in milliseconds, or 0 if it has none that can be trusted.
func (w *wireEvent) stamp() int64 {
	if w.Stepped || w.Timestamp < 0 || w.Timestamp >= entry.LatestTime/1000 {
		return 0
	}
	return w.Timestamp * 1000
}

func (c *reader) event(w *wireRecord, e *entry.Entry, text []byte) error {
	e.Format, e.Time = eventFormat, max(0, min(cmp.Or(w.Arrived, w.stamp()), entry.LatestTime))
	if w.Sequence != absent {
		e.Seq = w.Sequence
	}
	switch {
	case w.step() != nil:
		return c.eventStep(&w.wireEvent, e)
	case w.message() != nil:
		e.Kind, e.Detail = entry.Message, c.eventMessage(&w.wireEvent)
	case w.Summary != nil:
		e.Kind, e.Planning = entry.Summary, w.Summary.IsPreview
		e.Detail = &entry.Detail{Result: entry.ParseResult(w.Summary.Result), Unchanged: w.Summary.Changes.Same}
	case w.Prelude != nil:
		e.Kind = entry.Prelude
	case w.Cancel != nil:
		e.Kind = entry.End
	default:
		otherEvent(e, text)
	}
	return nil
}

func otherEvent(e *entry.Entry, text []byte) {
	var members map[string]json.RawMessage
	_ = json.Unmarshal(text, &members) // It has been decoded once already.
	name := ""
	for key, value := range members {
		if strings.HasSuffix(key, "Event") && string(value) != "null" {
			name = max(name, key)
		}
	}
	switch name {
	case "policyLoadEvent", "policyAnalyzeSummaryEvent", "policyRemediateSummaryEvent",
		"policyAnalyzeStackSummaryEvent", "startDebuggingEvent":
		e.Kind, e.Detail = entry.Note, &entry.Detail{Text: name}
	default:
		e.SetUnknown(fmt.Sprintf("event %.40q", name))
	}
}
