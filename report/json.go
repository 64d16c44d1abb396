package report

import (
	"io"
	"slices"
	"time"

	json "github.com/goccy/go-json"

	"stacktail/journal/entry"
	"stacktail/journal/plain"
	"stacktail/replay"
	"stacktail/replay/analysis"
	"stacktail/replay/words"
)

type stateJSON struct {
	Epoch     int            `json:"epoch"`
	Epochs    int            `json:"epochs"`
	Sequence  int64          `json:"sequence"`
	Integrity string         `json:"integrity"`
	Resources []resourceJSON `json:"resources"`
	Pending   []pendingJSON  `json:"pending"`
	Findings  []findingJSON  `json:"findings"`
}

type resourceJSON struct {
	URN                string     `json:"urn"`
	ID                 string     `json:"id"`
	Status             string     `json:"status"`
	Delete             bool       `json:"delete"`
	PendingReplacement bool       `json:"pendingReplacement"`
	Parent             string     `json:"parent"`
	Provider           string     `json:"provider"`
	Dependencies       []string   `json:"dependencies"`
	Aliases            []string   `json:"aliases"`
	Requires           []edgeJSON `json:"requires"`
	RequiresGone       []edgeJSON `json:"requiresGone,omitempty"`
	RequiresKnown      string     `json:"requiresKnown"`
}

type edgeJSON struct {
	URN       string `json:"urn"`
	ID        string `json:"id"`
	Uncertain bool   `json:"uncertain"`
}

type pendingJSON struct {
	Type string `json:"type"`
	URN  string `json:"urn"`
}

type findingJSON struct {
	Code     replay.Code `json:"code"`
	Severity string      `json:"severity"`
	Epoch    int         `json:"epoch"`
	Sequence int64       `json:"sequence"`
	Line     int         `json:"line"`
	File     string      `json:"file"`
	URN      string      `json:"urn"`
	Count    int         `json:"count"`
	Message  string      `json:"message"`
	Commands []string    `json:"commands"`
}

type findingsJSON struct {
	Findings []findingJSON `json:"findings"`
}

type postMortemJSON struct {
	Engine               string          `json:"engine"`
	Preview              bool            `json:"preview"`
	Result               *entry.Result   `json:"result"`
	Seconds              *float64        `json:"seconds"`
	IdleSeconds          *float64        `json:"idleSeconds"`
	Counts               Counts          `json:"counts"`
	Failed               []string        `json:"failed"`
	NotRecreated         []string        `json:"notRecreated"`
	Retained             []string        `json:"retained"`
	DeletesFirst         []string        `json:"deletesFirst"`
	Operations           []operationJSON `json:"operations"`
	CriticalPath         []string        `json:"criticalPath"`
	CriticalPathInferred bool            `json:"criticalPathInferred"`
	NeverStarted         []string        `json:"neverStarted"`
	LeftBehind           []string        `json:"leftBehind"`
	Pending              []pendingJSON   `json:"pending"`
	Renamed              []renameJSON    `json:"renamed"`
	Findings             []findingJSON   `json:"findings"`
}

// Counts are a run's counts, as they stand in JSON output.
type Counts struct {
	Created      int `json:"created"`
	Updated      int `json:"updated"`
	Replaced     int `json:"replaced"`
	Deleted      int `json:"deleted"`
	Retained     int `json:"retained"`
	Imported     int `json:"imported"`
	Renamed      int `json:"renamed"`
	Drifted      int `json:"drifted"`
	Gone         int `json:"gone"`
	Unchanged    int `json:"unchanged"`
	Failed       int `json:"failed"`
	NeverStarted int `json:"neverStarted"`
}

// CountsOf takes the counts from an overview.
func CountsOf(o *replay.Overview) Counts {
	return Counts{
		Created: o.Count(replay.Created), Updated: o.Count(replay.Updated), Replaced: o.Count(replay.Replaced),
		Deleted: o.Count(replay.Deleted), Retained: o.Count(replay.Retained), Imported: o.Count(replay.Imported),
		Renamed: o.Count(replay.Renamed), Drifted: o.Count(replay.Drifted), Gone: o.Count(replay.Gone),
		Unchanged: o.Count(replay.Unchanged), Failed: o.Count(replay.Failed), NeverStarted: o.Count(replay.NotStarted),
	}
}

type operationJSON struct {
	URN     string   `json:"urn"`
	Op      string   `json:"op"`
	Status  string   `json:"status"`
	Seconds *float64 `json:"seconds"`
	Error   string   `json:"error,omitempty"`
	Forced  []string `json:"replacedBecause,omitempty"`
	Blocks  []string `json:"blocks,omitempty"`
}

type renameJSON struct {
	From string `json:"from"`
	To   string `json:"to"`
}

func writeJSON[T stateJSON | findingsJSON | postMortemJSON | traceJSON](w io.Writer, document T) error {
	text, err := json.MarshalIndentWithOption(document, "", "  ", json.DisableHTMLEscape())
	if err == nil {
		_, err = w.Write(append(plain.JSON(text), '\n'))
	}
	return err
}

