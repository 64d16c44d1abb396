package property

import (
	"regexp"
	"slices"
	"strings"
)

// secretType matches kubernetes:core/v1:Secret, kubernetes_secret_v1 and their relatives.
var secretType = regexp.MustCompile(`(?i)kubernetes(?:[:_]core/v1)?[:_]secret(?:patch|list|_v1|_v1_data)?$`)

// isDataKey is true of the members in which a Kubernetes Secret holds its values.
func isDataKey(key string) bool {
	switch key {
	case "data", "stringData", "binaryData", "string_data", "binary_data", "data_wo", "binary_data_wo",
		"Data", "StringData":
		return true
	default:
		return false
	}
}

func isSecretKind(kind string) bool { return kind == "Secret" || kind == "SecretList" }

// appendSecretData strikes each value under a data key, if the text around it is a Secret's manifest.
func (g *guesser) appendSecretData(found []strike, key word) []strike {
	s := g.text
	a, ok := g.assignmentAt(key)
	if !ok {
		return found
	}
	indent, _ := indentOf(s, key.from)
	switch {
	case a.value == len(s) || isOneOf(s[a.value], "\r\n#"):
		if g.isInSecret(key, func(from, to int) bool { return isOneYAMLMapping(s, from, to, indent) }) {
			return g.appendBlockValues(found, blockAfter(s, a.value, indent))
		}
	case s[a.value] == '{' || strings.HasPrefix(s[a.value:], "map["):
		if g.isInSecret(key, func(from, to int) bool { return isOneStructure(s[from:to]) }) {
			return g.appendInlineValues(found, a.value)
		}
	}
	return found
}

// secretKind matches what stands before the word Secret where a manifest, or an error about one, gives its kind.
var secretKind = regexp.MustCompile(`(?:\b[Kk]ind[\\"']* ?[:=] ?[\\"']*|&(?:v1\.)?)$`)

// isInSecret reports whether the nearest declaration of a Secret on either side of a key belongs with it.
func (g *guesser) isInSecret(key word, belongs func(from, to int) bool) bool {
	const name, lookedBack, largestSecret = "Secret", 20, 2 << 20
	s := g.text
	if g.secretKinds == nil {
		g.secretKinds = []int{}
		for at := 0; strings.Contains(s[at:], name); at += len(name) {
			at += strings.Index(s[at:], name)
			isKind := isSecretKind(s[at:skipWhile(s, at, isLetter)])
			if isKind && secretKind.MatchString(s[max(0, at-lookedBack):at]) {
				g.secretKinds = append(g.secretKinds, at)
			}
		}
	}
	next, _ := slices.BinarySearch(g.secretKinds, key.from)
	return slices.ContainsFunc(g.secretKinds[max(0, next-1):min(next+1, len(g.secretKinds))], func(at int) bool {
		from, to := min(at, key.from), max(at, key.to)
		// An error names the kind in a sentence of its own, apart from the patch that it quotes.
		isError := s[at-1] == '=' || byteAt(s, at+len(name)) == '{'
		return to-from < largestSecret && (isError || belongs(from, to))
	})
}

// isOneYAMLMapping reports whether two offsets are on lines of one mapping, whose keys are at indent.
func isOneYAMLMapping(s string, from, to, indent int) bool {
	if skipAny(lineBefore(s, from), 0, " \t-") != indent || skipAny(lineBefore(s, to), 0, " \t-") != indent {
		return false
	}
	_, rest, _ := strings.Cut(s[from:to], "\n")
	for line := range strings.Lines(rest) {
		content := strings.TrimSpace(line)
		if content != "" && content[0] != '#' && (skipAny(line, 0, " \t") < indent || strings.HasPrefix(line, "---")) {
			return false
		}
	}
	return true
}

// isOneStructure reports whether a text stays inside the brackets that it begins in.
func isOneStructure(between string) bool {
	depth := 0
	for i := 0; i < len(between) && depth >= 0; i++ {
		switch between[i] {
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
	}
	return depth >= 0 && !strings.Contains(between, "\n---")
}

// appendBlockValues strikes the values of a YAML mapping, and leaves its keys.
func (g *guesser) appendBlockValues(found []strike, block strike) []strike {
	s := g.text
	for at := block.from; at < block.to; at = skipWhile(s, g.at, isSpace) {
		indent, _ := indentOf(s, at)
		line := strings.TrimRight(s[at:endOfLine(s, at)], " \r")
		value := hide(skipAny(s, at+strings.IndexByte(line, ':')+1, " "), at+len(line))
		if more := blockAfter(s, at, indent); !more.isEmpty() {
			value.to = more.to
			if isOneOf(s[value.from], "|>\r\n") {
				value.from = more.from
			}
		}
		g.at = max(value.to, at+1)
		found = appendUnlessMasked(found, s, value)
	}
	return found
}

// appendInlineValues strikes the values of a JSON object or a printed Go map, and leaves its keys.
func (g *guesser) appendInlineValues(found []strike, at int) []strike {
	s := g.text
	if strings.HasPrefix(s[at:], "map[string]") {
		at = skipWhile(s, at, func(c byte) bool { return c != '{' })
	} else if s[at] != '{' {
		at += len("map")
	}
	for at++; at < len(s); {
		if isOneOf(s[at], "\\\"', \t\r\n") {
			at = skipSeparator(s, at)
			continue
		}
		a, ok := g.assignmentAt(word{at, skipWhile(s, at, isWordByte)})
		if !ok {
			break
		}
		value, _ := valueAt(s, a.value)
		if byteAt(s, a.value) == '[' {
			value = hide(a.value, endOfBareValue(s, a.value)) // Go prints bytes as a list of numbers.
		}
		found = appendUnlessMasked(found, s, value)
		at = max(value.to, a.value)
		g.at = at
	}
	return found
}

func appendUnlessMasked(found []strike, s string, value strike) []strike {
	if value.isEmpty() || s[value.from:value.to] == secretMask {
		return found
	}
	return append(found, value)
}
