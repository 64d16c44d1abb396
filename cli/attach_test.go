//go:build unix

package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// finishedInCloud is a pulumi whose stack has had one update, which made a bucket.
const finishedInCloud = `#!/bin/sh
bucket='{"urn":"urn:pulumi:dev::shop::aws:s3:Bucket::media","id":"1","type":"aws:s3:Bucket","custom":true}'
step='{"metadata":{"op":"create","new":'$bucket'}}'
case "$*" in
whoami*) echo '{"url":""}' ;;
*--show-name*--stack=dev*) echo acme/shop/dev ;;
*export*) echo '{"version":3,"deployment":{"resources":['$bucket']}}' ;;
*previews*) echo '{"updates":[]}' ;;
*/events*) echo '{"events":[{"timestamp":100,"preludeEvent":{}},{"timestamp":100,"resourcePreEvent":'$step'},
	{"timestamp":112,"resOutputsEvent":'$step'},{"timestamp":112,"summaryEvent":{}}],"continuationToken":null}' ;;
*/updates/1\ *|*/updates/latest\ *) echo '{"updateID":"u","version":1,"info":{"result":"succeeded","startTime":100,"endTime":112}}' ;;
*/dev\ *) echo '{}' ;;
*) exit 1 ;;
esac
`

func TestAttachPrintsLinesAndEnds(t *testing.T) {
	program := write(t, "pulumi", finishedInCloud)
	if err := os.Chmod(program, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", filepath.Dir(program))
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	for _, c := range []struct{ version, says string }{
		{"1", "recorded in"}, {"1", "recorded already"}, {"--", "No update is running"},
	} {
		out := stacktail("attach", "--stack", "dev", "--cwd", t.TempDir(), c.version)
		saysAll := strings.Contains(out.stdout, "media (aws:s3:Bucket): created after about 12s") &&
			strings.Contains(out.stdout, "shop/dev update succeeded") && strings.Contains(out.stderr, c.says)
		if out.status != 0 || !saysAll || strings.Contains(out.stdout, "warning") {
			t.Errorf("%+v", out)
		}
	}
}

func TestAttachRefusesBadArguments(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for want, args := range map[string][]string{
		"name a stack with --stack": {"prod"},
		"from 1":                    {"0"},
		"name of a file":            {"-o", "-"},
		"no directory":              {"--cwd", filepath.Join(t.TempDir(), "absent")},
		"cannot run pulumi":         {},
	} {
		if out := stacktail(
			append([]string{"attach"}, args...)...); out.status != 2 ||
			!strings.Contains(out.stderr, want) {
			t.Errorf("%v: %+v", args, out)
		}
	}
}
