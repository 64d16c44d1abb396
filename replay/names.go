package replay

import (
	"slices"

	"stacktail/journal"
)

// names indexes the live versions by URN, so that an entry can find just the
// resources that it affects.
type names struct {
	byURN map[string]*name
	// changed lists the names to settle at the end of the entry.
	changed []*name
	// claimed lists the names that have, or lately had, claims on them.
	claimed []*name
	// aliasing is true while any name stands for another.
	aliasing timeline[bool]
	aliases  int
}

// name is one URN.
type name struct {
	urn string
	// node is the row that has, had or is about to get this name.
	node *Node
	// declarers are the live versions that were declared with this URN.
	declarers []*version
	// holders are the live versions that have it once aliases are applied.
	holders []*version
	// referrers are the versions that refer to it. Dead ones are dropped when met.
	referrers []*version
	// first is the earliest of declarers, or nil.
	first timeline[*slot]

	// aliased is nil for most names, which no alias ever involves.
	aliased *aliased

	// lost are the holders that have left since the name was last settled.
	lost           []*version
	gained, queued bool
}

func (h *History) name(urn string) *name {
	n := h.byURN[urn]
	if n == nil {
		n = &name{urn: urn}
		h.byURN[urn] = n
	}
	return n
}

// current returns the holder that is not marked for deletion, if there is one.
func (n *name) current() *version {
	if n != nil {
		for _, v := range n.holders {
			if !v.resource.Delete {
				return v
			}
		}
	}
	return nil
}

func (n *name) liveReferrers() []*version {
	n.referrers = slices.DeleteFunc(n.referrers, func(v *version) bool { return !v.live() })
	return n.referrers
}

// addReferrer takes the room of dead versions before it asks for more.
func (n *name) addReferrer(v *version) {
	if len(n.referrers) == cap(n.referrers) {
		n.referrers = slices.Grow(n.liveReferrers(), max(2, len(n.referrers)/2))
	}
	n.referrers = append(n.referrers, v)
}

func (h *History) queue(n *name) {
	if !n.queued {
		n.queued = true
		h.changed = append(h.changed, n)
	}
}

// eachDependency yields the URNs in r's dependencies and property dependencies.
func eachDependency(r *journal.Resource, yield func(urn string)) {
	for _, urn := range r.Dependencies {
		yield(urn)
	}
	// Most property dependencies repeat a dependency, which a short search shows.
	listed := r.Dependencies[:min(len(r.Dependencies), 8)]
	for _, d := range r.PropertyDependencies {
		if d.URN != "" && !slices.Contains(listed, d.URN) {
			yield(d.URN)
		}
	}
}

func (h *History) index(v *version) {
	r := v.resource
	v.declared = h.name(r.URN)
	v.declared.declarers = append(v.declared.declarers, v)
	h.queue(v.declared)
	h.moveIn(v, v.declared.target())

	refer := func(urn string) {
		if urn == "" {
			return
		}
		if n := h.name(urn); len(n.referrers) == 0 || n.referrers[len(n.referrers)-1] != v {
			n.addReferrer(v)
		}
	}
	provider, _ := journal.SplitProvider(r.Provider)
	refer(provider)
	refer(r.Parent)
	refer(r.DeletedWith)
	refer(r.ViewOf)
	eachDependency(r, refer)

	for _, alias := range r.Aliases {
		h.claim(h.name(alias), claim{by: v, to: v.declared})
	}
	h.derive(v)
}

func (h *History) unindex(v *version) {
	v.declared.declarers = without(v.declared.declarers, v)
	h.queue(v.declared)
	h.moveOut(v)
	for _, alias := range v.resource.Aliases {
		h.withdraw(h.name(alias), v, false)
	}
	if v.derived != nil {
		h.withdraw(v.declared, v, true)
	}
	h.setFault(v, "")
}

func without[T comparable](list []T, item T) []T {
	if i := slices.Index(list, item); i >= 0 {
		return slices.Delete(list, i, i+1)
	}
	return list
}

func (h *History) moveIn(v *version, home *name) {
	v.home, home.holders, home.gained = home, append(home.holders, v), true
	h.queue(home)
	h.suspect(v)
	h.touch(v.slot.instance.Node)
}

func (h *History) moveOut(v *version) {
	v.home.holders, v.home.lost = without(v.home.holders, v), append(v.home.lost, v)
	h.queue(v.home)
}

// settleNames follows the changes of an entry through to every resource that
// they affect. It ends because a claim reaches only resources later in the list.
func (h *History) settleNames() {
	for i := 0; i < len(h.changed); i++ {
		n := h.changed[i]
		n.queued = false
		h.settleDeclarers(n)
		if n.aliased != nil && n.aliased.changed {
			h.settleAlias(n)
		}
		h.settleHolders(n)
	}
	h.changed = h.changed[:0]
	h.aliasing.set(h.now, h.aliases > 0)
}

func (h *History) settleDeclarers(n *name) {
	var first *slot
	for _, v := range n.declarers {
		if first == nil || v.slot.order < first.order {
			first = v.slot
		}
	}
	wasAbsent := n.first.latest() == nil
	n.first.set(h.now, first)
	if h.pruning.latest() && wasAbsent != (first == nil) {
		h.revisitReferrers(n)
	}
}

func (h *History) revisitReferrers(n *name) {
	for _, v := range n.liveReferrers() {
		h.suspect(v)
		if v.resource.Parent == n.urn {
			h.derive(v)
		}
	}
}

// startPruning is called at a refresh.
func (h *History) startPruning() {
	if h.pruning.latest() {
		return
	}
	h.pruning.set(h.now, true)
	h.suspectFaulty()
	for _, v := range h.affectedByAliases() {
		h.suspect(v)
		h.derive(v)
	}
}
