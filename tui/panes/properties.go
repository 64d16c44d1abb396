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
// rows are kept from frame to frame, and a large one is read in the background.
type propertyReader struct {
	blocks scene.Memo[propertyKey, *block]
	large  scene.Memo[propertyKey, *scene.Future[*block]]
}

// propertyKey says what to show: a record, or else the difference between two states, or else the later one.
type propertyKey struct {
	before, after *entry.Resource
	record        *entry.Entry
	layout        propertyLayout
	// withOutputs is false while the outputs after a step are not known.
	withOutputs bool
	width       int

	options  property.Options
	revision int
}

type propertyLayout uint8

const (
	asValues propertyLayout = iota
	asChanges
	asDrift
	// asBareDiff has no headings.
	asBareDiff
)

func (r *propertyReader) age() {
	r.blocks.Age()
	r.large.Age()
}

func (r *propertyReader) read(s *scene.Scene, key propertyKey) *block {
	// Two states of this size take about a millisecond to read.
	const large = 128 << 10
	key.options = property.Options{Reveal: s.Reveal, Redactor: s.History().Redactor()}
	key.revision = key.options.Redactor.Revision()
	if key.size() < large {
		return r.blocks.Get(key, key.read)
	}
	future := r.large.Get(key, func() *scene.Future[*block] { return scene.Later(s.Worker(), key.read) })
	if b, ready := future.Value(); ready {
		return b
	}
	return blockOf(prose(themes.Muted, "  ", "Reading "+plain.Size(int64(key.size()))+"…", key.width))
}

func (k propertyKey) size() int {
	none := new(entry.Resource)
	return max(cmp.Or(k.before, none).Raw.Size(), cmp.Or(k.after, none).Raw.Size(),
		cmp.Or(k.record, new(entry.Entry)).Raw.Size())
}

// read returns a block whose first rows have been made.
func (k propertyKey) read() *block {
	rows, err := k.rows()
	if err != nil {
		rows = prose(themes.Warning, "  ", "This cannot be read: "+err.Error(), k.width)
	}
	b := blockOf(rows)
	b.has(0)
	return b
}

func (k propertyKey) rows() (iter.Seq[Row], error) {
	c, err := entry.Compare(k.before, k.after)
	if err != nil {
		return nil, err
	}
	if k.record != nil {
		lines, err := c.ShowEntry(k.record, k.options)
		return k.wrap(slices.Values(lines)), err
	}
	view := c.View(k.options)
	if k.layout == asValues {
		inputs, outputs := k.wrap(view.ShowSeq(c.NewInputs)), k.wrap(view.ShowSeq(c.NewOutputs))
		return concat(titled("Inputs", inputs), titled("Outputs", outputs)), nil
	}
	inputs, outputs := k.wrap(view.DiffSeq(c.OldInputs, c.NewInputs)), rowsOf()
	if k.withOutputs {
		outputs = k.wrap(view.DiffSeq(c.OldOutputs, c.NewOutputs))
	}
	switch {
	case k.layout == asBareDiff:
		return concat(inputs, outputs), nil
	case k.layout == asDrift:
		return concat(titled("Drift in inputs", inputs), titled("Drift in outputs", outputs)), nil
	case k.before == nil:
		return concat(titled("Inputs", inputs), titled("Outputs", outputs)), nil
	default:
		return concat(titled("Changes to inputs", inputs), titled("Changes to outputs", outputs)), nil
	}
}

var markRoles = map[property.Mark]themes.Role{
	property.Unchanged: themes.Text, property.Added: themes.Created,
	property.Removed: themes.Deleted, property.Changed: themes.Updated,
}

func (k propertyKey) wrap(lines iter.Seq[property.Line]) iter.Seq[Row] {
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

// titled puts a heading before some rows, if there are any.
func titled(title string, rows iter.Seq[Row]) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for range rows {
			concat(rowsOf(Row{}, headingRow(title)), rows)(yield)
			return
		}
	}
}

// changesOf says how to show what op changes, and reports whether there is anything to compare.
func changesOf(s *scene.Scene, op *replay.Operation, width int) (key propertyKey, ok bool) {
	if op == nil || op.Op.Deletes() || s.IsUnfinishedRefresh(op) {
		return key, false
	}
	key = propertyKey{before: op.Before, layout: asChanges, width: width}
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
