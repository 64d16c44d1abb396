package property

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	secretMask     = "[secret]"
	credentialMask = "[hidden]"
	// shortestSecret keeps a secret such as "1" from masking every message.
	shortestSecret = 4
)

// Redactor masks known secret values inside other text. A nil one masks nothing.
type Redactor struct {
	replacer *strings.Replacer
}

// NewRedactor returns a redactor of the given values.
func NewRedactor(secrets []string) *Redactor {
	// Longest first, so that a secret that contains another is masked whole.
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	var pairs []string
	for _, secret := range secrets {
		if len(secret) >= shortestSecret {
			pairs = append(pairs, secret, secretMask)
		}
	}
	if len(pairs) == 0 {
		return nil
	}
	return &Redactor{strings.NewReplacer(pairs...)}
}

// Redact returns s with the secrets masked.
func (r *Redactor) Redact(s string) string {
	if r == nil {
		return s
	}
	return r.replacer.Replace(s)
}

const credentialWords = `passw(?:or)?d|passphrase|secret|token|credential|authorization|kubeconfig|` +
	`(?:private|api|access|account|master|primary|secondary|shared|signing|encryption|license|client|ssh)[-_ .]?key|` +
	`connection[-_ .]?string`

var (
	credentialKey = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)` + credentialWords + `|(?:^|[-_.:])(?:pwd|pass)$`)
	})
	// Keys that name or describe a credential without holding one.
	harmlessKey = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:[a-z](?:Arn|Name|Length|Ref)|(?i:[-_](?:arn|name|length)))s?$|^additionalSecretOutputs$`)
	})
	// The groups are what stands before the credential and what stands after it.
	credentialsInText = sync.OnceValue(func() []*regexp.Regexp {
		return []*regexp.Regexp{
			regexp.MustCompile(`(://[^/\s:@]*:)[^/\s]+(@)`),
			regexp.MustCompile(`(?s)(-----BEGIN [A-Z ]*PRIVATE KEY-----).*?(-----END |$)`),
		}
	})
	credentialAssigned = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(
			`(?i)((?:` + credentialWords + `)(?:[-_]?key)?(?:[ \t]*=|\\?["'][ \t]*:)[ \t]*)(?:\\?"[^"\n]*"|'[^'\n]*'|[^\s;&,]+)()`)
	})
	// Not for messages, in which "ExpiredToken: ..." starts an explanation.
	credentialInYAML = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?im)(^[ \t-]*[\w.-]*(?:` + credentialWords + `)(?:[-_]?key)?:[ \t]+)\S.*()`)
	})
)

func isCredentialKey(key string) bool {
	return key != "" && credentialKey().MatchString(key) && !harmlessKey().MatchString(key)
}

// MaskCredentials masks what looks like a credential inside free text: the
// password of a URL, a private key, or the value in password=value.
func MaskCredentials(s string) string { return maskCredentials(s, false) }

func maskCredentials(s string, inYAML bool) string {
	const masked = "${1}" + credentialMask + "${2}"
	if strings.Contains(s, "@") || strings.Contains(s, "PRIVATE KEY") {
		for _, pattern := range credentialsInText() {
			s = pattern.ReplaceAllString(s, masked)
		}
	}
	if !mayAssignCredential(s) {
		return s
	}
	var out strings.Builder
	for line := range strings.Lines(s) {
		if mayAssignCredential(line) {
			if line = credentialAssigned().ReplaceAllString(line, masked); inYAML {
				line = credentialInYAML().ReplaceAllString(line, masked)
			}
		}
		out.WriteString(line)
	}
	return out.String()
}

// mayAssignCredential spares most text the patterns, which are slow on megabytes.
// Base64 holds every short word, but has an equals sign only at its end.
func mayAssignCredential(s string) bool {
	if s = strings.TrimRight(s, "=\r\n"); !strings.Contains(s, "=") && !strings.Contains(s, ":") {
		return false
	}
	lower := strings.ToLower(s)
	return slices.ContainsFunc(
		[]string{"pass", "secret", "token", "credential", "authorization", "kubeconfig", "key", "connection"},
		func(word string) bool { return strings.Contains(lower, word) })
}

// secretPlaces is the union of the places at which several values have
// secrets. The items of a list count as one place, since they move.
type secretPlaces struct {
	here   bool
	inside map[string]*secretPlaces
}

func (p *secretPlaces) add(v *Value) (found bool) {
	if v.isSecret() {
		p.here = true
		return true
	}
	if !v.isContainer() {
		return false
	}
	for _, item := range v.items {
		if item.kind < list {
			continue
		}
		child := cmp.Or(p.inside[item.key], new(secretPlaces))
		if child.add(item) {
			if found = true; p.inside == nil {
				p.inside = map[string]*secretPlaces{}
			}
			p.inside[item.key] = child
		}
	}
	return found
}

func (p *secretPlaces) at(key string) *secretPlaces {
	if p == nil {
		return nil
	}
	return p.inside[key]
}

// covers reports whether v must be masked: it is at a secret's place, or it is
// a plain value where another version has a structure with a secret in it.
func (p *secretPlaces) covers(v *Value) bool {
	return v.isSecret() || p != nil && (p.here || v != nil && v.kind == text && len(p.inside) > 0)
}

// exposed returns the strings that v has in the clear at these places.
func (p *secretPlaces) exposed(v *Value) (found []string) {
	if p == nil || v == nil || v.isSecret() {
		return nil
	}
	if p.here {
		return v.strings()
	}
	for _, item := range v.items {
		found = append(found, p.at(item.key).exposed(item)...)
	}
	return found
}
