package property

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	secretMask     = "[secret]"
	credentialMask = "[hidden]"
	// longestLine is the length at which a line of a property is broken, so that it can be masked bit by bit.
	longestLine = 8 << 10
)

// strike is a part of a text, and the mask that stands in for it. The zero value is none.
type strike struct {
	from, to int
	mask     string
}

func hide(from, to int) strike { return strike{from, to, credentialMask} }

func (s strike) isEmpty() bool { return s.to <= s.from }

// MaskCredentials masks what looks like a credential inside a message, and leaves the words around it.
func MaskCredentials(message string) string { return masker{guess: true}.mask(message) }

// masker says what to strike out of a text.
type masker struct {
	known, exposed *Redactor
	// reveal leaves known credentials as they are.
	reveal bool
	// guess looks for credentials that are not known.
	guess bool
	// isProperty is true of a property's text, which is far more often a file than a sentence.
	isProperty bool
}

func (m masker) mask(s string) string {
	guesses := guesser{text: s, isProperty: m.isProperty}
	masked, _ := m.maskPart(&guesses, 0, len(s))
	return masked
}

// maskPart masks the text between two offsets, and as much more as a strike that begins there covers.
func (m masker) maskPart(guesses *guesser, from, to int) (masked string, end int) {
	s := guesses.text
	var strikes []strike
	for searched := from; searched < to; {
		count := len(strikes)
		strikes = m.known.appendMatches(strikes, s, searched, to, m.reveal)
		strikes = m.exposed.appendMatches(strikes, s, searched, to, m.reveal)
		if m.guess {
			strikes = guesses.appendUpTo(strikes, to)
		}
		searched = to
		for _, found := range strikes[count:] {
			to = max(to, found.to)
		}
	}
	if len(strikes) == 0 {
		return s[from:to], to
	}
	// Of strikes that overlap, the first and longest names the mask, and a secret wins a tie.
	slices.SortFunc(strikes, func(a, b strike) int {
		return cmp.Or(a.from-b.from, b.to-a.to, cmp.Compare(maskRank(a.mask), maskRank(b.mask)))
	})
	var out strings.Builder
	out.Grow(to - from)
	for _, found := range strikes {
		if found.from >= from {
			out.WriteString(s[from:found.from])
			out.WriteString(found.mask)
		}
		from = max(from, found.to)
	}
	out.WriteString(s[from:to])
	return out.String(), to
}

func maskRank(mask string) int {
	if mask == secretMask {
		return 0
	}
	return 1
}

// lines yields the masked lines between two offsets without their ends, and masks no further than they are read.
func (m masker) lines(s string, from, to int) iter.Seq[string] {
	return func(yield func(string) bool) {
		guesses := guesser{text: s, isProperty: m.isProperty, at: from}
		pending := ""
		for at := from; at < to; {
			var part string
			part, at = m.maskPart(&guesses, at, endOfPart(s[:to], at))
			rest := pending + part
			pending = ""
			for line := range strings.Lines(rest) {
				if !strings.HasSuffix(line, "\n") && len(line) < longestLine && at < to {
					pending = line
				} else if !yield(strings.TrimRight(line, "\r\n")) {
					return
				}
			}
		}
	}
}

// endOfPart returns the end of the last line within longestLine, or else a character boundary just after that.
func endOfPart(s string, from int) int {
	to := from + longestLine
	if to >= len(s) {
		return len(s)
	}
	if last := strings.LastIndexByte(s[from:to], '\n'); last >= 0 {
		return from + last + 1
	}
	return skipWhile(s, to, func(c byte) bool { return !utf8.RuneStart(c) })
}

// credentialsIn returns the parts of a property's text that look like credentials.
func credentialsIn(s string) (found []string) {
	guesses := guesser{text: s, isProperty: true}
	for _, guess := range guesses.appendUpTo(nil, len(s)) {
		found = append(found, strings.Clone(s[guess.from:guess.to]))
	}
	return found
}
