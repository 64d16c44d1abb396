//go:build unix

package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const tofuStandIn = "../testdata/engine/tofu"

func useTofuStandIn(t *testing.T) {
	useStandIn(t)
	t.Setenv("RECORDING", tofuRecording)
}

// tofuCalls gives the stand-in's calls, without the private directory's name.
func tofuCalls(t *testing.T) string {
	return regexp.MustCompile(`/\S*/`).ReplaceAllString(read(t, os.Getenv("STAND_IN"), "calls"), "")
}

func TestTofuIsPlannedAndThenApplied(t *testing.T) {
	useTofuStandIn(t)
	t.Setenv("TF_CLI_ARGS_apply", "-target=a.b")
	t.Setenv("NO_APPLY_GRAPH", "1")
	stacktail("record", "--", tofuStandIn, "apply", "-auto-approve", "-var=a=private", "-lock=false").
		want(t, 0, "Plan: something", "terraform_data.search: ", "Outputs:")
	wantParts(t, tofuCalls(t), "plan -target=a.b -var=a=private -lock=false -out=plan -detailed-exitcode\n",
		"apply -var=a=private -lock=false -json plan\n", "graph -var=a=private -type=plan\n")
	path, listing := newestListing(t)
	if listing.Engine != "opentofu" || listing.Stack != "cli/default" || strings.Contains(read(t, path), "private") {
		t.Errorf("%+v\n%s", listing, read(t, path))
	}
	stacktail("check", path).want(t, 0)
}

func TestOldTofuGetsNoVariablesBesideItsPlan(t *testing.T) {
	useTofuStandIn(t)
	t.Setenv("VERSION", "1.8.3")
	t.Setenv("STATUS", "7")
	stacktail("record", "--", tofuStandIn, "destroy", "-auto-approve", "-var=a=b").want(t, 7)
	wantParts(t, tofuCalls(t), "plan -var=a=b -out=plan -destroy", "apply -json plan\n")
}

func TestTofuIsNotAppliedWithoutAnAnswer(t *testing.T) {
	useTofuStandIn(t)
	stacktail("record", "--", tofuStandIn, "apply").want(t, 1, "Enter a value", "nothing was changed")
	_, listing := newestListing(t)
	if strings.Contains(tofuCalls(t), "apply -json") || listing.Exit.Result != "canceled" {
		t.Errorf("%+v after:\n%s", listing.Exit, tofuCalls(t))
	}
}

// A saved plan may be one to destroy, and cannot be applied twice.
func TestAdviceOnAnUnfinishedTofuRun(t *testing.T) {
	const exit = `{"stacktailExit":{"status":1,"result":"canceled","ended":2}}`
	const stream = `{"@level":"info","@module":"tofu.ui","@message":"OpenTofu 1.11.5","type":"version","tofu":"1.11.5","ui":"1.2"}
{"@level":"info","@module":"tofu.ui","type":"apply_start","hook":{"resource":{"addr":"a.b"},"action":"delete"}}
{"@level":"info","@module":"tofu.ui","type":"apply_complete","hook":{"resource":{"addr":"a.b"},"action":"delete"}}`
	for header, want := range map[string]string{
		`"command":"destroy","stack":"shop/default"`:             `"commands":["tofudestroy"]`,
		`"command":"destroy","stack":"shop/prod"`:                `"commands":["TF_WORKSPACE=prodtofudestroy"]`,
		`"command":"apply","stack":"shop/prod","savedPlan":true`: `andapplythenewone."`,
	} {
		first := `{"stacktail":{"version":2,"started":1,"engine":"opentofu",` + header + "}}"
		got := stacktail("check", "--json", write(t, "run.jsonl", first+"\n"+stream+"\n"+exit+"\n")).stdout
		wantParts(t, strings.Join(strings.Fields(got), ""), want)
		if strings.Contains(got, "tofu apply") {
			t.Errorf("%s is told to apply:\n%s", header, got)
		}
	}
}

func TestHistoryOfABlockHasEachInstance(t *testing.T) {
	useTofuStandIn(t)
	keyed := strings.ReplaceAll(read(t, tofuRecording), `"terraform_data.search"`, `"terraform_data.search[0]"`)
	t.Setenv("RECORDING", write(t, "keyed.jsonl", keyed))
	stacktail("record", "--", tofuStandIn, "apply", "-auto-approve").want(t, 0)
	for _, name := range []string{"search", "search[0]", "terraform_data.search"} {
		stacktail("history", name).want(t, 0, "terraform_data.search[0]")
	}
	stacktail("history", "search[1]").want(t, 1)
}

func TestASecretThatTheApplyMakesIsNotRecorded(t *testing.T) {
	const (
		shown = `{"format_version":"1.2","terraform_version":"1.11.5",`
		line  = `{"@level":"info","@module":"tofu.ui","@timestamp":"2027-01-04T10:00:00Z",`
		hook  = `"hook":{"resource":{"addr":"terraform_data.token"},"action":"create"`
	)
	useTofuStandIn(t)
	t.Setenv("STATUS", "1")
	t.Setenv("RECORDING", write(t, "printed.jsonl", strings.Join([]string{
		shown + `"configuration":{},"resource_changes":[{"address":"terraform_data.token","type":"terraform_data",` +
			`"change":{"actions":["create"],"after":{},"after_unknown":{"input":true},"after_sensitive":{"input":true}}}]}`,
		line + `"type":"version","tofu":"1.11.5","ui":"1.2"}`,
		line + `"type":"apply_start",` + hook + `}}`,
		line + `"type":"provision_progress",` + hook + `,"output":"using CANARY-made-late"}}`,
		line + `"type":"apply_errored",` + hook + `}}`,
		line + `"type":"diagnostic","diagnostic":{"severity":"error","summary":"CANARY-made-late was refused",` +
			`"address":"terraform_data.token"}}`,
		shown + `"values":{"root_module":{"resources":[{"address":"terraform_data.token","tainted":true,` +
			`"values":{"id":"1","input":"CANARY-made-late"},"sensitive_values":{"input":true}}]}}}`,
	}, "\n")+"\n"))
	stacktail("record", "--", tofuStandIn, "apply", "-auto-approve").want(t, 1)
	path, _ := newestListing(t)
	if text := read(t, path); strings.Contains(text, "CANARY") {
		t.Errorf("the recording has the secret:\n%s", text)
	}
	stacktail("report", path).want(t, 0, "[secret] was refused", "held back until", "using [secret]", "not incomplete-recording")
}

func TestTofuRunsUntouched(t *testing.T) {
	reasons := map[string]string{"cloud": "cloud backend", "remote": "remote backend", "s3": "flag -new"}
	for backend, why := range reasons {
		useTofuStandIn(t)
		t.Setenv("TF_DATA_DIR", filepath.Dir(write(t, "terraform.tfstate", `{"backend":{"type":"`+backend+`"}}`)))
		args := []string{"apply", "-var", "a=b"}
		if backend == "s3" {
			args = append(args, "-new")
		}
		stacktail(append([]string{"record", "--", tofuStandIn}, args...)...).want(t, 0, "runs untouched", why)
		path, _ := newestListing(t)
		if tofuCalls(t) != strings.Join(args, " ")+"\n" || strings.Contains(read(t, path), "@level") {
			t.Errorf("%s was called as:\n%s\nand recorded as:\n%s", backend, tofuCalls(t), read(t, path))
		}
	}
}
