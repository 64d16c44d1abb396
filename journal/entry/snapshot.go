package entry

// Snapshot is the whole state of a stack at one time.
type Snapshot struct {
	Format    *Format
	Resources []*Resource
	Pending   []Pending
	// Metadata is nil if the state has none.
	Metadata Metadata
	// OnlyBase marks a state that was worked out for the run after it, and says nothing of the run before.
	OnlyBase bool
}

// Pending is an operation that began and has not ended.
type Pending struct {
	// Type is what [Op.Pending] returns, or a word from a newer engine.
	Type     string
	Resource *Resource
}

// Metadata is everything in a state but its resources and pending operations.
// Only its engine looks inside. Its methods return changed copies.
type Metadata interface {
	// ForRun returns what a run starts from.
	ForRun() Metadata
	// Saved returns it as the engine would save it, with the URNs in it renamed.
	Saved(rename func(urn string) string) Metadata
	// Flaw returns the rule that it breaks, or "". Some rules hold only for a state as it was exported.
	Flaw(asExported bool) string
	// Foreign names the version of the state if that is not understood, or is empty.
	Foreign() string
}

// Migration describes the base that a state migration leaves.
type Migration struct {
	// Layout lists the new base in order.
	Layout []Placement
	// Patches give new states to resources that stay.
	Patches []Patch
	// Fault says why the migration cannot be applied to any base, or is empty.
	Fault string
}

// Placement is a new resource or, if Inserted is nil, the old base's at Index.
type Placement struct {
	Index    int64
	Inserted *Resource
}

// Patch replaces the state of one resource.
type Patch struct {
	Target Ref
	State  *Resource
}
