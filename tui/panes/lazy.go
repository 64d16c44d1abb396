package panes

import (
	"iter"
	"math"
)

// lazy is a list that is read from its source as far as it is asked for.
type lazy[T any] struct {
	items []T
	// source is nil once all of it has been read.
	source iter.Seq[T]
}

// has reads the source again from its start, twice as far each time, so that nothing is left suspended.
func (l *lazy[T]) has(index int) bool {
	const firstRead = 64
	if index < len(l.items) || l.source == nil {
		return index < len(l.items)
	}
	l.items = l.items[:0]
	for item := range l.source {
		l.items = append(l.items, item)
		if len(l.items) > max(2*index, firstRead) {
			return true
		}
	}
	l.source = nil
	return index < len(l.items)
}

func (l *lazy[T]) length() int {
	l.has(math.MaxInt / 2)
	return len(l.items)
}

func (l *lazy[T]) all(yield func(T) bool) {
	for i := 0; l.has(i); i++ {
		if !yield(l.items[i]) {
			return
		}
	}
}
