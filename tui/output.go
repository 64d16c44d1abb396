package tui

import (
	"strconv"

	"stacktail/journal"
	"stacktail/replay"
	"stacktail/themes"
)

// transcript holds the wrapped messages of one epoch, and grows with it.
type transcript struct {
	epoch *replay.Epoch
	width int
	rows  []row
	// ends holds the number of rows after each message.
	ends []int
}

// output shows program output, diagnostics and policy violations in full.
func (m *model) output(c *content) {
	s, t := m.view(), &m.transcript
	if t.epoch != s.Epoch || t.width != c.width {
		*t = transcript{epoch: s.Epoch, width: c.width}
	}
	messages := s.Messages()
	for _, at := range messages[min(len(t.ends), len(messages)):] {
		t.add(s.History(), at)
	}
	c.note, c.empty = styled(themes.Muted, strconv.Itoa(len(messages))), "No messages so far"
	if s.Epoch.Format != journal.Events {
		c.empty = "Only an event log holds messages"
	}
	if len(messages) > 0 {
		c.add(t.rows[:t.ends[len(messages)-1]]...)
	}
}

func (t *transcript) add(h *replay.History, at replay.Position) {
	step := h.Step(at)
	if message := step.Entry.Detail; message.Text != "" {
		role, glyph := markOf(message.Severity)
		title := styled(role, glyph+" "+message.Severity.String()).add(themes.Muted, "  entry "+strconv.FormatInt(step.Entry.Seq, 10))
		t.rows = append(t.rows, row{title.add(themes.Text, "  "+journal.NameOf(message.URN)), goTo(at, step.Node)})
		t.rows = append(t.rows, wrapped(themes.Text, "  ", h.Mask(message.Text), t.width)...)
	}
	t.ends = append(t.ends, len(t.rows))
}
