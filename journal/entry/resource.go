package entry

// Resource is the identity and the references of one state of a resource. Its
// properties stay in Raw until someone asks. It is shared, so copy it to change it.
type Resource struct {
	URN, ID, Type string

	Parent string
	// Provider is nil if the resource names none.
	Provider             *Provider
	Dependencies         []string
	PropertyDependencies []PropertyDependency

	// Modified is a checksum of the time of the last change, which a refresh
	// moves only when it finds drift. Created is one of the time of its creation,
	// which lasts through updates and renames. Each is 0 if the state does not say.
	Modified, Created uint32

	// Custom marks a real thing in a cloud, and not a mere grouping of others.
	Custom bool
	// Delete marks an old copy, which has been replaced and awaits its delete.
	Delete bool
	// PendingReplacement marks one that has been deleted and awaits its replacement.
	PendingReplacement bool
	// IsProvider marks one that others name as their Provider.
	IsProvider bool
	// External marks a resource that the stack reads and does not own.
	External bool
	// Retained marks a resource whose delete only drops it from the state.
	Retained bool
	// Tainted marks one that the next run will replace, because it may be broken.
	Tainted bool
	// LacksReferences marks a state whose format leaves out dependencies and aliases.
	LacksReferences bool
	// Edited marks a copy whose fields differ from the bytes it was read from.
	Edited bool

	// Raw is where its engine finds all the rest.
	Raw Raw

	optional *Optional
}

// Optional holds the fields that few resources have. Kept apart, they add
// nothing to the size of the others.
type Optional struct {
	DeletedWith, ViewOf  string
	ReplaceWith, Aliases []string
	// InitError is what a partial failure reported.
	InitError string
	// OutputsFrom is a later state whose outputs stand in for the resource's own.
	OutputsFrom *Resource
	// Features names the capabilities that the resource demands of an engine that reads it.
	Features []string
}

// Optional returns a copy of the resource's optional fields.
func (r *Resource) Optional() Optional {
	if r.optional == nil {
		return Optional{}
	}
	return *r.optional
}

// HasOptional is false if every optional field is empty.
func (r *Resource) HasOptional() bool { return r.optional != nil }

// SetOptional replaces the optional fields of r, and of no copy of it.
func (r *Resource) SetOptional(o Optional) {
	r.optional = nil
	hasLists := len(o.ReplaceWith)+len(o.Aliases)+len(o.Features) > 0
	if hasLists || o.DeletedWith != "" || o.ViewOf != "" || o.InitError != "" || o.OutputsFrom != nil {
		r.optional = new(o)
	}
}

// Aliases lists the URNs that the resource declares that it had before.
func (r *Resource) Aliases() []string {
	if r.optional == nil {
		return nil
	}
	return r.optional.Aliases
}

// SetAliases replaces the aliases of r, and of no copy of it.
func (r *Resource) SetAliases(aliases ...string) {
	optional := r.Optional()
	optional.Aliases = aliases
	r.SetOptional(optional)
}

// WithOutputsOf returns a copy of r that has the outputs of other.
func (r *Resource) WithOutputsOf(other *Resource) *Resource {
	merged, optional := *r, r.Optional()
	optional.OutputsFrom = other
	merged.SetOptional(optional)
	merged.Edited = true
	return &merged
}

// Provider names one instance of a provider. The URN is empty if the reference is malformed.
type Provider struct{ URN, ID string }

// String joins the URN and the ID with two colons. It is empty for a nil reference.
func (p *Provider) String() string {
	switch {
	case p == nil:
		return ""
	case p.URN == "":
		return p.ID
	default:
		return p.URN + "::" + p.ID
	}
}

// PropertyDependency says that one property depends on one resource. A
// property that is listed with no dependencies has an empty URN.
type PropertyDependency struct {
	Property, URN string
}
