package entry

import (
	"strings"
)

// Sharer is an [Engine] whose recordings can be copied without their values.
type Sharer interface {
	Sharing() *Sharing
}

// Sharing says what a shared copy does with the members of an engine's records.
// A member that it does not name is left out, so a new field never leaks.
type Sharing struct {
	// Members is keyed by a member's name, at any depth outside the properties. A key of the
	// form "parent.name" comes first, in which the parent of a record's own members is empty.
	Members map[string]Treatment
	// KindSuffix ends the name of a member that says what kind of record it is in, or is empty.
	// Such a member stays as an empty object even if Members does not name it.
	KindSuffix string
	// Owner is the member that names the resource which the properties beside or below it belong to.
	Owner string
	// IDProperty is the property that repeats a resource's ID, or is empty.
	IDProperty string
	// Uncoloured removes the markup that could keep a secret in a message from being found.
	Uncoloured func(message string) string
}

// Treatment is what a shared copy does with a member. That of a list applies to each of its items.
type Treatment uint8

// The treatments.
const (
	// Dropped members are left out.
	Dropped Treatment = iota
	// Kept members are names, numbers and flags, or objects whose members are treated in turn.
	Kept
	// KeptByName members are objects that hold a Kept object under each of some names.
	KeptByName
	// KeptWhole members hold nothing but names and flags, under keys that cannot be listed.
	KeptWhole
	// Masked members are messages.
	Masked
	// Properties keep their names and their shape, and each value gives way to a stand-in.
	Properties
	// Identifier members hold a provider's ID for a resource, which gives way to a stand-in.
	Identifier
	// ProviderReference members hold a [Provider] as text.
	ProviderReference
)

// Treatments makes [Sharing.Members] from the names, apart by white space, that get each treatment.
func Treatments(lists map[Treatment]string) map[string]Treatment {
	members := map[string]Treatment{}
	for treatment, names := range lists {
		for name := range strings.FieldsSeq(names) {
			members[name] = treatment
		}
	}
	return members
}
