package cli_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"stacktail/journal"
	"stacktail/journal/tofu"
	"stacktail/replay"
)

type move struct{ From, To string }

// tofuAnswer is the part that a case's expected.json and the JSON report have in common.
type tofuAnswer struct {
	Result                           string
	Failed, NeverStarted, LeftBehind []string
}

type tofuExpected struct {
	tofuAnswer
	Moved                        []move
	Pending, Imported, Forgotten []string
}

func existing(in func(string) string, names ...string) (paths []string) {
	for _, name := range names {
		if info, err := os.Stat(in(name)); err == nil && info.Size() > 0 {
			paths = append(paths, in(name))
		}
	}
	return paths
}

// wantTofuAnswer compares a report on files with a case's answer. Moves are known from the plan, or from both states.
func wantTofuAnswer(t *testing.T, want tofuExpected, engine string, knowsMoves bool, files ...string) {
	t.Helper()
	out := stacktail(append([]string{"report", "--format", "json"}, files...)...)
	got := decode[struct {
		tofuAnswer
		Engine   string
		Renamed  []move
		Retained []string
		Pending  []shownPending
		Findings []shownFinding
	}](t, out.stdout)
	var pending []string
	for _, p := range got.Pending {
		pending = append(pending, p.URN)
	}
	for _, list := range [][]string{got.Failed, got.NeverStarted, got.LeftBehind, pending} {
		slices.Sort(list)
	}
	what := func(part string) string { return part + " from " + strings.Join(each(files, filepath.Base), " ") }
	same(t, what("the answer"), want.tofuAnswer, got.tofuAnswer)
	same(t, what("pending"), want.Pending, pending)
	same(t, what("retained"), want.Forgotten, got.Retained)
	same(t, what("the engine"), engine, got.Engine)
	if knowsMoves {
		slices.SortFunc(got.Renamed, func(a, b move) int { return strings.Compare(a.From, b.From) })
		same(t, what("moves"), want.Moved, got.Renamed)
	}
	checked := stacktail(append([]string{"check", "--json"}, files...)...)
	if strings.Contains(checked.stdout, string(replay.MismatchedInput)) {
		t.Errorf("%s:\n%s", what("a mismatch"), checked.stdout)
	}
	if want.Result == "succeeded" {
		same(t, what("alarms"), nil, decode[shown](t, checked.stdout).alarms())
	}
	for _, command := range []string{"report", "report --format json", "show", "show --json", "replay"} {
		if text := stacktail(append(strings.Fields(command), files...)...).stdout; strings.Contains(text, "CANARY") {
			t.Errorf("%s shows a secret", what(command))
		}
	}
}

func each(list []string, change func(string) string) (changed []string) {
	for _, item := range list {
		changed = append(changed, change(item))
	}
	return changed
}

func eachTofuCase(t *testing.T, test func(t *testing.T, engine *tofu.Engine, want tofuExpected, in func(string) string)) {
	t.Helper()
	for folder, engine := range map[string]*tofu.Engine{"tofu": tofu.OpenTofu, "terraform": tofu.Terraform} {
		t.Run(folder, func(t *testing.T) {
			eachCase(t, "tofu/"+folder+"/*", func(t *testing.T, in func(string) string) {
				want := decode[tofuExpected](t, read(t, in("expected.json")))
				slices.SortFunc(want.Moved, func(a, b move) int { return strings.Compare(a.From, b.From) })
				test(t, engine, want, in)
			})
		})
	}
}

func TestCorpusTofu(t *testing.T) {
	eachTofuCase(t, func(t *testing.T, engine *tofu.Engine, want tofuExpected, in func(string) string) {
		for _, subset := range []string{
			"before.tfstate plan.json graph.dot apply.jsonl after.tfstate",
			"plan.json apply.jsonl", "plan.json graph.dot apply.jsonl",
			"plan.json apply.jsonl after.tfstate", "before.tfstate apply.jsonl after.tfstate", "before.tfstate apply.jsonl",
			"apply.jsonl after.tfstate", "apply.jsonl", "plan.jsonl apply.jsonl",
		} {
			knowsMoves := strings.Contains(subset, "plan.json ") || strings.Count(subset, "tfstate") == 2
			wantTofuAnswer(t, want, engine.Terms().ID, knowsMoves, existing(in, strings.Fields(subset)...)...)
		}
		all := existing(in, "before.tfstate", "plan.json", "graph.dot", "apply.jsonl", "after.tfstate")
		same(t, "the final state", identities(show(t, in("after.tfstate"))), identities(show(t, all...)))
		stacktail(append([]string{"export"}, all...)...).want(t, 1, "state pull")
	})
}

// recordTofuCase returns the path of a recording that is made from the files of a case.
func recordTofuCase(t *testing.T, engine *tofu.Engine, in func(string) string) string {
	t.Helper()
	var recorded bytes.Buffer
	scrubber, w := engine.NewScrubber(), journal.NewWriter(&recorded)
	must(t, w.WriteHeader(journal.Header{Command: "apply", Engine: engine.Terms().ID}))
	for _, path := range existing(in, "plan.json") {
		plan, err := scrubber.Document([]byte(read(t, path)))
		must(t, err, w.AppendRecord(plan))
	}
	for line := range strings.Lines(read(t, in("apply.jsonl"))) {
		record, _, err := scrubber.Line([]byte(line))
		must(t, err, w.AppendRecord(record))
	}
	for _, path := range existing(in, "graph.dot") {
		must(t, w.AppendRecord(scrubber.Graph([]byte(read(t, path)))))
	}
	return write(t, "run.jsonl", recorded.String())
}

func TestCorpusTofuRecorded(t *testing.T) {
	eachTofuCase(t, func(t *testing.T, engine *tofu.Engine, want tofuExpected, in func(string) string) {
		recorded := recordTofuCase(t, engine, in)
		if strings.Contains(read(t, recorded), "CANARY") {
			t.Error("the recording holds a secret")
		}
		wantTofuAnswer(t, want, engine.Terms().ID, true, recorded)
	})
}

func TestCorpusTofuTextIsRefusedByName(t *testing.T) {
	for _, path := range corpus(t, "tofu/t*/*/text/apply*.txt") {
		stacktail("check", path).want(t, 2, "prints for people", "-json")
	}
}
