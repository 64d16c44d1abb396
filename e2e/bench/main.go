// Bench measures stacktail beside Pulumi, and prints Markdown.
//
//	go run ./bench [peers] [screen] [details] [floods] [shapes] [recording] [tofu]
//
// With no argument it runs them all. "write DIRECTORY" only writes the workloads.
package main

import (
	"cmp"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"stacktail/e2e/rig"
	"stacktail/e2e/workload"
)

const typicalSize = 20_000

type bench struct{ *rig.Stack }

func main() {
	switch args := os.Args[1:]; {
	case len(args) == 0:
		measure([]string{"peers", "screen", "details", "floods", "shapes", "recording", "tofu"})
	case args[0] == framesCommand:
		timeFrames(args[1], args[2], must(strconv.Atoi(args[3])))
	case args[0] == selectionsCommand:
		timeSelections(args[1], args[2])
	case args[0] == "write":
		for i, w := range append([]workload.Workload{workload.Typical(typicalSize)}, workload.Shapes()...) {
			fmt.Println(filepath.Dir(write(w, filepath.Join(args[1], strconv.Itoa(i))).Base), w.Name)
		}
	default:
		measure(args)
	}
}

func measure(parts []string) {
	root := must(os.MkdirTemp("", "bench"))
	defer os.RemoveAll(root)
	b := bench{must(must(rig.Build(rig.Pulumi, rig.Plugin, rig.Peer)).NewStack(root))}
	for _, part := range parts {
		run := map[string]func(){
			"peers": b.peers, "screen": b.screen, "details": b.details, "floods": b.floods, "shapes": b.shapes,
			"recording": b.recording, "tofu": b.tofu,
		}[part]
		if run == nil {
			log.Panicf("there is no part %q", part)
		}
		// A child's peak memory is never less than its parent's, so that is reset.
		debug.FreeOSMemory()
		check(os.WriteFile("/proc/self/clear_refs", []byte("5"), 0))
		fmt.Println()
		run()
	}
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func write(w workload.Workload, directory string) workload.Files {
	check(os.MkdirAll(directory, 0o700))
	files := must(w.Write(directory))
	syscall.Sync() // Or the disk would be busy during the runs.
	return files
}

type cost struct {
	wall, cpu time.Duration
	megabytes float64
}

func costOf(state *os.ProcessState, wall time.Duration) cost {
	return cost{wall, state.UserTime() + state.SystemTime(), float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024}
}

func run(cmd *exec.Cmd) cost {
	started := time.Now()
	// Status 1 is a verdict on the input, such as its gaps.
	if err := cmd.Run(); err != nil && (cmd.ProcessState.ExitCode() != 1 || filepath.Base(cmd.Path) != "stacktail") {
		log.Panicf("%v: %v", cmd.Args, err)
	}
	return costOf(cmd.ProcessState, time.Since(started))
}

// median runs a tool several times, with its output discarded.
func (b bench) median(runs int, tool string, args ...string) cost {
	costs := make([]cost, runs)
	for i := range costs {
		costs[i] = run(b.Command(tool, args...))
	}
	return medianOf(costs)
}

func medianOf(costs []cost) cost {
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.wall, b.wall) })
	return costs[len(costs)/2]
}

func milliseconds(d time.Duration) string {
	if d < 10*time.Millisecond {
		return fmt.Sprintf("%.1f", d.Seconds()*1000)
	}
	return strconv.FormatInt(d.Milliseconds(), 10)
}

func heading(columns ...string) {
	line(columns...)
	fmt.Println("|---" + strings.Repeat("|--:", len(columns)-1) + "|")
}

func line(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }
