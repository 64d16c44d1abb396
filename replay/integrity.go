package replay

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"stacktail/journal/entry"
)

// verifier keeps the engine's integrity rules checked after every entry, by
// looking again only at the resources for which the answer may have changed.
type verifier struct {
	*cursor
	list     *resourceList
	names    *nameIndex
	reporter *reporter

	faults []*fault
	// faulty is the number of faults that hold now.
	faulty int
	// open holds the faults that have not been seen to end.
	open []*fault
	// faultOf holds the open fault of each version that has one.
	faultOf  map[*version]*fault
	suspects []*version
	// ofMetadata is the open fault about the metadata, or nil.
	ofMetadata *fault
	// wasBroken is the verdict after the entry before.
	wasBroken bool
}

type fault struct {
	interval
	rule string
	// of is nil for a rule that is not about a resource.
	of *version
}

func (vf *verifier) suspect(v *version) {
	if !v.suspect {
		v.suspect = true
		vf.suspects = append(vf.suspects, v)
	}
}

func (vf *verifier) suspectFaulty() {
	vf.open = slices.DeleteFunc(vf.open, func(f *fault) bool { return f.to != never })
	for _, f := range vf.open {
		if f.of != nil {
			vf.suspect(f.of)
		}
	}
}

// settleHolders finds the resources that a change in who holds n may break or mend.
func (vf *verifier) settleHolders(n *name) {
	if len(n.holders) > 1 || vf.faulty > 0 {
		for _, v := range n.holders {
			if n.gained && !v.resource.Delete || vf.faultOf[v] != nil {
				vf.suspect(v)
			}
		}
	}
	if vf.faulty > 0 && n.gained {
		vf.suspectReferrers(n, func(v *version) bool { return vf.faultOf[v] != nil })
	}
	n.gained = false
}

// settleDeparture leaves the referrers alone if the holder has given way to one as early
// in the list, as in every same and update step, since that can break nothing.
func (vf *verifier) settleDeparture(d departure) {
	if !slices.ContainsFunc(d.from.holders, func(v *version) bool { return v.covers(d.of) }) {
		vf.suspectReferrers(d.from, func(*version) bool { return true })
	}
}

// suspectReferrers takes some of those that refer to n, or to a name that stands for it.
func (vf *verifier) suspectReferrers(n *name, matters func(*version) bool) {
	spellings := []*name{n}
	if n.aliased != nil {
		spellings = append(spellings, n.aliased.standIns...)
	}
	for _, spelling := range spellings {
		for _, v := range spelling.liveReferrers() {
			if matters(v) {
				vf.suspect(v)
			}
		}
	}
}

// covers reports whether v satisfies every reference that lost did.
func (v *version) covers(lost *version) bool {
	a, b := v.resource, lost.resource
	return v.slot.order <= lost.slot.order && v.declared == lost.declared &&
		(!b.IsProvider || a.ID == b.ID && a.Type == b.Type)
}

func (vf *verifier) verify() {
	unchecked := vf.list.inexact.latest() || vf.epoch.Format.Rules == nil
	for _, v := range vf.suspects {
		v.suspect = false
		if v.live() && !unchecked {
			vf.setFault(v, vf.brokenRule(v))
		}
	}
	vf.suspects = vf.suspects[:0]
	broken := vf.faulty > 0 && !unchecked
	isNewBase := vf.now == vf.epoch.Start && vf.epoch.base != nil && vf.epoch.isOpen()
	if broken && (!vf.wasBroken || isNewBase) {
		vf.open = slices.DeleteFunc(vf.open, func(f *fault) bool { return f.to != never })
		vf.reporter.reportIntegrity(firstFault(vf.open, vf.now))
	}
	vf.wasBroken = broken
}

func (vf *verifier) setFault(v *version, rule string) {
	if f := vf.replaceFault(vf.faultOf[v], rule, v); f != nil {
		vf.faultOf[v] = f
	} else {
		delete(vf.faultOf, v)
	}
}

