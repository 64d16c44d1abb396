package report_test

import (
	"os"
	"strings"
	"time"

	"stacktail/journal"
	"stacktail/journal/journaltest"
	"stacktail/replay"
	"stacktail/replay/live"
	"stacktail/report"
)

func history(script string) *replay.History {
	input := journal.Input{Name: "events.jsonl", Reader: strings.NewReader(journaltest.Compile(script))}
	h, _ := live.Load(new(journal.Spool), input)
	return h
}

const failedRun = `
	export db app,needs=db
	0 @0 pre update old=db,in.size=small new=db,in.size=large
	1 @9 error db it is busy
	2 @9 failed update old=db new=db
	3 @9 summary failed`

func ExampleState() {
	h := history(failedRun)
	_ = report.State(os.Stdout, h.At(1))
	// Output:
	// shop/dev update in progress after 0s (entry 0)
	// 1 running, 1 untouched
	//
	// Resources (2)
	//   ●  db   cloud:index:Thing  db-1   updating
	//      app  cloud:index:Thing  app-1  untouched
	//
	// Pending operations
	//   updating  db  urn:pulumi:dev::shop::cloud:index:Thing::db
}

func ExampleSummary() {
	h := history(failedRun)
	const printed = "error: it is busy\r\nDuration: 9s\r\n\x1b[31merror: \x1b[0mthe state was not saved\r\n"
	_ = report.Summary(os.Stdout, h.At(h.Last()), printed, true)
	// Output:
	// shop/dev update failed after 9s: 1 failed, 1 untouched
	// error: db: updating failed: it is busy
	// error: the state was not saved
}

func ExampleSummary_warnings() {
	h := history("export db\n0 @0 warning db this size is deprecated\n1 @9 summary succeeded")
	_ = report.Summary(os.Stdout, h.At(h.Last()), "", true)
	// Output:
	// shop/dev update succeeded after 9s: 1 untouched
	// warning: db: this size is deprecated
}

func ExampleProgress() {
	var log journal.Log
	log.Open("events.jsonl")
	_ = new(journal.Decoder).Decode(strings.NewReader(journaltest.Compile("0 @0 pre create new=db")), log.Add)
	h, progress := replay.New(&log), report.NewProgress(os.Stdout)
	_ = progress.Update(h)
	_ = progress.Remind(time.UnixMilli(h.Step(h.Last()).Clock).Add(72 * time.Second))
	// Output:
	// update: events.jsonl
	//      0s  ● db (cloud:index:Thing): creating
	// still running: db (creating, 1m12s)
}
