package panes

import (
	"fmt"

	"stacktail/themes"
	"stacktail/tui/draw"
	"stacktail/tui/scene"
)

// Raw shows every field of the entry in view, masked.
type Raw struct{ properties propertyReader }

// Title implements [Pane].
func (*Raw) Title() string { return "Raw entry" }

// Compose implements [Pane].
func (r *Raw) Compose(s *scene.Scene, c *Content) {
	step := s.History().Step(s.At)
	c.empty = "the start of a run has no entry; step on to one"
	if step.Entry == nil {
		return
	}
	c.note, c.empty = draw.Text(themes.Text, fmt.Sprint("entry ", s.Sequence())), "this entry has no record of its own"
	key := propertyKey{record: step.Entry}
	if op := step.Operation; op != nil {
		key.before, key.after = op.Before, op.After
	} else if step.Node != nil {
		key.after = stateOf(s, step.Node)
	}
	r.properties.age()
	rows, _ := r.properties.read(s, key, c.Width)
	c.addBlock(rows)
}
