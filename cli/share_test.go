package cli_test

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"stacktail/journal"
	"stacktail/journal/entry"
	"stacktail/journal/journaltest"
	"stacktail/journal/property"
	"stacktail/journal/tofu"
	"stacktail/replay/live"
	"stacktail/runs"
)

// share returns the path of the copy, once it has been seen to tell the same story as the original.
func share(t *testing.T, original string) string {
	t.Helper()
	shared := filepath.Join(t.TempDir(), "shared.jsonl")
	stacktail("share", original, "-o", shared).want(t, 0, "It still holds")
	same(t, "the report", storyOf(t, original), storyOf(t, shared))
	same(t, "the changed properties", changedPaths(t, original), changedPaths(t, shared))
	stacktail("export", shared, "--force").want(t, 1, "shared copy", "not resources")
	stacktail("export", shared, "--at", "0").want(t, 1, "shared copy")
	if listing, err := runs.Describe(shared); err != nil || !listing.Shared {
		t.Errorf("the header is %+v (%v)", listing.Header, err)
	}
	return shared
}

type story struct {
	Result                                                   string
	Seconds                                                  float64
	Counts                                                   map[string]int
	Failed, NeverStarted, LeftBehind, Retained, CriticalPath []string
	Operations                                               []struct {
		URN, Op, Status string
		Seconds         float64
		Forced, Blocks  []string
	}
	Findings []struct{ Code, URN string }
}

func storyOf(t *testing.T, path string) story {
	t.Helper()
	return decode[story](t, stacktail("report", path, "--format", "json").want(t, 0).stdout)
}

// changedPaths lists, for each step, the inputs and the outputs that it changes.
func changedPaths(t *testing.T, path string) (steps [][]string) {
	t.Helper()
	spool := new(journal.Spool)
	defer spool.Close()
	h, err := live.Load(spool, journal.Input{Name: path, Reader: strings.NewReader(read(t, path))})
	if err != nil {
		t.Fatal(err)
	}
	for _, epoch := range h.Epochs() {
		for _, op := range h.At(epoch.End).Operations() {
			c, err := entry.Compare(op.Before, op.After)
			if err != nil {
				t.Fatal(err)
			}
			view := c.View(property.Options{})
			steps = append(steps, view.ChangedPaths(c.OldInputs, c.NewInputs))
			steps = append(steps, view.ChangedPaths(c.OldOutputs, c.NewOutputs))
		}
	}
	return steps
}

func TestASharedCopyHasNoValues(t *testing.T) {
	const secret = `{"4dabf18193072939515e22adb298388d":"1b47061264138c4ac30d75fd1eb44270",`
	const before = "in.size=CANARY-small,in.deep=DEEP1,in.same=CANARY3"
	const after = "in.size=CANARY-large,in.deep=DEEP2,in.same=CANARY3,in.key=PLAIN"
	text := scripted{script: `
		export db,id=CANARY-id,in.size=CANARY-small,in.key=CIPHER
		0 @0 prelude
		1 @0 info db it will be CANARY-large, and CANARY-plain<{%reset%}>text opens it
		2 @0 pre update old=db,id=CANARY-id,` + before + ` new=db,` + after + `
		3 @4 error db CANARY-id refused password=CANARY4x9 as it is busy
		4 @4 failed update old=db,id=CANARY-id new=db,in.size=CANARY-large
		| {"sequence":5,"timestamp":1800000004,"futureEvent":{"message":"CANARY5"},"note":"CANARY6"}
		| {"torn":"CANARY7
		| CANARY8 in plain text
		6 @5 summary failed
		export db,id=CANARY-id,in.size=CANARY-small,in.key=CIPHER`}.text()
	text = strings.NewReplacer(
		`"CIPHER"`, secret+`"ciphertext":"v1:CANARY9"}`, `"PLAIN"`, secret+`"plaintext":"\"CANARY-plaintext\""}`,
		`"DEEP1"`, `{"ports":[80,424242],"on":true}`, `"DEEP2"`, `{"ports":[80,434343],"on":true}`,
		`"inputs":`, `"outputs":{"url":"CANARY10"},"importID":"CANARY11","sourcePosition":"CANARY12","inputs":`,
		`"deployment":{`, `"deployment":{"secrets_providers":{"type":"passphrase","state":{"salt":"CANARY13"}},`,
		`"config":{}`, `"config":{"shop:token":"CANARY14"}`, `"ended":`, `"error":"CANARY-large is bad","ended":`,
	).Replace(text)
	original := write(t, "run.jsonl", text)
	shared := share(t, original)
	outcome{stdout: read(t, shared)}.want(t, 0,
		"not CANARY", "not 424242", "not 434343", "not ciphertext", "not passphrase", "not secrets_providers")
	stacktail("report", shared).want(t, 0, "as it is busy", "size:", "ports", "not same:")

	stacktail("share", original, "-o", original).want(t, 2, "is an input")
	stacktail("share", original).want(t, 2, "-o FILE")
	stacktail("share", shared, "-o", original).want(t, 2, "is a recording")
	stacktail("share", script(t, soundRun), "-o", shared).want(t, 2, "share takes what")
	share(t, shared)
	share(t, write(t, "journal.jsonl", scripted{script: soundRun}.text()))
	share(t, recording)
}

