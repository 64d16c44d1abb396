package journal_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"stacktail/journal"
	"stacktail/journal/entry"
	"stacktail/replay"
	"stacktail/replay/live"
)

const thingPrefix = "urn:pulumi:dev::shop::cloud:index:Thing::"

// thing is a resource that was created at a time of its ID's own, and modified at a time of its revision's.
func thing(name, id string, revision int, more ...string) string {
	return fmt.Sprintf(`{"urn":%q,"id":%q,"type":"cloud:index:Thing","custom":true,"created":%[2]q,"modified":"%d"%s}`,
		thingPrefix+name, id, revision, strings.Join(append([]string{""}, more...), ","))
}

func doing(kind, resource string) string {
	return fmt.Sprintf(`{"type":%q,"resource":%s}`, kind, resource)
}

func stateOf(items ...string) string {
	isPending := func(item string) bool { return strings.HasPrefix(item, `{"type"`) }
	resources := slices.DeleteFunc(slices.Clone(items), isPending)
	pending := slices.DeleteFunc(slices.Clone(items), func(item string) bool { return !isPending(item) })
	return fmt.Sprintf(`{"version":3,"deployment":{"resources":[%s],"pending_operations":[%s]}}`+"\n",
		strings.Join(resources, ","), strings.Join(pending, ","))
}

