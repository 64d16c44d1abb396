package replay

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"stacktail/journal"
)

// unknownID is what Pulumi takes an empty provider ID for.
const unknownID = "04da6b54-80e4-46f7-96ec-b56ff0331ba9"

// integrity keeps Pulumi's integrity rules checked after every entry, by
// looking again only at the resources for which the answer may have changed.
type integrity struct {
	faults []*fault
	// faulty is the number of faults that hold now.
	faulty int
	// standing holds the faults that have not been seen to end.
	standing []*fault
	suspects []*version
	// ofExtras is the open fault about the manifest or the snippets, or nil.
	ofExtras *fault
	// wasBroken is the verdict after the entry before.
	wasBroken bool
}

type fault struct {
	span
	rule string
	// of is nil for a rule that is not about a resource.
	of *version
}

func (h *History) suspect(v *version) {
	if !v.suspect {
		v.suspect = true
		h.suspects = append(h.suspects, v)
	}
}

func (h *History) suspectFaulty() {
	h.standing = slices.DeleteFunc(h.standing, func(f *fault) bool { return f.to != never })
	for _, f := range h.standing {
		if f.of != nil {
			h.suspect(f.of)
		}
	}
}

// settleHolders finds the resources that a change in who holds n may concern.
func (h *History) settleHolders(n *name) {
	// A holder that gives way to one as early in the list, as in every same and
	// update step, can break nothing, so its referrers are left alone.
	weakened := slices.ContainsFunc(n.lost, func(lost *version) bool {
		return !slices.ContainsFunc(n.holders, func(v *version) bool { return v.covers(lost) })
	})
	mayMend := h.faulty > 0 && n.gained
	if len(n.holders) > 1 || h.faulty > 0 {
		for _, v := range n.holders {
			if n.gained && !v.resource.Delete || v.fault != nil {
				h.suspect(v)
			}
		}
	}
	n.lost, n.gained = nil, false
	if !weakened && !mayMend {
		return
	}
	spellings := []*name{n}
	if n.aliased != nil {
		spellings = append(spellings, n.aliased.standIns...)
	}
	for _, spelling := range spellings {
		for _, v := range spelling.liveReferrers() {
			if weakened || v.fault != nil {
				h.suspect(v)
			}
		}
	}
}

// covers reports whether v satisfies every reference that lost did.
func (v *version) covers(lost *version) bool {
	a, b := v.resource, lost.resource
	return v.slot.order <= lost.slot.order && v.declared == lost.declared &&
		(!journal.IsProviderType(b.Type) || a.ID == b.ID && a.Type == b.Type)
}

func (h *History) verify() {
	unchecked := h.fromEvents.latest()
	for _, v := range h.suspects {
		if v.suspect = false; v.live() && !unchecked {
			h.setFault(v, h.brokenRule(v))
		}
	}
	h.suspects = h.suspects[:0]
	broken := h.faulty > 0 && !unchecked
	if broken && (!h.wasBroken || h.now == h.epoch.Start && h.epoch.base != nil && h.epoch.closed == never) {
		h.standing = slices.DeleteFunc(h.standing, func(f *fault) bool { return f.to != never })
		h.reportIntegrity(firstFault(h.standing, h.now))
	}
	h.wasBroken = broken
}

func (h *History) setFault(v *version, rule string) { v.fault = h.replaceFault(v.fault, rule, v) }

func (h *History) replaceFault(old *fault, rule string, of *version) *fault {
	if old != nil {
		if old.rule == rule {
			return old
		}
		old.to = h.now
		h.faulty--
	}
	if rule == "" {
		return nil
	}
	f := &fault{span{h.now, never}, rule, of}
	h.faults, h.standing = append(h.faults, f), append(h.standing, f)
	h.faulty++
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

// brokenRule returns the first of Pulumi's rules that v breaks now, or "".
func (h *History) brokenRule(v *version) string {
	r, _ := h.viewed(v, h.now)
	// The draft follows the rules of 2023, which are fewer.
	current := h.epoch.Format != journal.Draft
	switch {
	case current && r.URN == "":
		return "a resource has no URN"
	case current && r.Type == "":
		return r.URN + " has no type"
	case current && !r.Custom && r.ID != "":
		return r.URN + " has an ID but is not a custom resource"
	case journal.IsProviderType(r.Type) && !journal.IsProviderURN(r.URN):
		return r.URN + " is a provider, but its URN is not a provider's"
	}
	rule := cmp.Or(h.providerRule(v, &r), h.orderRule(v, "parent", r.Parent))
	for _, urn := range r.Dependencies {
		rule = cmp.Or(rule, h.orderRule(v, "dependency", urn))
	}
	if current {
		eachDependency(&r, func(urn string) { rule = cmp.Or(rule, h.orderRule(v, "property dependency", urn)) })
		rule = cmp.Or(rule, h.orderRule(v, "deletedWith resource", r.DeletedWith))
	}
	if rule == "" && !r.Delete && v.home.current() != nil &&
		slices.ContainsFunc(v.home.holders, func(other *version) bool { return other != v && !other.resource.Delete }) {
		return r.URN + " is in the state twice without being marked for deletion"
	}
	return rule
}

func (h *History) holdersOf(urn string) []*version {
	if n := h.byURN[urn]; n != nil {
		return n.holders
	}
	return nil
}

func (h *History) orderRule(v *version, role, urn string) string {
	if urn == "" {
		return ""
	}
	holders := h.holdersOf(urn)
	switch {
	case slices.ContainsFunc(holders, func(other *version) bool { return other.slot.order < v.slot.order }):
		return ""
	case len(holders) > 0:
		return fmt.Sprintf("%s comes before its %s %s", v.home.urn, role, urn)
	default:
		return fmt.Sprintf("%s refers to the missing %s %s", v.home.urn, role, urn)
	}
}

func (h *History) providerRule(v *version, r *journal.Resource) string {
	if r.Provider == "" {
		return ""
	}
	urn, id := journal.SplitProvider(r.Provider)
	provides := func(p *version) bool {
		return p.slot.order <= v.slot.order && journal.IsProviderType(p.resource.Type) &&
			cmp.Or(p.resource.ID, unknownID) == cmp.Or(id, unknownID)
	}
	switch {
	case slices.ContainsFunc(h.holdersOf(urn), provides):
		return ""
	case !journal.IsProviderURN(urn):
		return fmt.Sprintf("%s has the malformed provider reference %s", r.URN, r.Provider)
	case r.PendingReplacement:
		return ""
	default:
		return fmt.Sprintf("%s refers to the provider %s, which is missing or comes after it", r.URN, r.Provider)
	}
}

func (h *History) verifyExtras(extras *journal.Extras) {
	rule := ""
	// Pulumi writes a new manifest with each state, so only an export's can be wrong.
	if h.now == h.epoch.Start && h.epoch.base != nil && !extras.MagicMatches() {
		rule = "the manifest's magic does not match its version"
	}
	seen := map[string]bool{}
	for i, snippet := range extras.Snippets {
		if snippet.UUID == "" || seen[snippet.UUID] {
			rule = fmt.Sprintf("snippet %d has no UUID, or the same as another", i)
		}
		seen[snippet.UUID] = true
	}
	h.ofExtras = h.replaceFault(h.ofExtras, rule, nil)
}

// Integrity is the first of Pulumi's integrity rules that the state breaks, or
// empty. A state made from events is not checked.
func (m Moment) Integrity() string {
	if f := firstFault(m.history.faults, m.Position); f != nil && !m.history.fromEvents.at(m.Position) {
		return f.rule
	}
	return ""
}
