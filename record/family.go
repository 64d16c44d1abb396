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
	// marks are arguments of the command: its verb, and one more. If that one
	// names a private file, they are unique, and no other command can have them.
	marks  []string
	unique bool
}

// processInfo is a living process.
type processInfo struct {
	parent, group int
	args          []string
	// forked is true until it runs a program of its own. Until then it has its parent's arguments.
	forked bool
}

// member is a process that has the marks.
type member struct {
	pid    int
	forked bool
	// lineage is the process and its ancestors.
	lineage []int
}

func newFamily(command []string, scratch string) family {
	args := command[1:]
	f := family{}
	if verb := slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") }); verb >= 0 {
		f.marks = append(f.marks, args[verb])
	}
	other := slices.IndexFunc(args, func(arg string) bool { return scratch != "" && strings.Contains(arg, scratch) })
	f.unique = other >= 0
	if !f.unique {
		other = len(args) - 1
	}
	f.marks = append(f.marks, args[other])
	return f
}

// members lists the processes that have the marks, the innermost first.
func (f family) members() (found []member) {
	all := listProcesses()
	for pid, p := range all {
		lacks := func(mark string) bool { return !slices.Contains(p.args, mark) }
		if pid == os.Getpid() || slices.ContainsFunc(f.marks, lacks) {
			continue
		}
		lineage := lineageOf(pid, all)
		// What a plugin runs is in the plugin's group, and may well have common arguments.
		related := p.group == f.root || p.group == all[f.root].group && slices.Contains(lineage, f.root)
		if f.unique || related {
			found = append(found, member{pid: pid, forked: p.forked, lineage: lineage})
		}
	}
	slices.SortFunc(found, func(a, b member) int { return cmp.Compare(len(b.lineage), len(a.lineage)) })
	return found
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
