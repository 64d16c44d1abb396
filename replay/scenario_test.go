package replay_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/datadriven"

	"stacktail/journal"
	"stacktail/journal/journaltest"
	"stacktail/replay"
	"stacktail/replay/analysis"
	"stacktail/replay/words"
)

// TestScenarios runs testdata/scenarios; -rewrite records new results. The commands are:
//
//	file, more, truncated    a script (see journaltest) as the next file, more of it, or its new contents
//	state, timing, export    at the end, or with epoch=N and at=SEQ
//	findings                 of every epoch
//	reset                    starts a new case
func TestScenarios(t *testing.T) {
	datadriven.Walk(t, "../testdata/scenarios", func(t *testing.T, path string) {
		var writes []*datadriven.TestData
		datadriven.RunTest(t, path, func(t *testing.T, d *datadriven.TestData) string {
			switch d.Cmd {
			case "reset":
				writes = nil
			case "file", "more", "truncated":
				writes = append(writes, new(*d))
			default:
				return query(t, d, replayWrites(t, writes))
			}
			return ""
		})
	})
}

func replayWrites(t *testing.T, writes []*datadriven.TestData) *replay.History {
	t.Helper()
	var log journal.Log
	for _, w := range writes {
		switch w.Cmd {
		case "file":
			log.Open("input")
		case "truncated":
			log.Restart(journal.Truncated)
		}
		if err := new(journal.Decoder).Decode(strings.NewReader(journaltest.Compile(w.Input)), log.Add); err != nil {
			t.Fatal(err)
		}
	}
	log.Close()
	return replay.New(&log)
}

func query(t *testing.T, d *datadriven.TestData, h *replay.History) string {
	t.Helper()
	number, seq := 0, int64(-1)
	d.MaybeScanArgs(t, "epoch", &number)
	d.MaybeScanArgs(t, "at", &seq)
	epoch, err := h.Epoch(number)
	if err != nil {
		t.Fatal(err)
	}
	m := h.At(epoch.End)
	if seq >= 0 {
		at, err := h.Seek(epoch, seq)
		if m = h.At(at); err != nil {
			return err.Error()
		}
	}
	switch d.Cmd {
	case "state":
		return describeState(m)
	case "findings":
		return describeFindings(h.Findings())
	case "timing":
		return describeTiming(m)
	case "export":
		snapshot, doubts, err := m.Snapshot()
		if err != nil {
			return err.Error()
		}
		return short(strings.Join(append(doubts, fmt.Sprint(len(snapshot.Resources), " resources")), "\n"))
	}
	t.Fatalf("unknown command %s", d.Cmd)
	return ""
}

func short(text string) string { return strings.ReplaceAll(text, journaltest.URN(""), "") }

func describeState(m replay.Moment) string {
	var out strings.Builder
	o, at := m.Overview(), m.Position
	for _, r := range m.Resources() {
		node := r.Instance.Node
		fmt.Fprintf(&out, "%s (%s): %s", node.Chain(at), r.ID, words.Describe(o, node))
		if state := words.Instance(m, r.Instance); state != "current" {
			fmt.Fprintf(&out, "; %s", state)
		}
		if len(r.Dependencies) > 0 {
			fmt.Fprintf(&out, "; depends on %s", strings.Join(r.Dependencies, " "))
		}
		edges, knowledge := r.Instance.Requires(at)
		for _, e := range edges {
			fmt.Fprintf(&out, "; %s %s", map[bool]string{false: "requires", true: "may require"}[e.Uncertain], m.ID(e.Instance))
		}
		fmt.Fprintln(&out, [...]string{"; requirements not known", "; as last known", ""}[knowledge])
	}
	for _, p := range m.Pending() {
		fmt.Fprintf(&out, "pending: %s %s\n", p.Type, p.Resource.URN)
	}
	for _, op := range m.Operations() {
		for _, w := range analysis.Waiters(o, op, math.MaxInt) {
			fmt.Fprintf(&out, "%s is blocked behind %s\n", w.Node.Name(at), op.Node.Name(at))
		}
	}
	for _, node := range o.With(replay.NotStarted) {
		fmt.Fprintf(&out, "not started: %s\n", node.Name(at))
	}
	if rule := m.Integrity(); rule != "" {
		fmt.Fprintln(&out, "broken:", rule)
	}
	return short(out.String())
}

func describeFindings(findings []*replay.Finding) string {
	var out strings.Builder
	for _, f := range findings {
		fmt.Fprintf(&out, "%d:%d %s %s: %s\n", f.Epoch, f.Sequence, f.Severity, f.Code, f.What)
	}
	return short(out.String())
}

func describeTiming(m replay.Moment) string {
	t := analysis.Time(m, time.Time{})
	text := words.Load(t) + "\ncritical path:"
	for _, op := range t.CriticalPath {
		text += fmt.Sprintf(" %s (%s)", op.Node.Name(m.Position), words.Length(m.Epoch, t.Took(op)))
	}
	return text
}
