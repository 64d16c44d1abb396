package property

import (
	"cmp"
	"slices"
	"strings"
)

const (
	secretMask = "[secret]"
	// shortestSecret keeps a secret such as "1" from masking every message.
	shortestSecret = 4
)

// Redactor masks known secret values inside other text. A nil one masks nothing.
type Redactor struct {
	replacer *strings.Replacer
}

// NewRedactor returns a redactor of the given values.
func NewRedactor(secrets []string) *Redactor {
	var forms []string
	for _, secret := range secrets {
		forms = append(forms, spellings(secret)...)
	}
	// Longest first, so that a secret that contains another is masked whole.
	slices.SortFunc(forms, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	var pairs []string
	for _, form := range slices.Compact(forms) {
		pairs = append(pairs, form, secretMask)
	}
	if len(pairs) == 0 {
		return nil
	}
	return &Redactor{strings.NewReplacer(pairs...)}
}

// spellings lists the forms in which a message may quote a secret: as it is, escaped, or line by line.
func spellings(secret string) []string {
	const shortestLine = 8
	if len(secret) < shortestSecret {
		return nil
	}
	escaped := quote(nil, secret)
	forms := []string{secret, string(escaped[1 : len(escaped)-1])}
	for line := range strings.Lines(secret) {
		if line = strings.TrimSpace(line); len(line) >= shortestLine {
			forms = append(forms, line)
		}
	}
	return forms
}

// Redact returns s with the secrets masked.
func (r *Redactor) Redact(s string) string {
	if r == nil {
		return s
	}
	return r.replacer.Replace(s)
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
