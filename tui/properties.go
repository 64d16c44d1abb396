package tui

import (
	"cmp"
	"strings"

	"stacktail/journal/entry"
	"stacktail/journal/property"
	"stacktail/replay"
	"stacktail/themes"
)

// propertyCache keeps the rows of the last few things that were read from the
// spool, since a resource can be megabytes and its pane is redrawn at each key.
type propertyCache map[propertyKey]propertyRows

type propertyKey struct {
	before, after *entry.Resource
	entry         *entry.Entry
	diff, reveal  bool
	width         int
	redactor      *property.Redactor
}

type propertyRows struct{ inputs, outputs prose }

func (m *model) propertiesOf(key propertyKey) propertyRows {
	const kept = 4
	key.reveal, key.redactor = m.reveal, m.state.History.Redactor()
	rows, ok := m.properties[key]
	if !ok {
		if rows = key.read(); m.properties == nil || len(m.properties) >= kept {
			m.properties = propertyCache{}
		}
		m.properties[key] = rows
	}
	return rows
}

func (k propertyKey) read() propertyRows {
	var inputs, outputs []property.Line
	options := property.Options{Reveal: k.reveal, Redactor: k.redactor}
	comparison, err := entry.Compare(k.before, k.after)
	switch {
	case err != nil:
	case k.entry != nil:
		inputs, err = comparison.ShowEntry(k.entry, options)
	case k.diff:
		inputs, outputs = comparison.Diff(options)
	default:
		inputs, outputs = comparison.Show(options)
	}
	if err != nil {
		return propertyRows{inputs: prose(nil).add(themes.Warning, "  ", "This cannot be read: "+err.Error(), k.width)}
	}
	return propertyRows{k.rows(inputs), k.rows(outputs)}
}

func (k propertyKey) rows(lines []property.Line) prose {
	rows := make(prose, 0, len(lines))
	roles := [...]themes.Role{themes.Text, themes.Created, themes.Deleted, themes.Updated}
	for _, l := range lines {
		indent := l.Mark.String() + " " + strings.Repeat("  ", min(l.Depth, k.width/4))
		rows = rows.add(roles[l.Mark], indent, l.Text, k.width)
	}
	return rows
}

func (c *content) titled(title string, rows prose) {
	if len(rows) > 0 {
		c.heading(title)
		c.prose(rows)
	}
}

// changes adds what op changes, and reports whether that is anything.
func (m *model) changes(c *content, op *replay.Operation) bool {
	if op == nil || op.Op.Deletes() || op.Op == entry.Refresh && op.End > m.at {
		return false
	}
	after, hasOutputs := m.view().Produced(op)
	if after == nil {
		return false
	}
	rows := m.propertiesOf(propertyKey{before: op.Before, after: after, diff: true, width: c.width})
	if !hasOutputs {
		rows.outputs = nil
	}
	inputs, outputs := "Changes to inputs", "Changes to outputs"
	if op.Op == entry.Refresh {
		inputs, outputs = "Drift in inputs", "Drift in outputs"
	}
	c.titled(inputs, rows.inputs)
	c.titled(outputs, rows.outputs)
	return len(rows.inputs)+len(rows.outputs) > 0
}

func (m *model) currentProperties(c *content, node *replay.Node, op *replay.Operation) {
	key := propertyKey{width: c.width}
	if op != nil {
		key.before = op.Before
	}
	if key.after = cmp.Or(m.stateOf(node), key.before); key.after != nil {
		rows := m.propertiesOf(key)
		c.titled("Inputs", rows.inputs)
		c.titled("Outputs", rows.outputs)
	}
}

// stateOf returns the state of the node's newest instance, or nil.
func (m *model) stateOf(node *replay.Node) (state *entry.Resource) {
	for _, instance := range node.Instances(m.at) {
		state = cmp.Or(instance.State(m.at), state)
	}
	return state
}

// raw shows every field of the entry in view.
func (m *model) raw(c *content) {
	step := m.state.History.Step(m.at)
	if c.empty = "The start of an epoch has no entry; step on to one"; step.Entry == nil {
		return
	}
	c.note = styled(themes.Text, m.entryAt(m.at))
	key := propertyKey{entry: step.Entry, width: c.width}
	if op := step.Operation; op != nil {
		key.before, key.after = op.Before, op.After
	} else if step.Node != nil {
		key.after = m.stateOf(step.Node)
	}
	c.prose(m.propertiesOf(key).inputs)
}

func (m *model) toggleReveal() {
	m.notice = "Credential-like values are hidden"
	if m.reveal = !m.reveal; m.reveal {
		m.notice = "Credential-like values are shown; Pulumi's secrets never are"
	}
}
