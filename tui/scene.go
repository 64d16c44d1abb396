package tui

import (
	"fmt"
	"time"

	"stacktail/replay"
	"stacktail/replay/analysis"
	"stacktail/replay/words"
)

// scene is the history at the entry in view, with what several panes derive from it.
type scene struct {
	*replay.Overview
	// last is the history's newest position when the scene was made.
	last     replay.Position
	findings []*replay.Finding
	// waiting holds the counts of waiters that have been asked for.
	waiting map[*replay.Operation]int

	tree    *tree
	treeFor treeKey
}

func (m *model) view() *scene {
	h := m.state.History
	if m.scene == nil || m.scene.Position != m.at || m.scene.last != h.Last() {
		moment := h.At(m.at)
		m.scene = &scene{Overview: moment.Overview(), last: h.Last(), findings: moment.Findings(), waiting: map[*replay.Operation]int{}}
	}
	return m.scene
}

// waiters says how many resources are blocked behind op, or is empty.
func (s *scene) waiters(op *replay.Operation) string {
	const most = 99
	count, ok := s.waiting[op]
	if !ok {
		count = len(analysis.Waiters(s.Overview, op, most+1))
		s.waiting[op] = count
	}
	word := "waiting"
	if s.Outcome(op) != replay.InProgress {
		word = "blocked"
	}
	switch {
	case count == 0:
		return ""
	case count > most:
		return fmt.Sprintf("%d+ %s", most, word)
	default:
		return fmt.Sprintf("%d %s", count, word)
	}
}

// present is the time on the run's clock if the view is live, and else zero.
func (m *model) present() time.Time {
	if !m.live {
		return time.Time{}
	}
	return m.state.Now(m.now)
}

func (m *model) elapsed() replay.Ticks { return m.view().Elapsed(m.present()) }

// age is how long op has run.
func (m *model) age(op *replay.Operation) string {
	s := m.view()
	from, to := s.Extent(op, m.elapsed())
	return m.length(to-from, s.Outcome(op) == replay.InProgress)
}

// length gives whole seconds of what is still growing, since fractions would only flicker.
func (m *model) length(ticks replay.Ticks, growing bool) string {
	epoch := m.view().Epoch
	if growing && epoch.Timed {
		ticks -= ticks % 1000
	}
	return words.Length(epoch, ticks)
}
