package analysis_test

import (
	"fmt"
	"strings"
	"testing"

	"stacktail/journal"
	"stacktail/journal/journaltest"
	"stacktail/replay"
	"stacktail/replay/analysis"
	"stacktail/replay/live"
)

// midway is a first deployment in which db runs from second 2 to second 9, with a message at second 5.
func midway(t *testing.T) *replay.History {
	t.Helper()
	text := journaltest.Compile(`
		export
		0 @0 prelude
		1 @0 pre create new=vpc planning
		2 @0 pre create new=db planning
		3 @0 pre create new=api planning
		4 @0 summary succeeded
		5 @0 end
		0 @0 prelude
		1 @0 pre create new=vpc
		2 @2 done create new=vpc
		3 @2 pre create new=db
		4 @5 info db still at it
		5 @9 done create new=db`)
	h, err := live.Load(nil, journal.Input{Name: "run", Reader: strings.NewReader(text)})
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func TestAStallNeedsAQuietSpell(t *testing.T) {
	h := midway(t)
	o := h.At(h.Last() - 1).Overview()
	if stall := analysis.InferStall(o, 5999); stall.Waiting != nil {
		t.Errorf("%d are waiting too soon", len(stall.Waiting))
	}
	stall := analysis.InferStall(o, 6000)
	if len(stall.Running) != 1 || stall.Running[0].Node.Name(h.Last()) != "db" ||
		len(stall.Waiting) != 1 || stall.Waiting[0].Name(h.Last()) != "api" {
		t.Errorf("api should be waiting for db: %+v", stall)
	}
	if stall := analysis.InferStall(h.At(h.Last()-3).Overview(), 60_000); stall.Waiting != nil {
		t.Error("with nothing running, there is nothing to wait for")
	}
}

func TestMatchingByValue(t *testing.T) {
	h := midway(t)
	vpc, db, api := h.Lookup(journaltest.URN("vpc")), h.Lookup(journaltest.URN("db")), h.Lookup(journaltest.URN("api"))
	names := func(nodes []*replay.Node) (names []string) {
		for _, node := range nodes {
			names = append(names, node.Name(h.Last()))
		}
		return names
	}
	var m analysis.Matcher
	m.Use(vpc, 1, []string{"vpc-1"})
	m.Identify(vpc, []string{"vpc-1", "arn:vpc-1", ""})
	m.Use(db, 3, []string{"vpc-1", "arn:vpc-1", "", "other"})
	m.Identify(db, []string{"vpc-1", "1"})
	m.Use(api, 5, []string{"vpc-1", "1"})
	got := fmt.Sprint(names(m.Needs(vpc, 9)), names(m.Needs(db, 9)), names(m.Needs(api, 9)),
		names(m.Users(vpc, 4)), names(m.Users(vpc, 5)))
	if want := "[] [vpc] [vpc] [db] [db api]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
