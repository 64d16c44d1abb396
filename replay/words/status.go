// Package words says what a replay knows in the words that a person reads. The
// screen and the reports share it, so that one thing has one name everywhere.
package words

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"stacktail/journal/entry"
	"stacktail/journal/plain"
	"stacktail/replay"
)

// vocabulary has, for each status, its glyph and its name. A status that a
// preview can plan also has the name that it gets there.
var vocabulary = map[replay.Status]struct{ glyph, name, planned string }{
	replay.Absent:              {" ", "absent", ""},
	replay.Idle:                {" ", "untouched", ""},
	replay.Unchanged:           {"·", "unchanged", ""},
	replay.Drifted:             {"≈", "drifted", ""},
	replay.Renamed:             {"→", "renamed", "to be renamed"},
	replay.CleanedUp:           {"-", "old copy removed", "old copy to be removed"},
	replay.Updated:             {"~", "updated", "to be updated"},
	replay.Imported:            {"=", "imported", "to be imported"},
	replay.Gone:                {"?", "gone", ""},
	replay.Created:             {"+", "created", "to be created"},
	replay.Replaced:            {"±", "replaced", "to be replaced"},
	replay.Retained:            {"◇", "retained", "to be retained"},
	replay.Deleted:             {"-", "deleted", "to be deleted"},
	replay.OldCopy:             {"±", "has an old copy", ""},
	replay.AwaitingReplacement: {"±", "deleted, awaiting replacement", ""},
	replay.NotRecreated:        {"✖", "deleted, not recreated", ""},
	replay.NotStarted:          {"○", "not started", ""},
	replay.Running:             {"●", "running", ""},
	replay.Awaited:             {"◔", "awaiting", ""},
	replay.Interrupted:         {"!", "interrupted", ""},
	replay.Failed:              {"✖", "failed", ""},
}

// Glyph is the mark that stands for a status, so that colour never has to.
func Glyph(status replay.Status) string { return vocabulary[status].glyph }

// Name is what a status is called whatever the run and the engine.
func Name(status replay.Status) string { return vocabulary[status].name }

// Status names a status as it applies at a moment: "created", or in a preview "to be created".
func Status(m replay.Moment, status replay.Status) string {
	name := Name(status)
	if m.Epoch.Preview {
		name = cmp.Or(vocabulary[status].planned, name)
	}
	switch terms := m.Epoch.Terms(); status {
	case replay.NotStarted:
		if m.Closed() {
			return "never started"
		}
	case replay.Renamed:
		return strings.Replace(name, "renamed", terms.Renamed, 1)
	case replay.CleanedUp:
		return strings.Replace(name, "old copy", terms.OldCopy, 1)
	case replay.OldCopy:
		return "has " + WithArticle(terms.OldCopy)
	default:
	}
	return name
}

// WithArticle puts "a" or "an" before a noun.
func WithArticle(noun string) string {
	if strings.ContainsAny(noun[:1], "aeiou") {
		return "an " + noun
	}
	return "a " + noun
}

// Describe names a node's status, the step that it is at and the reason for a
// replacement: "to be replaced for name, deletes first".
func Describe(o *replay.Overview, node *replay.Node) string {
	description := describeOwn(o, node)
	if node.Role == entry.Folder {
		description = o.Epoch.Terms().Folder
	} else if isTainted(o, node) {
		description = "tainted; " + description
	}
	if name := PlannedName(o, node); name != "" && o.Status(node) == replay.Renamed {
		description += " to " + name
	} else if name != "" {
		description += fmt.Sprintf("; %s to %s", o.Epoch.Terms().Renamed, name)
	}
	if worst := o.Worst(node); worst.Urgent() && worst != replay.Running && worst != o.Status(node) {
		return fmt.Sprintf("%s; under it, %s", description, Status(o.Moment, worst))
	}
	return description
}

// PlannedName is the name that a preview gives a node in place of its own, or "".
func PlannedName(o *replay.Overview, node *replay.Node) string {
	if !o.Epoch.Preview {
		return ""
	}
	for _, op := range o.OperationsOf(node) {
		if op.Renames() {
			if name := node.Naming().ShortName(op.After.URN); name != node.Name(o.Position) {
				return name
			}
		}
	}
	return ""
}

// isTainted is false while a preview is about to replace the resource, and says why itself.
func isTainted(o *replay.Overview, node *replay.Node) bool {
	if status := o.Status(node); o.Epoch.Preview && !status.Quiet() && status != replay.Failed {
		return false
	}
	r := node.Current(o.Position)
	return r != nil && r.Tainted
}

