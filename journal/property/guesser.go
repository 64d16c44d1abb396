package property

import (
	"encoding/base64"
	"strings"
	"unicode"
	"unicode/utf8"
)

// guesser finds credentials in a text, word by word. It only ever strikes at or after the word that it is at,
// so a text can be masked in parts. Patterns over the whole of a large text would take seconds.
type guesser struct {
	text       string
	isProperty bool
	// isDecoded is true of text that was encoded, which is not decoded further.
	isDecoded bool
	at        int
	// secretKinds are the offsets at which the text declares a Kubernetes Secret, or nil before the search.
	secretKinds []int
	// escapedEnd is the end of the last text that was searched with its percent escapes decoded.
	escapedEnd int
	// compared is the suspicion of the attribute whose values an error last began to compare.
	compared suspicion
}

// word is the offsets of a run of letters, digits, dots, dashes and underscores.
type word struct{ from, to int }

// appendUpTo adds the credentials that are announced by the words from where it last stopped up to an offset.
func (g *guesser) appendUpTo(found []strike, limit int) []strike {
	s := g.text
	for g.at < limit {
		if !isWordByte(s[g.at]) {
			g.at = skipSeparator(s, g.at)
			continue
		}
		w := word{g.at, g.at + 1}
		for w.to < len(s) && isWordByte(s[w.to]) {
			w.to++
		}
		g.at = w.to
		if isOneOf(byteAt(s, w.to), ":=\"'\\ ") && isDataKey(s[w.from:w.to]) {
			found = g.appendSecretData(found, w)
		}
		if byteAt(s, w.to) == '%' && w.from >= g.escapedEnd && !g.isDecoded {
			found = g.appendEscaped(found, w)
		}
		if guess := g.credentialAt(w); !guess.isEmpty() {
			found = append(found, guess)
			g.at = max(g.at, guess.to)
		}
	}
	return found
}

// skipSeparator passes one byte, or an escape whose last letter would otherwise join the next word.
func skipSeparator(s string, at int) int {
	switch {
	case s[at] == '\\' && isOneOf(byteAt(s, at+1), "nrt"):
		return at + 2
	case s[at] == '\\' && strings.HasPrefix(s[at:], `\u00`):
		return at + len(`\u0026`)
	case s[at] == '\x1b' && byteAt(s, at+1) == '[':
		return skipAny(s, at+2, "0123456789;") + 1
	default:
		return at + 1
	}
}

func (g *guesser) credentialAt(w word) strike {
	s := g.text
	if guess := g.byShape(w); !guess.isEmpty() {
		return guess
	}
	if strings.HasPrefix(s[w.from:w.to], "-p") && isAfter(s, w, "mysql") {
		return hide(w.from+len("-p"), endOfBareValue(s, w.from)).ifHiddenBy(s, password)
	}
	switch byteAt(s, w.to) {
	case ':':
		if strings.HasPrefix(s[w.to:], "://") {
			return inURL(s, w.to+len("://"))
		}
		if guess := inDSN(s, w); !guess.isEmpty() {
			return guess
		}
	case '>':
		return inElement(s, w)
	case '/':
		return inWebhook(s, w)
	case '(':
		return g.inComparison(w)
	case ' ':
		g.noteComparison(w)
		if guess := g.afterSpace(w); !guess.isEmpty() {
			return guess
		}
	}
	if a, ok := g.assignmentAt(w); ok {
		return g.inAssignment(a)
	}
	return strike{}
}

// noteComparison notices where an error begins to compare an attribute's values, as in `.password: was A, but now B`
// and `.password: planned value A does not match config value B`.
func (g *guesser) noteComparison(w word) {
	verb := g.text[w.from:w.to]
	if verb != "was" && verb != "planned" {
		return
	}
	if before, ok := strings.CutSuffix(lineBefore(g.text, w.from), ": "); ok {
		g.compared = suspect(before[strings.LastIndexByte(before, ' ')+1:], unsuspected)
	}
}

// inComparison strikes one of those values, which is printed as cty.StringVal("...").
func (g *guesser) inComparison(w word) strike {
	if g.compared == unsuspected || !strings.HasPrefix(g.text[w.from:], "cty.") {
		return strike{}
	}
	value, _ := valueAt(g.text, w.from)
	return value.ifHiddenBy(g.text, g.compared)
}

