package journal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	json "github.com/goccy/go-json"
	"github.com/zeebo/xxh3"

	"stacktail/journal/plain"
)

// partialFailure is the status of a failed step that left a resource behind.
const partialFailure = 1

// latestTime, in the year 2255, keeps every length of time within a time.Duration.
const latestTime = 9_000_000_000_000

type wireEvent struct {
	Timestamp *int64 `json:"timestamp"`
	// Arrived is the time in milliseconds that a recording adds.
	Arrived int64 `json:"arrived"`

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

type wireStep struct {
	Planning bool `json:"planning"`
	Status   int  `json:"status"`
	Metadata struct {
		Op           string        `json:"op"`
		URN          string        `json:"urn"`
		Type         string        `json:"type"`
		Old          *wireResource `json:"old"`
		New          *wireResource `json:"new"`
		Keys         []string      `json:"keys"`
		DetailedDiff map[string]struct {
			Kind string `json:"diffKind"`
		} `json:"detailedDiff"`
	} `json:"metadata"`
}

type wireMessage struct {
	URN         string `json:"urn"`
	ResourceURN string `json:"resourceUrn"`
	Message     string `json:"message"`
	Error       string `json:"error"`
	Severity    string `json:"severity"`
	Ephemeral   bool   `json:"ephemeral"`
	Policy      string `json:"policyName"`
	Pack        string `json:"policyPackName"`
	Enforcement string `json:"enforcementLevel"`
}

type wireSummary struct {
	IsPreview bool   `json:"isPreview"`
	Result    string `json:"result"`
}

func (w *wireRecord) step() *wireStep { return cmp.Or(w.Pre, w.Outputs, w.Failed) }

func (w *wireRecord) message() *wireMessage {
	return cmp.Or(w.Diagnostic, w.Stdout, w.Policy, w.Remedy, w.Error, w.Progress)
}

func (w *wireRecord) isEvent() bool {
	return w.Sequence != nil && w.Timestamp != nil ||
		w.step() != nil || w.message() != nil || w.Summary != nil || w.Prelude != nil || w.Cancel != nil
}

func (c *converter) event(w *wireRecord, e *Entry, text []byte) error {
	e.Format, e.Time = Events, w.Arrived
	if w.Sequence != nil {
		e.Seq = *w.Sequence
	}
	if e.Time == 0 && w.Timestamp != nil && *w.Timestamp < latestTime/1000 {
		e.Time = *w.Timestamp * 1000
	}
	e.Time = max(0, min(e.Time, latestTime))
	switch {
	case w.step() != nil:
		return c.eventStep(w, e)
	case w.message() != nil:
		e.Kind, e.Detail = Message, c.eventMessage(w)
	case w.Summary != nil:
		e.Kind, e.Planning, e.Detail = Summary, w.Summary.IsPreview, new(Detail)
		for _, result := range []Result{Succeeded, Failed, Canceled} {
			if w.Summary.Result == string(result) {
				e.Detail.Result = result
			}
		}
	case w.Prelude != nil:
		e.Kind = Prelude
	case w.Cancel != nil:
		e.Kind = End
	default:
		otherEvent(e, text)
	}
	return nil
}

func otherEvent(e *Entry, text []byte) {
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
		e.Kind, e.Detail = Note, &Detail{Text: name}
	default:
		e.setUnknown(fmt.Sprintf("event %.40q", name))
	}
}

func (c *converter) eventMessage(w *wireRecord) *Detail {
	m := w.message()
	d := &Detail{URN: c.intern(cmp.Or(m.URN, m.ResourceURN)), Ephemeral: m.Ephemeral || w.Progress != nil, Policy: m.Policy != ""}
	text := cmp.Or(m.Message, m.Error)
	switch {
	case w.Policy != nil:
		text = fmt.Sprintf("policy %s/%s (%s): %s", m.Pack, m.Policy, m.Enforcement, text)
		d.Severity = Warning
		if m.Enforcement == "mandatory" {
			d.Severity = Error
		}
	case w.Remedy != nil:
		text = fmt.Sprintf("policy %s/%s changed the resource's inputs", m.Pack, m.Policy)
	case w.Error != nil, m.Severity == "error":
		d.Severity = Error
	case m.Severity == "warning":
		d.Severity = Warning
	}
	d.Text = strings.TrimRight(plain.Uncoloured(text), " \r\n")
	return d
}

