package tofu_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"stacktail/replay"
)

// blockError is an error that has no address, in the block terraform_data.b.
func blockError(summary string) string {
	return fmt.Sprintf(`{"@level":"error","@module":"tofu.ui","type":"diagnostic","diagnostic":{"severity":"error",`+
		`"summary":%q,"range":{"filename":"main.tf","start":{"line":3}},`+
		`"snippet":{"context":"resource \"terraform_data\" \"b\"","code":"CANARY"}}}`+"\n", summary)
}

func addressesWith(m replay.Moment, status replay.Status) string {
	var addresses []string
	for _, node := range m.Overview().With(status) {
		addresses = append(addresses, node.URN(m.Position))
	}
	return strings.Join(addresses, " ")
}

func TestAnErrorInABlockFailsTheOnlyInstanceThatItCanBeAbout(t *testing.T) {
	const (
		precondition, postcondition = "Resource precondition failed", "Resource postcondition failed"
		planned                     = "planned_change terraform_data.b[0] update\nplanned_change terraform_data.b[1] update\n"
		firstDone                   = "apply_start terraform_data.b[0] update\napply_complete terraform_data.b[0] update"
	)
	for _, c := range []struct{ name, script, summary, failed, neverStarted string }{
		{"before its step", planned + firstDone, precondition, "terraform_data.b[1]", ""},
		{"after its step", planned + firstDone, postcondition, "terraform_data.b[0]", "terraform_data.b[1]"},
		{"at either time", planned + firstDone, "Invalid index", "", "terraform_data.b[1]"},
		{"while planning", "planned_change terraform_data.b update", precondition, "", ""},
		{
			"with a namesake in a module", planned + "planned_change module.m.terraform_data.b create\n" + firstDone,
			precondition, "", "terraform_data.b[1] module.m.terraform_data.b",
		},
		{
			"with an unchanged namesake", "refresh_complete terraform_data.b[2]\n" + planned + firstDone,
			precondition, "", "terraform_data.b[1]",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			run := stream(c.script) + blockError(c.summary)
			m := end(t, run)
			got := []string{addressesWith(m, replay.Failed), addressesWith(m, replay.NotStarted)}
			if diff := cmp.Diff([]string{c.failed, c.neverStarted}, got); diff != "" {
				t.Error(diff)
			}
			holds(t, told(t, run), c.summary, `in resource "terraform_data" "b"`, "not CANARY")
		})
	}
}

func TestAFailedConditionLeavesOtherUpdatesNeverStarted(t *testing.T) {
	before := stateFile(`"name":"b","instances":[{"attributes":{"id":"1"}}]`, `"name":"c","instances":[{}]`)
	text := told(t, before, stream(`
		planned_change terraform_data.a create
		planned_change terraform_data.b update
		planned_change terraform_data.c update
		apply_complete terraform_data.a create 2`)+blockError("Resource precondition failed"))
	holds(t, text, "1 failed, 1 never started", "checking failed", "not unchanged")
}

func TestTheFinalStateGivesWhatThePlanCouldNotKnow(t *testing.T) {
	plan := planFile(
		`"address":"terraform_data.a","change":{"actions":["update"],"before":{"id":"1","pin":"CANARY-old-1","url":"x"},
			"after":{"id":"1","pin":"CANARY-new-2","ports":[80,null]},"after_sensitive":{"pin":true},
			"after_unknown":{"url":true,"ports":[false,true],"note":true}}`,
		`"address":"terraform_data.b","change":{"actions":["create"],"after":{},
			"after_unknown":{"key":true,"id":true},"after_sensitive":{"key":true}}`)
	run := stream("apply_complete terraform_data.a update 1\napply_complete terraform_data.b create\nsummary apply")
	holds(t, told(t, plan, run), `"x" → (known after the deployment)`)
	// This state does not mark the key, as some versions do not mark what only a provider calls sensitive.
	after := stateFile(
		`"name":"a","instances":[{"attributes":{"id":"1","pin":"CANARY-new-2","url":"y","ports":[22,80],"note":null}}]`,
		`"name":"b","instances":[{"attributes":{"id":"of-CANARY-made-3","key":"CANARY-made-3"}}]`)
	_, report, _ := strings.Cut(told(t, plan, run, after), "## ")
	holds(t, report, `"x" → "y"`, "22", "80", "pin: [secret] (changed)", "+ key: [secret]\n", "+ id: [secret]",
		"not known after", "not note", "not CANARY")
}

func TestWhatIsCountedAsUnchangedIsListedSo(t *testing.T) {
	const prior = `"prior_state":{"values":{"root_module":{"resources":[
		{"address":"terraform_data.a"},{"address":"terraform_data.b"}]}}}`
	noChange := func(name string) string {
		return `"address":"terraform_data.` + name + `","change":{"actions":["no-op"]}`
	}
	for want, changes := range map[string][]string{
		"terraform_data.a terraform_data.b": {noChange("a"), noChange("b")},
		"terraform_data.b":                  {noChange("b")}, // As with -target.
	} {
		plan := strings.Replace(planFile(changes...), `"planned_values":{}`, prior, 1)
		for _, m := range []replay.Moment{end(t, plan), end(t, plan, stream("summary apply"))} {
			o := m.Overview()
			if got := addressesWith(m, replay.Unchanged); got != want || o.Count(replay.Unchanged) != len(changes) {
				t.Errorf("%d are counted and %q are listed, and not %q", o.Count(replay.Unchanged), got, want)
			}
			if o.Done != 0 {
				t.Errorf("%d are taken for progress", o.Done)
			}
		}
	}
}

