package tofu

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	json "github.com/goccy/go-json"

	"stacktail/journal/entry"
	"stacktail/journal/plain"
	"stacktail/journal/tofu"
	"stacktail/watch"
)

// stateDumpMark is in the line in which a tool prints a state that it could save nowhere.
const stateDumpMark = `"@message":"Emergency state dump"`

// tap follows the two outputs of an apply. What it has found may be read once it has finished.
type tap struct {
	*job
	stream  string
	stop    context.CancelFunc
	readers sync.WaitGroup

	// hasBegun is true once the tool has set to work.
	hasBegun, hasError, hasSummary bool
	// lastErrors is the end of standard error, where only a crash or a log goes.
	lastErrors string
	// waiting holds the lines that cannot be scrubbed until the final state has been read.
	waiting [][]byte
	// isHeldBack has the addresses whose provisioners wrote some of them.
	isHeldBack map[string]bool
}

func (j *job) startTap(stream, others string) *tap {
	ctx, stop := context.WithCancel(context.Background())
	t := &tap{job: j, stream: stream, stop: stop, isHeldBack: map[string]bool{}}
	t.readers.Go(func() { t.follow(watch.Follow(ctx, stream, watch.Options{Idle: t.rest}), t.takeLine) })
	t.readers.Go(func() { t.follow(watch.Follow(ctx, others, watch.Options{}), t.takeError) })
	return t
}

// rest lets a burst of lines gather, which cuts the recorder's CPU time to a third on 2,000 resources.
func (t *tap) rest() {
	t.recording.CaughtUp()
	time.Sleep(10 * time.Millisecond)
}

func (t *tap) follow(file *watch.File, take func(line []byte)) {
	defer file.Close()
	for lines := bufio.NewReaderSize(file, 256<<10); ; {
		line, err := lines.ReadBytes('\n')
		if len(line) > 0 {
			take(line)
		}
		if errors.Is(err, io.EOF) {
			return
		}
		if err != nil {
			t.recording.Lose(t.session.Title + "'s output cannot be read: " + err.Error())
			return
		}
	}
}

// finish waits until all that has been written is read.
func (t *tap) finish() {
	t.stop()
	t.readers.Wait()
}

func (t *tap) takeError(line []byte) {
	const kept = 32 << 10
	t.lastErrors += string(line)
	t.lastErrors = t.lastErrors[max(0, len(t.lastErrors)-kept):]
	_, _ = t.session.Stderr().Write(line) // The user's output may be closed.
}

func (t *tap) takeLine(text []byte) {
	scrubbed, holdsState, err := t.scrubber.Line(text)
	if errors.Is(err, entry.ErrMalformed) {
		t.recording.Lose(t.session.Title + " cut off or garbled a line")
		return
	}
	if err != nil {
		printText(t.session.Stdout(), t.scrubber.Strike(string(text))) // It is a launcher's, or a warning.
		return
	}
	l := readLine(text, scrubbed)
	t.recording.Arrival(l.Time)
	if t.hasBegun && t.scrubber.MustWait(l.Type) {
		t.holdBack(text, l)
	} else {
		t.write(scrubbed)
	}
	t.observe(l)
	switch {
	case !t.isSet("json"):
		t.narrate(l)
	case t.savedPlan != "" || !l.repeatsThePlan():
		_, _ = t.session.Stdout().Write(text) // The user asked for the tool's own stream.
	}
	if holdsState {
		t.keepState(text)
	}
}

// holdBack keeps a line for later. The first of a provisioner leaves a line that says so.
func (t *tap) holdBack(text []byte, l *line) {
	t.waiting = append(t.waiting, text)
	if l.Hook != nil && !t.isHeldBack[l.Hook.Resource.Address] {
		t.isHeldBack[l.Hook.Resource.Address] = true
		t.write(tofu.WithOutput(text, "(its output is held back until the apply ends, as it may hold a sensitive value)"))
	}
}

// recordWaiting scrubs the waiting lines with all that is known by now.
func (t *tap) recordWaiting() {
	for _, text := range t.waiting {
		scrubbed, _, _ := t.scrubber.Line(text) // It was read once without an error.
		t.write(scrubbed)
	}
}

func (t *tap) observe(l *line) {
	switch {
	case l.Type == "log" && strings.HasPrefix(l.Message, "Interrupt received"):
		t.session.NoteStopping()
	case l.Hook != nil:
		t.hasBegun = true
	case l.Changes != nil:
		t.hasBegun, t.hasSummary = true, true
	case l.Diagnostic != nil && l.Diagnostic.Severity == "error":
		t.hasError = true
		if !t.hasBegun && strings.Contains(strings.ToLower(l.Diagnostic.Summary), "variable") {
			t.recording.Warn("a value that was typed at a prompt does not reach the apply if it is ephemeral or a " +
				"passphrase; give it as TF_VAR_name in the environment")
		}
	}
}

// keepState takes the state out of its line, so that it can be pushed. The stream is kept in any case.
func (t *tap) keepState(text []byte) {
	var dump struct{ State json.RawMessage }
	path := filepath.Join(t.guarded, "errored.tfstate")
	err := json.Unmarshal(text, &dump)
	if err == nil {
		err = os.WriteFile(path, dump.State, 0o600)
	}
	advice := fmt.Sprintf("its only copy is the member \"state\" of a line in %s", t.stream)
	if err == nil {
		push := plain.Command(append([]string{t.program}, t.args("state", []string{"push", path})...)...)
		advice = fmt.Sprintf("its only copy is %s; once the backend works, run `%s`", path, tofu.InStack(t.stack(), push))
	}
	t.recording.Warn(t.session.Title + " could not save the state, and " + advice)
}
