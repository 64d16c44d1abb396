package replay

import (
	"math"
	"sort"
)

// Position counts the steps of a [History] through all its epochs. Each epoch
// has one step for its start and one for each entry.
type Position int32

// never is the end of a fact that still holds.
const never Position = math.MaxInt32

// interval is the positions from from up to, but not including, to.
type interval struct{ from, to Position }

func (s interval) holds(at Position) bool { return s.from <= at && at < s.to }

// varying is a value that changes over time. It is the zero T until first set.
type varying[T comparable] []change[T]

type change[T comparable] struct {
	at    Position
	value T
}

func (t varying[T]) at(at Position) (value T) {
	n := len(t)
	if n > 0 && t[n-1].at > at {
		n = sort.Search(n, func(i int) bool { return t[i].at > at })
	}
	if n > 0 {
		value = t[n-1].value
	}
	return value
}

func (t varying[T]) latest() T { return t.at(never) }

// set requires that at is not before the last change.
func (t *varying[T]) set(at Position, value T) {
	if n := len(*t); n > 0 && (*t)[n-1].at == at {
		*t = (*t)[:n-1]
	}
	if t.latest() != value {
		*t = push(*t, change[T]{at, value})
	}
}

// upTo returns the items of a list, which is in order of position, that are at or before at.
func upTo[S ~[]T, T comparable](list S, at Position, position func(T) Position) S {
	return list[:sort.Search(len(list), func(i int) bool { return position(list[i]) > at })]
}

// push is append for a list that grows long. It doubles the room, where append would add
// a quarter, and so leave four times the final size as garbage.
func push[T comparable](list []T, item T) []T {
	if len(list) == cap(list) && len(list) > 0 {
		list = append(make([]T, 0, 2*len(list)), list...)
	}
	return append(list, item)
}