func TestAStateAloneNamesWhatIsUnfinishedInIt(t *testing.T) {
	state := stateFile(twoDeposed, `"name":"b","instances":[{"status":"tainted","attributes":{"id":"half"}}]`)
	holds(t, told(t, state), "`state` on its own", "terraform_data.b is tainted (half)",
		"its deposed object is still in the state (first)", "its deposed object is still in the state (second)")
	holds(t, told(t, state, stream("summary apply")), "not Findings")
	holds(t, told(t, `{"format_version":"1.0"}`), "`state` is empty")
	holds(t, told(t, "digraph {\n\"[root] a.b\" -> \"[root] a.c\"\n}\n"), "`graph` on its own")
}

func TestAStreamAloneShowsTheDeposedObjectsThatItMeansToDelete(t *testing.T) {
	const failure = "apply_errored terraform_data.x create\nerror terraform_data.x it is too large"
	for actions, want := range map[string]int{"delete": 0, "delete delete": 1, "delete create": 1, "update delete delete": 2} {
		var script strings.Builder
		for action := range strings.FieldsSeq(actions) {
			script.WriteString("planned_change terraform_data.a " + action + "\n")
		}
		plan, apply := stream(script.String()+"summary plan"), stream(script.String()+failure)
		for _, m := range []replay.Moment{end(t, apply), end(t, plan, apply)} {
			if got := len(m.Overview().LeftBehind()); got != want {
				t.Errorf("the plan %q leaves %d behind, and not %d", actions, got, want)
			}
		}
	}
	holds(t, told(t, stream(`
		planned_change terraform_data.a delete
		planned_change terraform_data.a replace
		apply_complete terraform_data.a create 2
		apply_start terraform_data.a delete 0
		apply_complete terraform_data.a delete
		apply_start terraform_data.a delete 1
		apply_complete terraform_data.a delete
		summary apply`)), "1 deleted, 1 replaced", "Resources (1)", "not awaiting delete", "not Findings")
}

// The tools depose an object before they check the precondition of its replacement.
func TestTheFinalStateShowsAnObjectThatWasDeposedWithoutAStep(t *testing.T) {
	m := end(t, stateFile(`"name":"b","instances":[{"attributes":{"id":"1"}}]`), stream(`
		planned_change terraform_data.a create
		planned_change terraform_data.b replace
		apply_complete terraform_data.a create 2`)+blockError("Resource precondition failed"),
		stateFile(`"name":"a","instances":[{"attributes":{"id":"2"}}]`,
			`"name":"b","instances":[{"deposed":"00000001","attributes":{"id":"1"}}]`))
	if got := addressesWith(m, replay.OldCopy); got != "terraform_data.b" {
		t.Errorf("%q is left behind", got)
	}
}

func TestFilesOfDifferentRunsAreNoticed(t *testing.T) {
	state := func(name, id string) string {
		return stateFile(fmt.Sprintf(`"name":%q,"instances":[{"attributes":{"id":%q}}]`, name, id))
	}
	planned := func(name, action string) string {
		return fmt.Sprintf(`"address":"terraform_data.%s","change":{"actions":[%q],"before":{"id":"1"}}`, name, action)
	}
	a, update := state("a", "1"), planFile(planned("a", "update"))
	apply := stream("planned_change terraform_data.a update\napply_complete terraform_data.a update 1\nsummary apply")
	const export = `{"version":3,"deployment":{"resources":[{"urn":"urn:pulumi:dev::shop::t:t:T::a","type":"t:t:T"}]}}`
	for name, c := range map[string]struct {
		files []string
		want  string
	}{
		"one run":                   {[]string{a, update, apply, a}, "not mismatched-input"},
		"a plan of other addresses": {[]string{state("b", "1"), update}, "was not planned from the state"},
		"a plan of other IDs":       {[]string{state("a", "2"), update}, "differ about terraform_data.a"},
		"a create of what exists":   {[]string{a, planFile(planned("a", "create"))}, "differ about terraform_data.a"},
		"a stream of another state": {[]string{state("b", "1"), apply}, "differ about terraform_data.a"},
		"another action":            {[]string{planFile(planned("a", "delete")), apply}, "does not carry out the plan"},
		"a step left out": {
			[]string{planFile(planned("a", "update"), planned("b", "create")), apply}, "differ about terraform_data.b",
		},
		"another outcome": {[]string{apply, state("a", "2")}, "holds nothing of what the apply"},
		"another lineage": {[]string{a, apply, strings.Replace(a, `"lineage":"x"`, `"lineage":"y"`, 1)}, "another lineage"},
		"another engine":  {[]string{export, apply}, "is Pulumi's"},
	} {
		t.Run(name, func(t *testing.T) {
			holds(t, findings(t, c.files...), c.want)
		})
	}
}

func TestALaterErrorShowsThatAnUpdateWasNotNeedless(t *testing.T) {
	before := stateFile(`"name":"b","instances":[{"attributes":{"id":"1"}}]`,
		`"name":"c","instances":[{"dependencies":["terraform_data.b"]}]`)
	run := stream(`
		planned_change terraform_data.a create
		planned_change terraform_data.b update
		planned_change terraform_data.c update
		apply_errored terraform_data.a create
		error terraform_data.a it is too large`)
	holds(t, told(t, before, run), "1 failed, 2 unchanged")
	holds(t, told(t, before, run+blockError("Resource precondition failed")), "2 failed, 1 never started", "not unchanged")
}

func TestASummaryNamesItsCommand(t *testing.T) {
	for script, want := range map[string]string{"summary apply": "", "summary destroy": "destroy", "outputs": "refresh"} {
		if got := end(t, stream(script)).Epoch.Command; got != want {
			t.Errorf("%q gives the command %q", script, got)
		}
	}
}
