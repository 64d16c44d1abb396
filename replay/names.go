package replay

import (
	"slices"

	"stacktail/journal/entry"
)

// nameIndex indexes the live versions by URN, so that an entry can find just the
// resources that it affects.
type nameIndex struct {
	*cursor
	verifier *verifier
	nodes    *nodeSet
	reporter *reporter

	byURN map[string]*name
	// changed lists the names to settle at the end of the entry.
	changed []*name
	// departures are those of the entry.
	departures []departure
	// claimed lists the names that have, or lately had, claims on them.
	claimed []*name
	// aliasing is true while any name stands for another.
	aliasing varying[bool]
	aliases  int
	// pruning is true while the engine drops dangling references, which is after a refresh.
	pruning varying[bool]
	// firstDeclarers gives the earliest declarer of each URN, or nil. It is kept up only while pruning.
	firstDeclarers map[string]varying[*slot]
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

	// aliased is nil for most names, which no alias ever involves.
	aliased *aliased

	// wasDeclared is true if it had any declarer when it was last settled, and gained if a holder has come since.
	wasDeclared, gained, queued bool
}

// departure is a version that no longer holds a name.
type departure struct {
	from *name
	of   *version
}

func (nx *nameIndex) name(urn string) *name {
	n := nx.byURN[urn]
	if n == nil {
		n = &name{urn: urn}
		nx.byURN[urn] = n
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
	if room := cap(n.referrers); len(n.referrers) == room && len(n.liveReferrers()) >= room-room/4 {
		n.referrers = append(make([]*version, 0, max(2, 2*room)), n.referrers...)
	}
	n.referrers = append(n.referrers, v)
}

func (nx *nameIndex) queue(n *name) {
	if !n.queued {
		n.queued = true
		nx.changed = append(nx.changed, n)
	}
}

// eachDependency yields the URNs in r's dependencies and property dependencies.
func eachDependency(r *entry.Resource, yield func(urn string)) {
	for _, urn := range r.Dependencies {
		yield(urn)
	}
	eachPropertyDependency(r, yield)
}

// eachPropertyDependency may leave out a URN that is among r's dependencies too.
func eachPropertyDependency(r *entry.Resource, yield func(urn string)) {
	// Most property dependencies repeat a dependency, which a short search shows.
	listed := r.Dependencies[:min(len(r.Dependencies), 8)]
	for _, d := range r.PropertyDependencies {
		if d.URN != "" && !slices.Contains(listed, d.URN) {
			yield(d.URN)
		}
	}
}

func (nx *nameIndex) index(v *version) {
	r := v.resource
	v.declared = nx.name(r.URN)
	v.declared.declarers = append(v.declared.declarers, v)
	nx.queue(v.declared)
	nx.moveIn(v, nx.homeOf(v))

	refer := func(urn string) {
		if urn == "" {
			return
		}
		if n := nx.name(urn); len(n.referrers) == 0 || n.referrers[len(n.referrers)-1] != v {
			n.addReferrer(v)
		}
	}
	if r.Provider != nil {
		refer(r.Provider.URN)
	}
	refer(r.Parent)
	if r.HasOptional() {
		refer(r.Optional().DeletedWith)
		refer(r.Optional().ViewOf)
	}
	eachDependency(r, refer)

	for _, alias := range r.Aliases() {
		nx.claim(nx.name(alias), claim{by: v, to: v.declared})
	}
	nx.derive(v)
}

func (nx *nameIndex) unindex(v *version) {
	v.declared.declarers = without(v.declared.declarers, v)
	nx.queue(v.declared)
	nx.moveOut(v)
	for _, alias := range v.resource.Aliases() {
		nx.withdraw(nx.name(alias), v, false)
	}
	if v.declared.derivedBy(v) != nil {
		nx.withdraw(v.declared, v, true)
	}
	nx.verifier.setFault(v, "")
}

func without[T comparable](list []T, item T) []T {
	if i := slices.Index(list, item); i >= 0 {
		return slices.Delete(list, i, i+1)
	}
	return list
}

func (nx *nameIndex) moveIn(v *version, home *name) {
	v.home, home.holders, home.gained = home, append(home.holders, v), true
	nx.queue(home)
	nx.verifier.suspect(v)
	nx.nodes.touch(v.slot.instance.Node)
}

func (nx *nameIndex) moveOut(v *version) {
	v.home.holders = without(v.home.holders, v)
	nx.departures = append(nx.departures, departure{v.home, v})
	nx.queue(v.home)
}

// settleNames follows the changes of an entry through to every resource that
// they affect. It ends because a claim reaches only resources later in the list.
func (nx *nameIndex) settleNames() {
	for i := 0; i < len(nx.changed); i++ {
		n := nx.changed[i]
		n.queued = false
		nx.settleDeclarers(n)
		if n.aliased != nil && n.aliased.changed {
			nx.settleAlias(n)
		}
		nx.verifier.settleHolders(n)
	}
	for _, d := range nx.departures {
		nx.verifier.settleDeparture(d)
	}
	nx.changed, nx.departures = nx.changed[:0], nx.departures[:0]
	nx.aliasing.set(nx.now, nx.aliases > 0)
}

func (nx *nameIndex) settleDeclarers(n *name) {
	isDeclared := len(n.declarers) > 0
	if nx.pruning.latest() {
		nx.noteFirstDeclarer(n)
		if isDeclared != n.wasDeclared {
			nx.revisitReferrers(n)
		}
	}
	n.wasDeclared = isDeclared
}

func (nx *nameIndex) noteFirstDeclarer(n *name) {
	var first *slot
	for _, v := range n.declarers {
		if first == nil || v.slot.order < first.order {
			first = v.slot
		}
	}
	firsts := nx.firstDeclarers[n.urn]
	firsts.set(nx.now, first)
	nx.firstDeclarers[n.urn] = firsts
}

func (nx *nameIndex) revisitReferrers(n *name) {
	for _, v := range n.liveReferrers() {
		nx.verifier.suspect(v)
		if v.resource.Parent == n.urn {
			nx.derive(v)
		}
	}
}

// startPruning is called at a refresh.
func (nx *nameIndex) startPruning() {
	if nx.pruning.latest() {
		return
	}
	nx.pruning.set(nx.now, true)
	if nx.firstDeclarers == nil {
		nx.firstDeclarers = make(map[string]varying[*slot], len(nx.byURN))
	}
	for _, n := range nx.byURN {
		nx.noteFirstDeclarer(n)
	}
	nx.verifier.suspectFaulty()
	for _, v := range nx.affectedByAliases() {
		nx.verifier.suspect(v)
		nx.derive(v)
	}
}
