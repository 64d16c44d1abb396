package draw

import (
	"iter"
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"stacktail/journal/plain"
)

// Width is the number of columns that a text takes on the screen.
func Width(text string) int {
	_, width := plain.Fitted(text)
	return width
}

// Shorten fits a name into a width. It drops one stretch, or else both ends, whichever
// loses least of what tells the name from its neighbours.
func Shorten(name string, width int, neighbours ...string) string {
	name, nameWidth := plain.Fitted(name[:min(len(name), longestSpan)])
	if nameWidth <= width {
		return name
	}
	if width < len("a.z") {
		return ansi.TruncateWc(name, max(0, width), "…")
	}
	letters := []rune(name)
	// Each holds a total over the letters before its index.
	columns, worth := []int{0}, []int{0}
	for i, letterWorth := range worthOf(letters, neighbours) {
		columns = append(columns, columns[i]+ansi.StringWidthWc(string(letters[i])))
		worth = append(worth, worth[i]+letterWorth)
	}
	best, mostKept := "", -1
	for from := range letters {
		gapEnd := sort.SearchInts(columns, columns[from]+nameWidth-width+1)
		if gapEnd < len(columns) && worth[len(letters)]-worth[gapEnd]+worth[from] > mostKept {
			mostKept = worth[len(letters)] - worth[gapEnd] + worth[from]
			best = string(letters[:from]) + "…" + string(letters[gapEnd:])
		}
		middleEnd := sort.SearchInts(columns, columns[from]+width-1) - 1
		if worth[middleEnd]-worth[from] > mostKept {
			mostKept = worth[middleEnd] - worth[from]
			best = "…" + string(letters[from:middleEnd]) + "…"
		}
	}
	return best
}

// worthOf says how much each letter is needed: most where the name first and last differs
// from a neighbour, then in the words around those places, and then in a key in brackets and towards either end.
func worthOf(letters []rune, neighbours []string) []int {
	const ofDifference, ofItsWord, ofKey, longestWord = 10_000, 200, 12, 10
	worth := make([]int, len(letters))
	isInKey := false
	for i, letter := range letters {
		worth[i] = max(0, longestWord-i, 2*(longestWord+1+i-len(letters)))
		isInKey = isInKey || letter == '['
		if isInKey {
			worth[i] += ofKey
		}
		isInKey = isInKey && letter != ']'
	}
	prize := func(at int) {
		worth[at] += ofDifference
		for _, step := range []int{-1, 1} {
			for i := at + step; i >= 0 && i < len(letters) && (i-at)*step < longestWord; i += step {
				if !unicode.IsLetter(letters[i]) && !unicode.IsDigit(letters[i]) {
					break
				}
				worth[i] += ofItsWord
			}
		}
	}
	backwards := reversed(letters)
	for _, neighbour := range neighbours {
		other := []rune(neighbour)
		if slices.Equal(letters, other) {
			continue
		}
		start, end := sharedStart(letters, other), sharedStart(backwards, reversed(other))
		// A neighbour that has little in common is told apart by any part of the name.
		if 3*(start+end) >= len(letters) {
			prize(min(start, len(letters)-1))
			prize(max(0, len(letters)-1-end))
		}
	}
	return worth
}

func reversed(letters []rune) []rune {
	letters = slices.Clone(letters)
	slices.Reverse(letters)
	return letters
}

func sharedStart(a, b []rune) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

// Wrap yields the printable lines of a text, broken to fit a width. It reads no
// further than is asked for, as the text may be megabytes.
func Wrap(text string, width int) iter.Seq[string] {
	const narrowest = 8
	width = max(width, narrowest)
	return func(yield func(string) bool) {
		for line := range strings.Lines(strings.TrimRight(text, "\r\n")) {
			for line != "" {
				end := min(len(line), longestSpan)
				for end < len(line) && !utf8.RuneStart(line[end]) {
					end++
				}
				for piece := range pieces(plain.Lines(line[:end])[0], width) {
					if !yield(piece) {
						return
					}
				}
				line = line[end:]
			}
		}
	}
}

// pieces breaks a printable line at spaces, and inside a word only if that is wider than a row.
// A hyphen is no place to break, as it may begin an option of a command.
func pieces(line string, width int) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := line; ; {
			// Measuring all the rest for each row would be quadratic.
			end := min(len(rest), utf8.UTFMax*(width+1))
			for end < len(rest) && !utf8.RuneStart(rest[end]) {
				end++
			}
			piece := ansi.TruncateWc(rest[:end], width, "")
			if piece == "" {
				piece = rest[:end]
			}
			if len(piece) < len(rest) {
				indent := len(piece) - len(strings.TrimLeft(piece, " "))
				if space := strings.LastIndexByte(rest[:len(piece)+1], ' '); space > indent {
					piece = piece[:space]
				}
			}
			rest = strings.TrimLeft(rest[len(piece):], " ")
			if !yield(piece) || rest == "" {
				return
			}
		}
	}
}

// sourcePlace is where in a program an error arose, as in "(main.tf line 14)", perhaps with its block.
var sourcePlace = regexp.MustCompile(`\s\([^()]+ line \d+(, in [^()]+)?\)$`)

// Gist fits a message on one line. A chain of wrapped errors has its subject
// first and its cause last, so it loses its middle; a longer text loses its end.
// A place in the source goes first, as it would take the room of the cause.
func Gist(message string, width int) string {
	const mostLinesOfAChain, shortestCause = 4, 24
	line := plain.Summary(message)
	if Width(line) <= width {
		return line
	}
	if at := strings.LastIndexByte(message, '('); at > 0 && sourcePlace.MatchString(message[at-1:]) {
		message = message[:at-1]
		line = plain.Summary(message)
	}
	subject, _, isChain := strings.Cut(line, ": ")
	if isName := !strings.Contains(subject, " "); isName {
		subject = Shorten(subject, width*2/5)
	}
	room := width - Width(subject) - len(": . ")
	isChain = isChain && strings.Count(strings.TrimSpace(message), "\n") < mostLinesOfAChain
	if Width(line) <= width || !isChain || room < shortestCause {
		return line
	}
	ending := plain.Summary(strings.ToValidUTF8(message[max(0, len(message)-2*width):], ""))
	ending = ansi.TruncateLeftWc(ending, Width(ending)-room, "")
	if at := strings.Index(ending, ": "); at >= 0 && at < len(ending)/3 {
		ending = ending[at+len(": "):]
	} else if _, whole, found := strings.Cut(ending, " "); found {
		ending = whole
	}
	return subject + ": … " + ending
}
