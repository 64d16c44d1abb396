package property

import (
	"slices"
	"strconv"
	"strings"
)

// Mark says how a line of a diff differs.
type Mark uint8

// The marks.
const (
	Unchanged Mark = iota
	Added
	Removed
	Changed
)

func (m Mark) String() string { return [...]string{" ", "+", "-", "~"}[m] }

// Line is one line of a masked value or diff. Its text may still hold control characters.
type Line struct {
	Depth int
	Mark  Mark
	Text  string
}

// deepest bounds the nesting that is shown.
const deepest = 40

// Options say what is masked besides Pulumi's secrets.
type Options struct {
	// Reveal shows values under credential-like keys. It never shows a secret.
	Reveal bool
	// Redactor masks secrets that are known from elsewhere.
	Redactor *Redactor
	// Type is the resource's type, as its engine writes it. Some types hold credentials under any key.
	Type string
}

// View shows the versions of one resource's properties.
type View struct {
	options Options
	secrets *secretPlaces
	// exposed masks the values that one version has in the clear and another as secrets.
	exposed *Redactor
	lines   []Line
	// credentialKeys remembers verdicts, as keys recur and the patterns are slow.
	credentialKeys map[string]bool
}

// NewView returns a view that masks each place at which any of versions has a secret.
func NewView(options Options, versions ...*Value) *View {
	w := &View{options: options, secrets: new(secretPlaces), credentialKeys: map[string]bool{}}
	for _, v := range versions {
		w.secrets.add(v)
	}
	var exposed []string
	for _, v := range versions {
		exposed = append(exposed, w.secrets.exposed(v)...)
	}
	w.exposed = NewRedactor(exposed)
	return w
}

// Show lists the members of v.
func (w *View) Show(v *Value) []Line {
	w.lines = nil
	if v.isContainer() {
		w.showItems(v, place{secrets: w.secrets}, Unchanged)
	} else if v.isSecret() {
		w.add(place{}, Unchanged, secretMask)
	}
	return w.lines
}

// ShowRecord lists a whole entry or event. The states in it share their
// secrets with each other and with related, the resource's other versions.
func ShowRecord(options Options, record *Value, related ...*Value) []Line {
	w := NewView(options, append(related, record.bags()...)...)
	if record.isContainer() {
		w.showItems(record, place{inRecord: true}, Unchanged)
	}
	return w.lines
}

// bags returns the inputs and outputs of the states in a record.
func (v *Value) bags() (found []*Value) {
	v.walk(func(v *Value) bool {
		isBag := v.key == "inputs" || v.key == "outputs"
		if isBag {
			found = append(found, v)
		}
		return !isBag
	})
	return found
}

// Masked returns the values that a record has in the clear and that a view of
// it would mask, which a provider's message about it may repeat.
func (v *Value) Masked() (found []string) {
	const shortest = 6 // Shorter ones are words such as "none".
	bags := v.bags()
	w := NewView(Options{}, bags...)
	var collect func(v *Value, at place)
	collect = func(v *Value, at place) {
		if mask := at.mask(v); mask == secretMask || mask == credentialMask {
			if !v.isSecret() {
				found = append(found, v.strings()...)
			}
		} else if mask == "" {
			for i, item := range v.items {
				collect(item, w.inside(at, v, item, i))
			}
		}
	}
	for _, bag := range bags {
		collect(bag, place{secrets: w.secrets})
	}
	return slices.DeleteFunc(found, func(value string) bool { return len(value) < shortest })
}

// place is where a value stands.
type place struct {
	depth   int
	label   string
	secrets *secretPlaces
	// credential is true under a credential-like key.
	credential bool
	// inRecord is true outside the inputs and outputs of a record.
	inRecord bool
}

