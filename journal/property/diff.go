package property

import (
	"iter"
	"strings"
)

const (
	// longestInline is the length up to which two strings are compared on one line.
	longestInline = 60
	contextLines  = 2
)

// Diff lists what differs between two sets of properties, each under its parents.
// It parses and masks no more than the lines that are read need.
func (w *View) Diff(before, after *Value) iter.Seq[Line] {
	before, after = asProperties(before), asProperties(after)
	return func(yield func(Line) bool) {
		p := printer{w, yield}
		if !w.secrets.covers(before) && !w.secrets.covers(after) {
			p.diffItems(before, after, w.top())
		} else if !equal(before, after) {
			p.print(row{}, Changed, secretMask)
		}
	}
}

// asProperties returns nil for what is not a set of properties.
func asProperties(v *Value) *Value {
	if v.is(dictionary) {
		return v
	}
	return nil
}

// paired returns the row of two versions of an item, which is labelled as the later one is.
func (r row) paired(before, after *Value, p pair) row {
	switch {
	case p.before == absent:
		return r.child(after, p.after)
	case p.after == absent:
		return r.child(before, p.before)
	}
	inner := r.child(after, p.after)
	inner.scope = inner.joined(r.inside(before, p.before))
	return inner
}

func (p printer) diffItems(before, after *Value, at row) bool {
	for indexes := range pairs(before, after) {
		old, current := before.item(indexes.before), after.item(indexes.after)
		if !equal(old, current) && !p.diff(old, current, at.paired(before, after, indexes)) {
			return false
		}
	}
	return true
}

func (p printer) diff(before, after *Value, at row) bool {
	switch {
	case before == nil:
		return p.show(after, at, Added)
	case after == nil:
		return p.show(before, at, Removed)
	case at.secrets.covers(before) || at.secrets.covers(after):
		if after.doc.dialect.SecretsCompare {
			return p.printLabelled(at, Changed, secretMask+" (changed)")
		}
		// The same secret encrypts differently each time, so its bytes prove no change.
		return p.printLabelled(at, Changed, secretMask+" (stored differently)")
	}
	oldBrief, oldFits := p.brief(before, at)
	newBrief, newFits := p.brief(after, at)
	if oldFits && newFits && len(oldBrief) <= longestInline && len(newBrief) <= longestInline {
		return p.printLabelled(at, Changed, oldBrief+" → "+newBrief)
	}
	if before.kind == after.kind && p.standIn(before, at) == "" && p.standIn(after, at) == "" {
		switch oldDocument, newDocument := before.embedded(), after.embedded(); {
		case before.hasItems():
			return p.printLabelled(at, Changed, "") && p.diffItems(before, after, at)
		case oldDocument != nil && newDocument != nil:
			return p.diffDocuments(oldDocument, newDocument, at)
		case oldDocument == nil && newDocument == nil:
			return p.printLabelled(at, Changed, "") && p.diffLines(before.scalar(), after.scalar(), at)
		}
	}
	return p.show(before, at, Removed) && p.show(after, at, Added)
}

func (p printer) diffDocuments(before, after *Value, at row) bool {
	at.label += " (JSON)"
	if equal(before, after) {
		return p.printLabelled(at, Changed, "only the layout differs")
	}
	return p.diff(before, after, at)
}

func (p printer) diffLines(before, after string, at row) bool {
	at.depth++
	head, tail := sharedEnds(before, after)
	oldLines, stopOld := indexed(p.content.lines(before, head, len(before)-tail))
	defer stopOld()
	newLines, stopNew := indexed(p.content.lines(after, head, len(after)-tail))
	defer stopNew()
	printRange := func(lines func(int) (string, bool), from, to int, mark Mark) bool {
		for i := from; i < to; i++ {
			line, exists := lines(i)
			if exists && !p.print(at, mark, line) {
				return false
			}
		}
		return true
	}
	texts := sequences[string]{
		before:      oldLines,
		after:       newLines,
		equal:       func(a, b string) bool { return a == b },
		fingerprint: func(line string) string { return line },
		shared:      noneShared,
	}
	// shown is the first old line after the last edit, and trailing is how many from there are its context.
	shown, trailing := 0, 0
	for e := range texts.edits() {
		contextEnd := min(shown+trailing, e.Start)
		contextStart := max(contextEnd, e.Start-contextLines)
		wantsMore := printRange(oldLines, shown, contextEnd, Unchanged) &&
			(contextStart == contextEnd || p.print(at, Unchanged, "…")) &&
			printRange(oldLines, contextStart, e.Start, Unchanged) &&
			printRange(oldLines, e.Start, e.End, Removed) &&
			printRange(newLines, e.ReplStart, e.ReplEnd, Added)
		if !wantsMore {
			return false
		}
		shown, trailing = e.End, contextLines
	}
	if trailing == 0 {
		return p.print(at, Unchanged, unseenDifference(before, after))
	}
	return printRange(oldLines, shown, shown+trailing, Unchanged)
}

// unseenDifference says how two texts differ whose lines are shown alike.
func unseenDifference(before, after string) string {
	withPlainEndings := func(s string) string { return strings.TrimSuffix(strings.ReplaceAll(s, "\r", ""), "\n") }
	switch {
	case strings.TrimRight(before, "\r\n") == strings.TrimRight(after, "\r\n"):
		return "only the line break at the end differs"
	case withPlainEndings(before) == withPlainEndings(after):
		return "only the line endings differ"
	default:
		return "only a masked part differs"
	}
}

// sharedEnds returns how many bytes at each end of two texts are the same and far from any difference. Leaving them
// unmasked and unread makes a small change to a large text several times quicker; see BenchmarkFirstScreen.
func sharedEnds(a, b string) (head, tail int) {
	const margin = 64 << 10
	shorter := min(len(a), len(b))
	for head+margin <= shorter && a[head:head+margin] == b[head:head+margin] {
		head += margin
	}
	for head+tail+margin <= shorter && strings.HasSuffix(a[:len(a)-tail], b[len(b)-tail-margin:len(b)-tail]) {
		tail += margin
	}
	tail = len(a) - endOfLine(a, len(a)-max(0, tail-margin))
	// Masking must begin outside any private key and any indented block.
	head = max(0, head-margin)
	if key := strings.LastIndex(a[:head], "-----BEGIN"); key >= 0 && !strings.Contains(a[key:head], "-----END") {
		head = key
	}
	for head > 0 && (a[head-1] != '\n' || isSpace(a[head])) {
		head--
	}
	return head, tail
}

// indexed returns a function that gives the line at an index, and reads no further than that.
func indexed(lines iter.Seq[string]) (at func(int) (string, bool), stop func()) {
	next, stop := iter.Pull(lines)
	var read []string
	return func(index int) (string, bool) {
		for len(read) <= index {
			line, ok := next()
			if !ok {
				return "", false
			}
			read = append(read, line)
		}
		return read[index], true
	}, stop
}
