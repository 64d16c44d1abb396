package tofu

import (
	"cmp"
	"slices"

	"stacktail/journal/entry"
)

// The actions of a change.
const (
	createAction = "create"
	readAction   = "read"
	updateAction = "update"
	deleteAction = "delete"
	forgetAction = "forget"
	noAction     = "no-op"
)

// makesState reports whether an action leaves an object with new attributes.
func makesState(action string) bool {
	return action == createAction || action == updateAction || action == readAction
}

// change is what a plan means to do to one object, or what its refresh found.
type change struct {
	address string
	// from is the address that it moves from, or empty.
	from             string
	actions          []string
	deposed, imports bool
	// before and after have the attributes, unless only a stream has told of the change.
	before, after *entry.Resource
	id            identity
	detail        entry.Detail
	raw           entry.Raw
	// idIsSafe is true if a plan shows that the new object's ID cannot hold a secret that is not known yet.
	idIsSafe bool
	// secrets are its own sensitive values, of which that ID may be a copy.
	secrets []string
	drift   driftSize
}

func (c *change) has(action string) bool { return slices.Contains(c.actions, action) }

func (c *change) replaces() bool { return c.has(createAction) && len(c.actions) > 1 }

// isLike reports whether another change takes the step that c, which must have one, does.
func (c *change) isLike(other *change) bool {
	return other.replaces() && c.replaces() || other.has(c.actions[0])
}

func (c *change) addressBefore() string { return cmp.Or(c.from, c.address) }

// isNew reports whether the change makes an object where there is none.
func (c *change) isNew() bool { return c.has(createAction) && !c.replaces() }

// shownID returns what may be shown of the ID that a stream gives the new object.
func (c *change) shownID(id string) string {
	switch {
	case !c.idIsSafe:
		return ""
	case (&concealer{c.secrets}).isCopy(id):
		return secretText
	default:
		return id
	}
}

func (c *change) stateBefore() *entry.Resource { return c.orBare(c.before) }

func (c *change) stateAfter() *entry.Resource { return c.orBare(c.after) }

func (c *change) orBare(r *entry.Resource) *entry.Resource {
	if r == nil {
		return newResource(c.address, "")
	}
	return r
}

// steps lists the planned steps of a change.
func (c *change) steps() (steps []*entry.Entry) {
	old, state := c.stateBefore(), c.stateAfter()
	if c.from != "" || c.deposed {
		old, state = new(*old), new(*state)
		old.URN, old.Delete = c.addressBefore(), c.deposed
	}
	if c.from != "" {
		state.SetAliases(c.from)
	}
	add := func(op entry.Op, old, state *entry.Resource) {
		e := &entry.Entry{Op: op, Old: old, State: state, Planning: true, Instant: true, Raw: c.raw, Detail: &c.detail}
		e.SetSucceeded()
		steps = append(steps, e)
	}
	if c.imports {
		add(entry.Import, nil, state)
	} else if c.from != "" && !c.deposed && !c.has(createAction) && !c.has(updateAction) {
		add(entry.Same, old, state)
	}
	for i, action := range c.actions {
		op := c.opOf(action)
		switch {
		case op == entry.NoOp:
		case op == entry.Create || op == entry.Read:
			add(op, nil, state)
		case op.Deletes():
			going := *old
			going.Delete = c.deposed || i > 0 && c.actions[0] == createAction
			add(op, &going, nil)
		default:
			add(op, old, state)
		}
	}
	return steps
}

func (c *change) opOf(action string) entry.Op {
	if c.replaces() {
		return cmp.Or(replacementOps[action], plainOps[action])
	}
	return plainOps[action]
}

var (
	plainOps = map[string]entry.Op{
		createAction: entry.Create, readAction: entry.Read, updateAction: entry.Update,
		deleteAction: entry.Delete, forgetAction: entry.Discard,
	}
	replacementOps = map[string]entry.Op{
		createAction: entry.CreateReplacement, deleteAction: entry.DeleteReplaced, forgetAction: entry.DiscardReplaced,
	}
)

// finding returns the end of the refresh that found a drift.
func (c *change) finding(planning bool) *entry.Entry {
	e := &entry.Entry{
		Op: entry.Refresh, Planning: planning, Instant: true, Drifted: true, Raw: c.raw,
		Old: c.stateBefore(),
	}
	if !c.has(deleteAction) {
		state := *c.after
		state.ID = c.id.shown
		e.State = &state
	}
	e.SetSucceeded()
	return e
}
