package property

import (
	"regexp"
	"strings"
)

// assignment is a key and its value in text: key=value, key: value, "key": "value" and the like.
type assignment struct {
	key word
	// separator is the offset of the colon or the equals sign.
	separator int
	// value is the offset of what follows it and any spaces.
	value int
}

func (g *guesser) assignmentAt(key word) (assignment, bool) {
	s := g.text
	at := key.to
	for at < len(s) && (s[at] == '\\' || s[at] == '"' || s[at] == '\'') {
		at++
	}
	if byteAt(s, at) == ']' && at > key.to {
		at++
	}
	for at < len(s) && s[at] == ' ' {
		at++
	}
	sign, next := byteAt(s, at), byteAt(s, at+1)
	if sign != ':' && sign != '=' || next == sign {
		return assignment{}, false
	}
	value := at + 1
	if sign == '=' && next == '>' || sign == ':' && next == '=' {
		value++
	}
	return assignment{key: key, separator: at, value: skipAny(s, value, " \t")}, true
}

func (g *guesser) keyOf(a assignment) string { return g.text[a.key.from:a.key.to] }

func (g *guesser) inAssignment(a assignment) strike {
	s, key := g.text, g.keyOf(a)
	before := byteAt(s, a.key.from-1)
	level := suspect(key, unsuspected)
	isParameter := before == '?' || before == '&' || before == ';' || strings.HasSuffix(s[:a.key.from], `\u0026`)
	if s[a.separator] == '=' && (isParameter || key == "Signature" || key == "sig") {
		level = max(level, suspectParameter(key))
	}
	if level < named && (isNameKey(key) || isValueKey(key)) {
		if guess := g.inPair(a); !guess.isEmpty() {
			return guess
		}
	}
	// Colons also join the parts of ARNs, types and images.
	isJoined := s[a.separator] == ':' && a.separator == a.key.to && a.value == a.separator+1
	if level == unsuspected || isJoined && (before == ':' || before == '/') {
		return strike{}
	}
	// Test runners and parsers use these words in their own senses.
	if s[a.separator] == ':' && (key == "PASS" || strings.HasSuffix(s[:a.key.from], "nexpected ")) {
		return strike{}
	}
	return g.inValue(a, level)
}

// invalidValue is how Kubernetes introduces the value of a field that it refuses.
const invalidValue = "Invalid value: "

var resourceAddress = regexp.MustCompile(`(?:^|\.)[a-z\d]+_[a-z\d_]+\.[\w-]+$`)

// inValue strikes the value of an assignment whose key is under suspicion.
func (g *guesser) inValue(a assignment, level suspicion) strike {
	s := g.text
	isBareColon := s[a.separator] == ':' && a.separator == a.key.to
	isSpaced := a.value > a.separator+1
	isSpacedColon := s[a.separator] == ':' && isSpaced
	_, beginsLine := indentOf(s, a.key.from)
	if block, ok := blockOf(s, a); ok {
		return block.ifHiddenBy(s, level)
	}
	if value, ok := inConnectionString(s, a); ok && level == password {
		return value.ifHiddenBy(s, level)
	}
	if strings.HasPrefix(s[a.value:], invalidValue) {
		value, _ := valueAt(s, a.value+len(invalidValue))
		return value.ifHiddenBy(s, level)
	}
	// Most hints come to nothing, and to find the end of each one's value could cross a huge line every time.
	start, _ := valueAt(s[:min(len(s), a.value+farthest)], a.value)
	if credential, ok := afterScheme(s, start, hasSuffixFold(g.keyOf(a), "authorization")); ok {
		return credential
	}
	if level == hinted && !looksGenerated(s[start.from:start.to]) {
		return strike{}
	}
	value, isQuoted := valueAt(s, a.value)
	given := s[value.from:value.to]
	if isQuoted || given == "" {
		return value.ifHiddenBy(s, level)
	}
	switch {
	case isBareColon && resourceAddress.MatchString(g.keyOf(a)):
		return value.ifHiddenBy(s, hinted) // random_password.db_password: Creating...
	case isSpacedColon && (sentenceWords[given] || settings[strings.ToLower(given)]):
		return strike{}
	case isSpacedColon && (!g.isProperty || !beginsLine) && isErrorCode(given):
		return strike{}
	case isSpacedColon && isBrokenRule(lineBefore(s, a.key.from), given):
		return strike{}
	case isSpacedColon && endsQuotedName(s, a):
		return value.ifHiddenBy(s, suspectInSentence(s, value, level, false))
	case isBareColon && isSpaced && isVariableName(g.keyOf(a)) && !beginsLine:
	case isBareColon && isSpaced && beginsLine && g.isProperty && level == password:
		line, _, _ := strings.Cut(s[a.value:endOfLine(s, a.value)], " #")
		return hide(a.value, a.value+len(strings.TrimRight(line, " \r"))).ifHiddenBy(s, level)
	case isBareColon && isSpaced:
		isQuotedHeader := isOneOf(byteAt(s, a.key.from-1), `'"`)
		return value.ifHiddenBy(s, suspectInSentence(s, value, level, beginsLine || isQuotedHeader))
	case isBareColon && strings.Contains(given, ":") && level < password:
		return strike{}
	case s[a.separator] == '=' && !isSpaced && (beginsLine || strings.HasSuffix(s[:a.key.from], "export ")):
		// In a file of variables, a password runs through any punctuation, unless another setting follows.
		end := skipWhile(s, value.to, isAddressByte)
		if rest := s[value.to:end]; len(rest) > 1 && !strings.Contains(rest, "=") {
			value.to = end
		}
	}
	if s[value.to-1] == ':' {
		value.to-- // An error's next cause follows.
	}
	return value.ifHiddenBy(s, level)
}

