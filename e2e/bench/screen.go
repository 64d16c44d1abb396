package main

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"stacktail/e2e/rig"
	"stacktail/e2e/workload"
	"stacktail/tui/termtest"
)

// screen times frames against the peer's refresh, and then the real binary on a terminal.
func (b bench) screen() {
	f := b.write(workload.Typical(typicalSize))
	printed := must(rig.Output(b.Command("peer", "refresh", f.Base, f.Journal)))
	refresh := must(time.ParseDuration(strings.TrimSpace(printed)))
	heading("Input to finished frame", "99th percentile, ms",
		"Against the peer's refresh of "+milliseconds(refresh)+" ms")
	const samples = 2000 // Enough that one garbage collection does not decide the 99th percentile.
	for _, t := range frames(f.Base, f.Journal, samples) {
		line(t.Input, milliseconds(t.P99), fmt.Sprintf("%.0f×", refresh.Seconds()/t.P99.Seconds()))
	}
	fmt.Println()
	heading("On a terminal", "Measured")
	b.followLarge(f)
	b.flood(f)
	f = b.write(workload.Typical(40))
	line("A 40-resource run is on the screen after",
		medianTime(9, func(int) { b.start("entry ", f.Base, f.Journal).Close() }))
}

func (b bench) start(awaited string, args ...string) *termtest.Terminal {
	terminal := must(termtest.Start(b.Command("stacktail", args...), width, height))
	check(terminal.Await(awaited))
	return terminal
}

func medianTime(samples int, act func(i int)) string {
	times := make([]time.Duration, samples)
	for i := range times {
		time.Sleep(time.Duration(40+i%25) * time.Millisecond) // Out of step with the frames.
		started := time.Now()
		act(i)
		times[i] = time.Since(started)
	}
	slices.Sort(times)
	return fmt.Sprintf("%s ms (worst of %d: %s ms)",
		milliseconds(times[samples/2]), samples, milliseconds(times[samples-1]))
}

// process reads one field of a Linux process's status or statistics.
func process(terminal *termtest.Terminal, file, after string, field int) float64 {
	text := must(os.ReadFile(fmt.Sprintf("/proc/%d/%s", terminal.Cmd.Process.Pid, file)))
	_, rest, _ := strings.Cut(string(text), after)
	return must(strconv.ParseFloat(strings.Fields(rest)[field], 64))
}

func processorSeconds(terminal *termtest.Terminal) float64 {
	return (process(terminal, "stat", ") ", 11) + process(terminal, "stat", ") ", 12)) / 100
}

func (b bench) followLarge(f workload.Files) {
	const samples, idle = 51, 20 * time.Second
	line("The first frame comes after", medianTime(5, func(int) { b.start("q quit", f.Base, f.Journal).Close() }))
	whole := must(strconv.Atoi(strings.Fields(must(rig.Output(exec.Command("wc", "-l", f.Journal))))[0]))
	file, rest := withhold(f.Journal, samples)
	started := time.Now()
	terminal := b.start("● live", f.Base, file.Name())
	defer terminal.Close()
	line("20,000 resources are loaded after", milliseconds(time.Since(started))+" ms")
	time.Sleep(time.Second)
	before := processorSeconds(terminal)
	time.Sleep(idle)
	line("An idle follow, with the clocks of running operations moving, uses",
		fmt.Sprintf("%.2f%% of a core", 100*(processorSeconds(terminal)-before)/idle.Seconds()))
	line("An appended entry is on the screen after", medianTime(samples, func(i int) {
		must(file.Write(rest[i]))
		check(terminal.Await(fmt.Sprint("entry ", whole-samples+i+1)))
	}))
	line("Peak memory", fmt.Sprintf("%.0f MB", process(terminal, "status", "VmHWM:", 0)/1024))
}

// flood times keys while the event log is appended again and again, as fast as it can be.
func (b bench) flood(f workload.Files) {
	path := f.Events + ".flood"
	terminal := b.start("Waiting for entries", f.Base, path)
	defer terminal.Close()
	const script = `for i in 1 2 3 4 5 6 7 8; do cat "$0" "$1"; done > "$2"`
	writer := exec.Command("sh", "-c", script, f.Events, f.Base, path)
	check(writer.Start())
	check(terminal.Await("entry "))
	line("A key is answered, during a flood, after", medianTime(31, func(i int) {
		terminal.Type("?")
		check(terminal.Await([]string{"this help", " Aliases "}[i%2]))
	}))
	check(writer.Wait())
	check(os.Remove(path))
}
