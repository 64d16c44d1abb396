package property

import (
	"cmp"
	"slices"
)

// Plaintexts returns the values inside the secrets that v holds unencrypted.
func (v *Value) Plaintexts() (found []string) {
	switch {
	case !v.mayHoldSecret():
		return nil
	case v.isSecret():
		return v.scalars()
	case v.kind == text:
		return v.embedded().Plaintexts()
	}
	for _, item := range v.all() {
		found = append(found, item.Plaintexts()...)
	}
	return found
}

// BlindedWith returns v as JSON, with the value of each secret left out, and the secrets that r knows struck out of
// every other string. It leaves keys, credentials and the members named by [Dialect.IdentityKeys] as they are.
func (v *Value) BlindedWith(r *Redactor) []byte {
	if v == nil {
		return nil
	}
	return v.appendBlinded(make([]byte, 0, len(v.source)), r, false)
}

func (v *Value) appendBlinded(out []byte, r *Redactor, inProperties bool) []byte {
	d := v.doc.dialect
	switch {
	case v.kind == literal || v.isUnknown():
		return append(out, v.source...)
	case v.kind == text && len(v.Plaintexts()) > 0:
		return quote(out, string(v.embedded().appendBlinded(nil, r, true)))
	case v.kind == text:
		return quote(out, r.RedactSecrets(v.scalar()))
	case v.isSecret():
		out = append(quote(append(out, '{'), d.SecretKey), ':')
		out = quote(out, d.SecretSignature)
		if d.CiphertextKey != "" {
			out = append(quote(append(out, ','), d.CiphertextKey), ':')
			out = quote(out, secretMask)
		}
		return append(out, '}')
	}
	out = append(out, v.brackets()[0])
	for i, item := range v.all() {
		if i > 0 {
			out = append(out, ',')
		}
		if v.kind == dictionary {
			out = append(quote(out, item.key), ':')
		}
		if !inProperties && slices.Contains(d.IdentityKeys, item.key) {
			out = item.appendBlinded(out, nil, false)
		} else {
			out = item.appendBlinded(out, r, inProperties || slices.Contains(d.PropertyKeys, item.key))
		}
	}
	return append(out, v.brackets()[1])
}

// secretPaths is the union of the paths at which several values have secrets.
// The items of a list count as one path, since they move.
type secretPaths struct {
	here   bool
	inside map[string]*secretPaths
}

func (p *secretPaths) add(v *Value) (found bool) {
	if !v.hasItems() || !v.doc.hasSignature(v.start, v.end()) {
		return false
	}
	if v.isSecret() {
		p.here = true
		return true
	}
	for _, item := range v.all() {
		if !item.hasItems() {
			continue
		}
		child := cmp.Or(p.inside[item.key], new(secretPaths))
		if !child.add(item) {
			continue
		}
		if p.inside == nil {
			p.inside = map[string]*secretPaths{}
		}
		p.inside[item.key] = child
		found = true
	}
	return found
}

func (p *secretPaths) at(key string) *secretPaths {
	if p == nil {
		return nil
	}
	return p.inside[key]
}

// covers reports whether v must be masked: it is at a secret's path, or it is
// a string where another version has a structure with a secret in it.
func (p *secretPaths) covers(v *Value) bool {
	return v.isSecret() || p != nil && (p.here || v.is(text) && len(p.inside) > 0 && !v.isUnknown())
}

// exposed returns the values that v has in the clear at these paths.
func (p *secretPaths) exposed(v *Value) (found []string) {
	switch {
	case p == nil || !p.here && len(p.inside) == 0:
		return nil
	case p.covers(v):
		return v.scalars()
	}
	for _, item := range v.all() {
		found = append(found, p.at(item.key).exposed(item)...)
	}
	return found
}
