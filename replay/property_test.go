package replay_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"stacktail/journal"
	"stacktail/journal/journaltest"
	"stacktail/replay"
	"stacktail/replay/analysis"
	"stacktail/replay/words"
	"stacktail/report"
)

func eachSeed(t *testing.T, test func(t *testing.T, random *rand.Rand)) {
	t.Helper()
	for seed := range uint64(150) {
		test(t, rand.New(rand.NewPCG(seed, 0)))
		if t.Failed() {
			t.Fatalf("with seed %d", seed)
		}
	}
}

func compile(lines ...[]string) string {
	return journaltest.Compile(strings.Join(slices.Concat(lines...), "\n"))
}

// whole replays text that is all there at once. Unless closed, more might still come.
func whole(text string, closed bool) *replay.History {
	var log journal.Log
	_ = new(journal.Decoder).Decode(strings.NewReader(text), log.Add) // What it has read stands.
	log.Release()
	if closed {
		log.Close()
	}
	return replay.New(&log)
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

// inPieces replays text as a follower does: cut anywhere, and giving up on missing entries at any time.
func inPieces(text string, random *rand.Rand) *replay.History {
	var log journal.Log
	h, source := replay.New(&log), strings.NewReader(text)
	catchUp := func() {
		if !h.Extend(&log) {
			h = replay.New(&log)
		}
	}
	pieces := readerFunc(func(p []byte) (int, error) { return source.Read(p[:min(len(p), 1+random.IntN(400))]) })
	_ = new(journal.Decoder).Decode(pieces, func(records []journal.Record) {
		log.Add(records)
		if random.IntN(3) == 0 {
			log.Release()
		}
		catchUp()
	})
	log.Close()
	catchUp()
	return h
}

func describe(m replay.Moment) string {
	return describeState(m) +
		describeFindings(m.Findings()) + describeTiming(m) + fmt.Sprintln(words.Tally(m.Overview()),
		m.Result())
}

func describeAll(h *replay.History, each func(replay.Moment) string) (all []string) {
	for at := range h.Last() + 1 {
		all = append(all, each(h.At(at)))
	}
	return all
}

func TestAnyPathReachesTheStateOfAReplayFromTheStart(t *testing.T) {
	eachSeed(t, func(t *testing.T, random *rand.Rand) {
		run := journaltest.Generate(random, 1)
		for _, entries := range [][]string{run.Journal, run.Events} {
			h, at := whole(compile([]string{run.Base}, entries), false), 0
			for range 10 {
				at = []int{max(at-1, 0), min(at+1, len(entries)), random.IntN(len(entries) + 1)}[random.IntN(3)]
				prefix := whole(compile([]string{run.Base}, entries[:at]), false)
				if diff := cmp.Diff(describe(prefix.At(prefix.Last())), describe(h.At(replay.Position(at)))); diff != "" {
					t.Errorf("after %d of\n%s\n%s\n%s", at, run.Base, strings.Join(entries, "\n"), diff)
				}
			}
		}
	})
}

// disorder moves and repeats entries, but for the first, which tells a restart.
func disorder(entries []string, random *rand.Rand) []string {
	entries = slices.Clone(entries)
	for range len(entries) / 2 {
		from := 1 + random.IntN(len(entries)-1)
		moved := entries[from]
		if random.IntN(3) > 0 {
			entries = slices.Delete(entries, from, from+1)
		}
		entries = slices.Insert(entries, 1+random.IntN(len(entries)), moved)
	}
	return entries
}

func TestOnlyTheEntriesMatter(t *testing.T) {
	butResends := func(m replay.Moment) string {
		isResend := func(f *replay.Finding) bool { return f.Code == replay.Resend }
		return describeState(m) + describeFindings(slices.DeleteFunc(m.Findings(), isResend))
	}
	eachSeed(t, func(t *testing.T, random *rand.Rand) {
		first, second := journaltest.Generate(random, 1), journaltest.Generate(random, 100)
		for _, runs := range [][2][]string{{first.Journal, second.Journal}, {first.Events, second.Events}} {
			if len(runs[0]) > 3 && random.IntN(2) == 0 {
				runs[0] = slices.Delete(runs[0], 2, 3)
			}
			base := []string{first.Base}
			clean, messy := compile(base, runs[0], runs[1]), compile(base, disorder(runs[0], random), disorder(runs[1], random))
			diff := cmp.Diff(describeAll(whole(clean, true), butResends), describeAll(whole(messy, true), butResends))
			if diff != "" {
				t.Errorf("reordering and repeating changed the history:\n%s", diff)
			}
			diff = cmp.Diff(describeAll(whole(messy, true), describe), describeAll(inPieces(messy, random), describe))
			if diff != "" {
				t.Errorf("cutting changed the history:\n%s", diff)
			}
		}
	})
}

func TestRecordingsInPieces(t *testing.T) {
	var text []byte
	for _, name := range []string{"first", "second"} {
		recording, err := os.ReadFile("../cli/demo/" + name + ".jsonl")
		if err != nil {
			t.Fatal(err)
		}
		text = append(text, recording...)
	}
	diff := cmp.Diff(describeAll(whole(string(text), true), describe),
		describeAll(inPieces(string(text), rand.New(rand.NewPCG(1, 1))), describe))
	if diff != "" {
		t.Error(diff)
	}
}

// FuzzReplay mutates scripts, which reach far more of the replayer than mutated JSON does.
func FuzzReplay(f *testing.F) {
	for seed := range uint64(8) {
		run := journaltest.Generate(rand.New(rand.NewPCG(seed, 1)), 1)
		f.Add(strings.Join(slices.Concat([]string{run.Base}, run.Journal, run.Events), "\n"))
	}
	scenarios, _ := os.ReadDir("../testdata/scenarios")
	for _, scenario := range scenarios {
		text, _ := os.ReadFile("../testdata/scenarios/" + scenario.Name())
		for script := range strings.SplitSeq(string(text), "\nfile\n") {
			script, _, _ = strings.Cut(script, "----")
			f.Add(script)
		}
	}
	f.Add(
		"export p,component c,parent=p\n1 success 1 q,component,alias=p removeOld=0\n2 rebuild\n3 write a creating:b\n4 outputs 1 a removeNew=1",
	)
	f.Add("1 success 1 p,alias=p,parent=p")
	f.Add("export\n1 success 1 pendingReplacementOld=0")
	f.Fuzz(func(t *testing.T, script string) {
		text := journaltest.Compile(script)
		h := whole(text, true)
		diff := cmp.Diff(describeAll(h, describe), describeAll(inPieces(text, rand.New(rand.NewPCG(1, 1))), describe))
		if diff != "" {
			t.Errorf("cutting changed the history:\n%s", diff)
		}
		for at := range h.Last() + 1 {
			words.Entry(h, at)
			_, _, _ = h.At(at).Snapshot()
		}
		for _, write := range []func(io.Writer, replay.Moment) error{report.State, report.StateJSON, report.Markdown, report.PostMortemJSON, report.Trace} {
			if err := write(io.Discard, h.At(h.Last())); err != nil {
				t.Error(err)
			}
		}
	})
}

func TestUpdatedChangesAreThoseOfTheMoment(t *testing.T) {
	eachSeed(t, func(t *testing.T, random *rand.Rand) {
		run := journaltest.Generate(random, 0)
		for _, entries := range [][]string{run.Journal, run.Events} {
			h := whole(compile([]string{run.Base}, entries), true)
			m := h.At(0)
			changes := analysis.Changes(m)
			for range 40 {
				next := h.At(max(0, min(h.Last(), m.Position+replay.Position(random.IntN(9)-3))))
				changes, m = analysis.UpdateChanges(changes, m, next), next
				if !slices.Equal(changes, analysis.Changes(m)) {
					t.Fatalf("they differ at position %d", m.Position)
				}
			}
		}
	})
}
