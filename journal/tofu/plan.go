package tofu

import (
	"slices"

	"stacktail/journal/entry"
)

// plan is what a run means to do, as far as a plan file or a stream has said.
type plan struct {
	changes []*change
	// drifts are the findings of its refresh that are worth a person's attention.
	drifts    []*change
	byAddress map[string][]*change
	// unchanged lists the resources that a plan file leaves as they are.
	unchanged []string
	// isTargeted is true if a plan file says nothing of some resources.
	isTargeted bool
	outputs    outputChanges
	// isComplete is true if it comes from a plan file, which has attributes and leaves nothing out.
	isComplete bool
	hasGraph   bool
}

func (p *plan) add(c *change) {
	if p.byAddress == nil {
		p.byAddress = map[string][]*change{}
	}
	p.changes, p.byAddress[c.address] = append(p.changes, c), append(p.byAddress[c.address], c)
}

// newPlan takes the lists of a plan file.
func newPlan(changes, drifts []*change, prior []stateObject) *plan {
	p := &plan{isComplete: true, isTargeted: leavesOutAny(changes, prior)}
	for _, c := range changes {
		if len(c.actions) == 0 && !c.imports && isManaged(c.address) {
			p.unchanged = append(p.unchanged, c.address)
		}
		if c.after != nil {
			p.add(c)
		}
	}
	for _, c := range drifts {
		// A plan that only refreshes has its moves here.
		if c.from != "" && p.byAddress[c.address] == nil && !c.has(deleteAction) {
			move := *c
			move.actions = nil
			p.add(&move)
		}
		matters := c.drift == altered || c.drift == filledIn && (len(changes) == 0 || p.changesLive(c.address))
		if len(c.actions) > 0 && !c.deposed && matters {
			p.drifts = append(p.drifts, c)
		}
	}
	return p
}

func leavesOutAny(changes []*change, prior []stateObject) bool {
	left := 0
	for _, o := range prior {
		if !o.resource.External {
			left++
		}
	}
	for _, c := range changes {
		if !c.isNew() && isManaged(c.address) {
			left--
		}
	}
	return left > 0
}

// live returns the change of the object at an address that is not deposed, or nil.
func (p *plan) live(address string) *change {
	changes := p.byAddress[address]
	if i := slices.IndexFunc(changes, func(c *change) bool { return !c.deposed }); i >= 0 {
		return changes[i]
	}
	return nil
}

func (p *plan) changesLive(address string) bool {
	c := p.live(address)
	return c != nil && len(c.actions) > 0
}

// entries lists the whole plan as the steps of a preview.
func (p *plan) entries() (entries []*entry.Entry) {
	for _, c := range p.changes {
		entries = append(entries, c.steps()...)
	}
	for _, c := range p.drifts {
		entries = append(entries, c.finding(true))
	}
	// Otherwise the count in the summary tells which they are: all the rest.
	if p.isTargeted {
		for _, address := range p.unchanged {
			detail := &entry.Detail{URN: address, Text: "unchanged"}
			entries = append(entries, &entry.Entry{Kind: entry.Note, Op: entry.Same, Instant: true, Detail: detail})
		}
	}
	return entries
}

// stateBefore works out the state before a plan from its prior state, which is
// what is left after the refresh, the moves and the imports.
func (p *plan) stateBefore(prior []stateObject) (before []stateObject) {
	laterAddress := map[string]string{}
	for _, o := range prior {
		changes := p.byAddress[o.resource.URN]
		if len(changes) > 0 && changes[0].imports {
			continue
		}
		if len(changes) > 0 && changes[0].from != "" {
			laterAddress[changes[0].from] = o.resource.URN
			o.resource.URN, o.resource.Parent = changes[0].from, addresses{}.FolderOf(changes[0].from)
		}
		before = append(before, o)
	}
	for _, c := range p.drifts {
		if c.has(deleteAction) {
			before = append(before, stateObject{resource: c.before, id: c.id})
		}
	}
	resolveDependencies(before, laterAddress)
	return before
}
