package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"stacktail/journal/tofu"
)

func TestRunsHaveNames(t *testing.T) {
	s := newStore(t)
	t.Chdir(t.TempDir())
	stacktail("report").want(t, 2, "no recordings yet")
	ofBlog := s.add(scripted{daysAgo: 1, stack: "blog/prod", script: "export\n" + steps("1 create new=posts")})
	ofShop := s.add(scripted{daysAgo: 2, script: "export\n" + steps("1 create new=cart")})

	for _, command := range []string{"show", "report", "replay"} {
		stacktail(command).want(t, 0, "latest is "+ofBlog, "posts", "not cart")
		stacktail(command, ofShop[:5]).want(t, 0, "cart", "not latest is")
	}
	stacktail(ofShop).want(t, 0, "cart")
	stacktail("latest").want(t, 0, "posts")
	stacktail().want(t, 0, "posts")
	stacktail("export").want(t, 2, "name a run")
	stacktail("abcdef12").want(t, 2, "there is no run or file abcdef12")
	stacktail("__complete", "check", "").want(t, 0, "latest\t", ofShop+"\tshop/dev up", ofBlog)
	stacktail("__complete", "list", "--stack", "").want(t, 0, "blog/prod\nshop/dev")

	s.check(os.WriteFile("Pulumi.yaml", []byte("name: 'shop' # ours\nruntime: go\n"), 0o600))
	s.check(os.Mkdir("inner", 0o700))
	t.Chdir("inner")
	stacktail("report", "latest").want(t, 0, "latest is "+ofShop, "cart")
	stacktail().want(t, 0, "cart")
	s.check(os.WriteFile("latest", []byte(scripted{script: steps("1 create new=local")}.text()), 0o600))
	stacktail("report", "latest").want(t, 0, "local")
	s.check(os.WriteFile("Pulumi.yaml", []byte("name: other\n"), 0o600))
	stacktail("report").want(t, 2, "the project other has no recordings")
}

func TestARunInProgressComesFirst(t *testing.T) {
	s := newStore(t)
	running, file := s.addRunning(scripted{daysAgo: 1, script: "0 @0 prelude\n1 @0 pre create new=slow"})
	s.add(scripted{script: steps("1 create new=quick")})
	if first := listRuns(t)[0]; first.ID != running || first.Result != "running" || first.Changes != "1 running" {
		t.Errorf("%+v", first)
	}
	_, err := file.WriteString(`{"stacktailExit":{"status":1,"result":"failed","ended":1}}` + "\n")
	s.check(err)
	stacktail().want(t, 0, "slow", "not quick")
}

func TestADeploymentNeedsRun(t *testing.T) {
	t.Chdir(t.TempDir())
	for typed, meant := range map[string]string{
		"up --yes": "pulumi up --yes", "pulumi up": "pulumi up", "-- pulumi preview": "pulumi preview",
		"tofu apply -auto-approve": "tofu apply -auto-approve", "terraform": "terraform apply", "plan": "tofu plan",
	} {
		stacktail(strings.Fields(typed)...).want(t, 2, "stacktail run -- "+meant+"\n")
	}
}

func TestList(t *testing.T) {
	s := newStore(t)
	s.check(os.WriteFile(filepath.Join(s.directory, "old.jsonl"), []byte(read(t, recording)), 0o600))
	s.check(os.WriteFile(filepath.Join(s.directory, "notes.jsonl"), []byte("{}\n"), 0o600))
	long := s.add(scripted{
		stack: strings.Repeat("長", 30) + "/prod", header: `,"commit":"0123456789abcdef"`,
		script: steps("90 create new=a"),
	})
	report := decode[listedRun](t, stacktail("report", "--format", "json", recording).stdout)
	got := listRuns(t, "--stack", "shop/dev")[0]
	same(t, "the counts", report.Counts, got.Counts)
	same(t, "the run", fmt.Sprint("pulumi up failed ", report.Seconds),
		fmt.Sprint(got.Engine, " ", got.Command, " ", got.Result, " ", got.Seconds))
	same(t, "the runs of prod", []string{long}, listedIDs(t, "--stack", "prod"))

	for width, texts := range map[int][]string{
		80:  {"/prod", "1m30s", "✖1", "notes.jsonl: not a recording", "not ERROR"},
		200: {"0123456", "db-primary: InvalidInstanceState"},
	} {
		t.Setenv("COLUMNS", fmt.Sprint(width))
		for line := range strings.Lines(stacktail("list").want(t, 0, texts...).stdout) {
			if ansi.StringWidth(strings.TrimSuffix(line, "\n")) > width {
				t.Errorf("a line is wider than %d: %s", width, line)
			}
		}
	}
}

