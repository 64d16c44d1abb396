//go:build unix

package attach_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"stacktail/runs"
)

func TestNoEventIsLostOrRepeated(t *testing.T) {
	const dropped = `!1 {"error":{"message":"reading response body: unexpected EOF"}}`
	first, grown, last := page(`"1"`, "A", "b"), page(`"1"`, "d", "e"), page("null", "C")
	for name, c := range map[string]struct {
		want  string
		pages []string
	}{
		"failures":               {"AbC", []string{apiError(1, 429), first, dropped, apiError(1, 503), last}},
		"garbled replies":        {"AbC", []string{"{", first, "{}", last}},
		"empty pages":            {"AbC", []string{page(`"0"`), first, page(`"1"`), page(`"1"`), last}},
		"a page again":           {"AbC", []string{first, first, last}},
		"again with a new token": {"AbC", []string{first, page(`"2"`, "A", "b"), last}},
		"an older page":          {"AbdC", []string{first, page(`"2"`, "d"), first, last}},
		"a page that grows":      {"AbdeC", []string{first, page(`"1"`, "d"), grown, page("null", "d", "e", "C")}},
		"one message twice":      {"AbbC", []string{first, page(`"2"`, "b"), last}},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			b.answer("events", c.pages...)
			got := ""
			for _, match := range regexp.MustCompile(`<(\w)>`).FindAllStringSubmatch(b.attach(), -1) {
				got += match[1]
			}
			if got != c.want {
				t.Errorf("the events are %s, and should be %s", got, c.want)
			}
		})
	}
}

func TestItOnlyReads(t *testing.T) {
	b := newBench(t)
	b.answer("events", page(`"a&b"`, "A"), page("null"))
	b.attach()
	calls := read(b.directory, "calls")
	reads := regexp.MustCompile(`^(whoami|stack --show-name|stack export --show-secrets=false|api -X GET) `)
	for call := range strings.Lines(calls) {
		if !reads.MatchString(call) {
			t.Errorf("it ran pulumi %s", call)
		}
	}
	if options := read(b.directory, "options"); options != "" || !strings.Contains(calls, "continuationToken=a%26b") {
		t.Errorf("pulumi was given %q, and called with:\n%s", options, calls)
	}
}

func TestOnlyCloudIsAskedThroughItsAPI(t *testing.T) {
	logins := []string{`{"url":"s3://states"}`, `{"url":"file:///nowhere"}`, `{"user":"me"}`, "!255 error: no"}
	for _, login := range logins {
		b := newBench(t)
		b.answer("whoami", login)
		if _, err := b.open(1); err == nil || strings.Contains(read(b.directory, "calls"), "api") {
			t.Errorf("%s: error %v after:\n%s", login, err, read(b.directory, "calls"))
		}
	}
}

func TestLastingFailuresGetOneMessage(t *testing.T) {
	for _, c := range []struct{ command, answer, want string }{
		{"update", apiError(3, 401), "run `pulumi login`"},
		{"whoami", "!255 error: PULUMI_ACCESS_TOKEN must be set for login", "run `pulumi login`"},
		{"update", apiError(3, 403), "may not read this stack"},
		{"update", `!1 error: unknown command "api" for "pulumi"`, "upgrade it to v3.238"},
		{"update", apiError(1, 404), "acme/shop/dev has no update 7"},
		{"name", "!255 error: no stack selected", "no stack selected"},
	} {
		b := newBench(t)
		b.answer(c.command, c.answer)
		_, err := b.open(7)
		if paths, _ := runs.Paths(); err == nil || !strings.Contains(err.Error(), c.want) ||
			len(b.notes)+len(paths) > 0 {
			t.Errorf("%s: error %v, notes %v, recordings %v", c.answer, err, b.notes, paths)
		}
	}
}