// inside returns the place of item, which is at index in parent.
func (w *View) inside(at place, parent, item *Value, index int) place {
	inner := place{depth: at.depth + 1, label: item.key, secrets: at.secrets.at(item.key), credential: at.credential, inRecord: at.inRecord}
	if parent.kind == list {
		inner.label = "[" + strconv.Itoa(index) + "]"
		afterFlag := index > 0 && index <= len(parent.items) && isCredentialFlag(parent.items[index-1].text)
		inner.credential = inner.credential || afterFlag && !w.options.Reveal
	}
	if at.inRecord {
		switch item.key {
		case "inputs", "outputs":
			inner.secrets, inner.inRecord = w.secrets, false
		case "secretsProvider", "secrets_providers", "secrets":
			// A provider's state holds its salt or its encrypted key.
			inner.secrets = &secretPlaces{inside: map[string]*secretPlaces{"state": {here: true}}}
			return inner
		case "propertyDependencies":
			return inner
		}
	}
	if name := parent.nameOf(item); name != nil && w.isCredentialKey(name.text) {
		inner.credential = true
	}
	inner.credential = inner.credential || at.label != "propertyDependencies" && w.isCredentialKey(item.key)
	return inner
}

// nameOf returns the name that goes with item in a pair such as
// {"name": "DB_PASSWORD", "value": "..."}, or nil.
func (v *Value) nameOf(item *Value) *Value {
	const value = "value"
	cut := len(item.key) - len(value)
	if cut < 0 || !strings.EqualFold(item.key[cut:], value) {
		return nil
	}
	prefix := item.key[:cut]
	for _, other := range v.items[:min(len(v.items), 16)] {
		if other.kind == text && (strings.EqualFold(other.key, prefix+"name") || strings.EqualFold(other.key, prefix+"key")) {
			return other
		}
	}
	return nil
}

func (w *View) isCredentialKey(key string) bool {
	verdict, ok := w.credentialKeys[key]
	if !ok {
		verdict = !w.options.Reveal && isCredentialKey(key)
		w.credentialKeys[key] = verdict
	}
	return verdict
}

func (w *View) add(at place, mark Mark, text string) {
	w.lines = append(w.lines, Line{max(at.depth-1, 0), mark, text})
}

func (w *View) addLabelled(at place, mark Mark, value string) {
	w.add(at, mark, strings.TrimSuffix(w.redact(at.label)+": "+value, " "))
}

// mask returns what stands in for v, or "" if v may be shown.
func (at place) mask(v *Value) string {
	switch {
	case at.secrets.covers(v):
		return secretMask
	case at.depth > deepest:
		return "…"
	case at.credential && v.kind < list && v.text != "" && v.text != "true" && v.text != "false" && v.text != "null":
		return credentialMask
	default:
		return ""
	}
}

func (w *View) redact(s string) string { return w.exposed.Redact(w.options.Redactor.Redact(s)) }

// content returns the text of a string or a literal, with what it may contain masked.
func (w *View) content(v *Value) string {
	s := w.redact(v.text)
	if !w.options.Reveal {
		s = maskCredentials(s, true)
	}
	return s
}

// brief returns v on one line, if it fits on one.
func (w *View) brief(v *Value, at place) (string, bool) {
	switch mask := at.mask(v); {
	case mask != "":
		return mask, true
	case v.kind >= list:
		return v.brackets(), len(v.items) == 0
	case v.text == unknownMarker:
		return "(known after the deployment)", true
	case v.kind == literal:
		return w.redact(v.text), true
	case strings.Contains(v.text, "\n") || v.embedded() != nil:
		return "", false
	default:
		return `"` + w.content(v) + `"`, true
	}
}

func (w *View) show(v *Value, at place, mark Mark) {
	if brief, ok := w.brief(v, at); ok {
		w.addLabelled(at, mark, brief)
	} else if document := v.embedded(); document != nil {
		at.label += " (JSON)"
		w.show(document, at, mark)
	} else if w.addLabelled(at, mark, ""); v.kind == text {
		at.depth++
		for line := range strings.Lines(w.content(v)) {
			w.add(at, mark, strings.TrimRight(line, "\r\n"))
		}
	} else {
		w.showItems(v, at, mark)
	}
}

func (w *View) showItems(v *Value, at place, mark Mark) {
	for i, item := range v.items {
		w.show(item, w.inside(at, v, item, i), mark)
	}
}
