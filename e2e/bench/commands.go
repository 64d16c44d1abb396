package main

import (
	"fmt"
	"path/filepath"
	"strconv"
	"time"

	"stacktail/e2e/program"
	"stacktail/e2e/rig"
	"stacktail/e2e/workload"
)

func (b bench) write(w workload.Workload) workload.Files {
	return write(w, filepath.Join(b.Root, "workload"))
}

func (c cost) String() string {
	return fmt.Sprintf("%s ms, %s ms CPU, %.0f MB", milliseconds(c.wall), milliseconds(c.cpu), c.megabytes)
}

func compare(work string, ours, theirs cost) {
	line(work, ours.String(), theirs.String(), fmt.Sprintf("%.1f×, %.1f×, %.1f×",
		theirs.wall.Seconds()/ours.wall.Seconds(), theirs.cpu.Seconds()/ours.cpu.Seconds(), theirs.megabytes/ours.megabytes))
}

func (b bench) peers() {
	const ownRuns, peerRuns = 9, 3
	f := b.write(workload.Typical(typicalSize))
	heading("Work", "stacktail", "Peer", "Ratios")
	for _, command := range []string{"check", "export"} {
		compare("`"+command+"` on the journal", b.median(ownRuns, "stacktail", command, f.Base, f.Journal), b.median(peerRuns, "peer", command, f.Base, f.Journal))
	}
	replayEvents := b.Command("pulumi", "replay-events", "update", f.Events, "--non-interactive")
	replayEvents.Env = append(replayEvents.Env, "PULUMI_DEBUG_COMMANDS=true")
	compare("`show` on the events", b.median(ownRuns, "stacktail", "show", f.Events), run(replayEvents))

	var costs []cost
	for _, size := range []int{typicalSize / 2, 5 * typicalSize} {
		f = b.write(workload.Typical(size))
		costs = append(costs, b.median(ownRuns, "stacktail", "check", f.Base, f.Journal))
	}
	compare("`check` on 10,000 resources, against itself on 100,000", costs[0], costs[1])
}

func (b bench) shapes() {
	heading("Shape (ms, journal / events)", "`check`", "`show`", "`show --json`", "`export`", "`report`", "`report` JSON", "`report` trace", "Lines", "Slowest frames")
	for _, w := range workload.Shapes() {
		f, cells := b.write(w), []string{w.Name}
		for _, args := range [][]string{
			{"check"}, {"show"}, {"show", "--json"}, {"export", "--force"}, {"report"}, {"report", "--format=json"}, {"report", "--format=trace"}, {"replay"},
		} {
			cell := milliseconds(b.median(3, "stacktail", append(args, f.Base, f.Journal)...).wall)
			if args[0] != "export" {
				cell += " / " + milliseconds(b.median(3, "stacktail", append(args, f.Base, f.Events)...).wall)
			}
			cells = append(cells, cell)
		}
		line(append(cells, slowest(frames(f.Base, f.Journal))+" / "+slowest(frames(f.Base, f.Events)))...)
	}
}

// recording alternates plain and recorded updates of every resource. The exports
// are taken out of the comparison by a wrapper that fails them at once.
func (b bench) recording() {
	const size, pairs = 1000, 5
	check(b.Init("dev"))
	revision := 0
	update := func(args ...string) cost {
		var p program.Program
		revision++
		for i := range size {
			p.Resources = append(p.Resources, program.Resource{
				Name: fmt.Sprint("bucket-", i), Type: "cloud:index:Bucket", Inputs: map[string]string{"revision": strconv.Itoa(revision)},
			})
		}
		check(b.Write(p))
		cmd := b.Command(args[0], append(args[1:], "up", "--yes")...)
		// Saving the whole state after each step would hide any cost of ours behind minutes of Pulumi's.
		cmd.Env = append(cmd.Env, "PULUMI_SKIP_CHECKPOINTS=true")
		return run(cmd)
	}
	check(b.Script(rig.NoExport))
	update("pulumi")
	var plain, recorded []cost
	for range pairs {
		plain, recorded = append(plain, update("pulumi")), append(recorded, update("stacktail", "record", "--", rig.ScriptPath))
	}
	without, with := medianOf(plain).wall, medianOf(recorded).wall
	heading("An update of 1,000 resources", "Plain", "Recorded", "Added", "One export")
	line("Median of 5", without.Round(time.Millisecond).String(), with.Round(time.Millisecond).String(),
		fmt.Sprintf("%.1f%%", 100*(with.Seconds()/without.Seconds()-1)), milliseconds(b.median(3, "pulumi", "stack", "export").wall)+" ms")
}
