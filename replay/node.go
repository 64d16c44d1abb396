package replay

import (
	"slices"

	"stacktail/journal"
)

// Node is a resource as people think of it: one row, which lasts through
// renames, replacements and epochs.
type Node struct {
	// ID is the node's index in an [Overview].
	ID       int32
	standing int32 // 1 + the index of its open standingFact, or 0

	original, name *name
	hops           []*Hop
	// instances lists those that have been in the state; live, those that are now.
	instances, live []*Instance
	operations      []*Operation
	steps, messages []Position

	// needs are the nodes that it declares dependencies on.
	needs timeline[*needs]
	// dependents holds every node that has ever needed it.
	dependents []*Node
	// parent is the URN last declared for it.
	parent string

	work    *work
	stamp   uint32
	touched bool
	isStack bool
}

// work is what one epoch has done to a node, and means to do.
type work struct {
	epoch *Epoch
	// did is the weightiest change that has succeeded.
	did     Status
	running int32
	failed  bool
	// reached is true once the program has registered or deleted the resource.
	reached bool
	planned bool
	// plan holds the steps of the preview that have not begun.
	plan      []*Operation
	inherited *pendingFact
	// complaints are the errors and warnings since its last failure.
	complaints []*journal.Detail
}

// Instance is one physical resource. It lasts through same, update, refresh
// and rename; a replacement is a new instance.
type Instance struct {
	Node *Node
	// Number counts the node's instances from 1. It is 0 until one enters the state.
	Number int32

	stamp    uint32
	versions timeline[*version]
	requires timeline[*requirements]
	// unsettled is true from the begin of an update until an update or a same succeeds.
	unsettled bool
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

func (h *History) newNode(n *name) *Node {
	urn, _ := journal.ParseURN(n.urn)
	n.node = &Node{ID: int32(len(h.nodes)), original: n, name: n, isStack: urn.QualifiedType == journal.StackType}
	h.nodes = append(h.nodes, n.node)
	return n.node
}

// nodeNamed returns the node that a message about urn concerns, or nil.
func (h *History) nodeNamed(urn string) *Node {
	if n := h.byURN[urn]; n != nil {
		return n.node
	}
	return nil
}

// owner returns the node whose name is urn now, or nil.
func (h *History) owner(urn string) *Node {
	if n := h.byURN[urn]; n != nil {
		if n = n.target(); n.node != nil && n.node.name == n {
			return n.node
		}
	}
	return nil
}

// nodeFor returns the row of the state r, whose predecessor is old if that is known.
func (h *History) nodeFor(r, old *journal.Resource) *Node {
	node := h.owner(r.URN)
	for _, alias := range r.Aliases {
		if former := h.owner(alias); former != nil && (node == nil || len(node.live) == 0 && len(former.live) > 0) {
			node = former
		}
	}
	switch {
	case node != nil:
	case old != nil:
		node = h.newNode(h.name(old.URN))
	case len(r.Aliases) == 1 && !h.hasBase.latest():
		node = h.newNode(h.name(r.Aliases[0]))
	default:
		node = h.newNode(h.name(r.URN))
	}
	if n := h.name(r.URN); n.node == nil {
		n.node = node
	}
	if node.parent == "" {
		node.parent = r.Parent
	}
	return node
}

// reuseInstance finds the instance that a resource of a new base continues.
func (h *History) reuseInstance(r *journal.Resource) *Instance {
	n := h.name(r.URN)
	if n.node == nil || n.node.name != n {
		h.newNode(n)
	}
	var found *Instance
	for _, instance := range n.node.live {
		if was := instance.versions.at(h.now - 1); instance.slot() == nil && was != nil && was.resource.ID == r.ID {
			if found == nil || was.resource.Delete == r.Delete {
				found = instance
			}
		}
	}
	if found == nil {
		found = &Instance{Node: n.node}
	}
	return found
}

func (h *History) enter(instance *Instance, v *version) {
	node := instance.Node
	if instance.Number == 0 {
		node.instances = append(node.instances, instance)
		instance.Number = int32(len(node.instances))
	}
	if !slices.Contains(node.live, instance) {
		node.live = append(node.live, instance)
	}
	instance.versions.set(h.now, v)
}

func (h *History) leave(instance *Instance, v *version) {
	if instance.versions.latest() == v {
		instance.versions.set(h.now, nil)
	}
	h.touch(instance.Node)
}

func (h *History) touch(node *Node) {
	if !node.touched {
		node.touched = true
		h.touched = append(h.touched, node)
	}
}

// work returns the node's record for the current epoch, to be changed.
func (h *History) work(node *Node) *work {
	if node.work == nil || node.work.epoch != h.epoch {
		node.work = &work{epoch: h.epoch}
		h.epoch.involved = append(h.epoch.involved, node)
	}
	h.touch(node)
	return node.work
}

func (h *History) settleNodes() {
	// Renames come first, because a standing names the parent's row.
	for _, node := range h.touched {
		node.live = slices.DeleteFunc(node.live, func(i *Instance) bool { return i.slot() == nil })
		if v := node.newest(); v != nil {
			node.parent = v.resource.Parent
			if v.home != node.name && !v.resource.Delete {
				h.rename(node, v.home)
			}
		}
	}
	for _, node := range h.touched {
		node.touched = false
		if node.isStack {
			h.root.set(h.now, node)
		}
		h.restate(node)
	}
	h.touched = h.touched[:0]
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

func (h *History) rename(node *Node, to *name) {
	hop := &Hop{Node: node, From: node.name.urn, To: to.urn, At: h.now}
	for _, v := range node.name.liveReferrers() {
		hop.Rewrote = append(hop.Rewrote, v.slot.instance.Node)
	}
	if n := len(node.hops); n > 0 {
		node.hops[n-1].next = h.now
	}
	node.hops, h.hops = append(node.hops, hop), append(h.hops, hop)
	node.name, to.node = to, node
	work := h.work(node)
	work.did = max(work.did, Renamed)
	if h.steps[h.now].Node != node {
		node.steps = append(node.steps, h.now)
	}
}

func hopPosition(hop *Hop) Position { return hop.At }

// Hops lists the node's renames up to a position, oldest first.
func (n *Node) Hops(at Position) []*Hop { return upTo(n.hops, at, hopPosition) }

// URN is the node's name at a position.
func (n *Node) URN(at Position) string {
	if hops := n.Hops(at); len(hops) > 0 {
		return hops[len(hops)-1].To
	}
	return n.original.urn
}

// Name is the last part of [Node.URN].
func (n *Node) Name(at Position) string { return journal.NameOf(n.URN(at)) }

// Steps lists the positions of all entries that concern the node, later ones too.
func (n *Node) Steps() []Position { return n.steps }

// Instances lists those that have been in the state by a position, oldest first.
func (n *Node) Instances(at Position) []*Instance {
	return slices.DeleteFunc(slices.Clone(n.instances), func(i *Instance) bool { return i.Born() > at })
}

// State is the instance's resource at a position, as declared, or nil if it is
// not in the state then.
func (i *Instance) State(at Position) *journal.Resource {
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

// Describe says what the instance is to its node at a position.
func (i *Instance) Describe(at Position) string {
	switch r := i.State(at); {
	case i.Born() > at:
		return "not created yet"
	case r == nil:
		return "gone"
	case r.Delete:
		return "old, awaiting delete"
	case r.PendingReplacement:
		return "deleted, awaiting replacement"
	case i.Number > 1 && i.Node.instances[i.Number-2].State(at) != nil:
		return "new"
	default:
		return "current"
	}
}
