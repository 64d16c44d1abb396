package journaltest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Run is a random deployment as a script. It need not leave a valid state.
type Run struct {
	Base string
	// Journal and Events tell the same run, a record to an item.
	Journal, Events []string
}

// step is one operation, as each format writes its begin and its end.
type step struct {
	begin, end, event string
	fails             bool
}

// Generate makes a run of every kind of step, several at a time. The operation
// IDs start at firstID, so that two runs differ from their first entries on.
func Generate(random *rand.Rand, firstID int) Run {
	var base []string
	var steps, deletes []step
	needs := func(i int) string {
		if i == 0 || random.IntN(3) == 0 {
			return ""
		}
		return fmt.Sprintf(",needs=r%d/r%d", random.IntN(i), random.IntN(i))
	}
	for i := range 2 + random.IntN(10) {
		name := fmt.Sprint("r", i)
		old, next, at := name+needs(i), name+needs(i), fmt.Sprint("Old=", i)
		base = append(base, old)
		switch random.IntN(8) {
		case 0:
			steps = append(steps,
				step{"updating " + next, next + " remove" + at, "update old=" + name + " new=" + name, random.IntN(3) == 0})
		case 1:
			steps = append(
				steps,
				step{
					"creating " + next,
					next + ",id=new delete" + at,
					"create-replacement old=" + name + " new=" + name + ",id=new",
					false,
				},
			)
			deletes = append(deletes,
				step{"deleting " + old + ",delete", "remove" + at, "delete-replaced old=" + name + ",delete", false})
		case 2:
			steps = append(steps,
				step{"", "n" + next + ",alias=" + name + " remove" + at, "same old=" + name + " new=n" + name, false})
		case 3:
			deletes = append(deletes, step{"deleting " + old, "remove" + at, "delete old=" + name, random.IntN(4) == 0})
		case 4:
			steps = append(steps, step{"creating x" + next, "x" + next, "create new=x" + name, random.IntN(4) == 0})
		case 5:
			steps = slices.Insert(steps, 0, step{"", "remove" + at, "refresh old=" + name, false})
		default:
			steps = append(steps, step{"", next + " remove" + at, "same old=" + name + " new=" + name, false})
		}
	}
	slices.Reverse(deletes)
	run := Run{Base: "export " + strings.Join(base, " "), Events: []string{fmt.Sprintf("0 @%d prelude", firstID)}}
	run.interleave(random, append(steps, deletes...), firstID)
	return run
}

func (r *Run) interleave(random *rand.Rand, steps []step, firstID int) {
	write := func(entry, event string) {
		r.Journal = append(r.Journal, fmt.Sprint(len(r.Journal)+1, " ", entry))
		r.Events = append(r.Events, fmt.Sprint(len(r.Events), " @", firstID+len(r.Events), " ", event))
	}
	var running []int
	for next := 0; next < len(steps) || len(running) > 0; {
		if next < len(steps) && (len(running) == 0 || random.IntN(2) == 0) {
			write(fmt.Sprint("begin ", firstID+next, " ", steps[next].begin), "pre "+steps[next].event)
			running, next = append(running, next), next+1
			continue
		}
		i := random.IntN(len(running))
		s, id := steps[running[i]], firstID+running[i]
		switch running = slices.Delete(running, i, i+1); {
		case s.fails:
			write(fmt.Sprint("failure ", id), "failed "+s.event)
		case strings.HasPrefix(s.event, "refresh"):
			write(fmt.Sprint("refreshed ", id, " ", s.end), "done "+s.event)
		default:
			write(fmt.Sprint("success ", id, " ", s.end), "done "+s.event)
		}
	}
}
