package report

import (
	"fmt"
	"strings"
	"sync"

	"stacktail/journal/entry"
	"stacktail/journal/plain"
	"stacktail/journal/property"
	"stacktail/replay"
	"stacktail/replay/analysis"
)

// diff is what a step does to its resource's properties, or why that is not known.
type diff struct {
	lines []string
	err   error
}

// diffs writes changes with their diffs while there is room. Unless always is set, it passes over an empty diff.
func (r postMortem) diffs(changes []analysis.Change, what string, always bool) {
	var made []diff
	unmade := changes
	within(r.page, sizeAfterChanges, changes, what, func(c analysis.Change) {
		if len(made) == 0 {
			made = firstDiffs(unmade, property.Options{Redactor: r.History().Redactor()})
			unmade = unmade[len(made):]
		}
		d := made[0]
		made = made[1:]
		if len(d.lines) == 0 && d.err == nil && !always {
			return
		}
		r.say(r.name(c.Node), " (", code(c.Node.Type(r.Position)), "): ", r.describe(c))
		if d.err != nil {
			r.say("Its diff cannot be shown: ", code(d.err.Error()))
		} else if len(d.lines) > 0 {
			r.block("diff", d.lines, len(d.lines))
		}
	})
}

// firstDiffs makes the diffs of the first few changes side by side: few, since the report may be full before the last.
// They are nearly all the work of a report once its input has been read.
func firstDiffs(changes []analysis.Change, options property.Options) []diff {
	const workers, mostDiffs, mostBytes = 2, 256, 2 << 20
	count := 0
	for size := 0; count < min(len(changes), mostDiffs) && (size < mostBytes || count < workers); count++ {
		if after := changes[count].Operation.After; after != nil {
			size += after.Raw.Size()
		}
	}
	diffs := make([]diff, count)
	var working sync.WaitGroup
	for first := range workers {
		working.Go(func() {
			for i := first; i < count; i += workers {
				diffs[i] = diffOf(changes[i].Operation, options)
			}
		})
	}
	working.Wait()
	return diffs
}

func diffOf(op *replay.Operation, options property.Options) (d diff) {
	// One diff may take a tenth of the report. To count the lines beyond that is as much work as to show them.
	const mostBytes, longestLine, mostCounted = 100 << 10, 2000, 1000
	if op.After == nil {
		return d
	}
	comparison, err := entry.Compare(op.Before, op.After)
	if err != nil {
		return diff{err: err}
	}
	before, after := comparison.OldInputs, comparison.NewInputs
	if op.Op == entry.Refresh && (comparison.OldOutputs != nil || comparison.NewOutputs != nil) {
		before, after = comparison.OldOutputs, comparison.NewOutputs
	}
	size, left := 0, 0
	for line := range comparison.View(options).Diff(before, after) {
		switch {
		case size <= mostBytes:
			text := shortened(line.Mark.String()+" "+strings.Repeat("  ", line.Depth)+line.Text, longestLine-8)
			d.lines, size = append(d.lines, text), size+len(text)+1
		case left < mostCounted:
			left++
		default:
			return diff{lines: append(d.lines, fmt.Sprintf("  … and over %d more lines", mostCounted))}
		}
	}
	if left > 0 {
		d.lines = append(d.lines, "  … and "+plain.Count(left, "more line", "more lines"))
	}
	return d
}
