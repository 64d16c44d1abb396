package entry

// Op is the kind of step that an operation carries out.
type Op uint8

// The steps.
const (
	NoOp Op = iota
	Same
	Create
	Update
	Delete
	Replace
	CreateReplacement
	DeleteReplaced
	Read
	ReadReplacement
	Refresh
	Discard
	DiscardReplaced
	RemovePendingReplace
	Import
	ImportReplacement
	// Other is a step that has no meaning here. The entry's Detail names it.
	Other
)

var opNames = [...]string{
	Same: "same", Create: "create", Update: "update", Delete: "delete", Replace: "replace",
	CreateReplacement: "create-replacement", DeleteReplaced: "delete-replaced",
	Read: "read", ReadReplacement: "read-replacement", Refresh: "refresh",
	Discard: "discard", DiscardReplaced: "discard-replaced", RemovePendingReplace: "remove-pending-replace",
	Import: "import", ImportReplacement: "import-replacement", Other: "other",
}

func (o Op) String() string { return opNames[o] }

// ParseOp returns the step with a name, or NoOp.
func ParseOp(name string) Op {
	for op, opName := range opNames {
		if opName == name && Op(op) != Other {
			return Op(op)
		}
	}
	return NoOp
}

// Pending is the type that the step has among a state's pending operations. It
// is empty for a step that does not call a provider to do anything.
func (o Op) Pending() string {
	switch o {
	case Create, CreateReplacement:
		return "creating"
	case Update:
		return "updating"
	case Delete, DeleteReplaced, Discard, DiscardReplaced:
		return "deleting"
	case Read, ReadReplacement:
		return "reading"
	case Import, ImportReplacement:
		return "importing"
	default:
		return ""
	}
}

// PendingOp is the plain step behind a pending operation's type, or NoOp.
func PendingOp(pending string) Op {
	for _, op := range []Op{Create, Update, Delete, Read, Import} {
		if op.Pending() == pending {
			return op
		}
	}
	return NoOp
}

// Deletes reports whether the step takes a resource out of the state.
func (o Op) Deletes() bool {
	return o == Delete || o == DeleteReplaced || o == Discard || o == DiscardReplaced
}

// Replaces reports whether the step makes a new instance in place of an old one.
func (o Op) Replaces() bool {
	return o == CreateReplacement || o == ReadReplacement || o == ImportReplacement
}
