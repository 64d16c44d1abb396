package record

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// flagForked is the kernel's PF_FORKNOEXEC.
const flagForked = 0x40

// listProcesses gives no arguments for a process that has ended and is not reaped yet.
func listProcesses() map[int]processInfo {
	all := map[int]processInfo{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		afterName := string(stat[bytes.LastIndexByte(stat, ')')+1:])
		var state string
		var session, terminal, foreground, flags int
		var p processInfo
		_, err = fmt.Sscan(afterName, &state, &p.parent, &p.group, &session, &terminal, &foreground, &flags)
		if err != nil {
			continue
		}
		p.forked = flags&flagForked != 0
		// In this order, a process that starts a program meanwhile never seems to have done so with the old arguments.
		args, _ := os.ReadFile("/proc/" + entry.Name() + "/cmdline")
		p.args = strings.FieldsFunc(string(args), func(r rune) bool { return r == 0 })
		all[pid] = p
	}
	return all
}
