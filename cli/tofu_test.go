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
