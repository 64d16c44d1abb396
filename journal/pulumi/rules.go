package pulumi

import (
	"cmp"
	"fmt"

	"stacktail/journal/entry"
)

// rules are Pulumi's integrity rules, as [entry.Rules].
type rules struct {
	// of2023 selects the fewer rules that the draft journal was written under.
	of2023 bool
}

func (x rules) OwnFlaw(r entry.Resource) string {
	switch {
	case !x.of2023 && r.URN == "":
		return "a resource has no URN"
	case !x.of2023 && r.Type == "":
		return r.URN + " has no type"
	case !x.of2023 && !r.Custom && r.ID != "":
		return r.URN + " has an ID but is not a custom resource"
	case r.IsProvider && !isProviderURN(r.URN):
		return r.URN + " is a provider, but its URN is not a provider's"
	default:
		return ""
	}
}

// Serves takes an empty ID for an unknown one, as Pulumi does.
func (rules) Serves(provider *entry.Resource, reference *entry.Provider) bool {
	return provider.IsProvider && cmp.Or(provider.ID, unknownValue) == cmp.Or(reference.ID, unknownValue)
}

func (rules) FlawWithoutProvider(r entry.Resource) string {
	switch {
	case !isProviderURN(r.Provider.URN):
		return fmt.Sprintf("%s has the malformed provider reference %s", r.URN, r.Provider)
	case r.PendingReplacement:
		return ""
	default:
		return fmt.Sprintf("%s refers to the provider %s, which is missing or comes after it", r.URN, r.Provider)
	}
}

func (x rules) ChecksEveryReference() bool { return !x.of2023 }
