package panes

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"stacktail/journal/entry"
	"stacktail/journal/plain"
	"stacktail/journal/property"
	"stacktail/replay"
	"stacktail/themes"
	"stacktail/tui/draw"
	"stacktail/tui/scene"
)

// propertyReader turns the states of resources into rows. A resource can be megabytes, so its
// lines are kept from frame to frame, and a large one is read in the background.
type propertyReader struct {
	small  scene.Memo[propertyKey, []propertyList]
	large  scene.Memo[propertyKey, *scene.Future[[]propertyList]]
	blocks scene.Memo[wrappedKey, *block]
}

// propertyKey says what to show: a record, or else two states in a layout.
type propertyKey struct {
	before, after *entry.Resource
	record        *entry.Entry
	layout        propertyLayout
	// withOutputs is false while the outputs after a step are not known.
	withOutputs bool

	options  property.Options
	revision int
}

type wrappedKey struct {
	propertyKey
	width int
}

type propertyLayout uint8

const (
	// asValues shows the later state.
	asValues propertyLayout = iota
	asChanges
	asDrift
	// asBareDiff has no headings.
	asBareDiff
)

// propertyList is masked lines, under a title if it has one.
type propertyList struct {
	title string
	lines *lazy[property.Line]
}

func (r *propertyReader) age() {
	r.small.Age()
	r.large.Age()
	r.blocks.Age()
}

func (r *propertyReader) read(s *scene.Scene, key propertyKey, width int) *block {
	// Two states of this size take about a millisecond to read.
	const large = 128 << 10
	key.options = property.Options{Reveal: s.Reveal, Redactor: s.History().Redactor()}
	key.revision = key.options.Redactor.Revision()
	var lists []propertyList
	if key.size() < large {
		lists = r.small.Get(key, key.read)
	} else {
		later := func() *scene.Future[[]propertyList] { return scene.Later(s.Worker(), key.read) }
		lists, _ = r.large.Get(key, later).Value()
	}
	if lists == nil {
		return blockOf(prose(themes.Muted, "  ", "Reading "+plain.Size(int64(key.size()))+" of properties…", width))
	}
	wrapped := wrappedKey{key, width}
	return r.blocks.Get(wrapped, func() *block { return wrapped.block(lists) })
}

func (k propertyKey) size() int {
	none := new(entry.Resource)
	return max(cmp.Or(k.before, none).Raw.Size(), cmp.Or(k.after, none).Raw.Size(),
		cmp.Or(k.record, new(entry.Entry)).Raw.Size())
}

// listOf reads the first lines at once, which may be in the background.
func listOf(title string, lines iter.Seq[property.Line]) propertyList {
	list := propertyList{title, &lazy[property.Line]{source: lines}}
	list.lines.has(0)
	return list
}

func (k propertyKey) read() []propertyList {
	c, err := entry.Compare(k.before, k.after)
	var lines []property.Line
	if err == nil && k.record != nil {
		lines, err = c.ShowEntry(k.record, k.options)
	}
	if err != nil {
		lines = []property.Line{{Text: "This cannot be read: " + err.Error()}}
	}
	if err != nil || k.record != nil {
		return []propertyList{listOf("", slices.Values(lines))}
	}
	view := c.View(k.options)
	inputs, outputs := k.titles()
	if k.layout == asValues {
		return []propertyList{listOf(inputs, view.ShowSeq(c.NewInputs)), listOf(outputs, view.ShowSeq(c.NewOutputs))}
	}
	lists := []propertyList{listOf(inputs, view.DiffSeq(c.OldInputs, c.NewInputs))}
	if k.withOutputs {
		lists = append(lists, listOf(outputs, view.DiffSeq(c.OldOutputs, c.NewOutputs)))
	}
	return lists
}

func (k propertyKey) titles() (inputs, outputs string) {
	switch {
	case k.layout == asBareDiff:
		return "", ""
	case k.layout == asDrift:
		return "Drift in inputs", "Drift in outputs"
	case k.layout == asValues || k.before == nil:
		return "Inputs", "Outputs"
	default:
		return "Changes to inputs", "Changes to outputs"
	}
}

func (k wrappedKey) block(lists []propertyList) *block {
	var parts []iter.Seq[Row]
	for _, list := range lists {
		if list.title != "" && list.lines.has(0) {
			parts = append(parts, rowsOf(Row{}, headingRow(list.title)))
		}
		parts = append(parts, k.wrap(list.lines.all))
	}
	return blockOf(parts...)
}

var markRoles = map[property.Mark]themes.Role{
	property.Unchanged: themes.Text, property.Added: themes.Created,
	property.Removed: themes.Deleted, property.Changed: themes.Updated,
}

func (k wrappedKey) wrap(lines iter.Seq[property.Line]) iter.Seq[Row] {
	margin := ""
	if k.layout == asBareDiff {
		margin = "    "
	}
	return func(yield func(Row) bool) {
		for l := range lines {
			const hang = 2
			indent := margin + l.Mark.String() + " " + strings.Repeat("  ", min(l.Depth, k.width/4))
			hanging := strings.Repeat(" ", len(indent)+hang)
			for piece := range draw.Wrap(l.Text, k.width-len(hanging)) {
				if !yield(Row{Line: draw.Text(markRoles[l.Mark], indent+piece)}) {
					return
				}
				indent = hanging
			}
		}
	}
}

// changesOf says how to show what op changes, and reports whether there is anything to compare.
func changesOf(s *scene.Scene, op *replay.Operation) (key propertyKey, ok bool) {
	if op == nil || op.Op.Deletes() || s.IsUnfinishedRefresh(op) {
		return key, false
	}
	key = propertyKey{before: op.Before, layout: asChanges}
	key.after, key.withOutputs = s.Produced(op)
	if op.Op == entry.Refresh {
		key.layout = asDrift
	}
	return key, key.after != nil
}

// stateOf returns the state of the node's newest instance, or nil.
func stateOf(s *scene.Scene, node *replay.Node) (state *entry.Resource) {
	for _, instance := range node.Instances(s.At) {
		state = cmp.Or(instance.State(s.At), state)
	}
	return state
}
