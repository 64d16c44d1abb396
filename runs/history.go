package runs

import (
	"bytes"
	"errors"
	"io/fs"
	"slices"
	"strings"

	json "github.com/goccy/go-json"

	"stacktail/journal"
	"stacktail/report"
)

// History returns the changes of each resource that has or had a name: a URN, a qualified name or a short one.
func (c *Catalogue) History(name string) ([]*report.Lineage, error) {
	marks, err := c.marksOf(name)
	if err != nil {
		return nil, err
	}
	tree := lineages{holders: map[stackKey]map[string]*lineage{}, name: name}
	for _, run := range c.Runs {
		if run.Listing.Shared || !run.HasChanges {
			continue
		}
		changes, err := run.changesMentioning(marks)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		tree.add(run, changes)
	}
	return tree.named(), nil
}

// isNamed reports whether a user means the resource at urn by name.
func (r *Run) isNamed(urn, name string) bool {
	engine := journal.EngineNamed(r.Engine)
	leaf := engine.LeafName(urn)
	// Where a name starts with its type, people leave that out too.
	withoutType := strings.TrimPrefix(leaf, engine.Type(urn)+".")
	names := []string{urn, engine.QualifiedName(urn), engine.ShortName(urn), leaf, withoutType}
	return slices.ContainsFunc(names, func(full string) bool {
		// A name without a key means every instance.
		key, isInstance := strings.CutPrefix(full, name+"[")
		return full == name || isInstance && strings.HasSuffix(key, "]") && !strings.Contains(key, "].")
	})
}

// marksOf returns texts of which each change of the named resources has one: the name, and every URN
// that renames connect with it. Only the lines that have one are decoded.
func (c *Catalogue) marksOf(name string) (marks [][]byte, err error) {
	texts, links := []string{name}, map[string][]string{}
	for _, run := range c.Runs {
		for _, r := range run.Renames {
			links[r.From], links[r.To] = append(links[r.From], r.To), append(links[r.To], r.From)
			for _, urn := range []string{r.From, r.To} {
				if run.isNamed(urn, name) && !slices.Contains(texts, urn) {
					texts = append(texts, urn)
				}
			}
		}
	}
	for i := 0; i < len(texts); i++ {
		for _, urn := range links[texts[i]] {
			if !slices.Contains(texts, urn) {
				texts = append(texts, urn)
			}
		}
		quoted, err := json.Marshal(texts[i])
		if err != nil {
			return nil, err
		}
		// A name is the end of a string, or stands before a key, and may not be all of it.
		marks = append(marks, quoted[1:], slices.Concat(quoted[1:len(quoted)-1], []byte("[")))
	}
	return marks, nil
}

func (r *Run) changesMentioning(marks [][]byte) (changes []report.Change, err error) {
	_, lines, err := r.readDetails()
	for line := range bytes.Lines(lines) {
		if !slices.ContainsFunc(marks, func(mark []byte) bool { return bytes.Contains(line, mark) }) {
			continue
		}
		change := report.Change{Run: &r.Run}
		if err := json.Unmarshal(line, &change); err != nil {
			return nil, err
		}
		changes = append(changes, change)
	}
	return changes, err
}

// lineages follows resources from run to run. A name that a rename has freed may be taken by another resource.
type lineages struct {
	name    string
	all     []*lineage
	holders map[stackKey]map[string]*lineage
}

type lineage struct {
	report.Lineage
	hasName bool
}

func (l *lineages) add(run *Run, changes []report.Change) {
	holders := l.holders[run.stackKey()]
	if holders == nil {
		holders = map[string]*lineage{}
		l.holders[run.stackKey()] = holders
	}
	// The renames of a run happen together, so that two resources can swap names.
	moved := map[string]*lineage{}
	for _, change := range changes {
		if change.From != "" && holders[change.From] != nil {
			moved[change.URN] = holders[change.From]
			delete(holders, change.From)
		}
	}
	for _, change := range changes {
		if change.From != "" && moved[change.URN] != nil {
			holders[change.URN] = moved[change.URN]
		}
		if holders[change.URN] == nil {
			holders[change.URN] = new(lineage)
			l.all = append(l.all, holders[change.URN])
		}
		holder := holders[change.URN]
		holder.URN, holder.Changes = change.URN, append(holder.Changes, change)
		holder.hasName = holder.hasName || run.isNamed(change.URN, l.name) ||
			change.From != "" && run.isNamed(change.From, l.name)
	}
}

func (l *lineages) named() (found []*report.Lineage) {
	for _, one := range l.all {
		if one.hasName {
			found = append(found, &one.Lineage)
		}
	}
	return found
}
