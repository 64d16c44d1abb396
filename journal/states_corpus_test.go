package journal_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"stacktail/journal"
	"stacktail/replay"
	"stacktail/replay/words"
)

// A real journal gives every state that its run would have saved. Those states, all of them or
// only some, must lead to the same resources and changes as the journal itself.
func TestStatesOfRealRunsTellTheirChanges(t *testing.T) {
	corpus := os.Getenv("STACKTAIL_CORPUS")
	if corpus == "" {
		t.Skip("STACKTAIL_CORPUS is not set")
	}
	ofCLI, _ := filepath.Glob(filepath.Join(corpus, "cli", "*", "journal.jsonl"))
	ofEngine, _ := filepath.Glob(filepath.Join(corpus, "engine", "*", "journal.jsonl"))
	if len(ofCLI) == 0 || len(ofEngine) == 0 {
		t.Fatal("the corpus lacks its journals")
	}
	for _, path := range slices.Concat(ofCLI, ofEngine) {
		directory := filepath.Dir(path)
		base, baseErr := os.ReadFile(filepath.Join(directory, "base.json"))
		entries, err := os.ReadFile(path)
		if baseErr != nil || err != nil {
			t.Fatal(baseErr, err)
		}
		exact := replayed(t, string(base), string(entries))
		want := exact.At(exact.Last())
		for _, stride := range []replay.Position{1, 7, exact.Last()} {
			stride = max(stride, exact.Last()/200, 1)
			var log journal.Log
			for at := replay.Position(0); at < exact.Last()+stride; at += stride {
				state, _, err := exact.At(min(at, exact.Last())).Snapshot()
				if err != nil {
					t.Fatal(err)
				}
				log.Add([]journal.Record{state})
			}
			h := replay.New(&log)
			got := h.At(h.Last())
			if !slices.Equal(instancesOf(got), instancesOf(want)) {
				t.Errorf(
					"%s, every %d: the resources are\n%v\nand should be\n%v",
					directory,
					stride,
					instancesOf(got),
					instancesOf(want),
				)
			}
			for _, f := range got.Findings() {
				if f.Code == replay.AliasConflict || f.Code == replay.BadReference {
					t.Errorf("%s, every %d: %s", directory, stride, f.What)
				}
			}
			// Only a recording says that a run was a refresh, and the engine's tests leave out times.
			countsAgree := slices.Contains(ofCLI, path) && !strings.Contains(filepath.Base(directory), "refresh")
			if countsAgree && !slices.Equal(changesOf(got), changesOf(want)) {
				t.Errorf(
					"%s, every %d: %s, and should be %s",
					directory,
					stride,
					words.Tally(got.Overview()),
					words.Tally(want.Overview()),
				)
			}
		}
	}
}

func instancesOf(m replay.Moment) (all []string) {
	for _, item := range m.Resources() {
		all = append(all, fmt.Sprint(item.URN, " ", item.ID, " ", item.Delete))
	}
	slices.Sort(all)
	return all
}

func changesOf(m replay.Moment) (counts []int) {
	o := m.Overview()
	changes := []replay.Status{replay.Created, replay.Updated, replay.Replaced, replay.Deleted, replay.Renamed}
	for _, status := range changes {
		counts = append(counts, o.Count(status))
	}
	return counts
}
