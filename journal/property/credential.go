package property

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

const credentialMask = "[hidden]"

// credentialWords are in lower case and without separators.
var credentialWords = sync.OnceValue(func() []string {
	words := strings.Fields("password passwd passphrase secret secretkey token credential credentials authorization kubeconfig connectionstring")
	for kind := range strings.FieldsSeq("private api access account master primary secondary shared signing encryption license client ssh") {
		words = append(words, kind+"key")
	}
	return words
})

var (
	// These are too short to count inside another word.
	shortCredentialKey = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:(?:^|[^A-Za-z])(?i:pwd|pass)|[a-z](?:Pwd|Pass))$`)
	})
	// Keys that name or describe a credential without holding one.
	harmlessKey = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:[a-z](?:Arn|Name|Length|Ref)|(?i:[-_](?:arn|name|length)))s?$|^additionalSecretOutputs$`)
	})
	// The groups are what stands before the credential and what stands after it.
	credentialsInText = sync.OnceValue(func() []*regexp.Regexp {
		return []*regexp.Regexp{
			regexp.MustCompile(`(://[^/\s:@]*:)(?:[^/\s]+|[^\d\s]\S*)(@)`),
			regexp.MustCompile(`(?s)(-----BEGIN [A-Z ]*PRIVATE KEY-----).*?(-----END |$)`),
		}
	})
	assignedValue = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:\\"(?:\\\\\\"|[^"\n])*"|"(?:\\.|[^"\n])*"|'[^'\n]*'|(?i:bearer |basic )?[^\s;&,=][^\s;&,]*)`)
	})
)

func squashed(key string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("-_. ", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, key)
}

func hasShortCredentialEnd(key, squashed string) bool {
	return (strings.HasSuffix(squashed, "pwd") || strings.HasSuffix(squashed, "pass")) && shortCredentialKey().MatchString(key)
}

func isCredentialKey(key string) bool {
	letters := squashed(key)
	return hasShortCredentialEnd(key, letters) ||
		slices.ContainsFunc(credentialWords(), func(word string) bool { return strings.Contains(letters, word) }) && !harmlessKey().MatchString(key)
}

// endsInCredential is stricter than isCredentialKey, since free text has many more words than keys.
func endsInCredential(key string) bool {
	// Most words are ruled out by their last letter, which halves the time. These end the credential words.
	if key == "" || !strings.ContainsRune("detnlsgyDETNLSGY", rune(key[len(key)-1])) {
		return false
	}
	letters := squashed(key)
	return hasShortCredentialEnd(key, letters) || letters == "plaintext" ||
		slices.ContainsFunc(credentialWords(), func(word string) bool { return strings.HasSuffix(letters, word) })
}

func isCredentialFlag(text string) bool {
	return strings.HasPrefix(text, "--") && endsInCredential(text)
}

// MaskCredentials masks what looks like a credential inside free text: the
// password of a URL, a private key, or the value in password=value.
func MaskCredentials(s string) string { return maskCredentials(s, false) }

// maskCredentials looks only where a value could start, as a pattern over megabytes takes seconds.
func maskCredentials(s string, inYAML bool) string {
	if strings.Contains(s, "@") || strings.Contains(s, "PRIVATE KEY") {
		for _, pattern := range credentialsInText() {
			s = pattern.ReplaceAllString(s, "${1}"+credentialMask+"${2}")
		}
	}
	var out strings.Builder
	copied := 0
	for at := 0; at < len(s); at++ {
		if c := s[at]; c != '=' && c != ':' && c != ' ' {
			continue
		}
		if from, to := credentialAfter(s, at, inYAML); to > from {
			out.WriteString(s[copied:from] + credentialMask)
			copied, at = to, to-1
		}
	}
	if copied == 0 {
		return s
	}
	return out.String() + s[copied:]
}

func isKeyByte(c byte) bool {
	return c == '-' || c == '_' || c == '.' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

// credentialAfter returns where the value is that the separator at an index gives to a credential's key.
func credentialAfter(s string, at int, inYAML bool) (from, to int) {
	const longestKey = 64
	end := at
	for s[at] != ' ' && end > max(0, at-4) && strings.IndexByte(`\"' `, s[end-1]) >= 0 {
		end--
	}
	start := end
	for start > max(0, end-longestKey) && isKeyByte(s[start-1]) {
		start--
	}
	key := s[start:end]
	if s[at] == ' ' && !strings.HasPrefix(key, "--") || !endsInCredential(key) {
		return 0, 0
	}
	from = len(s) - len(strings.TrimLeft(s[at+1:], " \t"))
	bare := s[at] == ':' && end == at
	if margin := strings.TrimRight(s[:start], " \t-"); bare && inYAML && from > at+1 && (margin == "" || strings.HasSuffix(margin, "\n")) {
		return from, endOfYAMLValue(s, from, start-len(margin))
	}
	to = from + len(assignedValue().FindString(s[from:]))
	if bare && !isGivenByColon(s[:start], squashed(key), s[from:to], s[to:]) || s[at] == ' ' && strings.HasPrefix(s[from:], "-") {
		return 0, 0
	}
	return from, to
}

// isGivenByColon tells "password: x" from "ExpiredToken: the token…", "password: must be…", a type and an ARN.
func isGivenByColon(before, key, value, after string) bool {
	isPartOfAName := strings.HasSuffix(before, "/") || strings.HasSuffix(before, ":")
	endsThere := after == "" || after[0] != ' ' || strings.HasSuffix(value, `"`) || strings.HasSuffix(value, "]")
	return !isPartOfAName && (strings.HasSuffix(key, "authorization") || strings.Contains(key, "passw") && endsThere)
}

// endOfYAMLValue includes the lines that are indented further than the key.
func endOfYAMLValue(s string, from, indent int) int {
	to := from
	for line := range strings.Lines(s[from:]) {
		if to > from && len(line)-len(strings.TrimLeft(line, " ")) <= indent && strings.TrimSpace(line) != "" {
			break
		}
		to += len(line)
	}
	return from + len(strings.TrimRight(s[from:to], " \r\n"))
}