func (c *converter) eventResource(w *wireResource, raw rawValue) *Resource {
	r := c.resource(w, raw)
	if r != nil {
		r.FromEvent = true
	}
	return r
}

func (c *converter) eventStep(w *wireRecord, e *Entry) error {
	step := w.step()
	m := &step.Metadata
	e.Planning = step.Planning
	if e.Op = parseOp(m.Op); e.Op == NoOp {
		e.setUnknown(fmt.Sprintf("op %.40q", m.Op))
		return nil
	}
	if w.Failed == nil && (e.Op == Replace || e.Op == Diff || e.Op == Parameterize) {
		e.Kind, e.Detail = Note, &Detail{URN: c.intern(m.URN), Forced: c.forced(step)}
		return nil
	}
	// The old state of an import is what was read, and was never in the stack.
	if e.Op != Import && e.Op != ImportReplacement {
		e.Old = c.eventResource(m.Old, e.raw.at(eventOld))
	}
	e.Drifted = e.Op == Update || len(m.DetailedDiff) > 0
	state := c.eventResource(m.New, e.raw.at(eventNew))
	if e.Old == nil && state == nil {
		if m.URN == "" {
			return errMalformed
		}
		// Trimmed logs name the resource and leave out its states.
		state = c.eventResource(&wireResource{URN: m.URN, Type: m.Type, Custom: m.Type != StackType}, rawValue{})
	}
	if e.Op.Deletes() || e.Op == RemovePendingReplace {
		e.Old, state = cmp.Or(e.Old, state), nil
	}
	oldID := ""
	if e.Old != nil {
		oldID = e.Old.ID
		if state != nil && e.Old.URN != state.URN {
			state.Aliases = []string{e.Old.URN}
		}
	}
	e.Operation = int64(xxh3.HashStringSeed(m.URN, xxh3.HashString(oldID)))
	if forced := c.forced(step); len(forced) > 0 {
		e.Detail = &Detail{Forced: forced}
	}
	stepEffect(w, e, state)
	return nil
}

func (c *converter) forced(step *wireStep) []string {
	var paths []string
	for path, diff := range step.Metadata.DetailedDiff {
		if strings.HasSuffix(diff.Kind, "-replace") {
			paths = append(paths, path)
		}
	}
	if len(paths) == 0 {
		paths = step.Metadata.Keys
	}
	slices.Sort(paths)
	return c.internAll(paths)
}

// stepEffect sets what a step event does to the state.
func stepEffect(w *wireRecord, e *Entry, state *Resource) {
	subject := cmp.Or(state, e.Old)
	// A component's step has no end of its own: its outputs event comes late,
	// twice or never. Only its deletes and refreshes are reported in full.
	instant := !subject.Custom && e.Op != Delete && e.Op != Refresh
	switch {
	case w.Failed != nil && (w.Failed.Status != partialFailure || state == nil && !e.Op.Deletes()):
		e.Kind, e.Old = Failure, cmp.Or(e.Old, state)
		if instant && e.Op == Create {
			e.Remove = Ref{By: ByOld}
		}
	case w.Pre != nil && !instant:
		e.Kind, e.State = Begin, subject
	case w.Outputs != nil && instant:
		e.Kind, e.State, e.Remove = Outputs, state, Ref{By: ByName}
	default:
		e.Kind, e.State, e.Partial, e.Instant = Success, state, w.Failed != nil, instant
		stepSucceeded(e)
	}
}

func stepSucceeded(e *Entry) {
	old := Ref{By: ByOld}
	if e.Old == nil {
		old = Ref{By: ByName}
	}
	switch e.Op {
	case Refresh:
		e.Kind, e.Remove = Refreshed, old
	case DeleteReplaced, DiscardReplaced:
		if e.Old.Delete {
			e.Remove = old
		} else {
			e.MarkPending = old
		}
	case CreateReplacement, ImportReplacement, ReadReplacement:
		e.MarkDelete = old
		old.When = IfPendingReplacement
		e.Remove = old
	default:
		e.Remove = old
	}
}
