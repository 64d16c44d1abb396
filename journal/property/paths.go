package property

import (
	"strconv"
	"strings"
)

// MostChangedPaths bounds the result of [View.ChangedPaths].
const MostChangedPaths = 100

// ChangedPaths returns the paths at which two sets of properties differ, such as tags.env or ports[1], and no
// values. A path ends at a secret, at a string, and at whatever was added or removed whole. A value that is not
// yet known counts as changed, and a secret that may only have been encrypted again does not. Where there
// are more than [MostChangedPaths], it returns the top-level names alone, and at most that many of them.
func (w *View) ChangedPaths(before, after *Value) []string {
	before, after = asProperties(before), asProperties(after)
	if w.secrets.covers(before) || w.secrets.covers(after) {
		return nil // Even the names are secret.
	}
	paths := w.appendChangedPaths(nil, before, after, w.top(), deepest)
	if len(paths) > MostChangedPaths {
		paths = w.appendChangedPaths(nil, before, after, w.top(), 1)
	}
	return paths[:min(len(paths), MostChangedPaths)]
}

// appendChangedPaths takes the path so far as the label of at.
func (w *View) appendChangedPaths(paths []string, before, after *Value, at row, depthLimit int) []string {
	matches := pairs(before, after)
	if after.is(dictionary) && after.mayHoldUnknown() {
		matches = pairMembers(before, after, noneShared)
	}
	for indexes := range matches {
		if len(paths) > MostChangedPaths {
			break
		}
		old, current := before.item(indexes.before), after.item(indexes.after)
		if (equal(old, current) || differsOnlyInCiphertext(old, current)) && !current.mayHoldUnknown() {
			continue
		}
		inner := at.paired(before, after, indexes)
		inner.label = joinPath(at.label, w.names.mask(inner.label), before.is(list))
		count := len(paths)
		isOpen := old.isContainer() && current.isContainer() && !inner.secrets.covers(current)
		if isOpen && old.kind == current.kind && inner.depth < depthLimit {
			paths = w.appendChangedPaths(paths, old, current, inner, depthLimit)
		}
		if len(paths) == count {
			paths = append(paths, inner.label)
		}
	}
	return paths
}

func differsOnlyInCiphertext(before, after *Value) bool {
	switch {
	case !before.mayHoldSecret() || !after.mayHoldSecret() || after.doc.dialect.SecretsCompare:
		return false
	case before.isSecret() || after.isSecret():
		return before.isSecret() && after.isSecret() && (before.plaintext() == nil || after.plaintext() == nil)
	case !before.hasItems() || before.kind != after.kind:
		return false
	}
	for indexes := range pairs(before, after) {
		old, current := before.item(indexes.before), after.item(indexes.after)
		if !equal(old, current) && !differsOnlyInCiphertext(old, current) {
			return false
		}
	}
	return true
}

// joinPath quotes a key that would not read as one step.
func joinPath(path, step string, isIndex bool) string {
	switch {
	case isIndex:
		return path + step
	case !consistsOf(step, func(c byte) bool { return c != '.' && isWordByte(c) }):
		return path + "[" + strconv.Quote(step) + "]"
	case path == "":
		return strings.Clone(step) // A part of the document would keep all of it in memory.
	default:
		return path + "." + step
	}
}
