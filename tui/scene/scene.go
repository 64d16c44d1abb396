// Package scene is what every pane is given to show: a history at one entry, the
// selection, and what several panes derive from those. Panes only read it.
package scene

import (
	"cmp"
	"slices"
	"time"

	"stacktail/journal/entry"
	"stacktail/replay"
	"stacktail/replay/analysis"
	"stacktail/replay/words"
)

// Scene lasts for one message, while the history is borrowed from its feed.
type Scene struct {
	*snapshot
	Viewpoint
	// Clock is how long the epoch has run.
	Clock replay.Ticks
	// Selected is the resource that the panes are about, or nil.
	Selected *replay.Node
	// Neighbours are the resources that the user is likeliest to select next.
	Neighbours []*replay.Node

	stage *Stage
}

// Viewpoint is where and how the user is looking.
type Viewpoint struct {
	At replay.Position
	// Present is the time on the run's clock while the view is live and more can come. Otherwise it is zero.
	Present time.Time
	// Quiet is the time since anything was written, while Present is set.
	Quiet time.Duration
	// Pinned is the resource that the user has chosen. While it is nil, the selection follows the run.
	Pinned *replay.Node
	// Reveal shows values that only look like credentials.
	Reveal bool
	Past   Past
}

// Past is what earlier runs say. Its methods answer at once, with whatever has been loaded.
type Past interface {
	Usual(m replay.Moment, op *replay.Operation) (took time.Duration, known bool)
	Changes(m replay.Moment, node *replay.Node) []PastChange
}

// PastChange is one change of a resource in a recorded run.
type PastChange struct {
	Started     time.Time
	Run, Commit string
	// What is the change in words, such as "updated" or "renamed from uploads".
	What       string
	Failed     bool
	Properties []string
}

// snapshot holds what changes only with the position or the history.
type snapshot struct {
	*replay.Overview
	// Notes are the epoch's findings so far, and Alarms the warnings and errors among them.
	Notes, Alarms []*replay.Finding

	waiters map[*replay.Operation]int
	stall   analysis.Stall
	// toBeRenamed is nil until it is asked for.
	toBeRenamed []*replay.Node
}

// Stage makes the scenes of one history, and keeps what is worth keeping between them.
type Stage struct {
	history *replay.History
	worker  *Worker
	latest  *snapshot
	newest  *replay.Overview
	isStale bool
	// pastAlarms holds, in order, those of the first pastEpochs epochs, which are over.
	pastAlarms []*replay.Finding
	pastEpochs int
	messages   Memo[messageKey, string]
	matching   *matching
}

// NewStage returns a stage that leaves slow reading to worker.
func NewStage(history *replay.History, worker *Worker) *Stage {
	return &Stage{history: history, worker: worker}
}

// Newest is the overview at the history's last position.
func (st *Stage) Newest() *replay.Overview {
	last := st.history.Last()
	// A run can be closed by a record that is not an entry, so the position alone is not enough.
	if st.newest == nil || st.newest.Position != last || st.isStale {
		st.newest, st.latest, st.isStale = st.history.At(last).Overview(), nil, false
	}
	return st.newest
}

// Refresh says that the history may have changed.
func (st *Stage) Refresh() { st.isStale = true }

// Scene returns the scene from a viewpoint, with nothing selected.
func (st *Stage) Scene(v Viewpoint) *Scene {
	overview := st.Newest()
	if st.latest == nil || st.latest.Position != v.At {
		if v.At != overview.Position {
			overview = st.history.At(v.At).Overview()
		}
		notes := overview.Findings()
		st.latest = &snapshot{
			Overview: overview, Notes: notes, Alarms: alarmsAmong(notes), waiters: map[*replay.Operation]int{},
		}
	}
	s := &Scene{snapshot: st.latest, Viewpoint: v, Clock: st.latest.Elapsed(v.Present), stage: st}
	// A stall lasts until the next entry, unless the view leaves the present.
	if s.stall.Running == nil || v.Present.IsZero() {
		s.stall = analysis.InferStall(s.Overview, s.Clock)
	}
	st.messages.Age()
	return s
}

func alarmsAmong(findings []*replay.Finding) []*replay.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f *replay.Finding) bool { return f.Severity == entry.Info })
}

// IsUnfolding reports whether the view is following a run that is still going.
func (s *Scene) IsUnfolding() bool { return !s.Present.IsZero() && !s.Closed() }

// Stall is what is inferred to be waiting.
func (s *Scene) Stall() analysis.Stall { return s.stall }

// ToBeRenamed lists the resources that a preview gives another name.
func (s *Scene) ToBeRenamed() []*replay.Node {
	if s.toBeRenamed != nil || !s.Epoch.Preview {
		return s.toBeRenamed
	}
	// A step that only renames is not among the operations, but it shows in the status.
	nodes := append([]*replay.Node{}, s.With(replay.Renamed)...)
	for _, op := range s.Operations() {
		if op.Node != nil && op.Renames() {
			nodes = append(nodes, op.Node)
		}
	}
	slices.SortFunc(nodes, func(a, b *replay.Node) int { return cmp.Compare(a.ID, b.ID) })
	keepsItsName := func(node *replay.Node) bool { return words.PlannedName(s.Overview, node) == "" }
	s.toBeRenamed = slices.DeleteFunc(slices.Compact(nodes), keepsItsName)
	return s.toBeRenamed
}

// Worker does what would be too slow for a frame.
func (s *Scene) Worker() *Worker { return s.stage.worker }

// EarlierAlarms lists the warnings and errors of the epochs before the one in view.
func (s *Scene) EarlierAlarms() []*replay.Finding {
	st, h := s.stage, s.History()
	for ; st.pastEpochs < s.Epoch.Number-1; st.pastEpochs++ {
		st.pastAlarms = append(st.pastAlarms, alarmsAmong(h.At(h.Epochs()[st.pastEpochs].End).Findings())...)
	}
	byEpoch := func(f *replay.Finding, epoch int) int { return cmp.Compare(f.Epoch, epoch) }
	count, _ := slices.BinarySearchFunc(st.pastAlarms, s.Epoch.Number, byEpoch)
	return st.pastAlarms[:count]
}

type messageKey struct {
	at       replay.Position
	revision int
}

// Message is the masked text of the message at a position.
func (s *Scene) Message(at replay.Position) string {
	h := s.History()
	key := messageKey{at, h.Redactor().Revision()}
	return s.stage.messages.Get(key, func() string { return h.Mask(h.Step(at).Entry.Detail.Text) })
}

// ErrorOf is the text of the node's first failure, or empty.
func (s *Scene) ErrorOf(node *replay.Node) string {
	for _, op := range s.OperationsOf(node) {
		if s.Outcome(op) == replay.Errored && op.Error() != "" {
			return op.Error()
		}
	}
	for _, f := range s.Alarms {
		if f.Node == node && f.IsFailure() {
			return f.What
		}
	}
	return ""
}
