package report

import (
	"cmp"
	"io"
	"slices"
	"time"

	"stacktail/journal/entry"
	"stacktail/journal/plain"
	"stacktail/replay"
	"stacktail/replay/analysis"
	"stacktail/replay/words"
)

// comparison puts two runs into words.
type comparison struct{ *analysis.Comparison }

// Comparison writes where two runs differ in outcome, and then in time, the largest difference first.
func Comparison(w io.Writer, runs *analysis.Comparison, names [2]string) error {
	c, p := comparison{runs}, newPage(w)
	for side, label := range []string{"A", "B"} {
		run := c.Runs[side]
		o := run.Overview()
		p.line(label, "  ", names[side], "  ", heading(run.Moment), startOf(run.Epoch))
		p.line("   ", words.Outcome(o, run.Elapsed), ": ", words.Tally(o))
	}
	if c.isTimed() {
		p.line()
		p.line(c.verdict())
	}
	c.outcomes(p)
	isUnmatched := func(pair analysis.Pair) bool { return pair[0] == nil || pair[1] == nil }
	if !c.isTimed() || c.Runs[0].Epoch.Preview && c.Runs[1].Epoch.Preview {
		c.table(p, "Steps of only one run", c.pairsWhere(isUnmatched), c.outcome)
		return p.Flush()
	}
	times := c.pairsWhere(func(pair analysis.Pair) bool { return isUnmatched(pair) || !c.isNoise(c.Difference(pair)) })
	c.table(p, "Steps by difference in time", times, c.length,
		func(pairs []analysis.Pair) *column { return newColumn("B-A", pairs, c.difference) })
	if alike := len(c.Pairs) - len(times); alike > 0 {
		p.line()
		p.line(plain.Count(alike, "step", "steps"), " took about as long in both.")
	}
	return p.Flush()
}

// outcomes lists the steps that ended differently, or that one run took and the other never started.
func (c comparison) outcomes(p page) {
	var neverStarted [2]map[string]bool
	for side, run := range c.Runs {
		neverStarted[side] = map[string]bool{}
		for _, node := range run.Overview().With(replay.NotStarted) {
			neverStarted[side][node.URN(run.Position)] = run.Closed()
		}
	}
	wasLeft := func(pair analysis.Pair, side int) bool {
		op, m := c.subject(pair)
		return pair[side] == nil && neverStarted[side][op.Node.URN(m.Position)]
	}
	differs := func(pair analysis.Pair) bool { return c.OutcomeDiffers(pair) || wasLeft(pair, 0) || wasLeft(pair, 1) }
	c.table(p, "Steps with another outcome", c.pairsWhere(differs), func(pair analysis.Pair, side int) string {
		if wasLeft(pair, side) {
			return "never started"
		}
		return c.outcome(pair, side)
	})
}

func (c comparison) pairsWhere(wanted func(analysis.Pair) bool) []analysis.Pair {
	return slices.DeleteFunc(slices.Clone(c.Pairs), func(pair analysis.Pair) bool { return !wanted(pair) })
}

func startOf(p *replay.Epoch) string {
	if p.Header == nil {
		return ""
	}
	start := " of " + dateAndTime(time.UnixMilli(p.Header.Started))
	if p.Header.Commit != "" {
		start += ", commit " + shortCommit(p.Header.Commit)
	}
	return start
}

func (c comparison) isTimed() bool { return c.Runs[0].Epoch.Timed && c.Runs[1].Epoch.Timed }

// isNoise reports whether a difference is too small for the clocks of the runs to show.
func (c comparison) isNoise(difference replay.Ticks) bool {
	const least = 100 * time.Millisecond
	return lengthOf(difference).Abs() < max(least, c.Runs[0].Epoch.Resolution(), c.Runs[1].Epoch.Resolution())
}

func lengthOf(t replay.Ticks) time.Duration { return time.Duration(t) * time.Millisecond }

func (c comparison) verdict() string {
	switch difference := c.Runs[1].Elapsed - c.Runs[0].Elapsed; {
	case c.isNoise(difference):
		return "B took about as long as A."
	case difference > 0:
		return "B took " + plain.Duration(lengthOf(difference)) + " longer than A."
	default:
		return "B took " + plain.Duration(lengthOf(-difference)) + " less than A."
	}
}

