package property

import (
	"slices"
	"strings"
)

// quotesBits is the logarithm of the size of a Quotes.
const quotesBits = 25

// Quotes rules out the values that no message quotes, which a [Redactor] for those messages need not learn.
// It has a bit for each run of a few bytes in them, so its size is fixed. The zero value is ready to use.
type Quotes struct{ runs [1 << quotesBits / 64]uint64 }

// Add takes note of a message.
func (q *Quotes) Add(message string) {
	q.addRunsOf(message)
	q.addRunsOf(toBareBase64.Replace(message))
}

func (q *Quotes) addRunsOf(message string) {
	for at := 0; at+shortestKnown <= len(message); at++ {
		word, bit := prefixOf(message[at:]).bitAmong(quotesBits)
		q.runs[word] |= bit
	}
}

// MayHold is false only if a [Redactor] that knew the value would find it in none of the messages.
func (q *Quotes) MayHold(value string) bool {
	return isDistinctive(strings.TrimSpace(value)) && (slices.ContainsFunc(spellings(value), q.mayHoldSpelling) ||
		slices.ContainsFunc(encodedSpellings(value), q.hasEachRunOf))
}

func (q *Quotes) mayHoldSpelling(spelling string) bool {
	cores := encodedCores(spelling)
	return q.hasEachRunOf(spelling) || slices.ContainsFunc(cores[:], q.hasEachRunOf)
}

func (q *Quotes) hasEachRunOf(text string) bool {
	for at := 0; at+shortestKnown <= len(text); at++ {
		word, bit := prefixOf(text[at:]).bitAmong(quotesBits)
		if q.runs[word]&bit == 0 {
			return false
		}
	}
	return true
}