func TestTwoRecordingsOfOneUpdateCountOnce(t *testing.T) {
	s := newStore(t)
	const update = `,"update":"shop/dev/7"`
	whole := s.add(scripted{daysAgo: 2, header: update, script: steps("1 create new=a")})
	partial := s.add(scripted{daysAgo: 1, header: update, lacksAnExit: true, script: steps("1 create new=a")})
	same(t, "the runs", []string{whole}, listedIDs(t))
	same(t, "the changes", []string{"a create succeeded []"}, historyOf(t, "a"))
	stacktail("check").want(t, 0, "latest is "+whole)
	stacktail("show", partial).want(t, 0)
	stacktail("compare", partial).want(t, 2, "no update of the same stack was recorded before")
	stacktail("prune", "--keep", "0").want(t, 0, "Deleted 1 of 1 run")
	same(t, "the runs that are left", nil, listedIDs(t))
}

func historyOf(t *testing.T, args ...string) (lines []string) {
	t.Helper()
	type change struct {
		URN, Op, Status string
		Properties      []string
	}
	out := stacktail(append([]string{"history", "--json"}, args...)...).want(t, 0)
	for _, c := range decode[struct{ Changes []change }](t, out.stdout).Changes {
		lines = append(lines, fmt.Sprintln(c.URN[strings.LastIndex(c.URN, ":")+1:], c.Op, c.Status, c.Properties))
	}
	return each(lines, strings.TrimSpace)
}

func TestHistoryFollowsRenames(t *testing.T) {
	s := newStore(t)
	for i, script := range []string{
		"export\n" + steps("1 create new=uploads,in.size=1", "1 create new=other"),
		"export uploads\n" + steps("0 same old=uploads new=uploads"),
		"export uploads\n" + steps("1 update old=uploads,in.size=1,in.z=a new=uploads,in.size=hunter2,in.z=a"),
		"export uploads\n" + steps("0 same old=uploads new=media,id=uploads-1"),
		"export media\n0 @0 pre delete old=media planning\n1 @0 summary succeeded planning",
		"export media\n" + steps("0 same old=media new=assets,id=media-1", "1 create new=uploads,id=second"),
		"export assets\n0 @0 pre update old=assets,in.a=1 new=assets,in.a=2\n1 @1 failed update old=assets new=assets",
	} {
		s.add(scripted{daysAgo: 20 - i, header: `,"commit":"c0ffee123"`, script: script})
	}
	s.add(scripted{stack: "shop/prod", script: steps("1 create new=media")})
	want := []string{
		"uploads create succeeded []", "uploads update succeeded [size]", "media rename succeeded []",
		"assets rename succeeded []", "assets update failed [a]",
	}
	same(t, "the history of assets", want, historyOf(t, "assets"))
	same(t, "the history of media", want, historyOf(t, "media", "--stack", "dev"))
	same(t, "the number of changes in all stacks", len(want)+1, len(historyOf(t, "media")))
	same(t, "the number of changes of both uploads", len(want)+1, len(historyOf(t, "uploads")))
	stacktail("history", "assets").want(t, 0, "renamed from uploads", "updated: size", "c0ffee1", "not hunter2")
	stacktail("history", "sets").want(t, 1, `no resource named "sets"`)
}

