package cli_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

const corpusVariable = "STACKTAIL_CORPUS"

func corpus(t *testing.T, pattern string) []string {
	t.Helper()
	root := os.Getenv(corpusVariable)
	if root == "" {
		t.Skipf("%s does not name the corpus of real recordings", corpusVariable)
	}
	paths, err := filepath.Glob(filepath.Join(root, pattern))
	if err != nil || len(paths) == 0 {
		t.Fatalf("nothing matches %s in %s (%v)", pattern, root, err)
	}
	return paths
}

func eachCase(t *testing.T, pattern string, test func(t *testing.T, in func(name string) string)) {
	t.Helper()
	for _, dir := range corpus(t, pattern) {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			t.Parallel()
			test(t, func(name string) string { return filepath.Join(dir, name) })
		})
	}
}

func same[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := gocmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

type object = map[string]any

// withoutEmpties makes missing, null and empty collections the same.
func withoutEmpties(value any) any {
	switch v := value.(type) {
	case object:
		for key, item := range v {
			v[key] = withoutEmpties(item)
		}
		maps.DeleteFunc(v, func(_ string, item any) bool { return item == nil })
		if len(v) == 0 {
			return nil
		}
	case []any:
		for i, item := range v {
			v[i] = withoutEmpties(item)
		}
		if len(v) == 0 {
			return nil
		}
	}
	return value
}

// answer is an export without what is not part of the answer: the manifest and
// the order of pending operations.
func answer(t *testing.T, export string) (whole, deployment object) {
	t.Helper()
	whole = decode[object](t, export)
	deployment, _ = whole["deployment"].(object)
	delete(deployment, "manifest")
	withoutEmpties(whole)
	pending, _ := deployment["pending_operations"].([]any)
	slices.SortFunc(pending, func(a, b any) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	return whole, deployment
}

// exported forces the export only if the state breaks Pulumi's rules.
func exported(t *testing.T, files ...string) string {
	t.Helper()
	args := append([]string{"export"}, files...)
	if show(t, files...).Integrity != "" {
		args = append(args, "--force")
	}
	out := stacktail(args...)
	if out.status != 0 {
		t.Fatalf("export: status %d: %s", out.status, out.stderr)
	}
	return out.stdout
}

func noFalseAlarm(t *testing.T, files ...string) {
	t.Helper()
	for _, f := range show(t, files...).alarms() {
		if f.Code != "pending-operation" || !strings.Contains(f.Message, "earlier run") {
			t.Errorf("healthy run %s raised %s: %s", filepath.Base(files[len(files)-1]), f.Code, f.Message)
		}
	}
}

func healthy(t *testing.T, in func(string) string) bool {
	t.Helper()
	return decode[struct{ Error string }](t, read(t, in("meta.json"))).Error == ""
}

func TestCorpusEngine(t *testing.T) {
	eachCase(t, "engine/*", func(t *testing.T, in func(string) string) {
		files := []string{in("base.json"), in("journal.jsonl")}
		want, _ := answer(t, read(t, in("expected.json")))
		got, _ := answer(t, exported(t, files...))
		same(t, "export", want, got)

		for line := range strings.Lines(read(t, in("prefixes.jsonl"))) {
			var want struct {
				shown
				N int
			}
			if err := json.Unmarshal([]byte(line), &want); err != nil {
				t.Fatal(err)
			}
			got := show(t, append(files, "--at", strconv.Itoa(want.N))...)
			for i := range got.Resources {
				got.Resources[i].Aliases, got.Resources[i].Requires = nil, nil
			}
			for _, pending := range [][]shownPending{want.Pending, got.Pending} {
				slices.SortFunc(pending, func(a, b shownPending) int { return cmp.Compare(a.Type+a.URN, b.Type+b.URN) })
			}
			same(t, fmt.Sprint("resources at ", want.N), want.Resources, got.Resources)
			same(t, fmt.Sprint("pending at ", want.N), want.Pending, got.Pending)
			same(t, fmt.Sprint("integrity at ", want.N, ": ", got.Integrity), want.Integrity != "", got.Integrity != "")
		}
		if healthy(t, in) {
			noFalseAlarm(t, files...)
			noFalseAlarm(t, in("base.json"), in("events.jsonl"))
			noFalseAlarm(t, in("base.json"), in("events.jsonl"), in("expected.json"))
		}
	})
}

func TestCorpusDraft(t *testing.T) {
	eachCase(t, "draft/*", func(t *testing.T, in func(string) string) {
		files := []string{in("base.json"), in("journal.jsonl")}
		_, want := answer(t, read(t, in("expected.json")))
		_, got := answer(t, exported(t, files...))
		same(t, "resources", want["resources"], got["resources"])
		same(t, "pending operations", want["pending_operations"], got["pending_operations"])
		if healthy(t, in) {
			noFalseAlarm(t, files...)
		}
	})
}

func identities(s shown) []string {
	var list []string
	for _, r := range s.Resources {
		list = append(list, fmt.Sprint(r.URN, " ", r.ID, " ", r.Delete))
	}
	slices.Sort(list)
	return list
}

func TestCorpusCLI(t *testing.T) {
	eachCase(t, "cli/*", func(t *testing.T, in func(string) string) {
		events := show(t, in("base.json"), in("events.jsonl"))
		same(t, "resources from events", identities(show(t, in("final.json"))), identities(events))
		succeeded := strings.Contains(read(t, in("events.jsonl")), `"result":"succeeded"`)
		if succeeded {
			noFalseAlarm(t, in("base.json"), in("events.jsonl"))
			noFalseAlarm(t, in("base.json"), in("events.jsonl"), in("final.json"))
			noFalseAlarm(t, in("events.jsonl"))
		}
		_, want := answer(t, read(t, in("final.json")))
		for _, journal := range []string{in("journal.jsonl"), in("batches.jsonl")} {
			if _, err := os.Stat(journal); err != nil {
				continue
			}
			_, got := answer(t, exported(t, in("base.json"), journal))
			same(t, "resources from "+journal, want["resources"], got["resources"])
			if succeeded {
				noFalseAlarm(t, in("base.json"), journal)
			}
		}
	})
}

func TestCorpusDisplay(t *testing.T) {
	for _, path := range corpus(t, "display/*") {
		s := show(t, path)
		if text := stacktail("show", path).stdout; s.Epochs != 1 || strings.Contains(text, "no resources") {
			t.Errorf("%s: %d epochs:\n%s", path, s.Epochs, text)
		}
		for _, f := range s.alarms() {
			if f.Code != "operation-failed" && f.Code != "pending-operation" && f.Code != "not-recreated" {
				t.Errorf("%s: %s: %s", path, f.Code, f.Message)
			}
		}
	}
}

func TestCorpusRequirementsAndChains(t *testing.T) {
	for _, format := range []string{"journal.jsonl", "events.jsonl"} {
		runs := func(numbers ...string) (files []string) {
			for _, number := range numbers {
				dir := corpus(t, "cli/"+number+"-*")[0]
				files = append(files, filepath.Join(dir, "base.json"), filepath.Join(dir, format))
			}
			return files
		}
		groups := func(s shown) (uncertain []bool) {
			for _, e := range s.named(t, "db-primary").Requires {
				if strings.HasSuffix(e.URN, "::db-sg") {
					uncertain = append(uncertain, e.Uncertain)
				}
			}
			return uncertain
		}
		same(t, format+" after the failure", []bool{true, true}, groups(show(t, runs("07")...)))
		same(t, format+" in the next base", []bool{true, true}, groups(show(t, append(runs("07", "08"), "--at", "0")...)))
		same(t, format+" after the follow-up", []bool{false}, groups(show(t, runs("07", "08")...)))

		var names []string
		for _, urn := range show(t, runs("05", "06")...).named(t, "customer-media").Aliases {
			names = append(names, urn[strings.LastIndex(urn, ":")+1:])
		}
		same(t, format+" former names", []string{"uploads", "media"}, names)
	}
}

func TestCorpusPostMortem(t *testing.T) {
	dir := corpus(t, "cli/16-*")[0]
	args := []string{"report", "--format", "json"}
	for _, name := range []string{"base.json", "preview.jsonl", "events.jsonl", "final.json"} {
		args = append(args, filepath.Join(dir, name))
	}
	got := decode[struct {
		Result                     string
		NeverStarted, CriticalPath []string
	}](t, stacktail(args...).stdout)
	same(t, "result", "failed", got.Result)
	same(t, "never started", 14, len(got.NeverStarted))
	if !slices.ContainsFunc(got.CriticalPath, func(urn string) bool { return strings.HasSuffix(urn, "::tenant-042-db") }) {
		t.Errorf("the slow database is not on the critical path %v", got.CriticalPath)
	}
}
