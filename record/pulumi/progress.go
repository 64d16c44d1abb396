package pulumi

import (
	"cmp"
	"slices"
	"strings"

	"stacktail/journal/entry"
	"stacktail/journal/plain"
	"stacktail/record"
)

// progress is what the events have shown of a run. It is the tap's until that has finished.
type progress struct {
	session *record.Progress
	stack   string
	// summary is the last phase's, or nil until it has one.
	summary *entry.Entry
	// These are true from the first event, the first step of a preview and the first real step on.
	begun, planned, changed bool
	// ended is true if the last phase has written all its events.
	ended  bool
	errors []string
}

func (p *progress) observe(e *entry.Entry) {
	p.begun = true
	switch e.Kind {
	case entry.Prelude:
		p.summary, p.ended = nil, false
	case entry.Summary:
		p.summary = e
	case entry.End:
		p.ended = true
		if p.changed {
			p.session.NoteSaving()
		}
	case entry.Message:
		p.observeMessage(e.Detail)
	default:
	}
	resource := cmp.Or(e.State, e.Old)
	if resource == nil {
		return
	}
	if p.stack == "" {
		p.stack = engine.StackOf(resource.URN)
	}
	if e.Planning {
		p.planned = true
		p.session.NotePreview()
	} else {
		p.changed = true
		p.session.NoteChange()
	}
}

func (p *progress) observeMessage(message *entry.Detail) {
	// Pulumi's display turns Ctrl-C into a signal of its own, which only this shows.
	if message.URN == "" && strings.Contains(message.Text, " received; cancelling.") {
		p.session.NoteStopping()
	}
	if message.Severity == entry.Error {
		p.errors = append(p.errors, message.Text)
	}
}

func (p *progress) result(status int, in invocation) entry.Result {
	// An older Pulumi does not say that a summary is a preview's, but then no real step came before it.
	asked := !in.previewOnly && !in.yes && p.summary != nil && !p.changed
	switch {
	case status == 0:
		return entry.Succeeded
	case p.summary != nil && p.summary.Detail.Result == entry.Failed:
		return entry.Failed
	case p.session.Stopping() || asked && len(p.errors) == 0:
		return entry.Canceled
	default:
		return entry.Failed
	}
}

// errorOutsideEvents returns the output from the first error on that no event holds. If there were
// no events and no such error, the last lines are all that a launcher or a crash has said.
func (p *progress) errorOutsideEvents(printed string) string {
	const mostLines = 8
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(plain.Uncoloured(printed), "\r", "")), "\n")
	for i, line := range lines {
		label, text, _ := strings.Cut(line, ": ")
		inEvents := func(message string) bool { return strings.Contains(message, strings.TrimSpace(text)) }
		isError := label == "error" || label == "panic" || label == "fatal error"
		if isError && !slices.ContainsFunc(p.errors, inEvents) {
			return strings.TrimPrefix(strings.Join(lines[i:min(i+mostLines, len(lines))], "\n"), "error: ")
		}
	}
	if p.begun {
		return ""
	}
	return strings.Join(lines[max(0, len(lines)-mostLines):], "\n")
}
