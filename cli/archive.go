package cli

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"stacktail/replay"
	"stacktail/replay/live"
	"stacktail/report"
	"stacktail/runs"
	"stacktail/tui"
)

// archive is the recordings in the state directory, as a [tui.Archive]. What cannot be read, the UI does without.
type archive struct {
	app *app
	// indexing keeps two questions from replaying the same recordings at once.
	indexing sync.Mutex
}

func (ar *archive) catalogue(load func() (*runs.Catalogue, error)) (*runs.Catalogue, error) {
	ar.indexing.Lock()
	defer ar.indexing.Unlock()
	return load()
}

func (ar *archive) Runs() (rows []tui.PastRun, err error) {
	catalogue, err := ar.catalogue(runs.All)
	if err != nil {
		return nil, err
	}
	for _, run := range slices.Backward(catalogue.Runs) {
		rows = append(rows, tui.PastRun{
			ID: run.ID, Stack: run.Stack, Command: run.Kind, Started: run.Started, Took: run.Took(),
			Result: run.Result, Changes: run.Changes, Error: run.Error, Commit: run.Commit,
		})
	}
	return rows, nil
}

func (ar *archive) Open(run tui.PastRun) (*live.Feed, error) {
	path, err := runs.Find(run.ID)
	if err != nil {
		return nil, err
	}
	if path == "" {
		return nil, fmt.Errorf("the run %s has been deleted", run.ID)
	}
	sources, err := ar.app.sources([]string{path}, true)
	if err != nil {
		return nil, err
	}
	return followRecording(context.Background(), sources), nil
}

func (ar *archive) Experience(run tui.RunKey) tui.Experience {
	catalogue, err := ar.catalogue(runs.Finished)
	if err != nil || len(catalogue.Runs) == 0 {
		return nil
	}
	return catalogue.Experience(run.Engine, run.Stack, run.Source)
}

func (ar *archive) Changes(run tui.RunKey, urn string) (changes []tui.PastChange) {
	catalogue, err := ar.catalogue(runs.Finished)
	if err != nil {
		return nil
	}
	catalogue.Keep(func(other *runs.Run) bool { return other.Engine == run.Engine && other.Stack == run.Stack })
	lineages, err := catalogue.History(urn)
	if err != nil || len(lineages) == 0 {
		return nil
	}
	for _, change := range holderAt(lineages, run.Started).Changes {
		changes = append(changes, tui.PastChange{
			Started: change.Run.Started, Run: change.Run.ID, Commit: change.Run.Commit, What: change.What,
			Failed: change.Status == replay.Errored.String(), Properties: change.Properties,
		})
	}
	return changes
}

// holderAt picks, of the resources that have had one name, the last to appear by a time, which is 0 for the present.
func holderAt(lineages []*report.Lineage, started int64) *report.Lineage {
	for _, lineage := range slices.Backward(lineages) {
		if started == 0 || lineage.Changes[0].Run.Started.UnixMilli() <= started {
			return lineage
		}
	}
	return lineages[0]
}
