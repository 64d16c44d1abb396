package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"stacktail/journal/journaltest"
)

func script(t *testing.T, text string) string {
	t.Helper()
	return write(t, "run.jsonl", journaltest.Compile(text))
}

func (o outcome) want(t *testing.T, status int, texts ...string) outcome {
	t.Helper()
	for _, text := range texts {
		unwanted, absent := strings.CutPrefix(text, "not ")
		if strings.Contains(o.stdout+o.stderr, unwanted) == absent {
			t.Errorf("the output should hold %q:\n%s%s", text, o.stdout, o.stderr)
		}
	}
	if o.status != status {
		t.Errorf("the status is %d, and should be %d:\n%s%s", o.status, status, o.stdout, o.stderr)
	}
	return o
}

const (
	soundRun  = "export a b,needs=a\n1 begin 1 updating a\n2 success 1 a removeOld=0"
	recording = "../testdata/recordings/version-1.jsonl"
)

func TestUnusableInputAndUsage(t *testing.T) {
	good, noise, empty := script(t, soundRun), write(t, "notes.txt", "hello\nworld\n"), write(t, "empty.json", "")
	for _, command := range []string{"show", "check", "export", "report", "replay"} {
		stacktail(command, good, noise).want(t, 2, "notes.txt: not a Pulumi journal")
		stacktail(command, empty).want(t, 2, "empty.json: holds no records")
		stacktail(command, "absent.json").want(t, 2, "absent.json: ")
		stacktail(command, t.TempDir()).want(t, 2, "is a directory")
	}
	if err := os.Chtimes(noise, time.Time{}, time.Now().Add(-time.Hour)); err != nil {
		t.Fatal(err)
	}
	stacktail(noise).want(t, 2, "notes.txt: not a Pulumi journal")
	stacktail("shwo", good).want(t, 2, "did you mean show?")
	stacktail("replay", good, "--at", "9").want(t, 2, "has no entry 9")
	stacktail("show", good, "--epoch", "3").want(t, 2, "there is no epoch 3")
	stacktail("report", good, "--format", "pdf").want(t, 2, "markdown, json or trace")
	stacktail("demo", "--theme", "solar").want(t, 2, "high-contrast")
	stacktail("run", "--", "pulumi", "login").want(t, 2, "only up, preview")
	stacktail("record", "--", "no-such-program", "up").want(t, 2, "cannot run no-such-program")
}

func TestCheckFailsOnlyAboveInfo(t *testing.T) {
	stacktail("check", script(t, soundRun+"\n2 success 1 a removeOld=0")).want(t, 0, "info resend")
	stacktail("check", script(t, "1 begin 1\n"+`| { "version": 1, "sequenceID": 1, "kind": 0, "operationID": 1 }`)).want(
		t, 0, "info resend")
	stacktail("check", script(t, soundRun+"\n4 begin 2")).want(t, 1, "warning sequence-gap")
	stacktail("check", "--json", script(t, soundRun)).want(t, 0, `"findings": []`)
}

func TestExportRefusesWhatAnImportCouldRuin(t *testing.T) {
	for reason, text := range map[string]string{
		"sequence-gap": soundRun + "\n4 begin 2", "bad-record": soundRun + "\n| {torn", "unknown-record": soundRun + "\n3 levitate",
		"bad-reference": soundRun + "\n3 success 2 removeOld=9", "missing-base": "1 success 1 a removeOld=0", "integrity": "export a b,needs=a\n1 success 1 removeOld=0",
	} {
		path := script(t, text)
		if out := stacktail("export", path).want(t, 1, reason); out.stdout != "" {
			t.Errorf("%s: a state was printed", reason)
		}
		stacktail("export", path, "--force").want(t, 0, reason, `"resources"`)
	}
	stacktail("export", script(t, "export other b\n1 success 1 a removeOld=0")).want(t, 1,
		"is about a, but names the place in the base where other is")
	stacktail("export", script(t, "export a\n0 @0 end\n"+`| {"version":5,"deployment":{"resources":[]}}`)).want(t, 1,
		"state version 5")
	stacktail("export", "--force", script(t, "export a\n0 @0 pre create new=b\n1 @0 done create new=b")).want(t, 1,
		"only from events")
	stacktail("export", script(t, soundRun+"\n3 begin 2 creating c")).want(t, 0, "will drop this pending operation: creating")
}

func TestExportKeepsWhatItDoesNotUnderstand(t *testing.T) {
	const odd = `"future":{"n":12345678901234567890.10e+2,"s":{"4dabf18193072939515e22adb298388d":"1b47061264138c4ac30d75fd1eb44270","ciphertext":"v1:abc"}},`
	text := journaltest.Compile("export a b,needs=a\n1 success 1 c,alias=a removeOld=0")
	text = strings.NewReplacer(
		`"inputs"`,
		odd+`"inputs"`,
		`"resources"`,
		`"inner":1,"resources"`,
		`"deployment"`,
		`"outer":2,"deployment"`,
	).Replace(text)
	out := stacktail("export", write(t, "run.jsonl", text)).want(t, 0, `"inner": 1`, `"outer": 2`, "not ::a\"")
	if strings.Count(out.stdout, "12345678901234567890.10e+2") != 2 || strings.Count(out.stdout, "v1:abc") != 2 {
		t.Error(out.stdout)
	}
}

