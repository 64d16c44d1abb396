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
