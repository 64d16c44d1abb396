package analysis

import (
	"slices"

	"stacktail/replay"
)

// wave is the deletes that an engine begins together, and waits for before it begins any others.
type wave struct {
	// begun is when those that have begun end, and rest is the longest of those that have not.
	begun, rest replay.Ticks
}

// deletedInWaves is when the deletes end, for an engine that keeps them until all else is done. Such an
// engine sorts them by how deep their dependencies go, and takes one depth at a time, the deepest first.
func (f *forecast) deletedInWaves(from ending) ending {
	var waves []wave
	depths := make([]int, len(f.tasks))
	for _, node := range f.History().Nodes() {
		p := &f.tasks[node.ID].removing
		if p.rest == 0 && !p.hasBegun {
			continue
		}
		depth := f.depthOf(node, depths)
		for len(waves) <= depth {
			waves = append(waves, wave{})
		}
		waves[depth] = wave{max(waves[depth].begun, p.begun), max(waves[depth].rest, p.rest)}
	}
	end := from
	for _, w := range slices.Backward(waves) {
		f.noteQueue(w.rest, end)
		if w.rest > 0 {
			end.at = max(end.at, f.now) + w.rest
		}
		end = later(end, ending{at: w.begun})
	}
	return end
}

// depthOf counts from 1 the longest chain of doomed resources that ends with node. depths holds those that are known.
func (f *forecast) depthOf(node *replay.Node, depths []int) int {
	if depths[node.ID] > 0 {
		return depths[node.ID]
	}
	depths[node.ID] = 1
	below, _, _ := f.needsOf(node)
	if parent := f.Standings[node.ID].Parent; parent >= 0 {
		below = append(slices.Clip(below), f.Node(parent))
	}
	deepest := 0
	for _, other := range below {
		if f.Standings[other.ID].Doomed() {
			deepest = max(deepest, f.depthOf(other, depths))
		}
	}
	depths[node.ID] = deepest + 1
	return deepest + 1
}
