package replay

import (
	"slices"

	"stacktail/journal/entry"
)

// nodeSet decides which node each state belongs to, and follows nodes through their renames.
type nodeSet struct {
	*cursor
	names *nameIndex
	list  *resourceList

	all  []*Node
	hops []*Hop
	root varying[*Node]
	// touched lists the nodes whose standing must be worked out again.
	touched []*Node
}

func (ns *nodeSet) newNode(n *name) *Node {
	n.node = &Node{ID: int32(len(ns.all)), name: n, naming: ns.engine(), Role: ns.engine().Role(n.urn)}
	ns.all = push(ns.all, n.node)
	return n.node
}

// nodeNamed returns the node that a message about urn concerns, or nil.
func (ns *nodeSet) nodeNamed(urn string) *Node {
	if n := ns.names.byURN[urn]; n != nil {
		return n.node
	}
	return nil
}

// owner returns the node whose name is urn now, or nil.
func (ns *nodeSet) owner(urn string) *Node {
	if n := ns.names.byURN[urn]; n != nil {
		if n = n.target(); n.node != nil && n.node.name == n {
			return n.node
		}
	}
	return nil
}

// nodeFor returns the row of the state r, whose predecessor is old if that is known.
func (ns *nodeSet) nodeFor(r, old *entry.Resource) *Node {
	node := ns.owner(r.URN)
	for _, alias := range r.Aliases() {
		if former := ns.owner(alias); former != nil && (node == nil || len(node.live) == 0 && len(former.live) > 0) {
			node = former
		}
	}
	switch {
	case node != nil:
	case old != nil:
		node = ns.newNode(ns.names.name(old.URN))
	case len(r.Aliases()) == 1 && !ns.list.hasBase.latest():
		node = ns.newNode(ns.names.name(r.Aliases()[0]))
	default:
		node = ns.newNode(ns.names.name(r.URN))
	}
	if n := ns.names.name(r.URN); n.node == nil {
		n.node = node
	}
	if node.parent == "" {
		node.parent = r.Parent
	}
	return node
}

// reuseInstance finds the instance that a resource of a new base continues.
func (ns *nodeSet) reuseInstance(r *entry.Resource) *Instance {
	n := ns.names.name(r.URN)
	if n.node == nil || n.node.name != n {
		ns.newNode(n)
	}
	var found *Instance
	for _, instance := range n.node.live {
		if was := instance.versions.at(ns.now - 1); instance.slot() == nil && was != nil && was.resource.ID == r.ID {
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

func (ns *nodeSet) enter(instance *Instance, v *version) {
	node := instance.Node
	if instance.Number == 0 {
		node.instances = append(node.instances, instance)
		instance.Number = int32(len(node.instances))
	}
	if !slices.Contains(node.live, instance) {
		node.live = append(node.live, instance)
	}
	instance.versions.set(ns.now, v)
}

func (ns *nodeSet) leave(instance *Instance, v *version) {
	if instance.versions.latest() == v {
		instance.versions.set(ns.now, nil)
	}
	ns.touch(instance.Node)
}

func (ns *nodeSet) touch(node *Node) {
	if !node.touched {
		node.touched = true
		ns.touched = append(ns.touched, node)
	}
}

// work returns the node's record for the current epoch, to be changed.
func (ns *nodeSet) work(node *Node) *work {
	if node.work == nil || node.work.epoch != ns.epoch {
		node.work = &work{epoch: ns.epoch}
		ns.epoch.involved = push(ns.epoch.involved, node)
	}
	ns.touch(node)
	return node.work
}

// settleNodes passes to restate each node that the entry has touched.
func (ns *nodeSet) settleNodes(restate func(*Node)) {
	// Renames come first, because a standing names the parent's row.
	for _, node := range ns.touched {
		node.live = slices.DeleteFunc(node.live, func(i *Instance) bool { return i.slot() == nil })
		if v := node.newest(); v != nil {
			node.parent = v.resource.Parent
			if v.home != node.name && !v.resource.Delete {
				ns.rename(node, v.home)
			}
		}
	}
	for _, node := range ns.touched {
		node.touched = false
		if node.Role == entry.Root {
			ns.root.set(ns.now, node)
		}
		restate(node)
	}
	ns.touched = ns.touched[:0]
}

func (ns *nodeSet) rename(node *Node, to *name) {
	hop := &Hop{Node: node, From: node.name.urn, To: to.urn, At: ns.now}
	for _, v := range node.name.liveReferrers() {
		hop.Rewrote = append(hop.Rewrote, v.slot.instance.Node)
	}
	rare := node.withRarities()
	if n := len(rare.hops); n > 0 {
		rare.hops[n-1].next = ns.now
	}
	rare.hops, ns.hops = append(rare.hops, hop), append(ns.hops, hop)
	node.name, to.node = to, node
	work := ns.work(node)
	work.did = graver(work.did, Renamed)
	work.countOnce(Renamed, node, ns.now)
	if ns.steps[ns.now].Node != node {
		node.steps = append(node.steps, ns.now)
	}
}

// wasReached reports whether this epoch has had any operation on the node.
func (ns *nodeSet) wasReached(node *Node) bool {
	n := len(node.operations)
	return n > 0 && node.operations[n-1].Begin > ns.epoch.Start && !node.operations[n-1].Planned
}

// isExpected reports whether this epoch has begun anything for a URN, or has planned to create it.
func (ns *nodeSet) isExpected(urn string) bool {
	node := ns.nodeNamed(urn)
	if node == nil || node.work == nil || node.work.epoch != ns.epoch {
		return false
	}
	creates := func(op *Operation) bool { return op.Op == entry.Create }
	return ns.wasReached(node) || slices.ContainsFunc(node.work.plan, creates)
}

// parentOf returns the node's parent, or nil. A folder is made when it is first needed, since no state holds one.
func (ns *nodeSet) parentOf(node *Node) *Node {
	parent := ns.nodeNamed(node.parent)
	if parent == nil && node.parent != "" && node.naming.Role(node.parent) == entry.Folder {
		parent = ns.newNode(ns.names.name(node.parent))
		parent.parent = node.naming.FolderOf(node.parent)
	}
	return parent
}
