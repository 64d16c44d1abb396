package replay

import (
	"slices"

	"stacktail/journal/entry"
)

// Overview is the standing of every node at one position.
type Overview struct {
	Moment
	// Standings is indexed by node ID.
	Standings []Standing
	// Urgent lists the IDs of the nodes whose status is urgent, the gravest first, and then the oldest.
	Urgent []int32
	// Done of Total resources have been dealt with. Without a plan, Total grows
	// as new resources appear.
	Done, Total int

	// counts holds what the standings count, as opposed to the epoch's totals.
	counts [statusCount]int
	// worst is worked out when it is first asked for.
	worst []Status
}

// Overview takes one pass over a flat list, so that it can be done for every frame.
func (m Moment) Overview() *Overview {
	o := &Overview{Moment: m, Standings: make([]Standing, len(m.history.nodes.all))}
	var urgent [statusCount][]int32
	facts := m.history.standings.facts
	for i := range facts {
		f := &facts[i]
		if f.from > m.Position {
			break
		}
		if f.to <= m.Position {
			continue
		}
		o.Standings[f.node] = f.Standing
		if f.Status.Urgent() {
			urgent[f.Status] = append(urgent[f.Status], f.node)
		}
		if f.Role.IsCounted() || f.Status == Failed {
			o.count(f.Standing)
		}
	}
	// States do not show when a resource is found unchanged, but a run that succeeded has dealt with them all.
	if m.Epoch.Format.Inferred && m.Result() == entry.Succeeded {
		o.Done = o.Total
	}
	for _, status := range gravestFirst {
		o.Urgent = append(o.Urgent, urgent[status]...)
	}
	return o
}

func (o *Overview) count(s Standing) {
	if s.Status != NotStarted && s.Status != OldCopy && s.Status != NotRecreated {
		o.counts[s.Status]++
	}
	if s.flags&(notStarted|hasOldCopy|deletedFirst) != 0 {
		for _, status := range []Status{NotStarted, OldCopy, NotRecreated} {
			if o.has(s, status) {
				o.counts[status]++
			}
		}
	}
	if s.flags&(expected|done) != 0 || !o.Epoch.Planned {
		o.Total++
	}
	if s.Done() {
		o.Done++
	}
}

func (o *Overview) has(s Standing, status Status) bool {
	switch status {
	case NotStarted:
		return s.flags&notStarted != 0 && s.Role.IsCounted()
	case OldCopy:
		return s.flags&hasOldCopy != 0
	case NotRecreated:
		return s.Status == NotRecreated || s.flags&deletedFirst != 0 && (o.Closed() || s.Status == Failed) && !o.Epoch.Preview
	default:
		return s.Status == status
	}
}

// Is reports whether a status is true of a node, even if a graver one is what its row shows.
func (o *Overview) Is(node *Node, status Status) bool { return o.has(o.Standings[node.ID], status) }

// Count is the one count of a status. Changes are counted by step, as the engine
// counts them, so a resource can be in more than one count. In a preview they are of what is planned.
func (o *Overview) Count(status Status) int {
	if isTotalled(status) {
		return int(o.Epoch.totals[status].at(o.Position))
	}
	if status == Idle {
		// A summary may count as unchanged what no entry has named.
		return max(0, o.counts[Idle]-max(0, o.Count(Unchanged)-o.counts[Unchanged]-o.counts[Renamed]))
	}
	return o.counts[status]
}

// With lists the nodes that have a status. One that never started, has an old
// copy or was not recreated is listed for that even if its row shows something graver.
func (o *Overview) With(status Status) (nodes []*Node) {
	for id, s := range o.Standings {
		if o.has(s, status) {
			nodes = append(nodes, o.history.nodes.all[id])
		}
	}
	return nodes
}

// Status is the node's own status.
func (o *Overview) Status(node *Node) Status { return o.Standings[node.ID].Status }

// Worst is the gravest status among the node and all that is under it.
func (o *Overview) Worst(node *Node) Status {
	if o.worst == nil {
		o.worst = make([]Status, len(o.Standings))
		for id, s := range o.Standings {
			// This ends on a cycle of parents too, since each turn makes a status graver.
			for at := int32(id); at >= 0 && s.Status.Outweighs(o.worst[at]); at = o.Standings[at].Parent {
				o.worst[at] = s.Status
				if o.Standings[at].Status == Absent {
					break
				}
			}
		}
	}
	return o.worst[node.ID]
}

// LeftBehind lists the old copies that await deletion.
func (o *Overview) LeftBehind() (copies []*Instance) {
	if o.counts[OldCopy] == 0 {
		return nil
	}
	for _, node := range o.With(OldCopy) {
		copies = append(copies, slices.DeleteFunc(node.Instances(o.Position), func(i *Instance) bool {
			r := i.State(o.Position)
			return r == nil || !r.Delete
		})...)
	}
	return copies
}

// isTotalled reports whether a status is counted as steps succeed, and not from the standings.
func isTotalled(status Status) bool {
	switch status {
	case Created, Updated, Replaced, Deleted, Retained, Imported, Renamed, Drifted, Gone, Unchanged, CleanedUp:
		return true
	default:
		return false
	}
}

// count adds to one of the epoch's totals, unless the engine leaves the node out of its own.
func (p *Epoch) count(node *Node, status Status, change int32, at Position) {
	if isTotalled(status) && node.Role.IsCounted() {
		p.totals[status].set(at, p.totals[status].latest()+change)
	}
}

// countAtLeast takes a figure from a summary, for the steps that a format leaves out.
func (p *Epoch) countAtLeast(status Status, figure int32, at Position) {
	p.totals[status].set(at, max(p.totals[status].latest(), figure))
}
