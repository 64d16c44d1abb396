package tui

import (
	"fmt"
	"strconv"

	"stacktail/replay"
	"stacktail/themes"
)

// transcript holds the wrapped messages of one epoch, and grows with it.
type transcript struct {
	epoch *replay.Epoch
	width int
	rows  prose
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
	if !s.Epoch.Format.Narrated {
		c.empty = "Only an event log holds messages"
	}
	if len(messages) > 0 {
		c.prose(t.rows[:t.ends[len(messages)-1]])
	}
}

func (t *transcript) add(h *replay.History, at replay.Position) {
	step := h.Step(at)
	if message := step.Entry.Detail; message.Text != "" {
		role, glyph := markOf(message.Severity)
		title := fmt.Sprintf("%s %s, entry %d  %s", glyph, message.Severity, step.Entry.Seq, step.Entry.Format.Engine.ShortName(message.URN))
		t.rows = append(t.rows, proseLine{role: role, text: title, enter: goTo(at, step.Node)})
		t.rows = t.rows.add(themes.Text, "  ", h.Mask(message.Text), t.width)
	}
	t.ends = append(t.ends, len(t.rows))
}
