package live_test

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"stacktail/journal"
	"stacktail/journal/journaltest"
	"stacktail/replay"
	"stacktail/replay/live"
)

type followed struct {
	*live.Feed
	file *os.File
	t    *testing.T
}

func follow(t *testing.T) followed {
	t.Helper()
	file, err := os.OpenFile(filepath.Join(t.TempDir(), "log"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	feed := live.Start(t.Context(), live.Sources{Follow: file.Name()})
	t.Cleanup(func() {
		<-feed.Close()
		_ = file.Close()
	})
	return followed{feed, file, t}
}

func (f followed) write(script string) {
	if _, err := f.file.WriteString(journaltest.Compile(script)); err != nil {
		f.t.Fatal(err)
	}
}

func (f followed) truncate() {
	if err := f.file.Truncate(0); err != nil {
		f.t.Fatal(err)
	}
}

func (f followed) await(condition func(*replay.History) bool) {
	for met := false; ; <-f.Changed() {
		f.Borrow(func(s live.State) { met = s.History.Last() >= 0 && condition(s.History) })
		if met {
			return
		}
	}
}

func has(h *replay.History, code replay.Code) bool {
	return slices.ContainsFunc(h.Findings(), func(f *replay.Finding) bool { return f.Code == code })
}

func creates(from, to int, prefix string) (script string) {
	var lines []string
	for seq := from; seq <= to; seq++ {
		lines = append(lines, fmt.Sprintf("%d success %d %s-%d", seq, seq, prefix, seq))
	}
	return strings.Join(lines, "\n")
}

func TestAGapShowsAndClosesThousandsOfEntriesLater(t *testing.T) {
	f := follow(t)
	f.write("export\n" + creates(1, 1, "r") + "\n" + creates(3, 5000, "r"))
	f.await(func(h *replay.History) bool { return h.Last() == 4999 && has(h, replay.SequenceGap) })
	f.write(creates(2, 2, "r"))
	f.await(func(h *replay.History) bool { return h.Last() == 5000 })
	f.Stop()
	h := f.Wait().History
	if resources := h.At(h.Last()).Resources(); len(h.Findings()) > 0 || resources[1].URN != journaltest.URN("r-2") {
		t.Errorf("the findings are %v, and the second resource is %s", h.Findings(), resources[1].URN)
	}
}

func TestPropertiesOutliveATruncation(t *testing.T) {
	f := follow(t)
	f.write("export\n1 success 1 a,in.colour=green")
	f.await(func(h *replay.History) bool { return h.Last() == 1 })
	f.truncate()
	f.write("1 success 1 b")
	f.await(func(h *replay.History) bool { return has(h, replay.EpochReset) })
	f.Stop()
	var export strings.Builder
	snapshot, _, err := f.Wait().History.At(1).Snapshot()
	if err != nil || journal.WriteExport(&export, snapshot) != nil || !strings.Contains(export.String(), "green") {
		t.Errorf("%v: %s", err, &export)
	}
}

// Half of the rewrites wait for the reader, and half race it. Whatever it read
// of a run must be that run's first records, in an epoch of their own.
func TestHundredsOfRewrites(t *testing.T) {
	const runs = 200
	f, random, awaited := follow(t), rand.New(rand.NewPCG(5, 6)), map[string]int{}
	for run := range runs {
		name, size := fmt.Sprint("run", run), 1+random.IntN(20)
		f.truncate()
		for seq := 1; seq <= size; seq++ {
			f.write(creates(seq, seq, name))
		}
		if run == runs-1 || random.IntN(2) == 0 {
			awaited[name] = size
			f.await(func(h *replay.History) bool { return h.Lookup(journaltest.URN(fmt.Sprint(name, "-", size))) != nil })
		}
	}
	f.Stop()
	h := f.Wait().History
	for _, epoch := range h.Epochs() {
		var name string
		for i := range epoch.Entries() {
			got := epoch.Format.Engine.ShortName(h.Step(epoch.Start + replay.Position(i) + 1).Entry.State.URN)
			if i == 0 {
				name, _, _ = strings.Cut(got, "-")
			}
			if want := fmt.Sprint(name, "-", i+1); got != want {
				t.Fatalf("epoch %d has %s where %s belongs", epoch.Number, got, want)
			}
		}
		if awaited[name] == epoch.Entries() {
			delete(awaited, name)
		}
	}
	if len(awaited) > 0 {
		t.Errorf("these runs were read, and are not whole in the history: %v", awaited)
	}
}

func TestAPipeIsDrainedAfterClose(t *testing.T) {
	from, to := io.Pipe()
	feed := live.Start(context.Background(), live.Sources{Inputs: []journal.Input{{Name: "pipe", Reader: from}}, Piped: true})
	drained := feed.Close()
	for range 100 {
		if _, err := to.Write(make([]byte, 100_000)); err != nil {
			t.Fatal(err)
		}
	}
	_ = to.Close()
	<-drained
}

func ExampleLoad() {
	history, err := live.Load(nil, journal.Input{Name: "events.jsonl", Reader: strings.NewReader(`
{"sequence":0,"timestamp":1,"preludeEvent":{}}
{"sequence":1,"timestamp":4,"summaryEvent":{"result":"succeeded"}}`)})
	if err == nil {
		fmt.Println(history.At(history.Last()).Result())
	}
	// Output: succeeded
}

func TestAFollowedFileMasksWhatItRevealsLater(t *testing.T) {
	f := follow(t)
	f.write("0 @0 prelude")
	f.await(func(*replay.History) bool { return true })
	f.write("1 @0 pre create new=db,in.password=Tr0ub4dor-and-3\n2 @0 info db Tr0ub4dor-and-3 is set")
	f.await(func(h *replay.History) bool { return h.Sequence(h.Last()) == 2 })
	f.Borrow(func(s live.State) {
		if got := s.History.Mask("Tr0ub4dor-and-3 is set"); got != "[hidden] is set" {
			t.Error(got)
		}
	})
}