// endsQuotedName is true of Post "https://id.example/token": and of reading "db-password":, which a cause follows.
// A quoted key differs in that it begins a line or follows a bracket or a comma.
func endsQuotedName(s string, a assignment) bool {
	if !isOneOf(s[a.separator-1], `"'`) {
		return false
	}
	before := strings.TrimRight(lineBefore(s, a.key.from), `\"' `)
	return before != "" && !isOneOf(before[len(before)-1], "{[(,-\t")
}

// inConnectionString returns the value of ;Password=a b; or ;Pwd={a;b}, which neither a space nor a comma ends.
func inConnectionString(s string, a assignment) (value strike, ok bool) {
	if s[a.separator] != '=' || byteAt(s, a.key.from-1) != ';' {
		return strike{}, false
	}
	rest := s[a.value:min(len(s), a.value+farthest)]
	if strings.HasPrefix(rest, "{") && !strings.HasPrefix(rest, "{{") {
		given, _, closed := strings.Cut(rest[1:], "}")
		return hide(a.value+1, a.value+1+len(given)), closed
	}
	given, _, closed := strings.Cut(rest, ";")
	return hide(a.value, a.value+len(given)), closed && !strings.ContainsAny(given, "\n\"'")
}

// suspectInSentence tells "password: x1" from "ExpiredToken: the token…" and "reading secret: Code: reason".
func suspectInSentence(s string, value strike, level suspicion, beginsLine bool) suspicion {
	given := s[value.from:value.to]
	next := byteAt(s, skipAny(s, value.to, " "))
	endsThere := next == 0 || isOneOf(next, "\r\n}]\\") || isOneOf(byteAt(s, value.to), `'"`)
	switch {
	case strings.HasSuffix(given, ":"):
		return unsuspected
	case endsThere && (beginsLine || level == password), level == password && hasDigit(given):
		return level
	default:
		return hinted
	}
}

func (s strike) ifHiddenBy(text string, level suspicion) strike {
	if s.isEmpty() || !level.hides(text[s.from:s.to]) {
		return strike{}
	}
	return s
}

// schemes come before the credential in an Authorization header.
var schemes = setOf("bearer basic token negotiate ntlm apikey api-key sharedkey sharedkeylite splunk ssws bot key aws")

// afterScheme reports whether a value begins with a scheme, and returns the credential after it, if there is one.
// In an Authorization header, any word before something that looks generated is a scheme.
func afterScheme(s string, value strike, isAuthorization bool) (credential strike, ok bool) {
	end := skipWhile(s, value.from, isWordByte)
	scheme := strings.ToLower(s[value.from:end])
	if scheme == "aws4-hmac-sha256" || scheme == "digest" || scheme == "sharedaccesssignature" {
		return strike{}, true // Their parameters are judged one by one.
	}
	if byteAt(s, end) != ' ' || !schemes[scheme] && !isAuthorization {
		return strike{}, false
	}
	credential, _ = valueAt(s, end+1)
	given := s[credential.from:credential.to]
	if !schemes[scheme] {
		return credential, !looksGenerated(s[value.from:end]) && hinted.hides(given)
	}
	if sentenceWords[given] {
		return strike{}, true // "token has expired"
	}
	return credential.ifHiddenBy(s, named), true
}

// inPair strikes the value of {"name": "DB_PASSWORD", "value": "..."}, whichever half comes first.
func (g *guesser) inPair(first assignment) strike {
	second, ok := g.assignmentAfter(first)
	if ok && strings.EqualFold(g.keyOf(second), "type") {
		second, ok = g.assignmentAfter(second)
	}
	name, value := first, second
	if isValueKey(g.keyOf(first)) {
		name, value = second, first
	}
	if !ok || !isNameKey(g.keyOf(name)) || !isValueKey(g.keyOf(value)) {
		return strike{}
	}
	given, _ := valueAt(g.text, name.value)
	level := suspect(g.text[given.from:given.to], unsuspected)
	if level == unsuspected {
		return strike{}
	}
	return g.inValue(value, level)
}

// assignmentAfter returns the next assignment in the same structure.
func (g *guesser) assignmentAfter(a assignment) (assignment, bool) {
	s := g.text
	longest := farthest
	if isValueKey(g.keyOf(a)) {
		longest = longestToken
	}
	value, _ := valueAt(s[:min(len(s), a.value+longest)], a.value)
	if value.isEmpty() {
		return assignment{}, false
	}
	at := value.to
	for isOneOf(byteAt(s, at), "\\\"', \t\r\n") {
		at = skipSeparator(s, at)
	}
	next := word{at, skipWhile(s, at, isWordByte)}
	if next.to == next.from {
		return assignment{}, false
	}
	return g.assignmentAt(next)
}
