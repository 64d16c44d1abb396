package property

import "strings"

// byteAt returns 0 outside s.
func byteAt(s string, at int) byte {
	if at < 0 || at >= len(s) {
		return 0
	}
	return s[at]
}

func isSpace(c byte) bool        { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }
func isDigit(c byte) bool        { return c >= '0' && c <= '9' }
func isLower(c byte) bool        { return c >= 'a' && c <= 'z' }
func isUpper(c byte) bool        { return c >= 'A' && c <= 'Z' }
func isLetter(c byte) bool       { return isLower(c) || isUpper(c) }
func isAlphanumeric(c byte) bool { return isLetter(c) || isDigit(c) }

// isWordByte is true of the bytes that keys and names are made of.
func isWordByte(c byte) bool { return isAlphanumeric(c) || c == '-' || c == '_' || c == '.' }

func isOneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// skipWhile returns the first offset from at whose byte fails the test.
func skipWhile(s string, at int, test func(byte) bool) int {
	for at < len(s) && test(s[at]) {
		at++
	}
	return at
}

func skipAny(s string, at int, set string) int {
	return skipWhile(s, at, func(c byte) bool { return isOneOf(c, set) })
}

func consistsOf(s string, test func(byte) bool) bool {
	return s != "" && skipWhile(s, 0, test) == len(s)
}

func isDigits(s string) bool { return consistsOf(s, isDigit) }

func hasDigit(s string) bool { return strings.ContainsAny(s, "0123456789") }

func backslashesBefore(s string, at int) (count int) {
	for byteAt(s, at-count-1) == '\\' {
		count++
	}
	return count
}

// farthest bounds a search along a line, so that one huge line is not crossed again for each word in it.
const farthest = 256

// lineBefore returns what stands before an offset on its line, as far back as farthest.
func lineBefore(s string, at int) string {
	before := s[max(0, at-farthest):at]
	return before[strings.LastIndexByte(before, '\n')+1:]
}

func endOfLine(s string, at int) int {
	if distance := strings.IndexByte(s[at:], '\n'); distance >= 0 {
		return at + distance
	}
	return len(s)
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