// each maps a list, and never returns nil: lists in the JSON are never null.
func each[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

// StateJSON writes the state at a moment.
func StateJSON(w io.Writer, m replay.Moment) error {
	o := m.Overview()
	return writeJSON(w, stateJSON{
		Epoch: m.Epoch.Number, Epochs: len(m.History().Epochs()), Sequence: m.Sequence(), Integrity: m.Integrity(),
		Resources: each(m.Resources(), func(r replay.StateItem) resourceJSON { return resource(o, r) }),
		Pending:   each(m.Pending(), pending),
		Findings:  each(m.Findings(), finding),
	})
}

func resource(o *replay.Overview, r replay.StateItem) resourceJSON {
	edges, knowledge := r.Instance.Requires(o.Position)
	out := resourceJSON{
		URN: r.URN, ID: o.ID(r.Instance), Status: status(o, r),
		Delete: r.Delete, PendingReplacement: r.PendingReplacement,
		Parent: r.Parent, Provider: r.Provider.String(), Dependencies: r.Dependencies,
		Aliases:       each(r.Instance.Node.Hops(o.Position), func(hop *replay.Hop) string { return hop.From }),
		Requires:      make([]edgeJSON, 0, len(edges)),
		RequiresKnown: knowledgeNames[knowledge],
	}
	if out.Dependencies == nil {
		out.Dependencies = []string{}
	}
	for _, e := range edges {
		edge := edgeJSON{e.Instance.Node.URN(o.Position), o.ID(e.Instance), e.Uncertain}
		if e.Instance.State(o.Position) == nil {
			out.RequiresGone = append(out.RequiresGone, edge)
		} else {
			out.Requires = append(out.Requires, edge)
		}
	}
	return out
}

// status describes one instance, where [words.Describe] describes its row.
func status(o *replay.Overview, r replay.StateItem) string {
	if r.Delete {
		return words.Instance(o.Moment, r.Instance)
	}
	return words.Describe(o, r.Instance.Node)
}

func pending(p entry.Pending) pendingJSON { return pendingJSON{p.Type, p.Resource.URN} }

func finding(f *replay.Finding) findingJSON {
	return findingJSON{
		f.Code, f.Severity.String(), f.Epoch, f.Sequence, f.Line, f.Source, f.URN, f.Count, f.Message(),
		append([]string{}, f.Commands...),
	}
}

// FindingsJSON writes findings.
func FindingsJSON(w io.Writer, findings []*replay.Finding) error {
	return writeJSON(w, findingsJSON{each(findings, finding)})
}

// The lists of what an operation blocks are bounded, or a wide failure would make them quadratic.
const (
	mostBlockers = 100
	mostBlocked  = 1000
)

// PostMortemJSON writes what happened in the epoch up to a moment.
func PostMortemJSON(w io.Writer, m replay.Moment) error {
	o, t := m.Overview(), analysis.Time(m, time.Time{})
	seconds := func(length replay.Ticks) *float64 {
		if !m.Epoch.Timed {
			return nil
		}
		return new(float64(length) / 1000)
	}
	urn := func(n *replay.Node) string { return n.URN(m.Position) }
	blockers := 0
	with := func(status replay.Status) []string { return each(o.With(status), urn) }
	changes := analysis.Changes(m)
	changed := func(wanted func(analysis.Change) bool) []string {
		kept := slices.DeleteFunc(slices.Clone(changes), func(c analysis.Change) bool { return !wanted(c) })
		return each(kept, func(c analysis.Change) string { return urn(c.Node) })
	}
	out := postMortemJSON{
		Engine: m.Epoch.Terms().ID, Preview: m.Epoch.Preview, Counts: CountsOf(o),
		Failed: with(replay.Failed), NotRecreated: with(replay.NotRecreated),
		Retained: changed(func(c analysis.Change) bool {
			return c.Removal != nil && !c.Removal.Destroys() && m.Outcome(c.Removal) == replay.Succeeded
		}),
		DeletesFirst: changed(func(c analysis.Change) bool { return c.Harm == analysis.Outage }),
		Seconds:      seconds(t.Elapsed), IdleSeconds: seconds(t.IdleTotal()),
		Operations: each(t.Operations, func(op *replay.Operation) operationJSON {
			out := operationJSON{URN: urn(op.Node), Op: op.Name(), Status: m.Outcome(op).String(), Forced: op.Forced()}
			if op.Planned && op.Outcome == replay.Succeeded {
				out.Status = "planned"
			} else {
				out.Seconds = seconds(t.Took(op))
			}
			if m.Outcome(op) == replay.Errored {
				out.Error = op.Error()
			}
			if m.Outcome(op) != replay.Succeeded && blockers < mostBlockers {
				blockers++
				waiters := analysis.Waiters(o, op, mostBlocked)
				out.Blocks = each(waiters, func(w analysis.Waiter) string { return urn(w.Node) })
			}
			return out
		}),
		CriticalPath: each(t.CriticalNodes(), urn), CriticalPathInferred: t.Inferred,
		NeverStarted: with(replay.NotStarted),
		LeftBehind:   with(replay.OldCopy),
		Pending:      each(m.Pending(), pending),
		Renamed:      renames(m, changes),
		Findings:     each(m.Findings(), finding),
	}
	if result := m.Result(); result != "" {
		out.Result = &result
	}
	return writeJSON(w, out)
}

// renames lists those that have happened or, in a preview, those that are planned.
func renames(m replay.Moment, changes []analysis.Change) []renameJSON {
	all := each(m.Renames(), func(hop *replay.Hop) renameJSON { return renameJSON{hop.From, hop.To} })
	for _, c := range changes {
		if op := c.Operation; op.Planned && op.Renames() {
			all = append(all, renameJSON{op.Before.URN, op.After.URN})
		}
	}
	return all
}

var knowledgeNames = map[replay.Knowledge]string{
	replay.NotKnown: "no", replay.LastKnown: "as of the last export", replay.Declared: "yes",
}
