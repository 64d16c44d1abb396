package pulumi

import (
	"maps"
	"slices"

	"stacktail/journal/entry"
)

// A feature is a capability that a state demands of the CLI that reads it. These
// two belong to the state as a whole.
const (
	snippetsFeature   = "snippets-prototype"
	byteStringFeature = "byteString"
)

var resourceFeatures = []struct {
	name   string
	usedBy func(*wireResource) bool
}{
	{"refreshBeforeUpdate", func(w *wireResource) bool { return w.RefreshBeforeUpdate }},
	{"views", func(w *wireResource) bool { return w.ViewOf != "" }},
	{"hooks", func(w *wireResource) bool { return len(w.ResourceHooks) > 0 }},
	{"taint", func(w *wireResource) bool { return w.Taint }},
	{"replaceWith", func(w *wireResource) bool { return len(w.ReplaceWith) > 0 }},
	{snippetsFeature, func(w *wireResource) bool { return w.SnippetID != "" }},
	{"extensionParameterization", func(w *wireResource) bool { return w.ExtensionRef != "" }},
}

func (w *wireResource) features() (used []string) {
	for _, feature := range resourceFeatures {
		if feature.usedBy(w) {
			used = append(used, feature.name)
		}
	}
	return used
}

// featuresOf lists the features that s uses. Those that its base declared and
// that are unknown here are kept, since nothing shows that they are unused.
func featuresOf(s *entry.Snapshot, x metadata) []string {
	used := map[string]bool{}
	for _, name := range x.features {
		used[name] = true
	}
	for _, feature := range resourceFeatures {
		used[feature.name] = false
	}
	used[snippetsFeature] = len(x.snippets) > 0
	used[byteStringFeature] = x.byteStrings && len(s.Resources)+len(s.Pending) > 0
	note := func(r *entry.Resource) {
		for _, name := range r.Optional().Features {
			used[name] = true
		}
	}
	for _, r := range s.Resources {
		note(r)
	}
	for _, p := range s.Pending {
		note(p.Resource)
	}
	maps.DeleteFunc(used, func(_ string, isUsed bool) bool { return !isUsed })
	return slices.Sorted(maps.Keys(used))
}