func describeOwn(o *replay.Overview, node *replay.Node) string {
	status, op := o.Status(node), o.Subject(node)
	switch {
	case status == replay.Interrupted && op != nil && o.Outcome(op) == replay.Abandoned:
		return "interrupted while " + op.Doing()
	case status == replay.Interrupted:
		return "pending from another run"
	case op == nil:
		return Status(o.Moment, status)
	}
	switch status {
	case replay.Failed:
		if o.Is(node, replay.NotRecreated) {
			return Name(replay.NotRecreated) + ": " + op.Doing() + " failed"
		}
		return op.Doing() + " failed"
	case replay.Running:
		return op.Doing()
	case replay.NotStarted:
		return Step(op) + " " + Status(o.Moment, status)
	case replay.Replaced:
		return Status(o.Moment, status) + replacementDetail(o.Moment, node)
	case replay.OldCopy:
		return describeOldCopy(o.Moment, node, op)
	case replay.CleanedUp:
		return describeCleanup(o.Moment, node)
	case replay.Updated:
		if op.Op == entry.Other {
			return "had the step " + op.Name()
		}
	default:
	}
	return Status(o.Moment, status)
}

func describeCleanup(m replay.Moment, node *replay.Node) string {
	copies, terms, description := 0, m.Epoch.Terms(), Status(m, replay.CleanedUp)
	for _, op := range m.OperationsOf(node) {
		if op.Op.Deletes() && op.Planned == m.Epoch.Preview {
			copies++
		}
	}
	if copies < 2 {
		return description
	}
	return strings.Replace(description, terms.OldCopy, fmt.Sprint(copies, " ", terms.OldCopies), 1)
}

func describeOldCopy(m replay.Moment, node *replay.Node, op *replay.Operation) string {
	if op.Planned || op.Effect().Quiet() || op.Op.Deletes() {
		return Status(m, replay.OldCopy)
	}
	did := Status(m, op.Effect())
	if op.Effect() == replay.Replaced {
		did += replacementDetail(m, node)
	}
	return fmt.Sprintf("%s; the %s awaits its delete", did, m.Epoch.Terms().OldCopy)
}

// Step names the change that a step is part of: "replace" for either half of a replacement.
func Step(op *replay.Operation) string {
	switch op.Effect() {
	case replay.Replaced:
		return "replace"
	case replay.CleanedUp:
		return "delete"
	case replay.Retained:
		return "retain"
	default:
		return op.Name()
	}
}

func replacementDetail(m replay.Moment, node *replay.Node) (detail string) {
	if reason := ReplacementReason(m, node); reason != "" {
		detail = " " + reason
	}
	isRetained := func(op *replay.Operation) bool { return op.Op.Replaces() && op.Before != nil && op.Before.Retained }
	switch {
	case slices.ContainsFunc(m.OperationsOf(node), isRetained):
		return detail + ", and the old one is retained"
	case !m.DeletesFirst(node):
		return detail
	case m.Epoch.Preview:
		return detail + ", deletes first"
	default:
		return detail + ", deleted first"
	}
}

// ReplacementReason says why a node is replaced, as in "for name" or "as it is tainted".
// It is empty if the input does not say.
func ReplacementReason(m replay.Moment, node *replay.Node) string {
	const named = 3
	if forced := m.Forced(node); len(forced) > 0 {
		return "for " + m.History().Redactor().Redact(plain.Some(len(forced), named, func(i int) string { return forced[i] }))
	}
	for _, op := range append(m.PlanFor(node), m.OperationsOf(node)...) {
		if op.Reason() != "" {
			return "as " + op.Reason()
		}
	}
	return ""
}

// Instance says what an instance is to its node.
func Instance(m replay.Moment, i *replay.Instance) string {
	switch r := i.State(m.Position); {
	case i.Born() > m.Position && isOver(m, i.Node):
		return "never created"
	case i.Born() > m.Position:
		return "not created yet"
	case r == nil:
		return "gone"
	case r.Delete:
		return oldWord(m) + ", awaiting delete"
	case r.PendingReplacement && r.Retained:
		return "retained, awaiting replacement"
	case r.PendingReplacement && isOver(m, i.Node):
		return Name(replay.NotRecreated)
	case r.PendingReplacement:
		return "deleted, awaiting replacement"
	case hasSibling(m, i):
		return "new"
	default:
		return "current"
	}
}

// isOver reports whether a real run will do nothing more for a node.
func isOver(m replay.Moment, node *replay.Node) bool {
	hasFailed := func(op *replay.Operation) bool { return m.Outcome(op) == replay.Errored }
	return !m.Epoch.Preview && m.Epoch.HasOperations() && (m.Closed() || slices.ContainsFunc(m.OperationsOf(node), hasFailed))
}

// oldWord is the adjective of the engine's name for an old copy: "old" or "deposed".
func oldWord(m replay.Moment) string {
	word, _, _ := strings.Cut(m.Epoch.Terms().OldCopy, " ")
	return word
}

// hasSibling reports whether another instance of the same node is in the state.
func hasSibling(m replay.Moment, i *replay.Instance) bool {
	for _, other := range i.Node.Instances(m.Position) {
		if other != i && other.State(m.Position) != nil {
			return true
		}
	}
	return false
}

// Label names an instance, and says which it is while its node has several: "db-sg, old".
func Label(m replay.Moment, i *replay.Instance) string {
	name, r := i.Node.Name(m.Position), i.State(m.Position)
	switch {
	case r != nil && r.Delete, r == nil && i.Born() <= m.Position && hasSibling(m, i):
		return name + ", " + oldWord(m)
	case hasSibling(m, i):
		return name + ", new"
	default:
		return name
	}
}
