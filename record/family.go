package record

import (
	"cmp"
	"os"
	"slices"
	"strings"
)

// family finds the engine behind a launcher, such as a script or a package
// manager's shim. Launchers pass their arguments on, and the engine's own
// children have others, so the engine is the innermost process that has them.
type family struct {
	// root is the process that was started.
	root int
	// mark is an argument of the command. If it is unique, no other command can have it.
	mark   string
	unique bool
}

// processInfo is a living process.
type processInfo struct {
	parent, group int
	args          []string
}

func newFamily(args []string, scratch string) family {
	for _, arg := range args {
		if scratch != "" && strings.Contains(arg, scratch) {
			return family{mark: arg, unique: true}
		}
	}
	return family{mark: args[len(args)-1]}
}

// members lists the processes that have the mark, the innermost first.
func (f family) members() (pids []int) {
	all := listProcesses()
	depths := map[int]int{}
	for pid, p := range all {
		if pid == os.Getpid() || !slices.Contains(p.args, f.mark) {
			continue
		}
		lineage := lineageOf(pid, all)
		if f.unique || p.group == f.root || slices.Contains(lineage, f.root) {
			pids, depths[pid] = append(pids, pid), len(lineage)
		}
	}
	slices.SortFunc(pids, func(a, b int) int { return cmp.Compare(depths[b], depths[a]) })
	return pids
}

// lineageOf lists a process and its ancestors.
func lineageOf(pid int, all map[int]processInfo) (lineage []int) {
	for ; pid > 0 && !slices.Contains(lineage, pid); pid = all[pid].parent {
		lineage = append(lineage, pid)
	}
	return lineage
}

func isNamedByAProcess(path string) bool {
	for _, p := range listProcesses() {
		if slices.ContainsFunc(p.args, func(arg string) bool { return strings.Contains(arg, path) }) {
			return true
		}
	}
	return false
}
