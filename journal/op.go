package journal

// Op is the kind of step that an operation carries out.
type Op uint8

// Pulumi's steps.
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
	Diff
	Parameterize
	opCount
)

func (o Op) String() string {
	return [opCount]string{
		"", "same", "create", "update", "delete", "replace", "create-replacement", "delete-replaced",
		"read", "read-replacement", "refresh", "discard", "discard-replaced", "remove-pending-replace",
		"import", "import-replacement", "diff", "extend-parameterize",
	}[o]
}

// Pending is the type that the step has in a state's pending operations. It is
// empty for a step that does not call a provider to do anything.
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

// Deletes reports whether the step takes a resource away.
func (o Op) Deletes() bool {
	return o == Delete || o == DeleteReplaced || o == Discard || o == DiscardReplaced
}

// Replaces reports whether the step makes a new instance in place of an old one.
func (o Op) Replaces() bool {
	return o == CreateReplacement || o == ReadReplacement || o == ImportReplacement
}

// pendingOp is the plain step behind a pending operation's type, or NoOp.
func pendingOp(pending string) Op { return findOp(pending, Op.Pending) }

func parseOp(name string) Op { return findOp(name, Op.String) }

func findOp(name string, nameOf func(Op) string) Op {
	for op := range opCount {
		if nameOf(op) == name {
			return op
		}
	}
	return NoOp
}
