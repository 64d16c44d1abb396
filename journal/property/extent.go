package property

import "strings"

// valueAt returns the value that begins at an offset, without its quotes or the bracket of a list.
func valueAt(s string, at int) (value strike, isQuoted bool) {
	if strings.HasPrefix(s[at:], "[]string{") {
		at += len("[]string{")
	}
	if byteAt(s, at) == '[' && !reference.MatchString(s[at:endOfBareValue(s, at)]) {
		at++
	}
	opening := skipAny(s, at, `\`)
	mark := byteAt(s, opening)
	if !isOneOf(mark, "\"'`") {
		if beginsStructure(s[at:min(len(s), at+farthest)]) {
			return strike{}, false
		}
		return hide(at, endOfBareValue(s, at)), false
	}
	// Each round of quoting doubles the backslashes, so the closing quote is the one escaped as the opening one is.
	escapes := opening - at
	end := opening + 1
	for ; end < len(s) && s[end] != '\n'; end++ {
		if s[end] == mark && backslashesBefore(s, end)%(2*escapes+2) == escapes {
			return hide(opening+1, end-escapes), true
		}
	}
	return hide(opening+1, end), true
}

// beginsStructure tells an object, an expression or a here-document from a password that begins with a bracket.
func beginsStructure(s string) bool {
	if !isOneOf(byteAt(s, 0), "{(") {
		return strings.HasPrefix(s, "map[") || strings.HasPrefix(s, "<<")
	}
	first := s[:skipWhile(s, 0, isAddressByte)]
	return strings.ContainsAny(first, ":='") || !looksGenerated(first)
}

// endOfBareValue stops at a space, at punctuation between values, and at a bracket that the value did not open.
func endOfBareValue(s string, at int) int {
	for depth := 0; at < len(s); at++ {
		switch c := s[at]; {
		case isOneOf(c, "([{"):
			depth++
		case isOneOf(c, ")]}") && depth > 0:
			depth--
		case c == ' ' && depth > 0:
		case c == '\\' && !isOneOf(byteAt(s, at+1), `nrtu"\`):
		case !isAddressByte(c), isOneOf(c, ")]}'"), isOneOf(c, ";&,") && depth == 0:
			return at
		}
	}
	return at
}

// indentOf returns the column of an offset, if only the margin of a YAML line comes before it.
func indentOf(s string, at int) (indent int, beginsLine bool) {
	start := at
	for start > 0 && isOneOf(s[start-1], " \t-") {
		start--
	}
	return at - start, start == 0 || s[start-1] == '\n'
}

// blockAfter strikes the lines after the one at an offset that are indented further than indent.
func blockAfter(s string, at, indent int) strike {
	from := min(len(s), endOfLine(s, at)+1)
	to := from
	for line := range strings.Lines(s[from:]) {
		if skipAny(line, 0, " \t") <= indent && strings.TrimSpace(line) != "" {
			break
		}
		to += len(line)
	}
	return hide(skipWhile(s, from, isSpace), from+len(strings.TrimRight(s[from:to], " \r\n")))
}
