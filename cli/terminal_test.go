//go:build unix

package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"stacktail/journal/journaltest"
	"stacktail/tui/termtest"
)

// screen is the real binary on a terminal.
type screen struct {
	*termtest.Terminal
	t *testing.T
}

func start(t *testing.T, cmd *exec.Cmd) screen {
	t.Helper()
	t.Parallel()
	cmd.Env = append(cmd.Environ(), "XDG_STATE_HOME="+t.TempDir())
	terminal, err := termtest.Start(cmd, 100, 30)
	must(t, err)
	t.Cleanup(terminal.Close)
	return screen{terminal, t}
}

func (s screen) after(keys string, texts ...string) screen {
	s.t.Helper()
	s.Type(keys)
	must(s.t, s.Await(texts...))
	return s
}

func (s screen) exits(status int) {
	s.t.Helper()
	if got := s.Wait(); got != status || !s.Restored() {
		s.t.Errorf("status %d, restored %v:\n%s", got, s.Restored(), s.Screen())
	}
}

func TestOnATerminal(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "stacktail")
	if out, err := exec.Command("go", "build", "-o", binary, "..").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	for name, test := range map[string]func(*testing.T, string){
		"demo": testDemo, "follow": testFollow, "replay": testReplay, "pipe": testPipe,
		"no colour": testNoColour, "noise": testNoise, "run": testRun, "review": testReviewBeforeSayingYes,
		"launcher": testInterruptBehindALauncher, "early failure": testFailureBeforeAnyEvent,
		"late signal": testSignalAfterTheRun, "recordings": testFollowingRecordings,
	} {
		t.Run(name, func(t *testing.T) { test(t, binary) })
	}
}

func testDemo(t *testing.T, binary string) {
	s := start(t, exec.Command(binary, "demo", "--speed", "100")).after("", "✖ failed", "db-primary")
	s.after("wG", "never arrived", "the file was replaced").after("q").exits(0)
}

func testFollow(t *testing.T, binary string) {
	path := filepath.Join(t.TempDir(), "events.jsonl")
	s := start(t, exec.Command(binary, script(t, "export vpc"), path)).after("", "Waiting for entries")
	text := journaltest.Compile("0 @0 prelude\n1 @0 pre create new=cache\n2 @1 done create new=cache")
	file, err := os.Create(path)
	must(t, err)
	defer file.Close()
	for _, step := range [][2]string{{text[:len(text)-20], "creating"}, {text[len(text)-20:], "created"}} {
		_, err = file.WriteString(step[0])
		must(t, err, s.Await("cache", step[1]))
	}
	must(t, file.Truncate(0), s.Await("the file was truncated"), s.Resize(1, 1), s.Resize(150, 40), s.Await("─ Aliases"))
	must(t, s.Cmd.Process.Signal(syscall.SIGTERM))
	s.exits(0)
	_, afterPush, _ := strings.Cut(s.Raw(), "\x1b[22;0t")
	_, afterTitle, _ := strings.Cut(afterPush, "\x1b]2;shop/dev update: ")
	if !strings.Contains(afterTitle, "\x1b[23;0t") {
		t.Errorf("the window's title should be saved, set and restored: %q", s.Raw())
	}
}

func testReplay(t *testing.T, binary string) {
	s := start(t, exec.Command(binary, "replay", recording, "--at", "0")).after("", "paused", "entry 0")
	s.after("\x1b[C\x1b[C", "entry 2").after("++++ ", "Paused at a failure").after("y", "Copied")
	s.after("[", "preview", "not applied").after("\x03").exits(0)
	if !strings.Contains(s.Raw(), "\x1b]52;c;") {
		t.Error("nothing was sent to the clipboard")
	}
}

func testPipe(t *testing.T, binary string) {
	from, to, err := os.Pipe()
	cmd := exec.Command(binary, "-")
	cmd.Stdin = from
	s := start(t, cmd)
	_, writeErr := to.WriteString(journaltest.Compile(soundRun))
	must(t, err, writeErr, from.Close())
	s.after("", "entry 2").after("h", "paused", "entry 1").after("q", "reading the pipe to its end")
	_, err = to.Write(make([]byte, 4<<20))
	must(t, err, to.Close())
	s.exits(0)
}

func testNoColour(t *testing.T, binary string) {
	cmd := exec.Command(binary, recording, "--ascii")
	cmd.Env = append(cmd.Environ(), "NO_COLOR=1")
	s := start(t, cmd).after("", "x failed")
	s.after("q").exits(0)
	if raw := s.Raw(); strings.Contains(raw, "38;") || strings.Contains(raw, "[31m") || !strings.Contains(raw, "7m") {
		t.Errorf("there should be no colour, and a selection in reverse: %q", raw)
	}
}

func testNoise(t *testing.T, binary string) {
	start(t, exec.Command(binary, write(t, "notes.txt", "hello\n"))).after("", "not a Pulumi journal").exits(2)
}
