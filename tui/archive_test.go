package tui

import (
	"errors"
	"testing"
	"time"

	"stacktail/replay"
	"stacktail/replay/analysis"
	"stacktail/replay/live"
)

// shelf is an archive of two runs, in which every operation has taken the same time.
type shelf struct {
	feed  *live.Feed
	usual time.Duration
}

var lastWeek = time.Date(2026, 12, 28, 14, 2, 0, 0, time.UTC)

func (shelf) Runs() ([]PastRun, error) {
	return []PastRun{
		{ID: "b7", Stack: "shop/dev", Command: "update", Started: lastWeek, Result: "failed", Error: "db: it is busy"},
		{ID: "a3", Stack: "shop/prod", Command: "preview", Started: lastWeek, Result: "succeeded"},
	}, nil
}

func (s shelf) Open(run PastRun) (*live.Feed, error) {
	if run.ID != "a3" {
		return nil, errors.New("the file has gone")
	}
	return s.feed, nil
}

func (s shelf) Experience(RunKey) Experience { return s }

func (shelf) Changes(RunKey, string) []PastChange {
	return []PastChange{{Started: lastWeek, Run: "b7", What: "updated", Properties: []string{"size"}}}
}

func (s shelf) Usual(replay.Moment, *replay.Operation) (time.Duration, bool) { return s.usual, true }

func (shelf) Left(*replay.Overview, replay.Ticks) (analysis.Estimate, bool) {
	return analysis.Estimate{Left: 2 * time.Minute}, true
}

func (u user) remembering(archive Archive) user {
	u.Archive = archive
	u.dashboard = newDashboard(&u.shell)
	return u.resize(u.width, u.height)
}

func withArchive(t *testing.T) user {
	t.Helper()
	return inTrouble(t).remembering(shelf{feed: feedOf(t, riskyPreview()), usual: 3 * time.Minute})
}

func TestEarlierRunsGiveTimesAndHistory(t *testing.T) {
	u := follow(t, firstDeployment(), 57*time.Second).resize(140, 45).remembering(shelf{usual: 3 * time.Minute})
	u.awaits("58s, usually 3m").sees("about 2m left", "not ⚠").awaits("2026-12-28 14:02  updated (size)  b7")
	u.remembering(shelf{usual: 5 * time.Second}).awaits("58s, usually 5s ⚠")
	u.Deployment = &deployment{interrupts: 1}
	u.remembering(shelf{usual: 3 * time.Minute}).awaits("58s, usually 3m").sees("not about 2m left")
}

func TestPickingARun(t *testing.T) {
	u := withArchive(t).press("R").awaits("2 of 2")
	u.press("enter").awaits("the file has gone")
	u.press("prod").sees("1 of 2", "not shop/dev")
	u.press("enter").awaits("paused").sees("preview", "orders", "not db-primary")
}
