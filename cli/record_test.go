//go:build unix

package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"stacktail/cli"
	"stacktail/runs"
)

// standIn is an engine whose first lines say how it is steered.
const standIn = "../testdata/engine/pulumi"

func useStandIn(t *testing.T) {
	t.Setenv("STAND_IN", t.TempDir())
	t.Setenv("XDG_STATE_HOME", t.TempDir())
}

func newestListing(t *testing.T) (string, runs.Listing) {
	t.Helper()
	path, err := runs.Newest("")
	listing, describeErr := runs.Describe(path)
	must(t, err, describeErr)
	return path, listing
}

func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func TestRecordAndList(t *testing.T) {
	useStandIn(t)
	t.Setenv("TMPDIR", "/nonexistent")
	wantParts(t, stacktail("list").stderr, "no recordings yet")
	for _, command := range []string{"record", "run"} {
		out := stacktail(command, "--", standIn, "up", "--yes", "-m", "private")
		wantParts(t, out.stdout+out.stderr, "Updating", "recorded in")
		path, listing := newestListing(t)
		if out.status != 0 || listing.Engine != "pulumi" || listing.Exit.Lost != "" ||
			strings.Contains(read(t, path), "private") {
			t.Errorf("%s: %+v\n%s", command, out, read(t, path))
		}
		if got := show(t, path); got.named(t, "cache").ID != "cache-1" || len(got.alarms()) > 0 {
			t.Errorf("%s: %+v", command, got)
		}
	}
	path, _ := newestListing(t)
	header, _, _ := strings.Cut(read(t, path), "\n")
	wantParts(t, header, `"stack":"shop/dev"`)
	if listed := stacktail("list").stdout; strings.Count(listed, "shop/dev") != 2 ||
		strings.Count(listed, "succeeded") != 2 {
		t.Errorf("list prints:\n%s", listed)
	}
	if left, _ := os.ReadDir(filepath.Dir(path)); len(left) != 3 || left[2].Name() != "index" {
		t.Errorf("the state directory holds %v", left)
	}
}

func TestTheExitSaysWhatWentWrong(t *testing.T) {
	for name, test := range map[string]struct {
		fault, flag, answer string
		status              int
		exit, warning       string
		states              int
	}{
		"declined":         {"", "--diff", "no\n", 255, `"result":"canceled"`, "", 2},
		"before any event": {"locked", "--yes", "", 255, `"error":"the stack is locked at postgres://me:`, "hunter2", 2},
		"a full event log": {"full", "--yes", "", 0, `"lost":"Pulumi's event log ends early`, "lacks events", 2},
		"an unusable log":  {"", "--event-log=/dev/null", "yes\n", 0, `"lost":"the command's own`, "lacks events", 2},
		"a lost update":    {"gone", "--diff", "yes\n", 0, `"lost":"Pulumi's event log`, "lacks events", 2},
		"a banner":         {"banner", "--yes", "", 0, `"result":"succeeded"`, "recorded in", 2},
		"no export":        {"export", "--yes", "", 0, `"result":"succeeded"`, "no stack selected", 0},
	} {
		t.Run(name, func(t *testing.T) {
			useStandIn(t)
			t.Setenv("FAULT", test.fault)
			var stdout, stderr strings.Builder
			status := cli.Main([]string{"record", standIn, "up", test.flag}, strings.NewReader(test.answer), &stdout, &stderr)
			path, _ := newestListing(t)
			text := read(t, path)
			wantParts(t, text, test.exit)
			wantParts(t, stderr.String(), test.warning)
			if status != test.status || strings.Count(text, `"deployment"`) != test.states ||
				strings.Contains(text, "hunter2") {
				t.Errorf("status %d, and the recording is:\n%s", status, text)
			}
		})
	}
}

func TestRecordingToAFileAgain(t *testing.T) {
	useStandIn(t)
	path := write(t, "run.jsonl", "")
	stacktail("record", "-o", path, "--", standIn, "preview")
	first := read(t, path)
	wantParts(t, stacktail("record", "-o", path, "--", standIn, "up", "--yes").stderr, "the earlier recording")
	wantParts(t, read(t, path), `"command":"up"`)
	aside, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "run-2*.jsonl"))
	if len(aside) != 1 || read(t, aside[0]) != first || !strings.Contains(first, `"command":"preview"`) {
		t.Errorf("the first recording should be kept whole: %v", aside)
	}

	notes := write(t, "notes.txt", "mine")
	wantParts(t, stacktail("record", "-o", notes, "--", standIn, "preview").stderr, "the usual place")
	if read(t, notes) != "mine" {
		t.Error("a file that is no recording was changed")
	}
}

func TestCommandsThatCannotBeRecorded(t *testing.T) {
	useStandIn(t)
	for command, want := range map[string]string{
		"run -o - -- pulumi up":            "needs the name of a file",
		"run -- pulumi":                    "name the whole command",
		"run -- pulumi login":              "only up, preview",
		"run -- ./missing up":              "cannot run ./missing",
		"run -- npx pulumi up":             "`npx --package pulumi -- stacktail run -- pulumi up`",
		"run -- esc run prod -- pulumi up": "`esc run prod -- stacktail run -- pulumi up`",
	} {
		out := stacktail(strings.Fields(command)...)
		if out.status != 2 || !strings.Contains(out.stderr, want) {
			t.Errorf("%s: %+v", command, out)
		}
	}
	if paths, _ := runs.Paths(); len(paths) > 0 {
		t.Errorf("they left %v", paths)
	}
}

func TestTheHeaderNamesTheCheckout(t *testing.T) {
	useStandIn(t)
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	project := t.TempDir()
	git := exec.Command("sh", "-c", `git init -q -b release/2 &&
		git -c user.name=t -c user.email=t@example.com -c commit.gpgsign=false commit -q --allow-empty -m t &&
		git rev-parse HEAD`)
	git.Dir = project
	commit, err := git.Output()
	must(t, err)
	// A busy machine can keep git past the moment that a run gives it.
	eventually(t, "a header with a commit", func() bool {
		stacktail("record", "--", standIn, "preview", "--cwd", project)
		_, listing := newestListing(t)
		return listing.Commit == strings.TrimSpace(string(commit)) && listing.Branch == "release/2"
	})
}