func (vf *verifier) replaceFault(old *fault, rule string, of *version) *fault {
	if old != nil {
		if old.rule == rule {
			return old
		}
		old.to = vf.now
		vf.faulty--
	}
	if rule == "" {
		return nil
	}
	f := &fault{interval{vf.now, never}, rule, of}
	vf.faults, vf.open = append(vf.faults, f), append(vf.open, f)
	vf.faulty++
	return f
}

// firstFault returns the fault that is earliest in the list, or nil.
func firstFault(faults []*fault, at Position) (first *fault) {
	order := func(f *fault) int64 {
		if f.of == nil {
			return math.MaxInt64
		}
		return f.of.slot.order
	}
	for _, f := range faults {
		if f.holds(at) && (first == nil || order(f) < order(first)) {
			first = f
		}
	}
	return first
}

// brokenRule returns the first of the engine's rules that v breaks now, or "".
func (vf *verifier) brokenRule(v *version) string {
	w := vf.names.viewerOf(v, vf.now)
	r := w.withoutLists()
	rules := vf.epoch.Format.Rules
	if flaw := rules.OwnFlaw(r); flaw != "" {
		return flaw
	}
	rule := cmp.Or(vf.providerRule(v, &r), vf.orderRule(v, "parent", r.Parent))
	for _, urn := range r.Dependencies {
		rule = cmp.Or(rule, vf.orderRule(v, "dependency", w.reference(urn)))
	}
	if rules.ChecksEveryReference() {
		eachPropertyDependency(&r, func(urn string) {
			rule = cmp.Or(rule, vf.orderRule(v, "property dependency", w.reference(urn)))
		})
		rule = cmp.Or(rule, vf.orderRule(v, "deletedWith resource", r.Optional().DeletedWith))
	}
	if rule == "" && !r.Delete && v.home.current() != nil &&
		slices.ContainsFunc(v.home.holders, func(other *version) bool { return other != v && !other.resource.Delete }) {
		return r.URN + " is in the state twice without being marked for deletion"
	}
	return rule
}

func (vf *verifier) holdersOf(urn string) []*version {
	if n := vf.names.byURN[urn]; n != nil {
		return n.holders
	}
	return nil
}

func (vf *verifier) orderRule(v *version, role, urn string) string {
	if urn == "" {
		return ""
	}
	holders := vf.holdersOf(urn)
	switch {
	case slices.ContainsFunc(holders, func(other *version) bool { return other.slot.order < v.slot.order }):
		return ""
	case len(holders) > 0:
		return fmt.Sprintf("%s comes before its %s %s", v.home.urn, role, urn)
	default:
		return fmt.Sprintf("%s refers to the missing %s %s", v.home.urn, role, urn)
	}
}

func (vf *verifier) providerRule(v *version, r *entry.Resource) string {
	if r.Provider == nil {
		return ""
	}
	rules := vf.epoch.Format.Rules
	serves := func(p *version) bool { return p.slot.order <= v.slot.order && rules.Serves(p.resource, r.Provider) }
	if slices.ContainsFunc(vf.holdersOf(r.Provider.URN), serves) {
		return ""
	}
	return rules.FlawWithoutProvider(*r)
}

func (vf *verifier) verifyMetadata(metadata entry.Metadata) {
	rule := ""
	if metadata != nil {
		rule = metadata.Flaw(vf.now == vf.epoch.Start && vf.epoch.base != nil)
	}
	vf.ofMetadata = vf.replaceFault(vf.ofMetadata, rule, nil)
}

// Integrity is the first of the engine's integrity rules that the state breaks, or
// empty. A state that is not exact is not checked.
func (m Moment) Integrity() string {
	if f := firstFault(m.history.verifier.faults, m.Position); f != nil && !m.history.list.inexact.at(m.Position) {
		return f.rule
	}
	return ""
}
