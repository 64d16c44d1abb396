package panes

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"stacktail/journal/entry"
	"stacktail/journal/plain"
	"stacktail/replay"
	"stacktail/replay/analysis"
	"stacktail/replay/words"
	"stacktail/themes"
	"stacktail/tui/draw"
	"stacktail/tui/scene"
)

// Timeline draws each operation once against the axis of the epoch, the critical path first.
type Timeline struct{}

// Title implements [Pane].
func (Timeline) Title() string { return "Timeline" }

type chart struct {
	*analysis.Timing
	// left is the width of the labels, and columns that of the axis.
	left, columns int
}

// Compose implements [Pane].
func (Timeline) Compose(s *scene.Scene, c *Content) {
	const slowestNamed, narrowestLabels = 5, 20 + stepWidth
	if s.Epoch.Preview {
		c.empty = words.WithArticle(words.Title(s.Epoch)) + " runs no operations"
		return
	}
	t := analysis.Time(s.Moment, s.Present)
	c.empty = "no operation has begun"
	if len(t.Operations) == 0 {
		return
	}
	c.note = draw.Text(themes.Text, words.Length(t.Epoch, t.Elapsed)).Add(themes.Muted, "  "+words.Load(t))
	if !t.Epoch.Timed {
		c.note = c.note.Add(themes.Muted, "; with no clock, the axis is entries")
	}
	ordered, critical := criticalFirst(t)
	instant := instantLast(t, ordered[critical:])
	lengthWidth := stepWidth + len(words.Length(t.Epoch, t.Elapsed)) + draw.Gutter + 1
	column := newNames(len(ordered), func(i int) string { return ordered[i].Node.Name(s.At) }, len("* + "), c.Width)
	column.edge = max(min(column.edge, c.Width*2/5), narrowestLabels-lengthWidth)
	column.width = column.edge
	ch := chart{Timing: t, left: column.edge + lengthWidth, columns: max(1, c.Width-column.edge-lengthWidth)}
	c.header = append([]draw.Line{ch.concurrency()}, ch.axis()...)

	title := "Critical path"
	if t.Inferred {
		title += ", inferred from the order of events"
	}
	c.section(title, critical, func(i int) Row { return ch.bar(ordered[i], column, i) })
	if slowest := t.Slowest(slowestNamed); len(slowest) > 0 {
		c.heading("Slowest")
		c.say(themes.Text, "  ", plain.Some(len(slowest), slowestNamed, func(i int) string {
			op := slowest[i]
			name := op.Node.Name(s.At)
			if len(s.OperationsOf(op.Node)) > 1 {
				name += " (" + stepOf(op) + ")"
			}
			return name + " " + words.Length(t.Epoch, t.Took(op))
		}))
	}
	group := func(title string, from, to int) {
		if to > from {
			c.heading(fmt.Sprintf("%s (%d)", title, to-from))
			c.list(to-from, func(i int) Row { return ch.bar(ordered[from+i], column, from+i) })
		}
	}
	group("Other operations", critical, len(ordered)-instant)
	group("Done at once", len(ordered)-instant, len(ordered))
}

// instantLast moves the operations whose bars tell nothing to the end, and counts them.
func instantLast(t *analysis.Timing, ops []*replay.Operation) int {
	// A mere grouping does no work, whatever time passes between its entries.
	const moment = 1000
	var instant []*replay.Operation
	others := ops[:0]
	for _, op := range ops {
		took := t.Took(op)
		if t.Outcome(op) == replay.Succeeded && (took == 0 || took <= moment && !isOnRealResource(op)) {
			instant = append(instant, op)
		} else {
			others = append(others, op)
		}
	}
	return copy(ops[len(others):], instant)
}

const stepWidth = len("refresh")

// stepOf tells the bars of one resource apart, such as the two halves of a replacement.
func stepOf(op *replay.Operation) string {
	switch {
	case op.Op == entry.CreateReplacement:
		return entry.Create.String()
	case op.Op == entry.DeleteReplaced && op.Destroys():
		return entry.Delete.String()
	default:
		return words.Step(op)
	}
}

