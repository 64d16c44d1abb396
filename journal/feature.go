package journal

import "slices"

// feature is a set of the capabilities that a state demands of the CLI that reads it.
type feature uint8

const (
	refreshBeforeUpdate feature = 1 << iota
	views
	hooks
	taint
	replaceWith
	snippets
	extensionParameterization
	byteString
)

// featureNames is in the order of the bits above.
func featureNames() []string {
	return []string{
		"refreshBeforeUpdate", "views", "hooks", "taint", "replaceWith",
		"snippets-prototype", "extensionParameterization", "byteString",
	}
}

func (f feature) when(used bool) feature {
	if used {
		return f
	}
	return 0
}

func (w *wireResource) features() feature {
	return refreshBeforeUpdate.when(w.RefreshBeforeUpdate) |
		views.when(w.ViewOf != "") |
		hooks.when(len(w.ResourceHooks) > 0) |
		taint.when(w.Taint) |
		replaceWith.when(len(w.ReplaceWith) > 0) |
		snippets.when(w.SnippetID != "") |
		extensionParameterization.when(w.ExtensionRef != "")
}

// featuresOf lists the features that s uses. Those that its base declared and
// that are unknown here are kept, since nothing shows that they are unused.
func featuresOf(s *Snapshot) []string {
	used := snippets.when(len(s.Extras.Snippets) > 0)
	ofEach := byteString.when(s.Extras.byteStrings)
	for _, r := range s.Resources {
		used |= r.features | ofEach
	}
	for _, p := range s.Pending {
		used |= p.Resource.features | ofEach
	}
	known := featureNames()
	names := slices.DeleteFunc(slices.Clone(s.Extras.features), func(name string) bool {
		return slices.Contains(known, name)
	})
	for bit, name := range known {
		if used&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
