package panes

import (
	"math"
	"strings"

	"stacktail/journal/entry"
	"stacktail/replay"
	"stacktail/replay/words"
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
}

// searchable is in lower case. It holds no property, so no secret can be probed for.
type searchable struct{ name, typ, urn string }

func searchableOf(node *replay.Node, urn string) searchable {
	naming := node.Naming()
	types := naming.Type(urn) + " " + naming.ShortType(urn)
	return searchable{strings.ToLower(naming.ShortName(urn)), strings.ToLower(types), urn}
}

func (f *filter) set(text string) { f.text, f.terms = text, strings.Fields(strings.ToLower(text)) }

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
	for _, term := range f.terms {
		found := make([]bool, len(o.Standings))
		switch field, value, _ := strings.Cut(term, ":"); {
		case field == "status" && field != term:
			matchStatus(o, value, found)
		case field == "op" && field != term:
			matchOp(o, value, found)
		case field == "type" && field != term:
			f.matchNames(o, found, func(s searchable) bool { return strings.Contains(s.typ, value) })
		default:
			f.matchNames(o, found, func(s searchable) bool {
				isURN := len(s.urn) == len(term) && strings.EqualFold(s.urn, term)
				return isURN || strings.Contains(s.name, term) || strings.Contains(s.typ, term)
			})
		}
		for id := range all {
			found[id] = found[id] && all[id]
		}
		all = found
	}
	return all
}

func (f *filter) matchNames(o *replay.Overview, found []bool, match func(searchable) bool) {
	f.prepare(o)
	for id := range found {
		found[id] = match(f.index[id])
	}
	for i, hop := range o.Hops() {
		found[hop.Node.ID] = found[hop.Node.ID] || match(f.renamed[i])
	}
}

// matchStatus takes the start of a status, or of any of its words.
func matchStatus(o *replay.Overview, value string, found []bool) {
	startsAWord := func(name string) bool { return strings.Contains("-"+strings.ReplaceAll(name, " ", "-"), "-"+value) }
	var wanted byStatus[bool]
	for _, status := range replay.Statuses() {
		wanted[status] = startsAWord(words.Name(status)) || startsAWord(words.Status(o.Moment, status))
	}
	for id, s := range o.Standings {
		found[id] = wanted[s.Status]
	}
}

func matchOp(o *replay.Overview, value string, found []bool) {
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
}
