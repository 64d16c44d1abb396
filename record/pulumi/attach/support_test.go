//go:build unix

package attach_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"stacktail/record/pulumi/attach"
)

// standIn answers each command from files named after it. Those numbered from 1 are used once each, and
// then the one without a number. An answer that starts with ! is a failure: its exit status, and its text.
const standIn = `#!/bin/sh
cd "${0%/*}"
echo "$*" >>calls
env | grep PULUMI_OPTION_ >>options
case "$*" in
whoami*) name=whoami ;;
*--show-name*) name=name ;;
*export*) name=export ;;
*previews*) name=previews ;;
*/events*) name=events ;;
*/updates/*) name=update ;;
*) name=stack ;;
esac
for file in $name.[0-9] $name; do [ -f $file ] && break; done
read -r first rest <$file
case $first in
!*) echo "$rest" >&2; status=${first#!} ;;
*) cat $file; status=0 ;;
esac
[ $file = $name ] || rm $file
exit $status
`

type bench struct {
	t         *testing.T
	directory string
	notes     []string
}

// newBench is Pulumi Cloud with one finished update.
func newBench(t *testing.T) *bench {
	t.Helper()
	b := &bench{t: t, directory: t.TempDir()}
	t.Setenv("PATH", b.directory+":/usr/bin:/bin")
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	t.Setenv("PULUMI_OPTION_METHOD", "DELETE")
	b.write("pulumi", standIn)
	b.answer("whoami", `{"user":"me","url":""}`)
	b.answer("name", "acme/shop/dev")
	b.answer("stack", "{}")
	b.answer("previews", `{"updates":[]}`)
	b.answer("update", `{"updateID":"u1","version":1,"info":{"kind":"update","result":"succeeded","startTime":100}}`)
	b.answer("export", `{"version":3,"deployment":{"resources":[]}}`)
	b.answer("events", page("null"))
	return b
}

func (b *bench) write(name, text string) {
	b.t.Helper()
	path := filepath.Join(b.directory, name)
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		err = os.WriteFile(path+"~", []byte(text+"\n"), 0o700)
	}
	if err == nil {
		err = os.Rename(path+"~", path)
	}
	if err != nil {
		b.t.Fatal(err)
	}
}

// answer gives a command its answers in turn. The last stands from then on.
func (b *bench) answer(name string, answers ...string) {
	b.t.Helper()
	for i, text := range answers[:len(answers)-1] {
		b.write(fmt.Sprint(name, ".", i+1), text)
	}
	b.write(name, answers[len(answers)-1])
}

func read(path ...string) string {
	text, _ := os.ReadFile(filepath.Join(path...)) // What is not there is empty.
	return string(text)
}

func (b *bench) open(version int) (*attach.Attachment, error) {
	options := attach.Options{Version: version, Interval: time.Millisecond}
	options.Note = func(message string) { b.notes = append(b.notes, message) }
	options.Warn = options.Note
	return attach.Open(b.t.Context(), options)
}

// attach returns the recording.
func (b *bench) attach() string {
	b.t.Helper()
	a, err := b.open(0)
	if err == nil {
		err = a.Record(b.t.Context())
	}
	if err == nil {
		err = a.Close()
	}
	if err != nil {
		b.t.Fatal(err)
	}
	return read(a.Path())
}

// page holds a step for each capital letter, and a message for each small one.
func page(token string, letters ...string) string {
	var events []string
	for _, letter := range letters {
		kind := "diagnosticEvent"
		if letter == strings.ToUpper(letter) {
			kind = "resourcePreEvent"
		}
		events = append(events, fmt.Sprintf(`{"timestamp":101,%q:{"message":"<%s>"}}`, kind, letter))
	}
	return fmt.Sprintf(`{"events":[%s],"continuationToken":%s}`, strings.Join(events, ","), token)
}

func apiError(exitStatus, httpStatus int) string {
	return fmt.Sprintf(`!%d {"error":{"message":"server returned an error","httpStatus":%d}}`, exitStatus, httpStatus)
}
