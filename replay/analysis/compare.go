package analysis

import (
	"cmp"
	"slices"
	"time"

	"stacktail/journal/entry"
	"stacktail/replay"
)

// Comparison holds two runs side by side.
type Comparison struct {
	Runs [2]*Timing
	// Pairs has the largest difference in time first.
	Pairs []Pair
}

// Pair is one step on one resource in each of two runs. It is nil for a run that did not take the step.
type Pair [2]*replay.Operation

// Compare matches the steps of two runs by resource and kind, through renames and across the stacks of a project.
func Compare(first, second replay.Moment) *Comparison {
	c := &Comparison{Runs: [2]*Timing{Time(first, time.Time{}), Time(second, time.Time{})}}
	type step struct{ resource, name string }
	waiting := map[step][]int{}
	for _, op := range countedOperations(c.Runs[0].Operations) {
		for _, name := range namesInEpoch(first, op.Node) {
			key := step{name, op.Name()}
			waiting[key] = append(waiting[key], len(c.Pairs))
		}
		c.Pairs = append(c.Pairs, Pair{op, nil})
	}
	for _, op := range countedOperations(c.Runs[1].Operations) {
		var candidates []int
		for _, name := range namesInEpoch(second, op.Node) {
			candidates = append(candidates, waiting[step{name, op.Name()}]...)
		}
		free := slices.IndexFunc(candidates, func(i int) bool { return c.Pairs[i][1] == nil })
		if free < 0 {
			c.Pairs = append(c.Pairs, Pair{nil, op})
		} else {
			c.Pairs[candidates[free]][1] = op
		}
	}
	size := func(p Pair) replay.Ticks { return max(c.Difference(p), -c.Difference(p)) }
	slices.SortStableFunc(c.Pairs, func(a, b Pair) int { return cmp.Compare(size(b), size(a)) })
	return c
}

func countedOperations(all []*replay.Operation) []*replay.Operation {
	return slices.DeleteFunc(slices.Clone(all), func(op *replay.Operation) bool {
		return op.Node == nil || !op.Node.Role.IsCounted()
	})
}

func namesInEpoch(m replay.Moment, node *replay.Node) []string {
	if node.Role == entry.Root {
		return []string{""} // Its name is that of its stack.
	}
	return slices.Compact([]string{qualifiedName(node, m.Position), qualifiedName(node, m.Epoch.Start)})
}

// Difference is how much longer the step took in the second run. A step that was not taken took no time.
func (c *Comparison) Difference(p Pair) replay.Ticks {
	var took [2]replay.Ticks
	for side, op := range p {
		if op != nil {
			took[side] = c.Runs[side].Took(op)
		}
	}
	return took[1] - took[0]
}

// OutcomeDiffers reports whether the step went wrong in one run, and not in that way in the other.
func (c *Comparison) OutcomeDiffers(p Pair) bool {
	outcomes := [2]replay.Outcome{replay.Succeeded, replay.Succeeded}
	for side, op := range p {
		if op != nil {
			outcomes[side] = c.Runs[side].Outcome(op)
		}
	}
	return outcomes[0] != outcomes[1]
}
