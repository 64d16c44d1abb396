package property

import (
	"cmp"
	"strings"

	udiff "github.com/aymanbagabas/go-udiff"
)

const (
	// longestInline is the length up to which two strings are compared on one line.
	longestInline = 60
	contextLines  = 2
)

// Diff lists what differs between two sets of properties, each under its parents.
func (w *View) Diff(before, after *Value) []Line {
	w.lines = nil
	orEmpty := func(v *Value) *Value {
		if v == nil || v.kind != dictionary {
			return &Value{kind: dictionary}
		}
		return v
	}
	before, after = orEmpty(before), orEmpty(after)
	if !w.secrets.here {
		w.diffItems(before, after, place{secrets: w.secrets})
	} else if !equal(before, after) {
		w.add(place{}, Changed, secretMask)
	}
	return w.lines
}

// pair is the two versions of one item; either may be absent.
type pair struct {
	old, new *Value
	index    int
}

// pairItems matches the members of dictionaries by key, and list items by position.
func pairItems(before, after *Value) []pair {
	pairs := make([]pair, len(before.items))
	var byKey map[string]int
	for i, item := range before.items {
		pairs[i] = pair{old: item, index: i}
	}
	for i, item := range after.items {
		at, found := i, i < len(before.items) && before.items[i].key == item.key
		if !found && after.kind == dictionary {
			if byKey == nil {
				byKey = make(map[string]int, len(before.items))
				for i, item := range before.items {
					byKey[item.key] = i
				}
			}
			at, found = byKey[item.key]
		}
		if found {
			pairs[at].new = item
		} else {
			pairs = append(pairs, pair{new: item, index: i})
		}
	}
	return pairs
}

func (w *View) diffItems(before, after *Value, at place) {
	for _, p := range pairItems(before, after) {
		if equal(p.old, p.new) {
			continue
		}
		item := cmp.Or(p.new, p.old)
		inner := w.inside(at, after, item, p.index)
		inner.credential = inner.credential || w.inside(at, before, item, p.index).credential
		switch {
		case p.old == nil:
			w.show(p.new, inner, Added)
		case p.new == nil:
			w.show(p.old, inner, Removed)
		default:
			w.diff(p.old, p.new, inner)
		}
	}
}

func (w *View) diff(before, after *Value, at place) {
	if at.secrets.covers(before) || at.secrets.covers(after) {
		// The same secret encrypts differently each time, so its bytes prove no change.
		w.addLabelled(at, Changed, secretMask+" (stored differently)")
		return
	}
	oldBrief, oldFits := w.brief(before, at)
	newBrief, newFits := w.brief(after, at)
	switch {
	case oldFits && newFits && len(oldBrief) <= longestInline && len(newBrief) <= longestInline:
		w.addLabelled(at, Changed, oldBrief+" → "+newBrief)
	case before.kind == after.kind && before.isContainer():
		w.addLabelled(at, Changed, "")
		w.diffItems(before, after, at)
	case before.embedded() != nil && after.embedded() != nil:
		at.label += " (JSON)"
		if before, after = before.embedded(), after.embedded(); equal(before, after) {
			w.addLabelled(at, Changed, "only the layout differs")
		} else {
			w.diff(before, after, at)
		}
	case before.kind == text && after.kind == text && at.mask(before)+at.mask(after) == "" &&
		before.embedded() == nil && after.embedded() == nil:
		w.addLabelled(at, Changed, "")
		at.depth++
		w.diffLines(w.content(before), w.content(after), at)
	default:
		w.show(before, at, Removed)
		w.show(after, at, Added)
	}
}

func (w *View) diffLines(before, after string, at place) {
	// The edits come from the same text, so they always apply.
	unified, _ := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, after), contextLines)
	if len(unified.Hunks) == 0 {
		w.add(at, Unchanged, "only a masked part differs")
	}
	for _, hunk := range unified.Hunks {
		if hunk.FromLine > 1 {
			w.add(at, Unchanged, "…")
		}
		for _, line := range hunk.Lines {
			mark := Unchanged
			switch line.Kind {
			case udiff.Insert:
				mark = Added
			case udiff.Delete:
				mark = Removed
			case udiff.Equal:
			}
			w.add(at, mark, strings.TrimRight(line.Content, "\r\n"))
		}
	}
}
