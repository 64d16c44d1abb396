package record

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"
)

func TestParseInvocation(t *testing.T) {
	t.Setenv("PULUMI_OPTION_CWD", "from-env")
	for command, want := range map[string]string{
		"up":                                  "up  from-env ",
		"-C infra --non-interactive dn -ysqa": "destroy qa infra ",
		"--color always pre --stack=a -s b":   "preview b from-env ",
		"update -m --stack=no --diff -s up":   "up up from-env ",
		"refresh --event-log e -- --stack no": "refresh  from-env e",
	} {
		in, err := parseInvocation(strings.Fields("pulumi " + command))
		if got := strings.Join([]string{in.verb, in.stack, in.cwd, in.eventLog}, " "); err != nil || got != want {
			t.Errorf("%s: %q, %v", command, got, err)
		}
	}
}

func TestRelayNeverWaitsForTheTerminal(t *testing.T) {
	stopped, terminal := io.Pipe()
	r := newRelay(terminal)
	for range 3 * backlogSize >> 10 {
		r.take(append(make([]byte, 1<<10), '\n'))
	}
	r.take([]byte("the end"))
	go func() {
		r.close()
		_ = terminal.Close()
	}()
	if shown, _ := io.ReadAll(stopped); !bytes.HasSuffix(shown, []byte("the end")) {
		t.Errorf("the last output is not among the %d bytes shown", len(shown))
	}
}

func TestRelayAnswersForTheTerminalWhileHeld(t *testing.T) {
	r := newRelay(io.Discard)
	r.hold(true)
	if answer, unseen := r.take([]byte("a\x1b[6nb")), r.close(); string(answer) != "\x1b[1;1R" || string(unseen) != "ab" {
		t.Errorf("answered %q, and kept %q", answer, unseen)
	}
}

func TestOnlyAbandonedScratchIsSwept(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	var all [3]*Scratch
	for i := range all {
		var err error
		if all[i], err = NewScratch(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(all[i].Remove)
		if i == 1 {
			_ = all[i].owner.Close()
		}
	}
	_, held := os.Stat(all[0].Path)
	if _, abandoned := os.Stat(all[1].Path); held != nil || abandoned == nil {
		t.Errorf("held: %v; abandoned: %v", held, abandoned)
	}
}

func TestRecordingsNeverShareAFile(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	for now, i := time.Now(), 0; i < 2; i++ {
		file, err := createRecording("up", now)
		if err != nil || !InProgress(file.Name()) || file.Close() != nil || InProgress(file.Name()) {
			t.Fatalf("it should be in progress until it is closed: %v", err)
		}
	}
	if paths, err := Paths(); len(paths) != 2 {
		t.Error(paths, err)
	}
}

func ExampleDescribe() {
	listing, err := Describe("../testdata/recordings/version-1.jsonl")
	fmt.Println(listing.Stack, listing.Command, listing.Exit.Result, err)
	// Output: shop/dev up failed <nil>
}
