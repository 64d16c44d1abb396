package tofu_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestNoFileIsIgnoredInSilence(t *testing.T) {
	const (
		export = `{"version":3,"deployment":{"resources":[{"urn":"urn:pulumi:dev::shop::t:t:T::a","type":"t:t:T"}]}}`
		events = `{"sequence":0,"timestamp":1,"preludeEvent":{}}` + "\n" + `{"sequence":1,"timestamp":1,"summaryEvent":{}}`
		prior  = `"prior_state":{"values":{"root_module":{"resources":[{"address":"terraform_data.u","values":{"id":"1"}}]}}}`
		steps  = "planned_change terraform_data.a create\n"

		unused, mismatched = "info unused-input ", "warning mismatched-input "
	)
	graph := func(name string) string {
		return "digraph {\n\"[root] terraform_data." + name + "\" -> \"[root] var.v\"\n}\n"
	}
	blocks, otherBlocks := graph("a (expand)"), graph("x (expand)")
	lone := "digraph G {\n  \"terraform_data.a\" [label=\"terraform_data.a\"];\n}\n"
	first := planFile(`"address":"terraform_data.a","change":{"actions":["create"],"after":{}}`)
	plan := strings.Replace(first, `"planned_values":{}`, prior, 1)
	apply := stream(steps + "apply_complete terraform_data.a create 2\nsummary apply")
	failed := stream(steps + "apply_errored terraform_data.a create\nerror terraform_data.a it is too large")
	before, after, unrelated := stateOf("u=1"), stateOf("u=1 a=2"), stateOf("x=9")
	for name, c := range map[string]struct {
		files []string
		want  string
	}{
		"one run":                        {[]string{before, plan, graph("a"), apply, after}, ""},
		"a graph first":                  {[]string{graph("a"), apply}, ""},
		"a graph last":                   {[]string{before, apply, after, graph("a")}, ""},
		"a graph for each run":           {[]string{blocks, apply, otherBlocks, strings.ReplaceAll(apply, "data.a", "data.x")}, ""},
		"states around a plan":           {[]string{before, plan, after}, ""},
		"a state between two runs":       {[]string{plan, before, apply}, ""},
		"a destroy of what had vanished": {[]string{before, stream("summary apply"), `{"format_version":"1.0"}`}, ""},
		"states alone":                   {[]string{`{"format_version":"1.0"}`, before, after}, ""},
		"a state after a plan":           {[]string{plan, after}, ""},
		"a state after a plan's stream":  {[]string{stream(steps + "summary plan"), after}, unused + "file1"},
		"states around two plans":        {[]string{before, stream(steps + "summary plan"), plan, after}, ""},
		"the same state after a plan":    {[]string{before, plan, before}, unused + "file2"},
		"two states before a run":        {[]string{before, before, apply}, unused + "file0"},
		"two states after a run":         {[]string{apply, after, after}, unused + "file2"},
		"two graphs":                     {[]string{plan, blocks, blocks, apply}, unused + "file2"},
		"a graph with states":            {[]string{before, graph("a"), after}, unused + "file1"},
		"a graph of blocks alone":        {[]string{blocks}, unused + "file0"},
		"a graph without edges":          {[]string{plan, lone}, unused + "file1"},

		"another state after a plan":       {[]string{plan, unrelated}, mismatched + "file1"},
		"other IDs after a plan":           {[]string{plan, stateOf("u=8 a=9")}, mismatched + "file1"},
		"another state after a first plan": {[]string{first, unrelated}, mismatched + "file1"},
		"another state after a failure":    {[]string{before, failed, unrelated}, mismatched + "file2"},
		"another graph after a plan":       {[]string{plan, otherBlocks, apply}, mismatched + "file1"},
		"another graph before a stream":    {[]string{graph("x"), apply}, mismatched + "file1"},
		"an export before a plan":          {[]string{export, plan}, mismatched + "file0"},
		"an export before a state":         {[]string{export, before}, mismatched + "file0"},
		"a state before an export":         {[]string{before, export}, mismatched + "file0"},
		"an export after a plan":           {[]string{plan, export}, mismatched + "file0"},
		"an export after the last state":   {[]string{apply, after, export}, mismatched + "file2"},
		"a graph after events":             {[]string{events, graph("a")}, mismatched + "file1"},
		"a graph before events":            {[]string{blocks, events}, mismatched + "file0"},
		"an export of another stack":       {[]string{export, strings.Replace(export, ":dev:", ":prod:", 1)}, mismatched + "file0"},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for line := range strings.Lines(findings(t, c.files...)) {
				if words := strings.Fields(line); !slices.Contains([]string{"epoch-reset", "operation-failed"}, words[1]) {
					got = append(got, strings.Join(words[:3], " "))
				}
			}
			if diff := cmp.Diff(c.want, strings.Join(got, "; ")); diff != "" {
				t.Error(diff, findings(t, c.files...))
			}
		})
	}
}
