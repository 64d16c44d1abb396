package analysis_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"stacktail/journal"
	"stacktail/journal/journaltest"
	"stacktail/replay"
	"stacktail/replay/analysis"
)

// run writes the events of a run in order. Each has the form "@SECOND KIND ...".
type run struct {
	script   strings.Builder
	sequence int
}

func newRun(base string) *run {
	r := new(run)
	r.script.WriteString("export " + base + "\n")
	return r
}

func (r *run) add(events ...string) *run {
	for _, event := range events {
		fmt.Fprintf(&r.script, "%d %s\n", r.sequence, event)
		r.sequence++
	}
	return r
}

// plan adds a preview of steps, and begins the update.
func (r *run) plan(steps ...string) *run {
	r.add("@0 prelude")
	for _, step := range steps {
		r.add("@0 pre "+step+" planning", "@0 done "+step+" planning")
	}
	r.add("@0 summary succeeded planning", "@0 end")
	r.sequence = 0
	return r.add("@0 prelude")
}

func (r *run) step(from, to int, step string) *run {
	return r.add(fmt.Sprintf("@%d pre %s", from, step), fmt.Sprintf("@%d done %s", to, step))
}

func (r *run) leaves(state string) *run {
	r.script.WriteString("export " + state + "\n")
	return r
}

func (r *run) moment(t testing.TB) replay.Moment {
	t.Helper()
	var log journal.Log
	log.Open("run")
	text := strings.NewReader(journaltest.Compile(r.script.String()))
	if err := new(journal.Decoder).Decode(text, log.Add); err != nil {
		t.Fatal(err)
	}
	log.Release()
	h := replay.New(&log)
	return h.At(h.Last())
}

func taught(t testing.TB, kinship analysis.Kinship, runs ...*run) *analysis.Experience {
	t.Helper()
	experience := analysis.NewExperience()
	for _, r := range runs {
		experience.Learn(kinship, analysis.Lessons(r.moment(t)))
	}
	return experience
}

func wantLeft(t *testing.T, e *analysis.Experience, r *run, second replay.Ticks, want string) {
	t.Helper()
	got := "nothing"
	if estimate, known := e.Left(r.moment(t).Overview(), second*1000); known {
		got = fmt.Sprint(estimate.Left, " inferred=", estimate.Inferred, " atLeast=", estimate.AtLeast)
	}
	if got != want {
		t.Errorf("at %ds the estimate is %s, and should be %s", second, got, want)
	}
}

func TestTheClosestEvidenceGivesTheUsualTime(t *testing.T) {
	creating := func(name string, seconds int) *run { return newRun("").step(0, seconds, "create new="+name) }
	m := newRun("db").add("@0 pre create-replacement old=db new=db").moment(t)
	e := analysis.NewExperience()
	for _, stage := range []struct {
		kinship analysis.Kinship
		run     *run
		want    time.Duration
	}{
		{analysis.SameStack, newRun("db").step(0, 9, "update old=db new=db"), 0},
		{analysis.SameStack, newRun("").add("@0 pre create new=db", "@9 failed create new=db"), 0},
		{analysis.Unrelated, creating("other", 7), 7},
		{analysis.SameProject, creating("db", 20), 20},
		{analysis.SameStack, creating("former", 30), 20},
		{analysis.SameStack, newRun("former").step(0, 0, "same old=former new=db,id=former-1"), 30},
		{analysis.SameStack, creating("db", 40), 35},
		{analysis.SameStack, creating("db", 900), 40},
		{analysis.SameProject, creating("db", 1), 40},
	} {
		e.Learn(stage.kinship, analysis.Lessons(stage.run.moment(t)))
		if got, known := e.Usual(m, m.Unfinished()[0]); got != stage.want*time.Second || known != (stage.want > 0) {
			t.Errorf("the usual time is %v, and should be %ds after\n%s", got, stage.want, &stage.run.script)
		}
	}
}

func TestNothingIsLearntBelowTheResolution(t *testing.T) {
	r := new(run)
	r.script.WriteString(`| {"stacktail":{"version":1,"command":"up","resolution":5000}}` + "\n")
	lessons := analysis.Lessons(r.step(0, 4, "create new=quick").step(4, 10, "create new=slow").moment(t))
	if got := fmt.Sprint(lessons[0].Took, lessons[1].Took); got != "map[] map[creating:6000]" {
		t.Error(got)
	}
}

