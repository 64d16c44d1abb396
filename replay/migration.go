package replay

import (
	"fmt"

	"stacktail/journal/entry"
)

func (rl *resourceList) migrate(m *entry.Migration) {
	if !rl.hasBase.latest() && len(rl.base) == 0 || rl.inexact.latest() {
		rl.reporter.reportMissingBase()
		return
	}
	if fault := rl.migrationFault(m); fault != "" {
		rl.reporter.reportBadReference(fault)
		return
	}
	patched := map[*slot]*entry.Resource{}
	for _, patch := range m.Patches {
		if patch.Target.By == entry.ByOperation {
			rl.overwrite(rl.produced[int64(patch.Target.N)], patch.Target.By, patch.State)
			continue
		}
		s := rl.base[patch.Target.N]
		patched[s] = patch.State
		if rl.marks[s] != 0 {
			rl.marks[s] &^= overwritten
		}
	}
	resources, before := make([]*entry.Resource, len(m.Layout)), make([]*slot, len(m.Layout))
	for i, placement := range m.Layout {
		if placement.Inserted != nil {
			resources[i] = placement.Inserted
			continue
		}
		before[i] = rl.base[placement.Index]
		resources[i] = patched[before[i]]
		if resources[i] == nil && before[i].current != nil {
			resources[i] = before[i].current.resource
		}
	}
	rl.replaceBase(resources, before)
}

// migrationFault says which index or operation in m does not exist, if any.
func (rl *resourceList) migrationFault(m *entry.Migration) string {
	if m.Fault != "" {
		return m.Fault
	}
	kept := make(map[int64]bool, len(m.Layout))
	for _, placement := range m.Layout {
		if placement.Inserted != nil {
			continue
		}
		if placement.Index < 0 || placement.Index >= int64(len(rl.base)) || kept[placement.Index] {
			return fmt.Sprintf("places base index %d twice, or the base's %d resources do not include it",
				placement.Index, len(rl.base))
		}
		kept[placement.Index] = true
	}
	for _, patch := range m.Patches {
		target := patch.Target
		if s := rl.produced[int64(target.N)]; target.By == entry.ByOperation && (s == nil || s.current == nil) {
			return fmt.Sprintf("patches the resource of operation %d, which has none", target.N)
		}
		if target.By == entry.ByIndex && !kept[int64(target.N)] {
			return fmt.Sprintf("patches base index %d, which its layout does not keep", target.N)
		}
	}
	return ""
}
