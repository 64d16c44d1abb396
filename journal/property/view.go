package property

import (
	"iter"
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

func (m Mark) String() string {
	switch m {
	case Added:
		return "+"
	case Removed:
		return "-"
	case Changed:
		return "~"
	default:
		return " "
	}
}

// Line is one line of a masked value or diff. Its text may still hold control characters.
type Line struct {
	Depth int
	Mark  Mark
	Text  string
}

// deepest bounds the nesting that is shown.
const deepest = 40

// Options say what is masked besides the engine's secrets.
type Options struct {
	// Reveal shows credentials. It never shows a secret.
	Reveal bool
	// Redactor masks values that are known from elsewhere.
	Redactor *Redactor
	// Type is the resource's type, as its engine writes it. Some types hold credentials under any key.
	Type string
}

// View shows the versions of one resource's properties.
type View struct {
	options Options
	secrets *secretPaths
	// content masks strings, and names masks keys and literals, in which nothing is guessed.
	content, names masker
}

// NewView returns a view that masks each path at which any of versions has a secret.
func NewView(options Options, versions ...*Value) *View {
	secrets := new(secretPaths)
	for _, v := range versions {
		secrets.add(v)
	}
	// What one version has in the clear and another as a secret may have been copied to other properties.
	exposed := new(Redactor)
	for _, v := range versions {
		exposed.Learn(secrets.exposed(v), nil)
	}
	names := masker{known: options.Redactor, exposed: exposed, reveal: options.Reveal, isProperty: true}
	content := names
	content.guess = !options.Reveal
	return &View{options: options, secrets: secrets, content: content, names: names}
}

// Show lists the members of v. It parses and masks no more than the lines that are read need.
func (w *View) Show(v *Value) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		p := printer{w, yield}
		if v.isSecret() || v != nil && w.secrets.here {
			p.print(row{}, Unchanged, secretMask)
		} else {
			p.showItems(v, w.top(), Unchanged)
		}
	}
}

func (w *View) top() row { return row{scope: propertyScope(w.secrets, w.options.Type)} }

// row is where a value stands in a listing.
type row struct {
	scope
	depth int
	label string
}

// child returns the row of the item at an index of parent.
func (r row) child(parent *Value, index int) row {
	label := parent.item(index).key
	if parent.kind == list {
		label = "[" + strconv.Itoa(index) + "]"
	}
	return row{scope: r.inside(parent, index), depth: r.depth + 1, label: label}
}

// standIn returns what is shown in place of v, or "" if v may be shown.
func (w *View) standIn(v *Value, at row) string {
	switch known := w.options.Redactor.maskOf(v.scalar()); {
	case at.secrets.covers(v):
		return secretMask
	case at.depth > deepest:
		return "…"
	case v.isUnknown():
		return "(known after the deployment)"
	case known == secretMask || w.names.exposed.maskOf(v.scalar()) != "":
		return secretMask
	case !w.options.Reveal && (known != "" || at.hides(v)):
		return credentialMask
	default:
		return ""
	}
}

// brief returns v on one line, if it fits on one.
func (w *View) brief(v *Value, at row) (string, bool) {
	switch standIn := w.standIn(v, at); {
	case standIn != "":
		return standIn, true
	case v.hasItems():
		return v.brackets(), v.item(0) == nil
	case v.kind == literal:
		return w.names.mask(v.source), true
	case len(v.source) > longestLine || strings.Contains(v.scalar(), "\n") || v.embedded() != nil:
		return "", false
	default:
		return `"` + w.content.mask(v.scalar()) + `"`, true
	}
}

// printer hands lines to a reader. Its methods return false once the reader wants no more.
type printer struct {
	*View
	yield func(Line) bool
}

func (p printer) print(at row, mark Mark, text string) bool {
	return p.yield(Line{max(at.depth-1, 0), mark, text})
}

func (p printer) printLabelled(at row, mark Mark, value string) bool {
	return p.print(at, mark, strings.TrimSuffix(p.names.mask(at.label)+": "+value, " "))
}

func (p printer) show(v *Value, at row, mark Mark) bool {
	if brief, fits := p.brief(v, at); fits {
		return p.printLabelled(at, mark, brief)
	}
	if document := v.embedded(); document != nil {
		at.label += " (JSON)"
		return p.show(document, at, mark)
	}
	if !p.printLabelled(at, mark, "") {
		return false
	}
	if v.hasItems() {
		return p.showItems(v, at, mark)
	}
	at.depth++
	for line := range p.content.lines(v.scalar(), 0, len(v.scalar())) {
		if !p.print(at, mark, line) {
			return false
		}
	}
	return true
}

func (p printer) showItems(v *Value, at row, mark Mark) bool {
	for i, item := range v.all() {
		if !p.show(item, at.child(v, i), mark) {
			return false
		}
	}
	return true
}
