package record

import (
	"encoding/binary"
	"strings"

	"golang.org/x/sys/unix"
)

// flagRanAProgram is the kernel's P_EXEC.
const flagRanAProgram = 0x4000

func listProcesses() map[int]processInfo {
	all := map[int]processInfo{}
	processes, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	for _, p := range processes {
		pid := int(p.Proc.P_pid)
		all[pid] = processInfo{
			parent: int(p.Eproc.Ppid),
			group:  int(p.Eproc.Pgid),
			args:   argumentsOf(pid),
			forked: p.Proc.P_flag&flagRanAProgram == 0,
		}
	}
	return all
}

// argumentsOf reads a count, the program's path and then that many arguments.
func argumentsOf(pid int) []string {
	const countSize = 4
	raw, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(raw) < countSize {
		return nil
	}
	count := int(binary.NativeEndian.Uint32(raw))
	words := strings.FieldsFunc(string(raw[countSize:]), func(r rune) bool { return r == 0 })
	return words[:min(1+count, len(words))]
}