func replayed(t *testing.T, texts ...string) *replay.History {
	t.Helper()
	var inputs []journal.Input
	for i, text := range texts {
		inputs = append(inputs, journal.Input{Name: fmt.Sprint(i), Reader: strings.NewReader(text)})
	}
	spool := new(journal.Spool)
	t.Cleanup(spool.Close)
	h, err := live.Load(spool, inputs...)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func stepsOf(h *replay.History) string {
	var steps []string
	for at := range h.Last() + 1 {
		if op := h.Step(at).Operation; op != nil && op.Begin == at {
			steps = append(steps, fmt.Sprint(op.Name(), " ", op.Node.Name(h.Last()), " ", op.Outcome))
		}
	}
	return strings.Join(steps, "; ")
}

func exported(t *testing.T, h *replay.History) string {
	t.Helper()
	snapshot, _, err := h.At(h.Last()).Snapshot()
	var text bytes.Buffer
	if err == nil {
		err = journal.WriteExport(&text, snapshot)
	}
	if err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestStatesBecomeSteps(t *testing.T) {
	a, old, next := thing("a", "1", 0), thing("a", "1", 0, `"delete":true`), thing("a", "2", 0)
	gone := thing("a", "1", 0, `"pendingReplacement":true`)
	untimed := func(inputs string) string {
		return fmt.Sprintf(
			`{"urn":"%sa","id":"1","type":"a:b:C","custom":true,"inputs":{%s}}`,
			thingPrefix,
			inputs,
		)
	}
	for _, c := range []struct {
		want   string
		states [][]string
	}{
		{"", [][]string{{a}, {a}}},
		{"create a succeeded", [][]string{{}, {doing("creating", thing("a", "", 0))}, {a}}},
		{"create a succeeded", [][]string{{doing("creating", thing("a", "", 0))}, {doing("creating", a)}, {a}}},
		// Marks that are saved while their operation is still pending.
		{"delete-replaced a succeeded", [][]string{{a, doing("deleting", a)}, {gone, doing("deleting", gone)}, {gone}}},
		{
			"create-replacement a succeeded; delete-replaced a succeeded",
			[][]string{{a}, {old, doing("creating", next)}, {next, old}, {next}},
		},
		{"create a failed", [][]string{{doing("creating", thing("a", "", 0))}, {}}},
		{"create a pending", [][]string{{}, {doing("creating", thing("a", "", 0))}}},
		{"import a succeeded", [][]string{{doing("importing", a)}, {a}}},
		{"update a succeeded", [][]string{{a}, {thing("a", "1", 1)}}},
		{"update a succeeded", [][]string{{untimed(`"size":1`)}, {untimed(`"size":2`)}}},
		{"", [][]string{{untimed(`"size":1,"tags":null`)}, {untimed(`"tags":{},"size":1`)}}},
		{"update a failed", [][]string{{a, doing("updating", a)}, {a}}},
		{"update a failed", [][]string{{a, doing("updating", a)}, {thing("a", "1", 1, `"initErrors":["unhealthy"]`)}}},
		{"delete a succeeded", [][]string{{a, doing("deleting", a)}, {}}},
		{"delete a failed", [][]string{{a, doing("deleting", a)}, {a}}},
		{"same b succeeded", [][]string{{a}, {thing("b", "1", 0)}}},
		{"same b succeeded; create a succeeded", [][]string{{a}, {thing("b", "1", 0)}, {thing("b", "1", 0), next}}},
		{"update b succeeded", [][]string{{a}, {a, doing("updating", thing("b", "1", 0))}, {thing("b", "1", 1)}}},
		{"create b succeeded; delete a succeeded", [][]string{{a}, {thing("b", "2", 0)}}},
		{"create-replacement a succeeded; delete-replaced a succeeded", [][]string{{a}, {next}}},
		{
			"create-replacement a succeeded; delete-replaced a succeeded",
			[][]string{{a}, {a, doing("creating", next)}, {next, old}, {next, old, doing("deleting", old)}, {next}},
		},
		{
			"delete-replaced a succeeded; create-replacement a succeeded",
			[][]string{{a}, {a, doing("deleting", a)}, {gone}, {next}},
		},
		{"delete-replaced a succeeded; create-replacement a succeeded", [][]string{{a, doing("deleting", a)}, {next}}},
	} {
		var texts []string
		for _, items := range c.states {
			texts = append(texts, stateOf(items...))
		}
		h := replayed(t, texts...)
		if got := stepsOf(h); got != c.want || len(h.Epochs()) != 1 {
			t.Errorf("%v:\n%q in %d epochs, and should be %q", texts, got, len(h.Epochs()), c.want)
		}
		if got, want := exported(t, h), exported(t, replayed(t, texts[len(texts)-1])); got != want {
			t.Errorf("%v: the export is\n%s\nand should be\n%s", texts, got, want)
		}
		for _, f := range h.At(h.Last()).Findings() {
			if f.Code != replay.OperationFailed && f.Code != replay.PendingOperation && f.Code != replay.Outage {
				t.Errorf("%v: %s", texts, f.What)
			}
		}
	}
}

func TestRewrittenCheckpointIsOneRun(t *testing.T) {
	a, b := thing("a", "1", 0), thing("b", "", 0, `"dependencies":["`+thingPrefix+`a"]`)
	var log journal.Log
	var decoder journal.Decoder
	log.Open("checkpoint")
	for _, state := range []string{stateOf(doing("creating", a)), stateOf(a), stateOf(a, doing("creating", b))} {
		if err := decoder.Decode(strings.NewReader(state), log.Add); err != nil {
			t.Fatal(err)
		}
		log.Restart(journal.Replaced)
	}
	h := replay.New(&log)
	m := h.At(h.Last())
	got := stepsOf(h)
	if got != "create a succeeded; create b running" || len(h.Epochs()) != 1 ||
		len(m.Findings()) > 0 {
		t.Fatalf("%q in %d epochs, with findings %v", got, len(h.Epochs()), m.Findings())
	}
	if running := m.Unfinished()[0]; !slices.Equal(running.After.Dependencies, []string{thingPrefix + "a"}) {
		t.Errorf("b depends on %v", running.After.Dependencies)
	}
}

func TestLastOfSeveralStatesIsTheBaseOfEntries(t *testing.T) {
	const event = `{"sequence":0,"timestamp":1,"preludeEvent":{}}` + "\n"
	first, second := stateOf(thing("a", "1", 0)), stateOf(thing("b", "2", 0), doing("creating", thing("c", "", 0)))
	for _, last := range []string{event, `{"stacktail":{"version":1,"command":"up"}}` + "\n" + event} {
		epochs := replayed(t, first, second, last).Epochs()
		base := epochs[0].Base()
		if len(epochs) != 1 || epochs[0].Entries() != 1 || base.Resources[0].ID != "2" || len(base.Pending) != 1 {
			t.Errorf(
				"%d epochs, of which the first has %d entries and the base %+v",
				len(epochs),
				epochs[0].Entries(),
				base,
			)
		}
	}
}

func TestStateOfAnotherStackIsNoChange(t *testing.T) {
	dev := stateOf(thing("a", "1", 0))
	if got := stepsOf(replayed(t, dev, strings.ReplaceAll(dev, ":dev:", ":prod:"))); got != "" {
		t.Errorf("the steps are %q", got)
	}
}

func TestWhatAnEarlierRunLeftPendingIsNotRunning(t *testing.T) {
	create := doing("creating", thing("a", "", 0))
	change := func(items ...string) string { return `{"stacktailChange":{},` + stateOf(items...)[1:] }
	h := replayed(t, `{"stacktail":{"version":1,"command":"up"}}`+"\n"+stateOf(create)+
		change(create, create)+change(thing("a", "1", 0), create))
	if got := stepsOf(h); got != "create a succeeded" {
		t.Errorf("the steps are %q", got)
	}
}

func TestRecordedChangesAreNeverTakenForStates(t *testing.T) {
	var recording bytes.Buffer
	w := journal.NewWriter(&recording)
	for _, err := range []error{
		w.WriteHeader(journal.Header{Command: "refresh"}),
		w.WriteBase([]byte(stateOf(thing("a", "1", 0), thing("b", "2", 0), thing("c", "3", 0)))),
		w.AppendChange(entry.StateChange{Time: 1, Gone: []string{thingPrefix + "b"}}, []byte(stateOf(thing("a", "1", 1)))),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	h := replayed(t, recording.String())
	m := h.At(h.Last())
	if o := m.Overview(); o.Count(replay.Drifted) != 1 || o.Count(replay.Gone) != 1 || len(m.Resources()) != 2 {
		t.Errorf("%q leaves %d resources", stepsOf(h), len(m.Resources()))
	}
	if _, _, err := m.Snapshot(); err == nil {
		t.Error("a recording without its final state was exported")
	}
	lines := strings.SplitAfter(recording.String(), "\n")
	h = replayed(t, lines[2])
	if len(h.Nodes()) > 0 || h.At(h.Last()).Findings()[0].Code != replay.BadRecord {
		t.Error("a change without its base should be reported, and not used")
	}
}