func TestExportToAFile(t *testing.T) {
	input := script(t, soundRun)
	link, output := input+".link", write(t, "state.json", "earlier")
	if err := os.Link(input, link); err != nil {
		t.Fatal(err)
	}
	stacktail("export", input, "-o", link).want(t, 2, "is an input")
	stacktail("export", script(t, soundRun+"\n4 begin 2"), "-o", output).want(t, 1)
	if got := read(t, output); got != "earlier" {
		t.Errorf("a refusal left %q", got)
	}
	stacktail("export", input, "-o", output).want(t, 0)
	files, _ := os.ReadDir(filepath.Dir(output))
	info, _ := os.Stat(output)
	if read(t, output) != stacktail("export", input).stdout || info.Mode().Perm() != 0o600 ||
		len(files) != 1 {
		t.Errorf("mode %v, files %v", info.Mode(), files)
	}
}

func TestNoOutputButExportHasSecretsOrEscapes(t *testing.T) {
	text := journaltest.Compile(`
		export dbX,in.key=SECRET,id=hunter2
		0 @0 pre update old=dbX,in.key=hunter2 new=dbX,in.key=SECRET,in.password=t0ken
		1 @1 error dbX hunter2 was refused X, and so were echoed1 and echoed2
		2 @1 failed update old=dbX,in.was=SECRET new=dbX,in.was=echoed1,in.password=echoed2
		3 @1 pre update old=aX,in.key=hunter2 new=aX,in.key=SECRET,in.password=t0ken,in.X=X
		4 @2 done update old=aX,in.key=hunter2 new=aX,in.key=SECRET,in.password=t0ken,in.X=X
		| {"torn": "hunter2`)
	path := write(t, "run.jsonl", strings.NewReplacer(
		`"SECRET"`, `{"4dabf18193072939515e22adb298388d":"1b47061264138c4ac30d75fd1eb44270","plaintext":"\"hunter2\""}`,
		"X", `\u001b[2J\u009b\n# <b>|`+"```",
	).Replace(text))
	for _, args := range []string{"show", "show --json", "check", "check --json", "report", "report --format json", "report --format trace", "replay"} {
		out := stacktail(append(strings.Fields(args), path)...)
		out.want(t, out.status, "was refused", "not hunter2", "not t0ken", "not echoed", "not \x1b", "not \u009b")
	}
	fence := ""
	for line := range strings.Lines(stacktail("report", path).stdout) {
		switch run := line[:len(line)-len(strings.TrimLeft(line, "`"))]; {
		case fence == "" && len(run) >= 3 && !strings.Contains(line[len(run):], "`"):
			fence = run
		case fence != "" && len(run) >= len(fence) && line == run+"\n":
			fence = ""
		case fence == "" && strings.HasPrefix(line, "# <b>"):
			t.Errorf("text became markup: %q", line)
		}
	}
}

func TestReport(t *testing.T) {
	stacktail("report", recording).want(t, 0, "failed after", "**updating failed**", "Never started (2)",
		"`db-sg` has an old copy", "Critical path", "`media → customer-media`")
	got := decode[struct {
		Result                                 string
		CriticalPath, NeverStarted, LeftBehind []string
	}](t, stacktail("report", recording, "--format", "json").stdout)
	if got.Result != "failed" || !strings.HasSuffix(got.CriticalPath[0], "::search-domain") || len(got.NeverStarted) != 2 ||
		len(got.LeftBehind) != 1 {
		t.Errorf("%+v", got)
	}
	stacktail("report", script(t, soundRun), "--format", "json").want(t, 0, `"result": null`, `"seconds": null`)
	stacktail("report", recording, "--format", "trace").want(t, 0, `"traceEvents"`, `"ph": "X"`)

	var large strings.Builder
	for i := 1; i <= 2000; i++ {
		fmt.Fprintf(&large, "%d begin %d creating r%d\n%d %s %d r%d\n", 2*i-1, i, i, 2*i,
			[]string{"success", "failure"}[i%2], i, i)
	}
	if out := stacktail("report", script(t, large.String())); len(out.stdout) > 1<<20 {
		t.Errorf("the report of a large stack has %d bytes", len(out.stdout))
	}
}

func TestFollowingWithoutATerminalEndsWithTheRun(t *testing.T) {
	stacktail(recording).want(t, 0, "db-sg (cloud:network:Firewall): creating the replacement", "updating failed after",
		"shop/dev update failed after")
	stacktail("demo", "--speed", "1000").want(t, 0, "warning sequence-gap", "warning epoch-reset",
		"uploads → media → customer-media", "update failed")
}

// The file is as its release wrote it, and must never be changed.
func TestARecordingOfVersion1Opens(t *testing.T) {
	if shown := show(t, recording); shown.Epochs != 2 || len(shown.Resources) != 26 || len(shown.alarms()) != 1 {
		t.Errorf("%d epochs, %d resources, findings %v", shown.Epochs, len(shown.Resources), shown.Findings)
	}
	stacktail("export", recording, "--at", "0").want(t, 0, `::media"`)
	stacktail("export", recording).want(t, 0, `::customer-media"`)
	stacktail("export", recording, "--at", "20").want(t, 1, "only from events")

	text, path := read(t, recording), filepath.Join(t.TempDir(), "cut.jsonl")
	for cut := 1; cut < len(text); cut += 1 + min(cut, len(text)-cut)/20 {
		if err := os.WriteFile(path, []byte(text[:cut]), 0o600); err != nil {
			t.Fatal(err)
		}
		if out := stacktail("show", path); out.status != 0 {
			t.Fatalf("cut at byte %d: %s", cut, out.stderr)
		}
	}
}