func TestASharedCopyIsNotOneOfTheUsersRuns(t *testing.T) {
	s := newStore(t)
	own := s.add(scripted{daysAgo: 2, script: steps("1 create new=a")})
	s.add(scripted{daysAgo: 1, header: `,"shared":true`, script: steps("1 create new=a")})
	stacktail("check").want(t, 0, "latest is "+own)
	same(t, "the changes", 1, len(historyOf(t, "a")))
	stacktail("prune", "--keep", "1").want(t, 0, "Deleted 0")
}

var valueStandIn = regexp.MustCompile(
	`^(|\[(value|id) \d+]|\[secret]|yes|1b47061264138c4ac30d75fd1eb44270|04da6b54-.*|stacktail:.*)$`)

// wantOnlyStandIns looks at every value under the members that hold properties.
func wantOnlyStandIns(t *testing.T, value any, inProperties bool) {
	t.Helper()
	switch v := value.(type) {
	case map[string]any:
		for key, item := range v {
			holds := slices.Contains([]string{"inputs", "before", "after", "value", "id", "id_value"}, key) ||
				key == "values" && v["address"] != nil || key == "outputs" && v["urn"] != nil
			if key != "standIn" && key != "after_unknown" {
				wantOnlyStandIns(t, item, inProperties || holds)
			}
		}
	case []any:
		for _, item := range v {
			wantOnlyStandIns(t, item, inProperties)
		}
	case nil:
	default:
		if text, isText := v.(string); inProperties && (!isText || !valueStandIn.MatchString(text)) {
			t.Errorf("the value %v was kept", v)
		}
	}
}

func wantCleanCopy(t *testing.T, original string) {
	t.Helper()
	for line := range strings.Lines(read(t, share(t, original))) {
		var record any
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			t.Fatal(err)
		}
		wantOnlyStandIns(t, record, false)
	}
}

func TestCorpusShared(t *testing.T) {
	eachCase(t, "runs/*", func(t *testing.T, in func(string) string) { wantCleanCopy(t, in("recording.jsonl")) })
	eachTofuCase(t, func(t *testing.T, engine *tofu.Engine, _ tofuExpected, in func(string) string) {
		wantCleanCopy(t, recordTofuCase(t, engine, in))
	})
}

func TestASharedCopyOfChangesBetweenStates(t *testing.T) {
	change := func(description, state string) string {
		export := journaltest.Compile("export " + state)
		return "| " + strings.Replace(export, "{", `{"stacktailChange":`+description+",", 1)
	}
	text := scripted{header: `,"resolution":1000`, script: "export a,in.size=CANARY1 b\n" +
		change(`{"time":1800000000000}`, "a,in.size=CANARY2 creating:c,in.size=CANARY3") +
		change(`{"time":1800000009000,"gone":["`+journaltest.URN("b")+`"],"result":"succeeded"}`, "c,in.size=CANARY3") +
		"export a,in.size=CANARY2 c,in.size=CANARY3"}.text()
	shared := share(t, write(t, "attached.jsonl", text))
	outcome{stdout: read(t, shared)}.want(t, 0, "not CANARY")
	stacktail("report", shared).want(t, 0, "1 deleted", "1 created", "1 updated", "size:")
}

func TestARecordingIsSharedAlikeHoweverItWasSaved(t *testing.T) {
	saved := write(t, "saved.jsonl", "\ufeff"+strings.ReplaceAll(read(t, recording), "\n", "\r\n"))
	clean := stacktail("share", recording, "-o", "-").want(t, 0, `"shared":true`)
	same(t, "the copy", clean.stdout, stacktail("share", saved, "-o", "-").stdout)
}
