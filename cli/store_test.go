package cli_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"stacktail/journal/journaltest"
	"stacktail/runs"
)

// TestMain keeps the tests away from the user's own recordings.
func TestMain(m *testing.M) {
	state, err := os.MkdirTemp("", "state")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(state)
	if err := os.Setenv("XDG_STATE_HOME", state); err != nil {
		log.Panic(err)
	}
	m.Run()
}

// store is a state directory of a test's own.
type store struct {
	t         *testing.T
	directory string
	files     int
}

func newStore(t *testing.T) *store {
	t.Helper()
	state := t.TempDir()
	t.Setenv("XDG_STATE_HOME", state)
	s := &store{t: t, directory: filepath.Join(state, "stacktail")}
	s.check(os.Mkdir(s.directory, 0o700))
	return s
}

func (s *store) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// scripted is a recording that is made from a script. Its stack is shop/dev unless it says otherwise.
type scripted struct {
	daysAgo     int
	stack       string
	header      string
	lacksAnExit bool
	script      string
}

func (r scripted) text() string {
	started := time.Now().AddDate(0, 0, -r.daysAgo).UnixMilli()
	text := fmt.Sprintf(`{"stacktail":{"version":1,"command":"up","started":%d%s}}`+"\n", started, r.header)
	text += journaltest.Compile(r.script)
	if project, stack, ok := strings.Cut(r.stack, "/"); ok {
		text = strings.ReplaceAll(text, "dev::shop", stack+"::"+project)
	}
	if !r.lacksAnExit {
		text += fmt.Sprintf(`{"stacktailExit":{"status":0,"result":"succeeded","ended":%d}}`+"\n", started)
	}
	return text
}

// add returns the run's ID. The names of the files say nothing of their order.
func (s *store) add(r scripted) string {
	s.t.Helper()
	s.files++
	path := filepath.Join(s.directory, fmt.Sprintf("%d.jsonl", 1000-s.files))
	s.check(os.WriteFile(path, []byte(r.text()), 0o600))
	return runs.ID(path)
}

// addRunning adds a recording that is in progress until the file is closed.
func (s *store) addRunning(r scripted) (id string, file *os.File) {
	s.t.Helper()
	r.lacksAnExit = true
	file, err := runs.Create("up", time.Now())
	s.check(err)
	s.t.Cleanup(func() { file.Close() })
	_, err = file.WriteString(r.text())
	s.check(err)
	return runs.ID(file.Name()), file
}

// steps writes a whole run from lines of the form "SECONDS STEP STATES", which follow each other.
func steps(lines ...string) string {
	text, second := "0 @0 prelude\n", 0
	for i, line := range lines {
		var length int
		lengthText, step, _ := strings.Cut(line, " ")
		_, _ = fmt.Sscan(lengthText, &length)
		text += fmt.Sprintf("%d @%d pre %s\n%d @%d done %[3]s\n", 2*i+1, second, step, 2*i+2, second+length)
		second += length
	}
	return text + fmt.Sprintf("%d @%d summary succeeded\n%d @%[2]d end", 2*len(lines)+1, second, 2*len(lines)+2)
}

type listedRun struct {
	ID, File, Engine, Stack, Command, Result, Changes string
	Started                                           time.Time
	Seconds                                           float64
	Counts                                            map[string]int
}

func listRuns(t *testing.T, args ...string) []listedRun {
	t.Helper()
	out := stacktail(append([]string{"list", "--json"}, args...)...).want(t, 0)
	return decode[struct{ Runs []listedRun }](t, out.stdout).Runs
}

func listedIDs(t *testing.T, args ...string) (ids []string) {
	t.Helper()
	for _, run := range listRuns(t, args...) {
		ids = append(ids, run.ID)
	}
	return ids
}
