package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"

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
		theirs.wall.Seconds()/ours.wall.Seconds(), theirs.cpu.Seconds()/ours.cpu.Seconds(),
		theirs.megabytes/ours.megabytes))
}

// versus alternates two commands, so that a slow spell of the machine falls on both.
func (b bench) versus(work string, ours, theirs []string) {
	const rounds = 5
	var own, other []cost
	for range rounds {
		own = append(own, b.median(3, ours[0], ours[1:]...))
		other = append(other, b.median(1, theirs[0], theirs[1:]...))
	}
	compare(work, medianOf(own), medianOf(other))
}

func (b bench) peers() {
	b.Env = append(b.Env, "PULUMI_DEBUG_COMMANDS=true")
	f := b.write(workload.Typical(typicalSize))
	heading("Work", "stacktail", "Peer", "Ratios")
	for _, command := range []string{"check", "export"} {
		args := []string{command, f.Base, f.Journal}
		b.versus("`"+command+"` on the journal",
			append([]string{"stacktail"}, args...), append([]string{"peer"}, args...))
	}
	b.versus("`show` on the events",
		[]string{"stacktail", "show", f.Events}, []string{"pulumi", "replay-events", "update", f.Events})

	f = b.write(workload.Typical(typicalSize / 2))
	large := write(workload.Typical(5*typicalSize), filepath.Join(b.Root, "large"))
	b.versus("`check` on 10,000 resources, against itself on 100,000",
		[]string{"stacktail", "check", f.Base, f.Journal}, []string{"stacktail", "check", large.Base, large.Journal})
}

func (b bench) shapes() {
	heading("Shape (ms, journal / events)", "`check`", "`show`", "`show --json`", "`export`",
		"`report`", "`report` JSON", "`report` trace", "Lines", "Slowest frames")
	for _, w := range workload.Shapes() {
		f, cells := b.write(w), []string{w.Name}
		for _, args := range [][]string{
			{"check"}, {"show"}, {"show", "--json"}, {"export", "--force"},
			{"report"}, {"report", "--format=json"}, {"report", "--format=trace"}, {"replay"},
		} {
			cell := milliseconds(b.median(3, "stacktail", append(args, f.Base, f.Journal)...).wall)
			if args[0] != "export" {
				cell += " / " + milliseconds(b.median(3, "stacktail", append(args, f.Base, f.Events)...).wall)
			}
			cells = append(cells, cell)
		}
		const samples = 100
		inJournal, inEvents := frames(f.Base, f.Journal, samples), frames(f.Base, f.Events, samples)
		line(append(cells, slowest(inJournal)+" / "+slowest(inEvents))...)
	}
}

// recording alternates plain and recorded updates of every resource. The exports
// are taken out of the comparison by a wrapper that fails them at once.
func (b bench) recording() {
	const size = 1000
	check(errors.Join(b.Init("dev"), b.Script(rig.NoExport)))
	revision := 0
	update := func(skipCheckpoints bool, args ...string) cost {
		var p program.Program
		revision++
		for i := range size {
			p.Resources = append(p.Resources, program.Resource{
				Name:   fmt.Sprint("bucket-", i),
				Type:   "cloud:index:Bucket",
				Inputs: map[string]string{"revision": strconv.Itoa(revision)},
			})
		}
		check(b.Write(p))
		cmd := b.Command(args[0], append(args[1:], "up", "--yes")...)
		cmd.Env = append(cmd.Env, fmt.Sprint("PULUMI_SKIP_CHECKPOINTS=", skipCheckpoints))
		return run(cmd)
	}
	update(true, "pulumi")
	heading("An update of 1,000 resources", "Pairs", "Plain", "Recorded", "Added")
	for _, mode := range []struct {
		name  string
		skip  bool
		pairs int
	}{{"Default settings", false, 3}, {"With `PULUMI_SKIP_CHECKPOINTS`", true, 15}} {
		// The order turns round in each pair, so that a drift of the machine falls on both.
		var costs [2][]cost
		for i := range 2 * mode.pairs {
			side := (i + 1) / 2 % 2
			command := [][]string{{"pulumi"}, {"stacktail", "record", "--", rig.ScriptPath}}[side]
			costs[side] = append(costs[side], update(mode.skip, command...))
		}
		line(mode.name, strconv.Itoa(mode.pairs), spread(costs[0]), spread(costs[1]),
			fmt.Sprintf("%.1f%%", 100*(medianOf(costs[1]).wall.Seconds()/medianOf(costs[0]).wall.Seconds()-1)))
	}
	export := b.median(3, "pulumi", "stack", "export")
	fmt.Printf("\nEach of the two exports takes %s ms more.\n", milliseconds(export.wall))
}

func spread(costs []cost) string {
	median := medianOf(costs) // Which sorts them.
	least, most := costs[0], costs[len(costs)-1]
	return fmt.Sprintf("%.2f s (%.2f to %.2f)", median.wall.Seconds(), least.wall.Seconds(), most.wall.Seconds())
}