func (c comparison) table(
	p page, title string, pairs []analysis.Pair, cell func(analysis.Pair, int) string,
	more ...func([]analysis.Pair) *column,
) {
	const mostRows, widestName = 20, 36
	if len(pairs) == 0 {
		return
	}
	shown := pairs[:min(len(pairs), mostRows)]
	names := newColumn("RESOURCE", shown, func(pair analysis.Pair) string {
		op, m := c.subject(pair)
		return op.Node.Name(m.Position)
	})
	names.keepEndsIfDistinct(widestName)
	columns := []*column{
		names,
		newColumn("STEP", shown, func(pair analysis.Pair) string { return stepOf(cmp.Or(pair[1], pair[0])) }),
		newColumn("A", shown, func(pair analysis.Pair) string { return cmp.Or(cell(pair, 0), "-") }),
		newColumn("B", shown, func(pair analysis.Pair) string { return cmp.Or(cell(pair, 1), "-") }),
	}
	for _, build := range more {
		columns = append(columns, build(shown))
	}
	p.line()
	p.line(title)
	p.columns(columns...)
	if len(pairs) > len(shown) {
		p.line("… and ", plain.Count(len(pairs)-len(shown), "more step", "more steps"), ", which --json lists.")
	}
}

// subject is the step that a pair is named after, which is the second run's if it has one.
func (c comparison) subject(pair analysis.Pair) (*replay.Operation, replay.Moment) {
	if pair[1] != nil {
		return pair[1], c.Runs[1].Moment
	}
	return pair[0], c.Runs[0].Moment
}

func (c comparison) outcome(pair analysis.Pair, side int) string {
	switch op := pair[side]; {
	case op == nil:
		return ""
	case op.Planned && op.Outcome == replay.Succeeded:
		return "planned"
	default:
		return c.Runs[side].Outcome(op).String()
	}
}

func (c comparison) length(pair analysis.Pair, side int) string {
	if pair[side] == nil || pair[side].Planned {
		return c.outcome(pair, side)
	}
	return words.Length(c.Runs[side].Epoch, c.Runs[side].Took(pair[side]))
}

func (c comparison) difference(pair analysis.Pair) string {
	switch difference := c.Difference(pair); {
	case c.isNoise(difference):
		return "-"
	case difference < 0:
		return "-" + plain.Duration(lengthOf(-difference))
	default:
		return "+" + plain.Duration(lengthOf(difference))
	}
}

type comparisonJSON struct {
	Runs       [2]string   `json:"runs"`
	Results    [2]*string  `json:"results"`
	Seconds    [2]*float64 `json:"seconds"`
	Counts     [2]Counts   `json:"counts"`
	Operations []pairJSON  `json:"operations"`
}

type pairJSON struct {
	URN     string      `json:"urn"`
	Op      string      `json:"op"`
	Seconds [2]*float64 `json:"seconds"`
	Status  [2]*string  `json:"status"`
}

// ComparisonJSON writes every step of two runs, the largest difference in time first.
func ComparisonJSON(w io.Writer, runs *analysis.Comparison, names [2]string) error {
	c, out := comparison{runs}, comparisonJSON{Runs: names}
	for side, run := range c.Runs {
		out.Results[side], out.Counts[side] = unlessEmpty(string(run.Result())), CountsOf(run.Overview())
		if run.Epoch.Timed {
			out.Seconds[side] = new(float64(run.Elapsed) / 1000)
		}
	}
	out.Operations = each(c.Pairs, func(pair analysis.Pair) pairJSON {
		subject, m := c.subject(pair)
		row := pairJSON{URN: subject.Node.URN(m.Position), Op: subject.Name()}
		for side, op := range pair {
			row.Status[side] = unlessEmpty(c.outcome(pair, side))
			if op != nil && !op.Planned && c.Runs[side].Epoch.Timed {
				row.Seconds[side] = new(float64(c.Runs[side].Took(op)) / 1000)
			}
		}
		return row
	})
	return writeArchiveJSON(w, out)
}

func unlessEmpty(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// stepOf names the halves of a replacement in words that fit every engine.
func stepOf(op *replay.Operation) string {
	switch op.Op {
	case entry.CreateReplacement:
		return "create new"
	case entry.DeleteReplaced:
		return "delete old"
	default:
		return op.Name()
	}
}
