package tui

import (
	"slices"

	"stacktail/replay"
	"stacktail/replay/analysis"
	"stacktail/replay/words"
	"stacktail/themes"
)

// chart draws operations against the axis of an epoch.
type chart struct {
	*analysis.Timing
	// left is the width of the labels, and columns that of the axis.
	left, columns int
}

func (m *model) timeline(c *content) {
	const slowestShown, lengthWidth = 5, 13
	t := analysis.Time(m.view().Moment, m.present())
	if c.empty = "No operation has begun"; t.Epoch.Preview {
		c.empty = "A preview runs no operations"
	}
	if len(t.Operations) == 0 || t.Epoch.Preview {
		return
	}
	ch := chart{Timing: t, left: pendingEdge(c.width) + lengthWidth}
	ch.columns = max(1, c.width-ch.left)
	if c.note = styled(themes.Text, words.Length(t.Epoch, t.Elapsed)); !t.Epoch.Timed {
		c.note = c.note.add(themes.Muted, " · a journal has no clock, so the axis is entries")
	}
	c.say(themes.Text, "", words.Load(t)+".")
	c.add(row{line: ch.concurrency()}, row{line: ch.idle()}, row{line: ch.axis()})

	path, slowest := "◆ Critical path", t.Slowest(slowestShown)
	if t.Inferred {
		path += ", inferred from the order of events"
	}
	m.section(c, path, len(t.CriticalPath), func(i int) row { return ch.bar(t.CriticalPath[i]) })
	m.section(c, "Slowest", len(slowest), func(i int) row { return ch.bar(slowest[i]) })
	c.heading("All operations")
	c.list(len(t.Operations), func(i int) row { return ch.bar(t.Operations[i]) })
}

func (ch chart) concurrency() line {
	levels, peaks := []rune(" ▁▂▃▄▅▆▇█"), ch.Concurrency(ch.columns)
	highest, glyphs := max(1, slices.Max(peaks)), make([]rune, len(peaks))
	for i, peak := range peaks {
		glyphs[i] = levels[(peak*(len(levels)-1)+highest-1)/highest]
	}
	return styled(themes.Muted, "  running at once").padTo(ch.left).add(themes.Running, string(glyphs))
}

func (ch chart) idle() line {
	glyphs := slices.Repeat([]rune{' '}, ch.columns)
	for _, s := range ch.Idle {
		for x := ch.Column(s.From, ch.columns); x < ch.Column(s.To, ch.columns); x++ {
			glyphs[x] = '░'
		}
	}
	return styled(themes.Muted, "  idle").padTo(ch.left).add(themes.Updated, string(glyphs))
}

func (ch chart) axis() line {
	end := " " + words.Length(ch.Epoch, ch.Elapsed)
	return line(nil).padTo(ch.left).add(themes.Muted, "0 ").repeat(themes.Border, "─", ch.columns-2-len(end)).add(themes.Muted, end)
}

func (ch chart) bar(op *replay.Operation) row {
	status, at := op.Effect(), op.End
	switch ch.Outcome(op) {
	case replay.InProgress:
		status, at = replay.Running, op.Begin
	case replay.Abandoned:
		status, at = replay.Interrupted, op.Begin
	case replay.Errored:
		status = replay.Failed
	case replay.Succeeded:
	}
	mark, glyph := "  ", "━"
	if ch.IsCritical(op) {
		mark, glyph = "◆ ", "█"
	}
	took := words.Length(ch.Epoch, ch.Took(op)) + " "
	l := append(styled(themes.Accent, mark), marked("", status)...).column(themes.Text, op.Node.Name(ch.Position), ch.left-len(took))
	from, to := ch.Extent(op, ch.Elapsed)
	first := ch.Column(from, ch.columns)
	l = l.add(themes.Muted, took).padTo(ch.left+first).repeat(roleOf(status), glyph, max(1, ch.Column(to, ch.columns)-first))
	return row{l, goTo(at, op.Node)}
}
