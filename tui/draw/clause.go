package draw

import (
	"slices"

	"stacktail/themes"
)

// Rank says how readily a clause is left out of a line that is too long.
type Rank uint8

// The ranks, from the last to go to the first.
const (
	// Essential text is never left out. It is what [Line.Add] appends.
	Essential Rank = iota
	// Major clauses are worth shortening a name for.
	Major
	// Useful clauses are worth leaving a column for.
	Useful
	// Minor clauses are shown where there is room.
	Minor
)

// Clause appends text that the line is still true without.
func (l Line) Clause(rank Rank, role themes.Role, text string) Line {
	l = l.Add(role, text)
	l[len(l)-1].rank = rank
	return l
}

// WidthDownTo is the width of the line without the clauses that matter less than a rank.
func (l Line) WidthDownTo(rank Rank) (total int) {
	for _, s := range l {
		if s.rank <= rank {
			total += s.width
		}
	}
	return total
}

// Fit leaves out whole clauses until the line fits a width, the least important and the last first.
// It cuts only what is essential.
func (l Line) Fit(width int) Line {
	if l.Width() <= width {
		return l
	}
	l = slices.Clone(l)
	for rank := Minor; rank > Essential; rank-- {
		for i := len(l) - 1; i >= 0 && l.Width() > width; i-- {
			if l[i].rank == rank {
				l = slices.Delete(l, i, i+1)
			}
		}
	}
	return l.Cut(width)
}
