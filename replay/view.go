package replay

import (
	"slices"

	"stacktail/journal"
)

// viewer turns references as declared into references as Pulumi would save them
// at one position: first pruned, if a refresh has happened, then renamed.
type viewer struct {
	*History
	at      Position
	of      *version
	prunes  bool
	changed bool
}

// view returns v's resource itself if nothing about it would change.
func (h *History) view(v *version, at Position) *journal.Resource {
	r, changed := h.viewed(v, at)
	if !changed {
		return v.resource
	}
	edited := r
	edited.Aliases, edited.Edited = nil, true
	return &edited
}

func (h *History) viewed(v *version, at Position) (r journal.Resource, changed bool) {
	w := viewer{History: h, at: at, of: v, prunes: h.pruning.at(at), changed: len(v.resource.Aliases) > 0}
	if r = *v.resource; !w.prunes && !w.changed && !h.aliasing.at(at) {
		return r, false
	}
	r.URN, r.ViewOf = w.rename(r.URN), w.rename(r.ViewOf)
	r.Parent, r.Provider = w.parent(r.Parent), w.provider(r.Provider)
	r.DeletedWith = w.reference(r.DeletedWith)
	r.Dependencies = rewrite(r.Dependencies, w.reference)
	r.PropertyDependencies = rewrite(r.PropertyDependencies, w.propertyDependency)
	// Pulumi prunes these, but leaves their names stale.
	r.ReplaceWith = rewrite(r.ReplaceWith, w.prune)
	return r, w.changed
}

func (h *History) renamed(urn string, at Position) string {
	if n := h.byURN[urn]; n != nil {
		return n.targetAt(at).urn
	}
	return urn
}

func (w *viewer) rename(urn string) string {
	if urn == "" {
		return ""
	}
	renamed := w.renamed(urn, w.at)
	w.changed = w.changed || renamed != urn
	return renamed
}

func (w *viewer) firstDeclarer(urn string) *slot {
	if n := w.byURN[urn]; n != nil {
		return n.first.at(w.at)
	}
	return nil
}

// prune drops a reference to a name that nothing earlier in the list was declared with.
func (w *viewer) prune(urn string) string {
	if w.prunes && urn != "" {
		if first := w.firstDeclarer(urn); first == nil || first.order >= w.of.slot.order {
			w.changed = true
			return ""
		}
	}
	return urn
}

func (w *viewer) reference(urn string) string { return w.rename(w.prune(urn)) }

// parent is pruned only if it is nowhere in the list.
func (w *viewer) parent(urn string) string {
	if w.prunes && urn != "" && w.firstDeclarer(urn) == nil {
		w.changed = true
		return ""
	}
	return w.rename(urn)
}

func (w *viewer) provider(reference string) string {
	urn, id := journal.SplitProvider(reference)
	if renamed := w.rename(urn); renamed != urn {
		return renamed + "::" + id
	}
	return reference
}

func (w *viewer) propertyDependency(d journal.PropertyDependency) journal.PropertyDependency {
	if d.URN = w.reference(d.URN); d.URN == "" && w.prunes {
		w.changed = true
		return journal.PropertyDependency{}
	}
	return d
}

// rewrite maps a list and drops the items that become zero. It copies the list
// only if an item changes.
func rewrite[T comparable](list []T, mapping func(T) T) []T {
	var zero T
	for i, item := range list {
		if mapping(item) == item {
			continue
		}
		rewritten := slices.Clone(list[:i])
		for _, item := range list[i:] {
			if item = mapping(item); item != zero {
				rewritten = append(rewritten, item)
			}
		}
		return rewritten
	}
	return list
}
