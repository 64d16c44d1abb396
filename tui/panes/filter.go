package panes

import (
	"math"
	"slices"
	"strings"

	"stacktail/journal/entry"
	"stacktail/replay"
	"stacktail/replay/words"
	"stacktail/tui/scene"
)

// byStatus has a place for any status.
type byStatus[V any] [math.MaxUint8 + 1]V

// filter keeps the resources that match every one of its terms.
type filter struct {
	text  string
	terms []string
	// index holds, by node ID, what each resource was first called.
	index []searchable
	// renamed holds the later names, in the order of the renames.
	renamed []searchable
	// named keeps the matches of names and types, so that a key searches only for the term that it has changed.
	named scene.Memo[nameSearch, []bool]
}

// nameSearch is all that the matches of a name or a type depend on in one history.
type nameSearch struct {
	term           string
	nodes, renames int
}

// searchable is in lower case. It holds no property, so no secret can be probed for.
type searchable struct{ name, typ, urn string }

func searchableOf(node *replay.Node, urn string) searchable {
	naming := node.Naming()
	types := naming.Type(urn) + " " + naming.ShortType(urn)
	return searchable{strings.ToLower(naming.ShortName(urn)), strings.ToLower(types), urn}
}

func (f *filter) set(text string) { f.text, f.terms = text, strings.Fields(strings.ToLower(text)) }

// forgetNames is for a history that has been rebuilt.
func (f *filter) forgetNames() { *f = filter{text: f.text, terms: f.terms} }

func (f *filter) empty() bool { return len(f.terms) == 0 }

func (f *filter) prepare(o *replay.Overview) {
	for id := len(f.index); id < len(o.Standings); id++ {
		f.index = append(f.index, searchableOf(o.Node(int32(id)), o.Node(int32(id)).URN(-1)))
	}
	hops := o.Hops()
	for _, hop := range hops[min(len(f.renamed), len(hops)):] {
		f.renamed = append(f.renamed, searchableOf(hop.Node, hop.To))
	}
}

// matches is indexed by node ID, and nil if the filter is empty.
func (f *filter) matches(o *replay.Overview) (all []bool) {
	f.named.Age()
	for _, term := range f.terms {
		found := f.matchesOf(o, term)
		if all == nil {
			all = slices.Clone(found)
		}
		for id := range all {
			all[id] = all[id] && found[id]
		}
	}
	return all
}

func (f *filter) matchesOf(o *replay.Overview, term string) []bool {
	if value, ok := strings.CutPrefix(term, "status:"); ok {
		return matchStatus(o, value)
	}
	if value, ok := strings.CutPrefix(term, "op:"); ok {
		return matchOp(o, value)
	}
	search := nameSearch{term, len(o.Standings), len(o.Hops())}
	return f.named.Get(search, func() []bool { return f.matchNames(o, term) })
}

func (f *filter) matchNames(o *replay.Overview, term string) []bool {
	typ, isType := strings.CutPrefix(term, "type:")
	match := func(s *searchable) bool {
		if isType {
			return strings.Contains(s.typ, typ)
		}
		isURN := len(s.urn) == len(term) && strings.EqualFold(s.urn, term)
		return isURN || strings.Contains(s.name, term) || strings.Contains(s.typ, term)
	}
	f.prepare(o)
	found := make([]bool, len(o.Standings))
	for id := range found {
		found[id] = match(&f.index[id])
	}
	for i, hop := range o.Hops() {
		found[hop.Node.ID] = found[hop.Node.ID] || match(&f.renamed[i])
	}
	return found
}

// matchStatus takes the start of a status, or of any of its words.
func matchStatus(o *replay.Overview, value string) []bool {
	startsAWord := func(name string) bool { return strings.Contains("-"+strings.ReplaceAll(name, " ", "-"), "-"+value) }
	var wanted byStatus[bool]
	for _, status := range replay.Statuses() {
		wanted[status] = startsAWord(words.Name(status)) || startsAWord(words.Status(o.Moment, status))
	}
	found := make([]bool, len(o.Standings))
	for id, s := range o.Standings {
		found[id] = wanted[s.Status]
	}
	return found
}

func matchOp(o *replay.Overview, value string) []bool {
	found := make([]bool, len(o.Standings))
	match := func(op entry.Op) bool { return strings.Contains(op.String(), value) }
	for _, op := range o.Operations() {
		found[op.Node.ID] = found[op.Node.ID] || match(op.Op)
	}
	for _, node := range o.With(replay.NotStarted) {
		if op := o.Subject(node); op != nil && match(op.Op) {
			found[node.ID] = true
		}
	}
	if match(entry.Same) {
		for _, node := range o.With(replay.Unchanged) {
			found[node.ID] = true
		}
	}
	return found
}
