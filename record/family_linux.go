package record

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
)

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
		var p processInfo
		if _, err := fmt.Sscan(afterName, &state, &p.parent, &p.group); err != nil {
			continue
		}
		args, _ := os.ReadFile("/proc/" + entry.Name() + "/cmdline")
		p.args = strings.FieldsFunc(string(args), func(r rune) bool { return r == 0 })
		all[pid] = p
	}
	return all
}
