package replay

import (
	"cmp"
	"slices"
	"strings"

	"stacktail/journal/entry"
)

// reporter puts findings into words, and files them under the current epoch.
type reporter struct {
	*cursor
	masker *masker

	lastBadReference Position
}

// add completes f with the place of the entry at f.Position, which is the current one if it is not set.
// Of the findings with one code, severity and subject, the first apart are listed one by one.
func (rp *reporter) add(f Finding, apart int, subject string) *Finding {
	p := rp.epoch
	f.Position = cmp.Or(f.Position, rp.now)
	f.Epoch, f.Sequence, f.Count, f.since = p.Number, rp.sequence(f.Position), 1, cmp.Or(f.since, f.Position)
	if e := rp.steps[f.Position].Entry; e != nil && f.Source == "" {
		f.Line, f.Source = int(e.Line), p.Source
	}
	if f.Node != nil && f.URN == "" {
		f.URN = f.Node.name.urn
	}
	key := groupKey{f.Code, f.Severity, subject}
	if p.grouped == nil {
		p.grouped = map[groupKey]*group{}
	}
	g := p.grouped[key]
	if g == nil {
		g = &group{apart: apart}
		p.groups, p.grouped[key] = append(p.groups, g), g
	}
	g.repeats = slices.Insert(g.repeats, len(g.upTo(f.since)), &f)
	return &f
}

// addOnce is for a condition that later entries come across again.
func (rp *reporter) addOnce(condition string, f Finding, apart int) {
	p := rp.epoch
	if p.reported[condition] {
		return
	}
	if p.reported == nil {
		p.reported = map[string]bool{}
	}
	p.reported[condition] = true
	rp.add(f, apart, "")
}

// advise gives f what a problem means, which may be empty, and then the engine's advice on it.
func (rp *reporter) advise(f *Finding, meaning string, problem entry.Problem) {
	p := rp.epoch
	problem.Stack = p.Stack
	if p.Header != nil {
		problem.Command, problem.SavedPlan = p.Header.Command, p.Header.SavedPlan
	} else if p.notDestroy <= rp.now {
		problem.Command = p.Terms().UpdateCommand
	}
	advice := rp.engine().Advise(problem)
	f.Advice, f.Commands = strings.TrimSpace(meaning+" "+advice.Text), advice.Commands
}