func TestTroubleIsToldWhileItLasts(t *testing.T) {
	b := newBench(t)
	b.answer("events", apiError(1, 429))
	a, err := b.open(0)
	if err != nil {
		t.Fatal(err)
	}
	recorded := make(chan error)
	go func() { recorded <- a.Record(t.Context()) }()
	for !strings.Contains(a.Trouble(), "HTTP 429") {
		time.Sleep(time.Millisecond)
	}
	b.answer("events", page("null"))
	if err := <-recorded; err != nil || a.Trouble() != "" || len(b.notes) != 2 {
		t.Errorf("error %v, trouble %q, notes %q", err, a.Trouble(), b.notes)
	}
}

func TestOneUpdateIsRecordedWholeOnce(t *testing.T) {
	b := newBench(t)
	left, err := b.open(0)
	if err != nil {
		t.Fatal(err)
	}
	quit, cancel := context.WithCancel(t.Context())
	cancel()
	if err := left.Record(quit); err != nil {
		t.Fatal(err)
	}
	first, second := b.attach(), b.attach()
	paths, _ := runs.Paths()
	if first != second || len(paths) != 2 || strings.Count(read(b.directory, "calls"), "/events") != 1 {
		t.Fatalf("the recordings are %v after:\n%s", paths, read(b.directory, "calls"))
	}
	if l, _ := runs.Describe(paths[1]); l.Update != "u1" || l.Started != 100_000 || l.Resolution != 4000 || l.Exit == nil {
		t.Errorf("it is listed as %+v", l)
	}
}

func TestUpdateAfterARunningPreviewIsAwaited(t *testing.T) {
	b := newBench(t)
	earlier := read(b.directory, "update")
	b.answer("update", earlier, earlier, strings.Replace(earlier, "u1", "u2", 1))
	running := fmt.Sprintf(`{"updates":[{"updateID":"p","info":{"result":"in-progress","startTime":%d}}]}`,
		time.Now().Unix())
	b.answer("previews", running, `{"updates":[]}`)
	if recording := b.attach(); !strings.Contains(recording, `"update":"u2"`) {
		t.Errorf("it recorded:\n%s", recording)
	}
}

func TestRewritesAreRecordedByWhatChanged(t *testing.T) {
	const checkpoint, lock = ".pulumi/stacks/shop/dev.json", ".pulumi/locks/organization/shop/dev/1.json"
	b := newBench(t)
	b.answer("whoami", `{"url":"file://`+b.directory+`"}`)
	b.answer("name", "organization/shop/dev")
	var resources []string
	rewrite := func(name string) {
		resources = append(resources, `{"urn":"urn:pulumi:dev::shop::a:b:C::`+name+`","key":{"ciphertext":"?"}}`)
		b.write(checkpoint, `{"version":3,"checkpoint":{"config":{"password":"hunter2"},"latest":{"resources":[`+
			strings.ReplaceAll(strings.Join(resources, ","), "?", fmt.Sprint(len(resources)))+`]}}}`)
	}
	rewrite("first")
	now := time.Now()
	b.write(lock, fmt.Sprintf(`{"pid":1,"hostname":"elsewhere","timestamp":%q}`, now.Format(time.RFC3339Nano)))
	a, err := b.open(0)
	if err != nil {
		t.Fatal(err)
	}
	recorded := make(chan error)
	go func() { recorded <- a.Record(t.Context()) }()
	for _, name := range []string{"second", "third", "fourth"} {
		rewrite(name)
		for !strings.Contains(read(a.Path()), name) {
			time.Sleep(time.Millisecond)
		}
	}
	b.write(fmt.Sprintf(".pulumi/history/shop/dev/dev-%d.history.json", time.Now().UnixNano()),
		fmt.Sprintf(`{"kind":"destroy","result":"failed","startTime":%d}`, now.Unix()))
	for _, err := range []error{os.Remove(filepath.Join(b.directory, lock)), <-recorded, a.Close()} {
		if err != nil {
			t.Fatal(err)
		}
	}
	recording := read(a.Path())
	counts := []int{
		strings.Count(recording, "::first"),
		strings.Count(recording, "::third"),
		strings.Count(recording, "hunter2"),
	}
	l, _ := runs.Describe(a.Path())
	if !slices.Equal(counts, []int{2, 2, 0}) || l.Command != "destroy" ||
		l.Exit.Result != "failed" {
		t.Errorf("it recorded:\n%s", recording)
	}
}
