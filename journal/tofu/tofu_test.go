package tofu_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"stacktail/journal/tofu"
	"stacktail/replay/analysis"
)

func TestAStateFileGivesAddressesAsTheToolPrintsThem(t *testing.T) {
	m := end(t, stateFile(
		`"name":"a","module":"module.site[\"x.y]\"].module.pool[0]","instances":[
			{"index_key":"say \"hi\" [é]","attributes":{"id":"1"}},{"index_key":"${a}\n","attributes":{"id":"2"}}]`,
		`"name":"b","instances":[{"index_key":7,"attributes":{"id":"3"}}]`))
	var got []string
	for _, r := range m.Resources() {
		got = append(got, r.URN)
	}
	want := []string{
		`module.site["x.y]"].module.pool[0].terraform_data.a["say \"hi\" [é]"]`,
		`module.site["x.y]"].module.pool[0].terraform_data.a["$${a}\n"]`,
		`terraform_data.b[7]`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if name := m.Resources()[0].Instance.Node.LeafName(m.Position); name != `terraform_data.a["say \"hi\" [é]"]` {
		t.Errorf("under its module it is called %s", name)
	}
}

const twoDeposed = `"name":"a","instances":[{"attributes":{"id":"new"}},
	{"deposed":"00000001","attributes":{"id":"first"}},{"deposed":"00000002","attributes":{"id":"second"}}]`

func TestOverlappingDeletesOfWhichOneReportsItsEnd(t *testing.T) {
	text := told(t, stateFile(twoDeposed), stream(`
		planned_change terraform_data.a delete
		planned_change terraform_data.a delete
		summary plan
		apply_start terraform_data.a delete first
		apply_start terraform_data.a delete second
		apply_complete terraform_data.a delete
		summary apply`))
	holds(t, text, "succeeded", "Resources (1)", "new", "not pending", "not Findings")
}

func TestAFailureLeavesTheDeposedObject(t *testing.T) {
	text := told(t, stateFile(`"name":"a","instances":[{"attributes":{"id":"old"}}]`), stream(`
		planned_change terraform_data.a replace
		planned_change terraform_data.b create
		planned_change terraform_data.c create
		summary plan
		apply_start terraform_data.a create
		apply_complete terraform_data.a create new
		apply_start terraform_data.b create
		apply_errored terraform_data.b create
		error terraform_data.b it is too large`))
	holds(t, text, "apply failed", "deposed", "it is too large", "Never started (1)", "not old copy", "not Pulumi")
}

func TestAStreamThatStopsLeavesItsOperationsPending(t *testing.T) {
	run := stream("planned_change terraform_data.a create\nsummary plan\napply_start terraform_data.a create")
	m := end(t, run)
	if len(m.Pending()) != 1 {
		t.Errorf("%d operations are pending", len(m.Pending()))
	}
	if _, _, err := m.Snapshot(); err == nil {
		t.Error("a state was given for export")
	}
	if epochs := end(t, run+run).History().Epochs(); len(epochs) != 2 {
		t.Errorf("two runs are %d epochs", len(epochs))
	}
}

func TestTheGraphSaysWhatIsBlocked(t *testing.T) {
	const graph = `digraph G {
  "terraform_data.a" [label="terraform_data.a"];
  "terraform_data.b" [label="terraform_data.b"];
  "terraform_data.c" [label="terraform_data.c"];
  "terraform_data.b" -> "terraform_data.a";
}
`
	m := end(t, graph, stream(`
		planned_change terraform_data.a create
		planned_change terraform_data.b[0] create
		planned_change terraform_data.c create
		summary plan
		apply_start terraform_data.a create`))
	var blocked []string
	for _, waiter := range analysis.Waiters(m.Overview(), m.Unfinished()[0], math.MaxInt) {
		blocked = append(blocked, waiter.Node.Name(m.Position))
	}
	if diff := cmp.Diff([]string{"terraform_data.b[0]"}, blocked); diff != "" {
		t.Error(diff)
	}
}

func TestAPlanShowsMovesAndReasonsButNoSensitiveValue(t *testing.T) {
	text := told(t, planFile(
		`"address":"terraform_data.b","previous_address":"terraform_data.a","name":"b",
			"change":{"actions":["no-op"],"before":{"id":"1"},"after":{"id":"1"}}`,
		`"address":"terraform_data.db","name":"db","change":{"actions":["delete","create"],"replace_paths":[["zone"]],
			"before":{"id":"2","zone":"a","pin":"CANARY-old-1"},"before_sensitive":{"pin":true},
			"after":{"zone":"b","pin":"CANARY-new-2","url":"x/CANARY-new-2"},"after_sensitive":{"pin":true}}`))
	holds(t, text, "to be moved to terraform_data.b", "to be moved to `terraform_data.b`",
		"for zone, deletes first", "[secret] (changed)", "not CANARY")
}

func TestWhatCannotBeReadIsRefusedByName(t *testing.T) {
	for want, text := range map[string]string{
		"show -json": "PK\x03\x04\x14\x00\x08\x00\x08\x00" + strings.Repeat("\x00", 16) + "\x06\x00\x09\x00tfplanUT\n",
		"encrypted":  `{"serial":1,"lineage":"x","meta":{},"encrypted_data":"AAAA","encryption_version":"v0"}`,
		"-json":      "terraform_data.a: Creating...\n\nApply complete! Resources: 1 added, 0 changed, 0 destroyed.\n",
	} {
		_, err := load(text)
		holds(t, fmt.Sprint(err), want)
	}
}

func TestAScrubbedRunHoldsNoSensitiveValue(t *testing.T) {
	scrubber := tofu.OpenTofu.NewScrubber()
	plan, err := scrubber.Document([]byte(strings.Replace(planFile(
		`"address":"terraform_data.db","name":"db","change":{"actions":["create"],"before":null,
			"after":{"size":"small","pin":"CANARY-1234","copy":"CANARY-1234"},"after_sensitive":{"pin":true}}`),
		`"planned_values":{}`, `"variables":{"other":{"value":"CANARY-5678"}}`, 1)))
	if err != nil {
		t.Fatal(err)
	}
	recording, dumps := string(plan)+"\n", 0
	const dump = `{"@level":"info","@module":"tofu.ui","@message":"state","type":"log","state":{"x":"CANARY-9"}}`
	for line := range strings.Lines(stream("error terraform_data.db CANARY-1234 is too short") + dump) {
		kept, holdsState, err := scrubber.Line([]byte(line))
		if err != nil {
			t.Fatal(err)
		}
		if recording += string(kept) + "\n"; holdsState {
			dumps++
		}
	}
	holds(t, recording, "small", "[secret] is too short", "not CANARY")
	if dumps != 1 {
		t.Errorf("%d lines were taken for a state", dumps)
	}
}

func TestAMoveWithAnUpdateIsNotAlsoUnchanged(t *testing.T) {
	plan := planFile(`"address":"terraform_data.b","previous_address":"terraform_data.a","name":"b",
		"change":{"actions":["update"],"before":{"id":"1","size":1},"after":{"id":"1","size":2}}`)
	holds(t, told(t, plan), "to be updated; moved to terraform_data.b", "not unchanged")
	holds(t, told(t, stateFile(`"name":"a","instances":[{"attributes":{"id":"1"}}]`), plan, stream(`
		apply_complete terraform_data.b update 1
		summary apply`)), "1 updated, 1 moved", "not unchanged")
}

func TestASuppressedProvisionerStaysSuppressedInItsError(t *testing.T) {
	const output = `{"@level":"info","@module":"tofu.ui","type":"provision_progress","hook":{"resource":` +
		`{"addr":"terraform_data.a"},"output":"(output suppressed due to sensitive value in config)"}}` + "\n"
	lines := strings.SplitAfter(stream(`
		apply_start terraform_data.a create
		error terraform_data.a DETAIL`), "\n")
	failure := strings.Replace(lines[2], `"DETAIL"`,
		`"provisioner error","detail":"Error running command 'echo CANARY': exit status 3. Output: CANARY"`, 1)
	holds(t, told(t, lines[0]+lines[1]+output+failure), "exit status 3", "not CANARY")
}

func TestOnlyDeposedObjectsWereDeletedIfTheLiveOneStays(t *testing.T) {
	text := told(t, stream(`
		planned_change terraform_data.a delete
		summary plan
		apply_start terraform_data.a delete first
		apply_complete terraform_data.a delete
		summary apply`), stateFile(`"name":"a","instances":[{"attributes":{"id":"new"}}]`))
	holds(t, text, "deposed object removed", "not imported", "not Findings")
}

func TestFilesOutOfOrderAreNotTakenForTheOutcome(t *testing.T) {
	state := stateFile(`"name":"a","instances":[{"attributes":{"id":"1"}}]`)
	plan := planFile(`"address":"terraform_data.b","name":"b","change":{"actions":["create"],"after":{}}`)
	text := told(t, strings.Replace(state, `"serial":1`, `"serial":2`, 1), stream(`
		apply_start terraform_data.b create
		error terraform_data.b it is too large`), state, plan)
	holds(t, text, "`apply` failed", "an older state", "a plan from before the apply")
}

func TestAReadThatFailsLeavesNothingPending(t *testing.T) {
	text := told(t, strings.Replace(stream(`
		planned_change data.terraform_remote_state.s read
		summary plan
		apply_start data.terraform_remote_state.s read
		error NONE it cannot be parsed`), "NONE", "", 1))
	holds(t, text, "reading failed", "it cannot be parsed", "not pending")
}

func TestAPlanNamesTheOutputsThatChange(t *testing.T) {
	plan := strings.Replace(planFile(`"address":"terraform_data.a","name":"a","change":{"actions":["no-op"]}`),
		`"errored"`, `"output_changes":{"kept":{"actions":["no-op"]},"url":{"actions":["create"],"after":"CANARY"}},"errored"`, 1)
	recorded, err := tofu.OpenTofu.NewScrubber().Document([]byte(plan))
	if err != nil {
		t.Fatal(err)
	}
	holds(t, string(recorded), "not CANARY")
	for _, text := range []string{plan, string(recorded)} {
		holds(t, told(t, text), "url (create)", "not kept")
	}
}
