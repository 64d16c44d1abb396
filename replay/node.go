package replay

import (
	"slices"
	"strings"

	"stacktail/journal/entry"
)

// Node is a resource as people think of it: one row, which lasts through
// renames, replacements and epochs.
type Node struct {
	// ID is the node's index in an [Overview].
	ID int32
	// Role is what the resource is to its stack.
	Role     entry.Role
	standing int32 // 1 + the index of its open standingFact, or 0

	naming entry.Names
	// name is its latest.
	name *name
	// instances lists those that have been in the state; live, those that are now.
	instances, live []*Instance
	operations      []*Operation
	steps           []Position
	// rare is nil for most nodes.
	rare *rarities

	// needs are the nodes that it declares dependencies on.
	needs varying[*needs]
	// dependents holds every node that has ever needed it.
	dependents []*Node
	// parent is the URN last declared for it.
	parent string
	// children counts what is in a folder now.
	children int32

	work    *work
	stamp   uint32
	touched bool
}

// rarities is what few nodes have. Kept apart, it adds little to the size of the others.
type rarities struct {
	hops     []*Hop
	messages []Position
}

func (n *Node) withRarities() *rarities {
	if n.rare == nil {
		n.rare = new(rarities)
	}
	return n.rare
}

// allHops lists the node's renames, later ones too.
func (n *Node) allHops() []*Hop {
	if n.rare == nil {
		return nil
	}
	return n.rare.hops
}

// Instance is one physical resource. It lasts through same, update, refresh
// and rename; a replacement is a new instance.
type Instance struct {
	Node *Node
	// Number counts the node's instances from 1. It is 0 until one enters the state.
	Number int32

	stamp    uint32
	versions varying[*version]
	requires varying[*requirements]
}

// Hop is one rename.
type Hop struct {
	Node     *Node
	From, To string
	At       Position
	// Rewrote lists the resources whose references were rewritten at that entry.
	Rewrote []*Node
	// next is the position of the node's next rename, or 0.
	next Position
}

func (i *Instance) slot() *slot {
	if v := i.versions.latest(); v != nil {
		return v.slot
	}
	return nil
}

// newest returns the version of the live instance that is in use, or else of an old copy.
func (n *Node) newest() (newest *version) {
	for _, instance := range n.live {
		if v := instance.versions.latest(); v != nil && (newest == nil || !v.resource.Delete) {
			newest = v
		}
	}
	return newest
}

func hopPosition(hop *Hop) Position { return hop.At }

// Hops lists the node's renames up to a position, oldest first.
func (n *Node) Hops(at Position) []*Hop { return upTo(n.allHops(), at, hopPosition) }

// URN is the node's name at a position.
func (n *Node) URN(at Position) string {
	if later := n.allHops()[len(n.Hops(at)):]; len(later) > 0 {
		return later[0].From
	}
	return n.name.urn
}

// Name is the part of [Node.URN] that people know.
func (n *Node) Name(at Position) string { return n.naming.ShortName(n.URN(at)) }

// Steps lists the positions of all entries that concern the node, later ones too.
func (n *Node) Steps() []Position { return n.steps }

// Instances lists those that have been in the state by a position, oldest first.
func (n *Node) Instances(at Position) []*Instance {
	return slices.DeleteFunc(slices.Clone(n.instances), func(i *Instance) bool { return i.Born() > at })
}

// State is the instance's resource at a position, as declared, or nil if it is
// not in the state then.
func (i *Instance) State(at Position) *entry.Resource {
	if v := i.versions.at(at); v != nil {
		return v.resource
	}
	return nil
}

func (i *Instance) id(at Position) string {
	for _, c := range slices.Backward(i.versions) {
		if c.at <= at && c.value != nil {
			return c.value.resource.ID
		}
	}
	return ""
}

// LeafName is the name to show under the node's parent.
func (n *Node) LeafName(at Position) string { return n.naming.LeafName(n.URN(at)) }

// Type is the node's type as its engine displays it.
func (n *Node) Type(at Position) string { return n.naming.ShortType(n.URN(at)) }

// Naming takes apart the URNs of the node's engine.
func (n *Node) Naming() entry.Names { return n.naming }

// Messages lists the positions of the messages about the node, later ones too.
func (n *Node) Messages() []Position {
	if n.rare == nil {
		return nil
	}
	return n.rare.messages
}

// Dependents lists every node that has needed this one at any position. It may list one twice.
func (n *Node) Dependents() []*Node { return n.dependents }

// Chain writes the node's names up to a position: "uploads → media → customer-media".
func (n *Node) Chain(at Position) string {
	hops := n.Hops(at)
	if len(hops) == 0 {
		return n.Name(at)
	}
	names := []string{hops[0].FromName()}
	for _, hop := range hops {
		names = append(names, hop.ToName())
	}
	return strings.Join(names, " → ")
}

// FromName is the name before the rename. It is qualified if the short names are the same.
func (hop *Hop) FromName() string { return hop.distinct(hop.From, hop.To) }

// ToName is the name after the rename. It is qualified if the short names are the same.
func (hop *Hop) ToName() string { return hop.distinct(hop.To, hop.From) }

func (hop *Hop) distinct(urn, other string) string {
	naming := hop.Node.naming
	if name := naming.ShortName(urn); name != naming.ShortName(other) {
		return name
	}
	return naming.QualifiedName(urn)
}

// Born is the position at which the instance entered the state.
func (i *Instance) Born() Position {
	if len(i.versions) == 0 {
		return never
	}
	return i.versions[0].at
}

// Current returns the state of the instance that is in use at a position, or nil.
func (n *Node) Current(at Position) *entry.Resource {
	for _, instance := range slices.Backward(n.instances) {
		if r := instance.State(at); r != nil && !r.Delete {
			return r
		}
	}
	return nil
}