func TestCompare(t *testing.T) {
	s := newStore(t)
	quick := steps("5 update old=a new=a", "9 update old=b new=b", "2 create new=c")
	before := s.add(scripted{daysAgo: 3, script: quick})
	s.add(scripted{daysAgo: 2, stack: "shop/prod", script: steps("1 create new=a")})
	s.add(scripted{daysAgo: 2, script: "0 @0 pre create new=a planning\n1 @0 summary succeeded planning"})
	s.add(scripted{daysAgo: 1, script: steps("6 update old=a new=a", "40 update old=b new=moved,id=b-1")})
	type pair struct {
		URN     string
		Seconds []*float64
	}
	got := decode[struct {
		Seconds    []float64
		Operations []pair
	}](t, stacktail("compare", "--json").want(t, 0, before).stdout)
	same(t, "the lengths", []float64{16, 46}, got.Seconds)
	for i := range got.Operations {
		got.Operations[i].URN = got.Operations[i].URN[strings.LastIndex(got.Operations[i].URN, ":")+1:]
	}
	same(t, "the steps", []pair{
		{"moved", []*float64{new(9.0), new(40.0)}},
		{"c", []*float64{new(2.0), nil}},
		{"a", []*float64{new(5.0), new(6.0)}},
	}, got.Operations)
	stacktail("compare").want(t, 0, "B took 30s longer than A", "+31s")
	stacktail("compare", before, recording).want(t, 0, "Steps with another outcome", "db-primary")
}

func TestCompareTellsLongNamesApartAndListsWhatNeverStarted(t *testing.T) {
	const ending = "-production-eu-west-1-dead-letter-queue"
	const acme, globex = "acme" + ending, "globex" + ending
	s := newStore(t)
	s.add(scripted{daysAgo: 2, script: `0 @0 pre create new=web planning
		1 @0 summary succeeded planning
		2 @0 end
		0 @1 prelude
		1 @2 pre create new=db
		2 @3 summary failed`})
	s.add(scripted{daysAgo: 1, script: steps("1 create new=web", "5 create new="+acme, "5 create new="+globex)})
	stacktail("compare").want(t, 0, "never started", acme, globex)
	stacktail("list").want(t, 0, "!1")
}

func TestFailOn(t *testing.T) {
	planned := func(lines ...string) string {
		text := "export a b\n"
		for i, line := range lines {
			text += fmt.Sprintf("%d @0 pre %s planning\n%d @0 done %[2]s planning\n", 2*i, line, 2*i+1)
		}
		return scripted{script: text + fmt.Sprintf("%d @0 summary succeeded planning", 2*len(lines))}.text()
	}
	retained := strings.ReplaceAll(planned("delete old=a"), `"custom":true`, `"custom":true,"retainOnDelete":true`)
	for text, tripped := range map[string]string{
		planned("delete old=a"): "delete",
		planned("create-replacement old=a new=a", "delete-replaced old=a"): "replace",
		planned("refresh old=a"):       "drift",
		planned("update old=a new=a"):  "",
		planned("refresh old=a new=a"): "",
		retained:                       "",
	} {
		path := write(t, "preview.jsonl", text)
		stacktail("check", path).want(t, 0)
		for _, gate := range []string{"delete", "replace", "drift"} {
			if out := stacktail("check", path, "--fail-on", gate); gate == tripped {
				out.want(t, 1, "error fail-on-"+gate, "a (cloud:index:Thing)", "1 error")
			} else {
				out.want(t, 0)
			}
		}
	}
	stacktail("check", recording, "--fail-on", "delete,replace", "--json").
		want(t, 1, `"fail-on-replace"`, "not fail-on-d")
	stacktail("check", recording, "--fail-on", "deletes").want(t, 2, "choose from delete, replace and drift")
}

func TestPrune(t *testing.T) {
	s := newStore(t)
	run := steps("1 create new=a")
	running, _ := s.addRunning(scripted{daysAgo: 50, script: run})
	oldest := s.add(scripted{daysAgo: 40, script: run})
	ofProd := s.add(scripted{daysAgo: 30, stack: "shop/prod", script: run})
	older, newest := s.add(scripted{daysAgo: 9, script: run}), s.add(scripted{daysAgo: 1, script: run})
	others := map[string]string{
		"notes.jsonl": "{}\n", "newer.jsonl": `{"stacktail":{"version":99}}`, "copy.txt": scripted{}.text(),
	}
	for name, text := range others {
		s.check(os.WriteFile(filepath.Join(s.directory, name), []byte(text), 0o600))
	}
	for _, flags := range []string{"", "--keep -1", "--older-than 5", "--older-than -1d", "--older-than 1e30w"} {
		stacktail(strings.Fields("prune "+flags)...).want(t, 2)
	}
	stacktail("prune", "--keep", "0", "--dry-run").want(t, 0, "Would delete 4 of 5", oldest, "not "+running)
	stacktail("prune", "--keep", "1", "--older-than", "2w").want(t, 0, "Deleted 1 of 5")
	same(t, "the runs", []string{running, ofProd, older, newest}, listedIDs(t))
	stacktail("prune", "--keep", "1").want(t, 0, older)
	stacktail("prune", "--older-than", "48h").want(t, 0, ofProd)
	same(t, "the runs", []string{running, newest}, listedIDs(t))
	for name, text := range others {
		same(t, name, text, read(t, s.directory, name))
	}
	cards, _ := os.ReadDir(filepath.Join(s.directory, "index"))
	same(t, "the number of cards", 1, len(cards))
}

