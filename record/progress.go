package record

import (
	"cmp"
	"strings"
	"sync"

	"stacktail/journal"
)

// progress is what the events have shown of the run.
type progress struct {
	// updating is closed at the first step that is not a preview's.
	updating chan struct{}

	mu   sync.Mutex
	seen seen
}

type seen struct {
	stack string
	// summary is the last phase's, or nil until it has one.
	summary *journal.Entry
	// stopping is true once Pulumi has been interrupted, and saving once its update has ended.
	stopping, saving bool
	hasErrors        bool
}

func (p *progress) observe(e *journal.Entry) {
	if e == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	switch e.Kind {
	case journal.Prelude:
		p.seen.summary = nil
	case journal.Summary:
		p.seen.summary = e
	case journal.End:
		p.seen.saving = isClosed(p.updating)
	case journal.Message:
		// Pulumi's display turns Ctrl-C into a signal of its own, which only this shows.
		p.seen.stopping = p.seen.stopping || e.Detail.URN == "" && strings.Contains(e.Detail.Text, " received; cancelling.")
		p.seen.hasErrors = p.seen.hasErrors || e.Detail.Severity == journal.Error
	default:
	}
	if r := cmp.Or(e.State, e.Old); r != nil {
		if p.seen.stack == "" {
			p.seen.stack = journal.StackOf(r.URN)
		}
		if !e.Planning && !isClosed(p.updating) {
			close(p.updating)
		}
	}
}

func (p *progress) now() seen {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.seen
}

// Stopping reports whether Pulumi has been interrupted.
func (p *progress) Stopping() bool { return p.now().stopping }

func (p *progress) result(status int, previewOnly bool) journal.Result {
	s := p.now()
	declined := !previewOnly && s.summary != nil && s.summary.Planning && !s.hasErrors
	switch {
	case status == 0:
		return journal.Succeeded
	case s.summary != nil && s.summary.Detail.Result == journal.Failed:
		return journal.Failed
	case s.stopping || declined:
		return journal.Canceled
	default:
		return journal.Failed
	}
}
