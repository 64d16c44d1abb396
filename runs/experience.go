package runs

import (
	"math"
	"slices"

	json "github.com/goccy/go-json"

	"stacktail/replay/analysis"
)

// Experience learns the usual times for a run from the runs of its engine before it. source is the
// file that the run is read from. If that is no recording, its start is not known, and every run counts.
func (c *Catalogue) Experience(engine, stack, source string) *analysis.Experience {
	// The newest runs of each kinship say enough, and bound the cost.
	const mostRuns = 200
	later, err := Describe(source)
	if err != nil {
		later.Started = math.MaxInt64
	}
	var teachers []*Run
	taken := map[analysis.Kinship]int{}
	for _, run := range slices.Backward(c.Runs) {
		kinship := run.kinshipTo(stack)
		if run.Engine == engine && run.precedes(later) && run.HasLessons && taken[kinship] < mostRuns {
			teachers = append(teachers, run)
			taken[kinship]++
		}
	}
	experience := analysis.NewExperience()
	for _, run := range slices.Backward(teachers) {
		var lessons []analysis.Lesson
		text, _, err := run.readDetails()
		if err == nil && json.Unmarshal(text, &lessons) == nil {
			experience.Learn(run.kinshipTo(stack), lessons)
		}
	}
	return experience
}

func (r *Run) kinshipTo(stack string) analysis.Kinship {
	switch {
	case stack == "":
		return analysis.Unrelated
	case r.Stack == stack:
		return analysis.SameStack
	case ProjectOf(r.Stack) == ProjectOf(stack):
		return analysis.SameProject
	default:
		return analysis.Unrelated
	}
}