func TestTheIndexIsOnlyACache(t *testing.T) {
	s := newStore(t)
	for i := range 8 {
		step := fmt.Sprintf("1 update old=a,in.key%d=1 new=a,in.key%[1]d=hunter2", i)
		s.add(scripted{daysAgo: i, script: steps(step)})
	}
	answers := func() string { return stacktail("list", "--json").stdout + stacktail("history", "a", "--json").stdout }
	var atOnce sync.WaitGroup
	concurrent := make([]string, 4)
	for i := range concurrent {
		atOnce.Go(func() { concurrent[i] = answers() })
	}
	atOnce.Wait()
	want, index := answers(), filepath.Join(s.directory, "index")
	same(t, "the answers from several at once", []string{want, want, want, want}, concurrent)

	cards, _ := filepath.Glob(filepath.Join(index, "*"))
	same(t, "the number of cards", 8, len(cards))
	sound := read(t, cards[0])
	info, _ := os.Stat(cards[0])
	if runtime.GOOS != "windows" && info.Mode() != 0o600 || strings.Contains(sound, "hunter2") {
		t.Errorf("a card is not private: %v %s", info.Mode(), sound)
	}
	for _, damaged := range []string{
		"", "\x00\xff", sound[:len(sound)-9], read(t, cards[1]),
		strings.ReplaceAll(sound, `"updated":1`, `"updated":7`), strings.ReplaceAll(sound, `["key`, `["pin`),
	} {
		s.check(os.WriteFile(cards[0], []byte(damaged), 0o600))
		same(t, "the answers from a damaged card", want, answers())
		same(t, "the repaired card", sound, read(t, cards[0]))
	}

	changed := listRuns(t)[0].File
	s.check(os.WriteFile(changed, []byte(strings.ReplaceAll(read(t, changed), "key7", "key9")), 0o600))
	s.check(os.Chtimes(changed, time.Time{}, time.Now().Add(time.Hour)))
	want = strings.ReplaceAll(want, "key7", "key9")
	same(t, "the answers after a recording changed", want, answers())

	s.check(os.RemoveAll(index))
	s.check(os.WriteFile(index, nil, 0o600))
	same(t, "the answers with no place for an index", want, answers())
}

func TestCorpusGatesAgreeWithTheCounts(t *testing.T) {
	agree := func(t *testing.T, path string) {
		report := decode[listedRun](t, stacktail("report", "--format", "json", path).stdout)
		tripped := map[string]int{}
		checked := stacktail("check", "--json", "--fail-on=delete,replace,drift", path)
		for _, f := range decode[shown](t, checked.stdout).Findings {
			tripped[strings.TrimPrefix(f.Code, "fail-on-")]++
		}
		for gate, count := range map[string]int{
			"delete": report.Counts["deleted"], "replace": report.Counts["replaced"],
			"drift": report.Counts["drifted"] + report.Counts["gone"],
		} {
			// A run that went wrong also trips on what it only tried.
			if count > 0 && tripped[gate] == 0 || count == 0 && tripped[gate] > 0 && report.Result == "succeeded" {
				t.Errorf("%s has a count of %d, and tripped %d times", gate, count, tripped[gate])
			}
		}
	}
	eachCase(t, "runs/*", func(t *testing.T, in func(string) string) { agree(t, in("recording.jsonl")) })
	eachTofuCase(t, func(t *testing.T, engine *tofu.Engine, _ tofuExpected, in func(string) string) {
		agree(t, recordTofuCase(t, engine, in))
		for _, plan := range existing(in, "plan.json") {
			agree(t, plan)
		}
	})
}
