package property

import (
	"regexp"
	"strings"
)

// valueAt returns the value that begins at an offset, without its quotes, its type or the bracket of a list.
func valueAt(s string, at int) (value strike, isQuoted bool) {
	at = skipType(s, at)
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

// typeBeforeValue matches what a language prints before a value: cty.StringVal(, aws.String( or []string{.
var typeBeforeValue = regexp.MustCompile(`^(?:\[]string\{|cty\.(?:List|Set|Tuple)Val\(\[]cty\.Value\{)?` +
	`(?:(?:[a-z]+\.(?:String|Number)[A-Za-z]*|SecretStr|Some)[(<])?`)

func skipType(s string, at int) int {
	if !isOneOf(byteAt(s, skipWhile(s, at, isWordByte)), "[(<") {
		return at
	}
	return at + len(typeBeforeValue.FindString(s[at:]))
}

// beginsStructure tells an object, an expression or a here-document from a password that begins with a bracket.
func beginsStructure(s string) bool {
	if !isOneOf(byteAt(s, 0), "{(") {
		return strings.HasPrefix(s, "map[") || strings.HasPrefix(s, "<<") || strings.HasPrefix(s, "cty.")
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

// blockOpening matches what ends the line before a YAML block or a here-document, whose name it captures.
var blockOpening = regexp.MustCompile(`^(?:[|>][-+\d]{0,2}|<<[-~]?["']?(\w+)["']?) *(?:#.*)?(?:\r?\n|\\+n)`)

// blockOf returns the value of an assignment that has it on the lines below.
func blockOf(s string, a assignment) (block strike, ok bool) {
	if !isOneOf(byteAt(s, a.value), "|><") {
		return strike{}, false
	}
	match := blockOpening.FindStringSubmatch(s[a.value:min(len(s), a.value+farthest)])
	if match == nil {
		return strike{}, false
	}
	opening, name := match[0], match[1]
	from := a.value + len(opening)
	switch {
	case !strings.HasSuffix(opening, "\n"):
		return escapedBlockAt(s, from), true
	case name != "":
		return linesUntil(s, from, func(line string) bool { return strings.TrimSpace(line) == name }), true
	default:
		return blockAfter(s, a.value, skipAny(lineBefore(s, a.key.from), 0, " \t-")), true
	}
}

// escapedBlockAt strikes the lines of a block inside a quoted string that are indented as far as the first.
func escapedBlockAt(s string, at int) strike {
	from := skipAny(s, at, " ")
	margin := s[at:from]
	to := from
	for ; to < len(s) && s[to] != '\n' && (s[to] != '"' || s[to-1] == '\\'); to++ {
		if strings.HasPrefix(s[to:], `\n`) && !strings.HasPrefix(s[to+len(`\n`):], margin) {
			break
		}
	}
	return hide(from, to-backslashesBefore(s, to))
}

// blockAfter strikes the lines after the one at an offset that are indented further than indent.
func blockAfter(s string, at, indent int) strike {
	return linesUntil(s, min(len(s), endOfLine(s, at)+1), func(line string) bool {
		return skipAny(line, 0, " \t") <= indent && strings.TrimSpace(line) != ""
	})
}

// linesUntil strikes the lines from an offset up to the first that ends them, without the space around them.
func linesUntil(s string, from int, ends func(line string) bool) strike {
	to := from
	for line := range strings.Lines(s[from:]) {
		if ends(line) {
			break
		}
		to += len(line)
	}
	return hide(skipWhile(s, from, isSpace), from+len(strings.TrimRight(s[from:to], " \r\n")))
}
