package panes

import (
	"cmp"
	"iter"
	"slices"
	"sync"

	"stacktail/journal/entry"
	"stacktail/journal/plain"
	"stacktail/journal/property"
	"stacktail/replay"
	"stacktail/tui/scene"
)

// propertyKey says what to show: a record, or else how two states differ, or else one state.
type propertyKey struct {
	record        *entry.Entry
	before, after *entry.Resource
	layout        diffLayout
	// withOutputs is false while the outputs after a step are not known.
	withOutputs bool
	// state is shown if after is nil or no different from before. It may be nil.
	state *entry.Resource

	// terms are those of the run's engine.
	terms    *entry.Terms
	options  property.Options
	revision int
}

type diffLayout uint8

const (
	asChanges diffLayout = iota
	asDrift
	// asBareDiff has no headings.
	asBareDiff
)

// listing is what was read for a key.
type listing struct {
	lists []propertyList
	// isState is true if the lists are those of the key's state.
	isState bool
}

// propertyList is masked lines, under a title if it has one.
type propertyList struct {
	title string
	lines *lazy[property.Line]
}

func listOf(title string, lines iter.Seq[property.Line]) propertyList {
	return propertyList{title, &lazy[property.Line]{source: lines}}
}

func (l propertyList) hasLines() bool { return l.lines.has(0) }

func (k propertyKey) maskedAsIn(s *scene.Scene) propertyKey {
	k.options = property.Options{Reveal: s.Reveal, Redactor: s.History().Redactor()}
	k.revision, k.terms = k.options.Redactor.Revision(), s.Epoch.Terms()
	return k
}

// size is that of the largest record to be read.
func (k propertyKey) size() int {
	size := cmp.Or(k.record, new(entry.Entry)).Raw.Size()
	for _, state := range []*entry.Resource{k.before, k.after, k.state} {
		if state != nil {
			size = max(size, state.Raw.Size())
		}
	}
	return size
}

// isLarge is false of what takes less than about a millisecond to read.
func (k propertyKey) isLarge() bool { return k.size() >= 128<<10 }

// read reads the first lines of each list too, since it may be in the background.
func (k propertyKey) read() listing {
	c, err := entry.Compare(k.before, cmp.Or(k.after, k.state))
	if err != nil {
		return k.unreadable(err)
	}
	if k.record != nil {
		lines, err := c.ShowEntry(k.record, k.options)
		if err != nil {
			return k.unreadable(err)
		}
		return listing{lists: k.begun(listOf("", lines))}
	}
	view := c.View(k.options)
	if k.after != nil {
		changes := k.changes(c, view)
		if k.state == nil || slices.ContainsFunc(changes, propertyList.hasLines) {
			return listing{lists: changes}
		}
		if k.state != k.after {
			k.after = nil
			return k.read()
		}
	}
	inputs := listOf(plain.Capitalised(k.inputsWord()), view.Show(c.NewInputs))
	outputs := listOf("Outputs", view.Show(c.NewOutputs))
	return listing{lists: k.begun(inputs, outputs), isState: true}
}

func (k propertyKey) unreadable(err error) listing {
	lines := []property.Line{{Text: "This cannot be read: " + err.Error()}}
	return listing{lists: []propertyList{listOf("", slices.Values(lines))}, isState: k.after == nil}
}

func (k propertyKey) changes(c entry.Comparison, view *property.View) []propertyList {
	inputs, outputs := k.titles()
	lists := []propertyList{listOf(inputs, view.Diff(c.OldInputs, c.NewInputs))}
	if k.withOutputs {
		lists = append(lists, listOf(outputs, view.Diff(c.OldOutputs, c.NewOutputs)))
	}
	return k.begun(lists...)
}

// begun reads the first lines of each list, side by side if they are large.
func (k propertyKey) begun(lists ...propertyList) []propertyList {
	var reading sync.WaitGroup
	for _, list := range lists {
		if k.isLarge() {
			reading.Go(func() { list.hasLines() })
		} else {
			list.hasLines()
		}
	}
	reading.Wait()
	return lists
}

func (k propertyKey) inputsWord() string { return cmp.Or(k.terms.Properties, "inputs") }

func (k propertyKey) titles() (inputs, outputs string) {
	switch {
	case k.layout == asBareDiff:
		return "", ""
	case k.layout == asDrift:
		return "Drift in " + k.inputsWord(), "Drift in outputs"
	case k.before == nil:
		return plain.Capitalised(k.inputsWord()), "Outputs"
	default:
		return "Changes to " + k.inputsWord(), "Changes to outputs"
	}
}

// propertiesOf says how to show what the run changes in a resource or, if that is nothing, what the resource holds.
func propertiesOf(s *scene.Scene, node *replay.Node) propertyKey {
	op := s.Subject(node)
	key, _ := changesOf(s, op)
	if op != nil {
		key.before = op.Before
	}
	key.state = cmp.Or(stateOf(s, node), key.before)
	return key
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
