package property

import (
	"regexp"
	"slices"
	"strings"
)

// settings are the words that say how credentials are handled, or what is wrong with one.
var settings = setOf(`true false null nil none yes no on off enabled disabled enable disable required optional
	allow deny auto default always never latest current read write inherit basic bearer digest token oauth oauth2
	oidc jwt iam aws_iam custom cognito_user_pools api_key apikey anonymous ldap saml sasl tls mtls include omit
	empty missing invalid expired unset undefined unknown incorrect denied forbidden unauthorized failed error
	string sensitive redacted eof seconds minutes hours days id service_role`)

// sharedValue is the pattern of what a shared copy of a recording has in place of a value or an ID.
const sharedValue = `\[(?:value|id) \d+]`

var onlySharedValue = regexp.MustCompile(`^` + sharedValue + `$`)

// reference matches what points to a credential, stands in for one, or is a measure or a date.
var reference = regexp.MustCompile(`^(?:` + strings.Join([]string{
	`(?:arn|urn):\S*`,
	`(?:projects|organizations|/subscriptions)/\S*`,
	`(?:~|\.{1,2})?(?:/[a-z.][a-z0-9_.-]*){2,}|\.{1,2}/\S+`,
	`[\w./-]+\.(?:json|pem|ya?ml|txt|crt|zip|tfstate)`,
	`https?://[^\s@?]*`,
	`alias/\S+|@Microsoft\.KeyVault\(.*|(?:vault|ref\+\w+|secretref):\S+`,
	`\$[A-Z_]+|\$\{.*}|\$\(.*\)|\{\{.*}}|%[sqvd]|<[\w -]+>|\*+|\[(?i:secret|hidden|redacted)]`,
	`\((?:sensitive|known after).*`,
	sharedValue,
	`(?:var|local|data|module|each|process\.env|secrets|\$?request\.header)\.[\w.]+`,
	`[a-z\d]+_[a-z\d_]+\.[a-z][\w-]*\.[a-z_]+|[a-z][a-z\d_.]+\((?:[{ ].*|[a-z_.]*\)?)`,
	`\d{1,5}(?:ms|[smhd])|v?\d+(?:\.\d+)+|\d{4}-\d\d-\d\d(?:[T ][\d:.+Z-]+)?`,
}, "|") + `)$`)

// hides reports whether a value under this suspicion is taken for a credential.
func (s suspicion) hides(value string) bool {
	const shortestPIN, longestCount, longestReference = 6, 13, 512
	value = strings.TrimSpace(value)
	switch {
	case s == unsuspected || value == "":
		return false
	case s == certain:
		return !onlySharedValue.MatchString(value)
	case strings.HasPrefix(value, "ssh-rsa AAAA"), strings.HasPrefix(value, "ssh-ed25519 AAAA"):
		return false // These are public keys.
	case s == hinted && !looksGenerated(value):
		return false
	case isDigits(strings.TrimPrefix(value, "-")):
		return len(value) > longestCount || s == password && len(value) >= shortestPIN
	default:
		return len(value) > longestReference || !settings[strings.ToLower(value)] && !reference.MatchString(value)
	}
}

// errorWords are those of which at least one is in nearly every error code.
var errorWords = setOf(`exception error fault failed failure invalid malformed missing required denied forbidden
	unauthorized unauthenticated expired exceeded exhausted throttled throttling unavailable unsupported unrecognized
	found such request conflict exists mismatch timeout refused violation
	eacces enoent eperm econnrefused econnreset etimedout`)

// isErrorCode is true of ResourceNotFoundException, PERMISSION_DENIED and invalid_grant.
func isErrorCode(s string) bool {
	isCodeByte := func(c byte) bool { return isLetter(c) || c == '_' || c == '.' }
	if !consistsOf(s, isCodeByte) || looksGenerated(s) {
		return false
	}
	k := splitKey(s)
	return slices.ContainsFunc(k.words[:], func(word string) bool { return errorWords[word] })
}

var (
	// complaint matches the end of what comes before the key in "invalid password" or "weak master password".
	complaint = regexp.MustCompile(`(?i)\b(?:invalid|bad|weak) (?:[a-z]+ )?$`)
	// ruleName matches must-contain-uppercase and too_short, with any punctuation that ends a clause.
	ruleName = regexp.MustCompile(`^(?:must|should|cannot|needs|requires|missing|too|not)(?:[-_](?:[a-z]+|\d+))+[.:]?$`)
)

// isBrokenRule reports whether what follows a key says why its value was refused. A complaint alone is not
// enough, since it may go on to quote a passphrase, whose words are joined in the same way.
func isBrokenRule(beforeKey, given string) bool {
	return ruleName.MatchString(given) && complaint.MatchString(beforeKey)
}

// versionedName matches Orders.V2 and Shop/v1/OrderPlaced.
var versionedName = regexp.MustCompile(`^(?:[A-Z]?[a-z]{2,})+(?:[._/-](?:(?:[A-Z]?[a-z]{2,})+|[Vv]\d\d?))+$`)

// isPlainWord is true of "prod", "Prod" and "PROD".
func isPlainWord(s string) bool {
	return s != "" && isLetter(s[0]) && (consistsOf(s[1:], isLower) || consistsOf(s, isUpper))
}

// looksGenerated tells a token or a password from a word, a name such as db-creds-4f1a2b3, or a constant.
func looksGenerated(value string) bool {
	const shortest, longRun, examined = 7, 16, 256
	value = value[:min(len(value), examined)]
	if len(value) < shortest || strings.ContainsAny(value, " \n") {
		return false
	}
	var digits, lowers, uppers, run, longestRun, caseChanges int
	for i := range len(value) {
		c := value[i]
		run++
		switch {
		case isDigit(c):
			digits++
		case isLower(c):
			lowers++
		case isUpper(c):
			uppers++
			if isLower(byteAt(value, i-1)) {
				caseChanges++
			}
		default:
			run = 0
		}
		longestRun = max(longestRun, run)
	}
	if digits == 0 {
		// The words of CamelCase are longer than the runs of random letters.
		return caseChanges > 1 && lowers < 2*uppers
	}
	isMixed := lowers+uppers > 0 && (uppers > 0 || longestRun >= longRun || longestRun == len(value))
	return isMixed && !versionedName.MatchString(value)
}
