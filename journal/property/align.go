package property

import (
	"iter"
	"strconv"

	"github.com/aymanbagabas/go-udiff/lcs"
	"github.com/zeebo/xxh3"
)

// The items of two sequences are matched within a window, so that the first differences are found without
// reading to the end. An insertion longer than the widest window shows as changes to what follows it.
const (
	narrowestWindow = 256
	widestWindow    = 4096
)

// sequences are two versions of a list, whose items are read when they are asked for.
type sequences[T any] struct {
	before, after func(index int) (item T, exists bool)
	equal         func(a, b T) bool
	// fingerprint is the same for equal items.
	fingerprint func(T) string
	// shared counts items from two indexes on that are known to be equal without being read.
	shared func(i, j int) int
}

func noneShared(_, _ int) int { return 0 }

// edits yields the ranges of before that are replaced by ranges of after, in order.
func (s sequences[T]) edits() iter.Seq[lcs.Diff] {
	return func(yield func(lcs.Diff) bool) {
		for i, j := 0, 0; ; {
			shared := s.shared(i, j)
			i, j = i+shared, j+shared
			old, hasOld := s.before(i)
			current, hasCurrent := s.after(j)
			if !hasOld && !hasCurrent {
				return
			}
			if hasOld && hasCurrent && s.equal(old, current) {
				i, j = i+1, j+1
				continue
			}
			edits := s.editsFrom(i, j)
			for _, e := range edits {
				moved := lcs.Diff{
					Start: i + e.Start, End: i + e.End,
					ReplStart: j + e.ReplStart, ReplEnd: j + e.ReplEnd,
				}
				if !yield(moved) {
					return
				}
			}
			last := edits[len(edits)-1]
			i, j = i+last.End, j+last.ReplEnd
		}
	}
}

// editsFrom returns at least one edit, counted from two indexes whose items differ.
func (s sequences[T]) editsFrom(i, j int) []lcs.Diff {
	var before, after []string
	for window := narrowestWindow; ; window *= 4 {
		before = s.appendFingerprints(before, s.before, i, window)
		after = s.appendFingerprints(after, s.after, j, window)
		edits := lcs.DiffLines(before, after)
		if len(edits) == 0 {
			return []lcs.Diff{{End: 1, ReplEnd: 1}} // Two fingerprints collided.
		}
		// The last edit may only come from where the window ends.
		last := edits[len(edits)-1]
		isCut := last.End == window || last.ReplEnd == window
		switch {
		case isCut && len(edits) > 1:
			return edits[:len(edits)-1]
		case !isCut || window >= widestWindow:
			return edits
		}
	}
}

func (s sequences[T]) appendFingerprints(found []string, items func(int) (T, bool), from, count int) []string {
	for len(found) < count {
		item, exists := items(from + len(found))
		if !exists {
			break
		}
		found = append(found, s.fingerprint(item))
	}
	return found
}

// absent is the index of an item that one version lacks.
const absent = -1

// pair is the indexes of the two versions of one item.
type pair struct{ before, after int }

// pairs matches the members of two dictionaries by key, and the items of two lists by content.
// It leaves out the items that two lists share, and some of the members that two large dictionaries do.
func pairs(before, after *Value) iter.Seq[pair] {
	if before.is(list) {
		return pairItems(before, after)
	}
	return pairMembers(before, after, func(i, j int) int { return sharedItems(before, after, i, j) })
}

func pairItems(before, after *Value) iter.Seq[pair] {
	lists := sequences[*Value]{
		before:      before.lookUp,
		after:       after.lookUp,
		equal:       equal,
		fingerprint: func(v *Value) string { return strconv.FormatUint(v.hash(), 36) },
		shared:      func(i, j int) int { return sharedItems(before, after, i, j) },
	}
	indexBelow := func(index, end int) int {
		if index < end {
			return index
		}
		return absent
	}
	return func(yield func(pair) bool) {
		for e := range lists.edits() {
			for n := range max(e.End-e.Start, e.ReplEnd-e.ReplStart) {
				if !yield(pair{indexBelow(e.Start+n, e.End), indexBelow(e.ReplStart+n, e.ReplEnd)}) {
					return
				}
			}
		}
	}
}

func (v *Value) lookUp(index int) (*Value, bool) {
	item := v.item(index)
	return item, item != nil
}

// pairMembers leaves out the members that shared counts.
func pairMembers(before, after *Value, shared func(i, j int) int) iter.Seq[pair] {
	return func(yield func(pair) bool) {
		// Keys are mostly in the same order, and for as long as they are, no member of after is passed over.
		var passed []int
		byKey, matched := map[string]int{}, map[int]bool{}
		next := 0
		find := func(key string) int {
			if j, found := byKey[key]; found {
				matched[j] = true
				return j
			}
			for ; after.item(next) != nil; next++ {
				if after.item(next).key == key {
					next++
					return next - 1
				}
				passed, byKey[after.item(next).key] = append(passed, next), next
			}
			return absent
		}
		for i := 0; ; i++ {
			count := shared(i, next)
			i, next = i+count, next+count
			if before.item(i) == nil {
				break
			}
			if !yield(pair{i, find(before.item(i).key)}) {
				return
			}
		}
		for _, j := range passed {
			if !matched[j] && !yield(pair{absent, j}) {
				return
			}
		}
		for after.item(next) != nil && yield(pair{absent, next}) {
			next++
		}
	}
}

// equal ignores layout, escapes and the order of members.
func equal(a, b *Value) bool {
	switch {
	case a == nil || b == nil:
		return a == b
	case a.source == b.source:
		return true
	case a.kind != b.kind:
		return false
	case a.kind == dictionary:
		for p := range pairs(a, b) {
			if !equal(a.item(p.before), b.item(p.after)) {
				return false
			}
		}
		return true
	case a.kind == list:
		return equalItems(a, b)
	default:
		return a.scalar() == b.scalar()
	}
}

func equalItems(a, b *Value) bool {
	for i := 0; ; i++ {
		i += sharedItems(a, b, i, i)
		if !equal(a.item(i), b.item(i)) {
			return false
		}
		if a.item(i) == nil {
			return true
		}
	}
}

// hash is the same for equal values.
func (v *Value) hash() uint64 {
	sum := xxh3.HashStringSeed(v.scalar(), uint64(v.kind))
	for _, item := range v.all() {
		if v.kind == list {
			sum = xxh3.HashStringSeed("item", sum+item.hash())
		} else {
			sum += xxh3.HashStringSeed(item.key, item.hash())
		}
	}
	return sum
}
