//go:build unix

package cli_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"stacktail/journal"
	"stacktail/replay/live"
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

func TestAPastUpdateOfAFolderHasItsLengthAndIsAllDone(t *testing.T) {
	const (
		kept  = `{"urn":"urn:pulumi:dev::shop::aws:s3:Bucket::kept","id":"1","type":"aws:s3:Bucket","custom":true}`
		made  = `{"urn":"urn:pulumi:dev::shop::aws:s3:Bucket::made","id":"2","type":"aws:s3:Bucket","custom":true}`
		first = `{"version":3,"checkpoint":{"latest":{"resources":[` + kept + `]}}}`
		last  = `{"version":3,"checkpoint":{"latest":{"resources":[` + kept + "," + made + `]}}}`
	)
	root := t.TempDir()
	for name, text := range map[string]string{
		"pulumi": `#!/bin/sh
[ "$1" = whoami ] && echo '{"url":"file://` + root + `"}' || echo organization/shop/dev`,
		".pulumi/stacks/shop/dev.json":                              last,
		".pulumi/history/shop/dev/dev-100000000000.checkpoint.json": first,
		".pulumi/history/shop/dev/dev-100000000000.history.json":    `{"result":"succeeded","startTime":90,"endTime":100}`,
		".pulumi/history/shop/dev/dev-209600000000.checkpoint.json": last,
		".pulumi/history/shop/dev/dev-209600000000.history.json":    `{"result":"succeeded","startTime":200,"endTime":209}`,
	} {
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700)); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", root)
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	stacktail("attach", "--cwd", root).want(t, 0, "succeeded after about 9s: 1 created")
	path, _ := newestListing(t)
	h, err := live.Load(nil, journal.Input{Name: path, Reader: strings.NewReader(read(t, path))})
	if err != nil {
		t.Fatal(err)
	}
	if o := h.At(h.Last()).Overview(); o.Done != 2 || o.Total != 2 {
		t.Errorf("%d of %d are done", o.Done, o.Total)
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
		out := stacktail(append([]string{"attach"}, args...)...)
		if out.status != 2 || !strings.Contains(out.stderr, want) {
			t.Errorf("%v: %+v", args, out)
		}
	}
}
