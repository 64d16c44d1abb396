package tofu_test

import (
	"fmt"
	"strings"
	"testing"

	"stacktail/replay/analysis"
)

// stateOf takes pairs such as "name=ID".
func stateOf(objects string) string {
	var resources []string
	for object := range strings.FieldsSeq(objects) {
		name, id, _ := strings.Cut(object, "=")
		resources = append(resources, fmt.Sprintf(`"name":%q,"instances":[{"attributes":{"id":%q}}]`, name, id))
	}
	return stateFile(resources...)
}

// editingPlan forgets f, imports i, moves old to m, creates c and leaves u alone.
var editingPlan = stream(`
	refresh_complete terraform_data.f
	refresh_complete terraform_data.i
	refresh_complete terraform_data.m
	refresh_complete terraform_data.u
	planned_change terraform_data.f remove
	planned_change terraform_data.i import
	planned_change terraform_data.m move terraform_data.old
	planned_change terraform_data.c create
	summary plan`)

const (
	editingSteps = "planned_change terraform_data.f remove\nplanned_change terraform_data.c create\n"
	editingTally = "1 retained, 1 created, 1 imported, 1 moved, 2 unchanged."
)

func TestAnImportIsNotUnchanged(t *testing.T) {
	holds(t, told(t, editingPlan), "1 to be imported, 1 to be moved, 2 unchanged.")
}

func TestAPlansStreamGivesWhatTheApplyOfItsSavedPlanOmits(t *testing.T) {
	const done = "apply_complete terraform_data.c create 5\nsummary apply"
	apply := stream(editingSteps + done)
	holds(t, told(t, editingPlan, apply), editingTally, "not Findings")
	holds(t, told(t, stateOf("f=1 old=2 u=3"), editingPlan, apply, stateOf("m=2 u=3 i=4 c=5")), editingTally, "not Findings")
	// One that has planned for itself is another run.
	holds(t, told(t, editingPlan, stream(editingSteps+"summary plan\n"+done)), "not imported", "not Findings")
	holds(t, told(t, editingPlan, stream("planned_change terraform_data.c create\n"+done)),
		"not imported", "does not carry out the plan", "differ about terraform_data.f")
}

func TestAFailedApplyImportsWithoutSayingSo(t *testing.T) {
	apply := stream(editingSteps + "apply_errored terraform_data.c create\nerror terraform_data.c it is too large")
	holds(t, told(t, stateOf("f=1 old=2 u=3"), apply, stateOf("m=2 u=3 i=4")),
		"1 imported", "1 moved", "not created", "not incomplete-recording")
}

func TestAPlanSaysWhatTheChangesBetweenTwoStatesAre(t *testing.T) {
	files := []string{stateOf("f=1 old=2 u=3"), editingPlan, stateOf("m=2 u=3 i=4 c=5")}
	holds(t, told(t, files...), "1 retained, 1 created, 1 imported, 1 moved", "not deleted", "not Findings")
	if trips := analysis.Trips(end(t, files...).History()); len(trips) > 0 {
		t.Errorf("it trips the gate %s", trips[0].Gate)
	}

	plan := stream(`
		resource_drift terraform_data.lost delete
		resource_drift terraform_data.back delete
		planned_change terraform_data.back create
		planned_change terraform_data.m replace terraform_data.old
		summary plan`)
	holds(t, told(t, stateOf("lost=1 back=2 old=3"), plan, stateOf("back=4 m=5")),
		"2 gone", "1 replaced", "1 created", "1 moved", "not  deleted,", "not Findings")
}

func TestAStateAfterAPlanIsComparedWithThePlansOwn(t *testing.T) {
	plan := planFile(`"address":"terraform_data.a","change":{"actions":["create"],"after":{}}`)
	holds(t, told(t, plan, stateOf("a=1")), "between the states", "1 created")
}

func TestAPlanSaysWhatAChangeOfAttributesIs(t *testing.T) {
	before := stateFile(`"name":"a","instances":[{"attributes":{"id":"1","size":1}}]`)
	after := strings.Replace(before, `"size":1`, `"size":2`, 1)
	for script, want := range map[string]string{
		"planned_change terraform_data.a update":  "1 updated.",
		"planned_change terraform_data.a replace": "1 replaced.",
		"refresh_complete terraform_data.a":       "1 unchanged.",
	} {
		holds(t, told(t, before, stream(script+"\nsummary plan"), after), want)
	}
}