func TestTimeLeftFollowsTheLongestChain(t *testing.T) {
	earlier := newRun("").step(0, 10, "create new=net").step(10, 70, "create new=db").step(70, 75, "create new=app").
		step(75, 95, "create new=cdn").leaves("net db,needs=net app,needs=db cdn")
	e := taught(t, analysis.SameProject, earlier)
	r := newRun("").plan("create new=net", "create new=db", "create new=app", "create new=cdn")
	wantLeft(t, analysis.NewExperience(), r, 0, "nothing")
	r.add("@0 pre create new=net", "@0 pre create new=cdn")
	wantLeft(t, e, r, 4, "1m11s inferred=true atLeast=false")
	r.add("@12 done create new=net", "@12 pre create new=db", "@20 done create new=cdn")
	wantLeft(t, e, r, 42, "35s inferred=true atLeast=false")
	wantLeft(t, e, r, 200, "5s inferred=false atLeast=true")
	r.add("@70 done create new=db", "@70 pre create new=app")
	wantLeft(t, e, r, 71, "4s inferred=false atLeast=false")
	wantLeft(t, e, r.add("@72 done create new=app", "@72 summary succeeded"), 72, "nothing")

	wantLeft(t, e, newRun("").add("@0 pre create new=db"), 15, "45s inferred=false atLeast=true")
	unheardOf := newRun("").plan("create new=db", "create new=novel").add("@0 pre create new=db")
	wantLeft(t, e, unheardOf, 1, "59s inferred=false atLeast=true")
}

func TestDeletesComeLastAndInReverse(t *testing.T) {
	const base = "net db,needs=net app"
	e := taught(t, analysis.SameStack,
		newRun(base).step(0, 10, "update old=app new=app").step(10, 40, "delete old=db").step(40, 45, "delete old=net"))
	r := newRun(base).plan("update old=app new=app", "delete old=db", "delete old=net")
	r.add("@0 pre update old=app new=app")
	wantLeft(t, e, r, 1, "44s inferred=false atLeast=false")
	wantLeft(t, e, r.add("@9 failed update old=app new=app"), 9, "nothing")
}

func TestAWaveOfDeletesWaitsForItsSlowest(t *testing.T) {
	const base = "net db,needs=net cert"
	e := taught(t, analysis.SameStack,
		newRun(base).step(0, 30, "delete old=db").step(30, 35, "delete old=net").step(35, 55, "delete old=cert"))
	r := newRun(base).plan("delete old=db", "delete old=net", "delete old=cert").add("@0 pre delete old=db")
	wantLeft(t, e, r, 10, "40s inferred=false atLeast=false")
}

func TestAQueueShowsALimitOnParallelWork(t *testing.T) {
	e := taught(t, analysis.SameStack, newRun("a").step(0, 10, "update old=a new=a"))
	var steps []string
	for name := range strings.FieldsSeq("a b c d e f") {
		steps = append(steps, "update old="+name+" new="+name)
	}
	r := newRun("a b c d e f").plan(steps...).add("@0 pre "+steps[0], "@0 pre "+steps[1])
	wantLeft(t, e, r, 5, "25s inferred=false atLeast=false")
}

func TestEstimateInWords(t *testing.T) {
	for left, want := range map[time.Duration]string{
		time.Millisecond: "1s", 43 * time.Second: "45s", 130 * time.Second: "2m", 3700 * time.Second: "1h02m",
	} {
		if got := (analysis.Estimate{Left: left}).String(); got != "about "+want+" left" {
			t.Errorf("%v is %q", left, got)
		}
	}
}

func BenchmarkLeftOf30000(b *testing.B) {
	var steps, state []string
	earlier := newRun("")
	for i := range 30_000 {
		steps, state = append(steps, fmt.Sprint("create new=r", i)), append(state, fmt.Sprintf("r%d,needs=r%d", i, i/2))
		earlier.step(i, i+1, steps[i])
	}
	e := taught(b, analysis.SameProject, earlier.leaves(strings.Join(state, " ")))
	o := newRun("").plan(steps...).add("@0 pre " + steps[0]).moment(b).Overview()
	for b.Loop() {
		if _, known := e.Left(o, 500); !known {
			b.Fatal("there is no estimate")
		}
	}
}
