package tui

import (
	"time"

	"stacktail/replay"
	"stacktail/replay/analysis"
	"stacktail/tui/scene"
)

// recall asks an [Archive] in the background, and answers at once with what has arrived.
type recall struct {
	// archive may be nil.
	archive    Archive
	worker     *scene.Worker
	experience scene.Memo[RunKey, *scene.Future[Experience]]
	changes    scene.Memo[resourceKey, *scene.Future[[]PastChange]]

	// estimate was made at estimatedAt, for the epoch estimatedFor.
	estimate     analysis.Estimate
	hasEstimate  bool
	estimatedAt  time.Time
	estimatedFor *replay.Epoch
}

type resourceKey struct {
	run RunKey
	urn string
}

func keyOf(m replay.Moment) RunKey {
	key := RunKey{Engine: m.Epoch.Terms().ID, Stack: m.Stack(), Source: m.Epoch.Source}
	if header := m.Epoch.Header; header != nil {
		key.Started = header.Started
	}
	return key
}

// experienceOf returns nil until there is some.
func (r *recall) experienceOf(m replay.Moment) Experience {
	if r.archive == nil || m.Stack() == "" {
		return nil
	}
	key := keyOf(m)
	r.experience.Age()
	experience, _ := r.experience.Get(key, func() *scene.Future[Experience] {
		return scene.Later(r.worker, func() Experience { return r.archive.Experience(key) })
	}).Value()
	return experience
}

// Usual implements [scene.Past].
func (r *recall) Usual(m replay.Moment, op *replay.Operation) (time.Duration, bool) {
	if experience := r.experienceOf(m); experience != nil {
		return experience.Usual(m, op)
	}
	return 0, false
}

// Changes implements [scene.Past].
func (r *recall) Changes(m replay.Moment, node *replay.Node) []PastChange {
	if r.archive == nil || m.Stack() == "" {
		return nil
	}
	key := resourceKey{keyOf(m), node.URN(m.Position)}
	r.changes.Age()
	changes, _ := r.changes.Get(key, func() *scene.Future[[]PastChange] {
		return scene.Later(r.worker, func() []PastChange { return r.archive.Changes(key.run, key.urn) })
	}).Value()
	return changes
}

// timeLeft is worked out once a second, which is as often as a person can read it.
func (r *recall) timeLeft(s *scene.Scene, now time.Time) (analysis.Estimate, bool) {
	if !s.IsUnfolding() || s.Epoch.Preview {
		return analysis.Estimate{}, false
	}
	experience := r.experienceOf(s.Moment)
	if experience == nil {
		return analysis.Estimate{}, false
	}
	if r.estimatedFor != s.Epoch || now.Sub(r.estimatedAt) >= time.Second {
		r.estimate, r.hasEstimate = experience.Left(s.Overview, s.Clock)
		r.estimatedFor, r.estimatedAt = s.Epoch, now
	}
	return r.estimate, r.hasEstimate
}
