package workload

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// Files are the paths of a workload.
type Files struct{ Base, Journal, Events string }

// Write writes the workload into a directory.
func (w Workload) Write(directory string) (Files, error) {
	f := Files{
		filepath.Join(directory, "base.json"),
		filepath.Join(directory, "journal.jsonl"),
		filepath.Join(directory, "events.jsonl"),
	}
	return f, errors.Join(create(f.Base, w.base), create(f.Journal, w.journal), create(f.Events, w.events))
}

func create(path string, write func(*bufio.Writer)) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(file, 1<<20)
	write(out)
	return errors.Join(out.Flush(), file.Close())
}

func (w Workload) base(out *bufio.Writer) {
	separator := `{"version":3,"deployment":{"manifest":{"time":"2026-09-01T10:00:00Z","magic":"","version":""},"resources":[`
	for i := range w.resources {
		_, _ = fmt.Fprint(out, separator, w.state(i, false, false, ""))
		separator = ","
	}
	_, _ = fmt.Fprintln(out, "]}}")
}

// step is one operation; cleanup marks the delete of a replaced resource.
type step struct {
	index, id int
	cleanup   bool
}

// run yields the begin and the end of each step: the program's in order, then the deletes in reverse.
func (w Workload) run(begin, end func(step)) {
	var forward, backward []step
	for i, r := range w.resources {
		if r.action != remove {
			forward = append(forward, step{index: i, id: i + 1})
		}
		if r.action == remove || r.action == replace {
			backward = append(backward, step{i, len(w.resources) + i + 1, true})
		}
	}
	slices.Reverse(backward)
	for _, phase := range [][]step{forward, backward} {
		for batch := range slices.Chunk(phase, w.parallel) {
			for _, side := range []func(step){begin, end} {
				for _, s := range batch {
					side(s)
				}
			}
		}
	}
}

func (w Workload) oldCopy(i int, inEvent bool) string {
	if w.resources[i].action == replace {
		return w.state(i, false, inEvent, `,"delete":true`)
	}
	return w.state(i, false, inEvent, "")
}

func (w Workload) journal(out *bufio.Writer) {
	for epoch := range w.epochs {
		sequence, gaps := 0, w.gaps
		entry := func(kind int, s step, rest string) {
			if sequence++; gaps > 0 {
				sequence, gaps = sequence+1, gaps-1
			}
			_, _ = fmt.Fprintf(out, `{"version":1,"kind":%d,"sequenceID":%d,"operationID":%d,%s}`+"\n", kind, sequence,
				s.id+epoch*100, rest)
		}
		w.run(func(s step) { entry(0, s, w.journalBegin(s)) }, func(s step) {
			state := `"state":` + w.state(s.index, true, false, "")
			switch action := w.resources[s.index].action; {
			case s.cleanup:
				entry(1, s, fmt.Sprintf(`"removeOld":%d,"removeNew":null`, s.index))
			case action == refreshGone:
				entry(3, s, fmt.Sprintf(`"removeOld":%d,"removeNew":null`, s.index))
			case action == refresh:
				entry(3, s, fmt.Sprintf(`"removeOld":%d,"removeNew":null,%s`, s.index, state))
			case action == replace:
				entry(1, s, fmt.Sprintf(`"removeOld":null,"removeNew":null,"deleteOld":%d,%s`, s.index, state))
			default:
				entry(1, s, fmt.Sprintf(`"removeOld":%d,"removeNew":null,%s`, s.index, state))
			}
		})
	}
}

func (w Workload) journalBegin(s step) string {
	const none = `"removeOld":null,"removeNew":null`
	if s.cleanup {
		return none + `,"operation":{"resource":` + w.oldCopy(s.index, false) + `,"type":"deleting"}`
	}
	if doing := map[action]string{update: "updating", replace: "creating"}[w.resources[s.index].action]; doing != "" {
		return none + `,"operation":{"resource":` + w.state(s.index, true, false, "") + `,"type":"` + doing + `"}`
	}
	return none
}

func (w Workload) events(out *bufio.Writer) {
	for range w.epochs {
		sequence, gaps := 0, w.gaps
		event := func(name, body string) {
			_, _ = fmt.Fprintf(out, `{"sequence":%d,"timestamp":%d,%q:%s}`+"\n", sequence, 1790000000+sequence/50, name, body)
			if sequence++; gaps > 0 {
				sequence, gaps = sequence+1, gaps-1
			}
		}
		event("preludeEvent", `{"config":{}}`)
		w.run(
			func(s step) { event("resourcePreEvent", w.stepEvent(s)) },
			func(s step) { event("resOutputsEvent", w.stepEvent(s)) },
		)
		event("summaryEvent", `{"maybeCorrupt":false,"durationSeconds":1,"resourceChanges":{},"result":"succeeded"}`)
		event("cancelEvent", `{}`)
	}
}

func (w Workload) stepEvent(s step) string {
	r := w.resources[s.index]
	op := [...]string{"same", "update", "create-replacement", "same", "delete", "refresh", "refresh"}[r.action]
	before, after := w.state(s.index, false, true, ""), w.state(s.index, true, true, "")
	if s.cleanup || r.action == refreshGone {
		before, after = w.oldCopy(s.index, true), "null"
	}
	if s.cleanup && r.action == replace {
		op = "delete-replaced"
	}
	return fmt.Sprintf(`{"metadata":{"op":%q,"urn":%q,"type":%q,"old":%s,"new":%s,"logical":true,"provider":""}}`, op,
		w.urn(s.index, true), r.typ, before, after)
}
