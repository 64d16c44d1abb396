package replay

import (
	"slices"

	"stacktail/journal/entry"
)

// viewer turns references as declared into references as the engine would save
// them at one position: first pruned, if a refresh has happened, then renamed.
type viewer struct {
	names  *nameIndex
	at     Position
	of     *version
	prunes bool
	// isActive is false if nothing at all is pruned or renamed.
	isActive bool
	changed  bool
}

// view returns v's resource itself if nothing about it would change.
func (nx *nameIndex) view(v *version, at Position) *entry.Resource {
	w := nx.viewerOf(v, at)
	r := w.withoutLists()
	if w.isActive {
		r.Dependencies = rewrite(r.Dependencies, w.reference)
		r.PropertyDependencies = rewrite(r.PropertyDependencies, w.propertyDependency)
	}
	if !w.changed {
		return v.resource
	}
	edited := r
	edited.SetAliases()
	edited.Edited = true
	return &edited
}

func (nx *nameIndex) viewerOf(v *version, at Position) viewer {
	prunes, hasAliases := nx.pruning.at(at), len(v.resource.Aliases()) > 0
	isActive := prunes || hasAliases || nx.aliasing.at(at)
	return viewer{names: nx, at: at, of: v, prunes: prunes, isActive: isActive, changed: hasAliases}
}

// withoutLists leaves the lists of dependencies as declared, so that checking a resource allocates nothing.
func (w *viewer) withoutLists() entry.Resource {
	r := *w.of.resource
	if !w.isActive {
		return r
	}
	if !w.of.usurps {
		r.URN = w.of.declared.targetAt(w.at).urn
		w.changed = w.changed || r.URN != w.of.resource.URN
	}
	r.Parent, r.Provider = w.parent(r.Parent), w.provider(r.Provider)
	if r.HasOptional() {
		optional := r.Optional()
		optional.ViewOf, optional.DeletedWith = w.rename(optional.ViewOf), w.reference(optional.DeletedWith)
		// These are pruned, but their names are left stale.
		optional.ReplaceWith = rewrite(optional.ReplaceWith, w.prune)
		r.SetOptional(optional)
	}
	return r
}

func (nx *nameIndex) renamed(urn string, at Position) string {
	if n := nx.byURN[urn]; n != nil {
		return n.targetAt(at).urn
	}
	return urn
}

func (w *viewer) rename(urn string) string {
	if urn == "" || !w.isActive {
		return urn
	}
	renamed := w.names.renamed(urn, w.at)
	w.changed = w.changed || renamed != urn
	return renamed
}

func (w *viewer) firstDeclarer(urn string) *slot { return w.names.firstDeclarers[urn].at(w.at) }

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

func (w *viewer) provider(reference *entry.Provider) *entry.Provider {
	if reference == nil {
		return nil
	}
	if renamed := w.rename(reference.URN); renamed != reference.URN {
		return &entry.Provider{URN: renamed, ID: reference.ID}
	}
	return reference
}

func (w *viewer) propertyDependency(d entry.PropertyDependency) entry.PropertyDependency {
	d.URN = w.reference(d.URN)
	if d.URN == "" && w.prunes {
		w.changed = true
		return entry.PropertyDependency{}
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
			if mapped := mapping(item); mapped != zero {
				rewritten = append(rewritten, mapped)
			}
		}
		return rewritten
	}
	return list
}
