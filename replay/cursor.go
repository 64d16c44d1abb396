package replay

import "stacktail/journal/entry"

// Step is one position in a history.
type Step struct {
	// Entry is nil at the start of an epoch.
	Entry *entry.Entry
	// Operation and Node are what the entry is about, if anything.
	Operation *Operation
	Node      *Node
	// Clock is the latest time so far in the epoch, in Unix milliseconds, or 0.
	Clock int64
}

// cursor is how far the replay has come. Every part of the replayer shares one.
type cursor struct {
	steps []Step
	// now is the position that is being applied: the last of steps.
	now Position
	// epoch is the one that now is in.
	epoch *Epoch
}

func (c *cursor) advance(step Step) {
	c.steps = push(c.steps, step)
	c.now++
	c.epoch.End = c.now
}

// concern records what the current entry is about.
func (c *cursor) concern(node *Node, op *Operation) {
	step := &c.steps[c.now]
	if node == nil || step.Node != nil {
		return
	}
	step.Node, node.steps = node, append(node.steps, c.now)
	if op != nil {
		step.Operation = op
	}
}

func (c *cursor) sequence(at Position) int64 {
	if e := c.steps[at].Entry; e != nil {
		return e.Seq
	}
	return 0
}

// tick places a position on the axis of its epoch.
func (c *cursor) tick(p *Epoch, at Position) Ticks {
	if p.Timed {
		return Ticks(c.steps[at].Clock - c.steps[p.Start].Clock)
	}
	return Ticks(at - p.Start)
}

func (c *cursor) engine() entry.Engine { return c.epoch.Format.Engine }
