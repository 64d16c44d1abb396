package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"stacktail/journal/plain"
	"stacktail/replay"
	"stacktail/replay/analysis"
	"stacktail/replay/words"
)

// whatChanged gives the destructive changes in the open, and the others in a collapsed section for each kind.
func (r postMortem) whatChanged() {
	changes := slices.DeleteFunc(slices.Clone(r.changes), func(c analysis.Change) bool {
		return c.Effect == replay.Renamed && !r.Epoch.Preview // Those have a section of their own.
	})
	harmless := slices.IndexFunc(changes, func(c analysis.Change) bool { return c.Harm == analysis.Harmless })
	if harmless < 0 {
		harmless = len(changes)
	}
	r.destructive(changes[:harmless])
	if harmless == len(changes) {
		return
	}
	r.section("Other changes")
	var titles []string
	groups := map[string][]analysis.Change{}
	for _, c := range changes[harmless:] {
		title := words.Status(r.Moment, c.Effect)
		if r.Outcome(c.Operation) != replay.Succeeded || r.Status(c.Node) == replay.Failed {
			title = "attempted"
		}
		if groups[title] == nil {
			titles = append(titles, title)
		}
		groups[title] = append(groups[title], c)
	}
	// What alters a resource matters more than what only adds one.
	created := words.Status(r.Moment, replay.Created)
	if i := slices.Index(titles, created); i >= 0 {
		titles = append(slices.Delete(titles, i, i+1), created)
	}
	for _, title := range titles {
		r.say("<details><summary>", plain.Capitalised(title), "</summary>")
		r.diffs(groups[title], "resources", true)
		r.say("</details>")
	}
}

func (r postMortem) destructive(changes []analysis.Change) {
	if len(changes) == 0 {
		return
	}
	r.section(fmt.Sprintf("Destructive changes (%d)", len(changes)))
	r.say("| Resource | Type | Change | Required by |")
	r.line("|---|---|---|---|")
	within(r.page, sizeAfterTable, changes, "destructive changes", func(c analysis.Change) {
		cells := []string{r.name(c.Node), code(c.Node.Type(r.Position)), r.describe(c), r.endangered(c, mostItems/4)}
		r.line("| ", strings.Join(each(cells, cell), " | "), " |")
	})
	leavesNothing := func(c analysis.Change) bool { return c.Operation.After == nil }
	replaced := slices.DeleteFunc(slices.Clone(changes), leavesNothing)
	r.diffs(replaced, "diffs", false)
}

// describe is Markdown, in which the names of properties and resources are code.
func (r postMortem) describe(c analysis.Change) string {
	description := words.Describe(r.Overview, c.Node)
	if r.Status(c.Node) == replay.Failed && r.Epoch.Preview {
		description = words.Status(r.Moment, c.Effect) + ", but " + description
	}
	var markdown string
	quote := func(preposition, text string) {
		if before, after, found := strings.Cut(description, preposition+text); found && text != "" {
			markdown, description = markdown+plainWords(before)+preposition+code(text), after
		}
	}
	preposition, cause, _ := strings.Cut(words.ReplacementReason(r.Moment, c.Node), " ")
	if preposition == "for" || cause != plainWords(cause) {
		quote(preposition+" ", cause)
	}
	quote(" to ", words.PlannedName(r.Overview, c.Node))
	return markdown + plainWords(description)
}

func (r postMortem) endangered(c analysis.Change, most int) string {
	return inline(analysis.Endangered(r.Moment, c, math.MaxInt), most, r.name)
}