// tokenPrefixes begin the tokens of well-known services.
var tokenPrefixes = strings.Fields(`ghp_ gho_ ghs_ ghu_ ghr_ github_pat_ glpat- glrt- xoxb- xoxp- xoxa- xapp-
	sk_live_ sk_test_ rk_live_ whsec_ sk-ant- sk-proj- AIza ya29. GOCSPX- hvs. npm_ pypi- SG. dop_v1_ dckr_pat_
	pul- AGE-SECRET-KEY-`)

// byShape recognises the credentials that need no key: private keys, tokens, and base64 that holds credentials.
func (g *guesser) byShape(w word) strike {
	const shortestToken = 20
	s := g.text
	token := strings.TrimRight(s[w.from:w.to], ".")
	if strings.HasSuffix(token, "-----BEGIN") {
		return inPEM(s, w.to)
	}
	if len(token) < shortestToken {
		return strike{}
	}
	isJWT := strings.HasPrefix(token, "eyJ") && strings.Count(token, ".") >= 2
	if isJWT || hasTokenPrefix(token) || strings.Contains(token, ".atlasv1.") {
		return hide(w.from, w.from+len(token))
	}
	if g.isDecoded {
		return strike{}
	}
	return inBase64(s, w.from)
}

func hasTokenPrefix(token string) bool {
	for _, start := range tokenPrefixes {
		if token[0] == start[0] && strings.HasPrefix(token, start) {
			return looksGenerated(token[len(start):]) || !strings.ContainsAny(token[len(start):], "-_.")
		}
	}
	return false
}

// inPEM strikes the body of a private key. One that was cut short is struck for as long as it looks like a body.
func inPEM(s string, labelStart int) strike {
	const dashes = "-----"
	labelEnd := skipWhile(s, labelStart, func(c byte) bool { return isAlphanumeric(c) || c == ' ' })
	if !strings.Contains(s[labelStart:labelEnd], "PRIVATE KEY") || !strings.HasPrefix(s[labelEnd:], dashes) {
		return strike{}
	}
	from := skipWhile(s, labelEnd+len(dashes), isSpace)
	body, after, _ := strings.Cut(s[from:], dashes)
	if !strings.HasPrefix(after, "END") {
		length := 0
		for line := range strings.Lines(body) {
			first, _, isSentence := strings.Cut(strings.TrimSpace(line), " ")
			if isSentence && !looksGenerated(first) && first != "Proc-Type:" && first != "DEK-Info:" {
				break
			}
			length += len(line)
		}
		body = body[:length]
	}
	return hide(from, from+len(strings.TrimRight(body, " \t\r\n")))
}

func isBase64Byte(c byte) bool { return isAlphanumeric(c) || c == '+' || c == '/' }

// inBase64 strikes an encoded file, such as a kubeconfig, a Docker configuration or a key, that holds a credential.
func inBase64(s string, from int) strike {
	const probed, examined = 20, 64 << 10
	probe := s[from : from+probed]
	if !consistsOf(probe, isBase64Byte) || isBase64Byte(byteAt(s, from-1)) && byteAt(s, from-2) != '\\' ||
		decodeText(probe) == "" {
		return strike{}
	}
	end := skipWhile(s[:min(len(s), from+examined)], from, isBase64Byte)
	decoded, _ := base64.RawStdEncoding.DecodeString(s[from:end]) // What comes before a bad end is enough.
	inner := guesser{text: string(decoded), isProperty: true, isDecoded: true}
	if len(inner.appendUpTo(nil, len(decoded))) == 0 {
		return strike{}
	}
	return hide(from, skipAny(s, skipWhile(s, end, isBase64Byte), "="))
}

// decodeText returns "" unless encoded is printable text in base64.
func decodeText(encoded string) string {
	decoded, err := base64.StdEncoding.DecodeString(encoded)
	isBinary := func(r rune) bool { return r == utf8.RuneError || unicode.IsControl(r) && !unicode.IsSpace(r) }
	if err != nil || strings.ContainsFunc(string(decoded), isBinary) {
		return ""
	}
	return string(decoded)
}

// inElement strikes the content of <Password>...</Password>.
func inElement(s string, w word) strike {
	if byteAt(s, w.from-1) != '<' {
		return strike{}
	}
	content, after, _ := strings.Cut(s[w.to+1:], "<")
	if !strings.HasPrefix(after, "/") || !suspect(s[w.from:w.to], unsuspected).hides(content) {
		return strike{}
	}
	return hide(w.to+1, w.to+1+len(content))
}