// criticalFirst lists the operations that are worth a row, and says how many are on the
// critical path. It relies on both lists being in the order of their begins.
func criticalFirst(t *analysis.Timing) (ordered []*replay.Operation, critical int) {
	isImplicit := func(op *replay.Operation) bool { return op.Node.Role == entry.Implicit }
	ordered, path := slices.DeleteFunc(slices.Clone(t.CriticalPath), isImplicit), t.CriticalPath
	critical = len(ordered)
	for _, op := range t.Operations {
		for len(path) > 0 && path[0].Begin < op.Begin {
			path = path[1:]
		}
		if (len(path) == 0 || path[0] != op) && !isImplicit(op) {
			ordered = append(ordered, op)
		}
	}
	return ordered, critical
}

// concurrency shows how many operations ran at once, and shades the periods in which none did.
func (ch chart) concurrency() draw.Line {
	levels, peaks := []rune("░▁▂▃▄▅▆▇█"), ch.Concurrency(ch.columns)
	l := draw.Text(themes.Muted, "operations (░ none)").Cut(ch.left).PadTo(ch.left)
	highest := max(1, slices.Max(peaks))
	for _, peak := range peaks {
		role := themes.Running
		if peak == 0 {
			role = themes.Border
		}
		l = l.Repeat(role, string(levels[(peak*(len(levels)-1)+highest-1)/highest]), 1)
	}
	return l
}

// axis returns a row of labels over a rule with ticks.
func (ch chart) axis() []draw.Line {
	labels, rule := draw.Line(nil).PadTo(ch.left), draw.Line(nil).PadTo(ch.left)
	for tick, step := replay.Ticks(0), ch.tickStep(); tick <= ch.Elapsed; tick += step {
		x, label := ch.left+ch.Column(tick, ch.columns), fmt.Sprint(tick)
		if ch.Epoch.Timed && tick > 0 {
			label = strings.Replace(plain.Duration(time.Duration(tick)*time.Millisecond), ".0s", "s", 1)
		}
		rule = rule.Repeat(themes.Border, "─", x-rule.Width()).Add(themes.Muted, "┬")
		if x+len(label) <= ch.left+ch.columns {
			labels = labels.PadTo(x).Add(themes.Muted, label)
		}
	}
	return []draw.Line{labels, rule.Repeat(themes.Border, "─", ch.left+ch.columns-rule.Width())}
}

// tickStep is the least round length that leaves room for its labels.
func (ch chart) tickStep() replay.Ticks {
	const columnsPerTick, second, minute = 10, 1000, 60_000
	least := ch.Elapsed * columnsPerTick / replay.Ticks(ch.columns)
	steps := []replay.Ticks{1, 2, 5}
	if ch.Epoch.Timed {
		steps = []replay.Ticks{
			100, 200, 500, second, 2 * second, 5 * second, 10 * second, 15 * second, 30 * second,
			minute, 2 * minute, 5 * minute, 10 * minute, 15 * minute, 30 * minute, 60 * minute, 120 * minute,
		}
	}
	for scale := replay.Ticks(1); ; scale *= 10 {
		for _, step := range steps {
			if step*scale >= least {
				return step * scale
			}
		}
	}
}

func (ch chart) bar(op *replay.Operation, column names, index int) Row {
	status, at := op.Effect(), op.End
	switch ch.Outcome(op) {
	case replay.InProgress:
		status, at = replay.Running, op.Begin
	case replay.Abandoned:
		status, at = replay.Interrupted, op.Begin
	case replay.Errored:
		status = replay.Failed
	case replay.Deferred:
		status = replay.Awaited
	case replay.Succeeded:
	}
	mark, glyph := "  ", "━"
	if ch.IsCritical(op) {
		mark, glyph = "◆ ", "█"
	}
	took := words.Length(ch.Epoch, ch.Took(op)) + " "
	l := column.line(draw.Text(themes.Accent, mark).Join(scene.Marked("", status)), themes.Text, index, nil)
	l = l.Join(draw.Text(themes.Muted, stepOf(op)).Cut(stepWidth))
	l = l.PadTo(ch.left-len(took)).Add(themes.Muted, took)
	from, to := ch.Extent(op, ch.Elapsed)
	first := ch.Column(from, ch.columns)
	l = l.PadTo(ch.left+first).Bar(scene.RoleOf(status), glyph, ch.Column(to, ch.columns)-first)
	return Row{l, jumpTo(at, op.Node)}
}
