package cli_test

import (
	"fmt"
	"strings"
	"testing"

	"stacktail/journal/journaltest"
)

const updateHeader = `| {"stacktail":{"version":2,"engine":"pulumi","command":"up","stack":"shop/dev",` +
	`"started":1800000000000}}` + "\n"

func exitLine(status int, result string) string {
	return fmt.Sprintf("\n| {\"stacktailExit\":{\"status\":%d,\"result\":%q}}", status, result)
}

// told is a script, and what some commands must say about it.
type told struct {
	script  string
	answers []toldAnswer
}

type toldAnswer struct {
	command string
	status  int
	texts   []string
}

func says(command string, status int, texts ...string) toldAnswer {
	return toldAnswer{command, status, texts}
}

func checkTold(t *testing.T, cases map[string]told) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			path := script(t, c.script)
			for _, a := range c.answers {
				stacktail(append(strings.Fields(a.command), path)...).want(t, a.status, a.texts...)
			}
		})
	}
}

func TestOutcomesAreToldRightly(t *testing.T) {
	checkTold(t, map[string]told{
		"deleted first and never made again": {`
			export db app,needs=db queue
			0 @0 pre delete-replaced old=db,pendingReplacement
			1 @1 done delete-replaced old=db,pendingReplacement
			2 @1 pre update old=queue new=queue
			3 @2 error queue it is busy
			4 @2 failed update old=queue new=queue
			5 @2 summary failed
			6 @2 end`, []toldAnswer{
			says("check", 1, "error not-recreated", "app"),
			says("report", 0, "deleted, not recreated", "not Never started"),
		}},
		"an outage while the rest goes on": {`
			export db app,needs=db queue
			0 @0 pre update old=queue new=queue
			1 @0 pre delete-replaced old=db,pendingReplacement
			2 @1 done delete-replaced old=db,pendingReplacement
			3 @1 pre create-replacement old=db,pendingReplacement new=db
			4 @2 failed create-replacement old=db,pendingReplacement new=db
			5 @9 done update old=queue new=queue
			6 @9 summary failed
			7 @9 end`, []toldAnswer{
			says("show --at 4", 0, "1 deleted and not recreated", "not awaiting replacement"),
			says("check", 1, "error not-recreated", "2 errors"),
		}},
		"drift that a provider names without a detailed diff": {`
			export web
			0 @0 pre refresh old=web new=web planning
			1 @0 done refresh old=web new=web diffs=replicas planning
			2 @0 pre update old=web new=web diffs=replicas planning
			3 @0 done update old=web new=web diffs=replicas planning
			4 @0 summary succeeded planning`, []toldAnswer{
			says("check --fail-on drift", 1, "fail-on-drift", "web"), says("report", 0, "1 to be updated, 1 drifted"),
		}},
		"a run that gave up before its first step": {updateHeader + "0 @0 end" + exitLine(1, "failed"), []toldAnswer{
			says("check", 1, "operation-failed", "not incomplete-recording"),
		}},
		"a run that was killed": {updateHeader + `0 @0 prelude
			1 @0 pre create new=db
			| {"stacktailExit":{"status":137,"result":"failed","ended":1800000040000}}`, []toldAnswer{
			says("report", 0, "failed after 40s"),
		}},
		"a preview that deletes first": {`
			export db app,needs=db
			0 @0 pre delete-replaced old=db,pendingReplacement planning
			1 @0 done delete-replaced old=db,pendingReplacement planning
			2 @0 pre replace old=db new=db keys=name planning
			3 @0 pre create-replacement old=db new=db keys=name planning
			4 @0 done create-replacement old=db new=db keys=name planning
			5 @0 summary succeeded planning`, []toldAnswer{
			says("report", 0, "deletes first", "name", "`app`"), says("check", 0, "No findings."),
		}},
		"retained and discarded": {`
			export logs,retainOnDelete image,external
			0 @0 pre delete old=logs,retainOnDelete
			1 @0 done delete old=logs,retainOnDelete
			2 @0 pre discard old=image,external
			3 @0 done discard old=image,external
			4 @0 summary succeeded`, []toldAnswer{says("report", 0, "2 retained", "not deleted")}},
		"errors before any step": {`
			export a b c
			0 @0 error a its name is too long
			1 @0 error b its size is wrong
			2 @0 error b its zone is wrong
			3 @0 summary failed planning`, []toldAnswer{
			says("report", 0, "2 failed", "name is too long", "size is wrong", "zone is wrong"),
		}},
		"an error that fails nothing": {`
			0 @0 error a it is only a remark
			1 @0 summary succeeded`, []toldAnswer{says("check", 0, "No findings.")}},
		"awaited": {`
			0 @0 pre create new=a
			1 @0 awaited create new=a
			2 @0 summary failed`, []toldAnswer{says("check", 1, "awaited-operation", "not operation-failed")}},
		"a refresh that runs the program": {`
			export site,component
			0 @0 pre refresh old=site,component new=site,component
			1 @0 done update old=site,component new=site,component
			2 @0 summary succeeded`, []toldAnswer{says("show", 0, "Resources (1)", "not drifted")}},
		"a summary without a result": {`
			0 @0 pre create new=a
			1 @3 done create new=a
			2 @3 summary
			3 @3 end`, []toldAnswer{says("report", 0, "succeeded after 3s")}},
		"a failure without a result": {`
			0 @0 prelude
			1 @3 error - update failed
			2 @3 summary
			3 @3 end`, []toldAnswer{says("report", 0, "failed after 3s")}},
		"a parent of a failure": {`
			0 @0 pre create new=site,component
			1 @0 pre create new=page,parent=site
			2 @1 failed create new=page,parent=site
			3 @1 summary failed`, []toldAnswer{says("show", 0, "✖  site")}},
		"a retained resource that was not replaced after all": {`
			export logs,retainOnDelete
			0 @0 pre delete-replaced old=logs,retainOnDelete
			1 @1 done delete-replaced old=logs,retainOnDelete
			2 @2 summary failed`, []toldAnswer{says("report", 0, "not not recreated")}},
		"a log that stops between two steps": {`
			0 @0 prelude
			1 @0 pre create new=a
			2 @1 done create new=a`, []toldAnswer{says("check", 1, "incomplete-recording")}},
		"a preview, and a state that has changed since": {`
			export a
			0 @0 pre create new=b planning
			1 @0 summary succeeded planning
			export a b`, []toldAnswer{says("report", 0, "between the states", "1 created")}},
		"an unknown step": {`
			0 @0 pre teleport new=a
			1 @0 done teleport new=a`, []toldAnswer{says("report", 0, "a had the step teleport")}},
		"a name that is also an alias": {`
			export a
			1 success 1 a2,alias=a,id=a-1 removeOld=0
			2 success 2 a,id=a-9`, []toldAnswer{says("check", 1, "alias-conflict", "not repair")}},
		"debug and internal messages": {`
			0 @0 debug a poll 17
			| {"sequence":1,"timestamp":1800000000,"errorEvent":{"error":"snapshot mismatch: map[pin:8812]"}}
			2 @0 summary succeeded
			3 @0 end`, []toldAnswer{says("replay", 0, "not poll 17", "not 8812"), says("check", 0, "No findings.")}},
	})
}

func TestARecordingSaysWhatItLost(t *testing.T) {
	const created = "export\n0 @0 prelude\n1 @0 pre create new=a\n2 @1 done create new=a\n"
	checkTold(t, map[string]told{
		"events that stop early": {updateHeader + created + "export a b" + exitLine(0, "succeeded"), []toldAnswer{
			says("check", 1, "incomplete-recording"), says("report", 0, "2 created"), says("export", 0, `::b"`),
		}},
		"a final state that disagrees": {
			updateHeader + created + "3 @1 summary succeeded\n4 @1 end\nexport b" + exitLine(0, "succeeded"),
			[]toldAnswer{says("check", 1, "incomplete-recording", "differs")},
		},
		"no events of a failed run": {updateHeader + "export a\nexport a b" + exitLine(1, "failed"), []toldAnswer{
			says("check", 1), says("export --at 0", 0, `not ::b"`), says("export", 0, `::b"`),
		}},
		"a bad status after a good summary": {
			updateHeader + created + "3 @1 summary succeeded\n4 @1 end\nexport a" + exitLine(255, "succeeded"),
			[]toldAnswer{says("check", 1, "status 255")},
		},
		"a failure before any event": {
			updateHeader + `export a
			| {"stacktailExit":{"status":255,"result":"failed","error":"error: incorrect passphrase"}}`,
			[]toldAnswer{says("report", 0, "Pulumi exited with status 255 before it began", "incorrect passphrase")},
		},
		"another run's lock": {
			updateHeader + "export creating:a" + exitLine(255, "failed"),
			[]toldAnswer{says("check", 1, "leave it alone", "not left pending by an earlier run")},
		},
		"a destroy that was canceled": {
			strings.Replace(updateHeader, `"up"`, `"destroy"`, 1) + `export a b
			0 @0 pre delete old=a
			1 @1 done delete old=a
			2 @1 summary canceled` + exitLine(255, "canceled"),
			[]toldAnswer{says("check", 1, "pulumi destroy --stack=dev", "not pulumi up")},
		},
		"what may have been a destroy": {`export a b
			0 @0 pre delete old=a
			1 @1 done delete old=a
			2 @1 error - update canceled
			3 @1 summary canceled`, []toldAnswer{says("check", 1, "the same command", "not pulumi up")},
		},
		"a result that is markup": {
			updateHeader + created + exitLine(0, "<img src=x>"), []toldAnswer{says("report", 0, "not <img")},
		},
		"a stepped clock": {`
			| {"sequence":0,"timestamp":1800000000,"arrived":1800000000100,"preludeEvent":{}}
			| {"sequence":1,"timestamp":1800000635,"arrived":1800000005100,"summaryEvent":{"result":"succeeded"}}`,
			[]toldAnswer{says("report", 0, "after 10m3")},
		},
		"a step that the recorder saw": {`
			| {"sequence":0,"timestamp":1800000000,"arrived":1800000000100,"preludeEvent":{}}
			| {"sequence":1,"timestamp":1800000635,"arrived":1800000005100,"clockStepped":true,"cancelEvent":{}}`,
			[]toldAnswer{says("report", 0, "after 5s")},
		},
		"a paused recorder": {`
			| {"sequence":0,"timestamp":1800000000,"arrived":1800000000100,"preludeEvent":{}}
			| {"sequence":1,"timestamp":1800000001,"arrived":1800000012100,"cancelEvent":{}}`,
			[]toldAnswer{says("report", 0, "after 1s")},
		},
	})
}

func TestFilesAsTheyAreKept(t *testing.T) {
	failure := journaltest.Compile("0 @0 pre create new=db\n1 @0 error db quota\n2 @0 failed create new=db")
	digest := fmt.Sprintf(`{"steps":[{"op":"delete","urn":%[1]q,"oldState":{"urn":%[1]q,"custom":true,"type":"t"}}],
		"changeSummary":{"delete":1}}`, journaltest.URN("queue"))
	state := strings.TrimPrefix(journaltest.Compile("export a b"), `{"version":3,"deployment":`)
	for _, c := range []struct {
		name, text string
		answer     toldAnswer
	}{
		{"a preview digest", digest, says("report", 0, "preview", "1 to be deleted")},
		{"a digest before events", digest + "\n" + failure, says("check", 1, "db: creating failed", "not bad-record")},
		{"a bare checkpoint", `{"stack":"dev","latest":` + state, says("show", 0, "Resources (2)")},
		{"a prefix on each line", "deploy-1  | " + strings.ReplaceAll(failure, "\n", "\ndeploy-1  | "),
			says("check", 1, "db: creating failed: quota")},
		{"a coloured prefix", "\x1b[36mapp-1  | \x1b[0m" + strings.ReplaceAll(digest, "\n", "\n\x1b[36mapp-1  | \x1b[0m"),
			says("report", 0, "1 to be deleted")},
		{"a wrapper's prefix", "17:00:00.123 STDOUT [vpc] tofu: " + `{"latest":` + state, says("show", 0, "Resources (2)")},
		{"a state that is cut off", `{"latest":` + state[:len(state)/2], says("show", 2, "cut off", "not not a Pulumi")},
		{"a digest with an unknown step", strings.Replace(digest, `"op":"delete"`, `"op":"fold"`, 1),
			says("check", 1, "queue had the step fold")},
		{"NUL padding", strings.Replace(failure, "\n", "\n\x00\x00\x00", 1), says("check", 1, "quota")},
		{"no beginning", journaltest.Compile("7 @0 summary succeeded"), says("check", 1, "lacks its beginning")},
		{"a printed error", journaltest.Compile("0 @0 summary succeeded") + "error: the disk is full\n",
			says("check", 1, "the disk is full")},
		{"a resend in another order", `{"version":1,"sequenceID":1,"kind":0,"operationID":1}
			{"operationID":1,"kind":0,"sequenceID":1,"version":1}`, says("check", 0, "resend", "not epoch-reset")},
		{"an older state", `{"version":2,"deployment":{"resources":[]}}`, says("show", 2, "older")},
		{"stack history", `[{"version":1,"kind":"update","startTime":"2027-01-01T00:00:00.000Z","result":"succeeded"}]`,
			says("show", 2, "stack history")},
	} {
		t.Run(c.name, func(t *testing.T) {
			stacktail(c.answer.command, write(t, "input", c.text)).want(t, c.answer.status, c.answer.texts...)
		})
	}
	stacktail("check", write(t, "base.json", ""), write(t, "events", failure)).want(t, 1, "base.json is empty")
}

func TestTheReportKeepsDiffsAndCauses(t *testing.T) {
	preview := func(changes, valueLength int) string {
		var text strings.Builder
		for i := range changes {
			step := fmt.Sprintf("update old=r%d,in.size=old new=r%[1]d,in.size=new%[1]d-%s planning",
				i, strings.Repeat("-", valueLength))
			fmt.Fprintf(&text, "%d @0 pre %s\n%d @0 done %[2]s\n", 2*i, step, 2*i+1)
		}
		return script(t, text.String())
	}
	ordinary := stacktail("report", preview(150, 0)).stdout
	if diffs := strings.Count(ordinary, "~ size:"); diffs != 150 {
		t.Errorf("the report has %d of 150 diffs", diffs)
	}
	if huge := stacktail("report", preview(9000, 150)).want(t, 0, "not shown").stdout; len(huge) > 1<<20 {
		t.Errorf("the report has %d bytes", len(huge))
	}

	var build strings.Builder
	build.WriteString("0 @0 pre create new=image\n")
	for i := 1; i < 500; i++ {
		fmt.Fprintf(&build, "%d @0 info image step %[1]d\n", i)
	}
	build.WriteString("500 @0 info image no space left\n501 @0 error image exit status 1\n502 @0 failed create new=image")
	stacktail("report", script(t, build.String())).want(t, 0, "no space left", "not step 17\n")
}

func TestLiveLinesAreMaskedLikeAReplay(t *testing.T) {
	path := script(t, `
		0 @0 pre create new=db,in.password=Tr0ub4dor-and-3,in.httpTokens=required
		1 @0 error db Tr0ub4dor-and-3 was refused: Missing required argument
		2 @0 failed create new=db,in.password=Tr0ub4dor-and-3
		3 @0 summary failed
		4 @0 end`)
	for _, args := range [][]string{{path}, {"replay", path}, {"report", path}} {
		stacktail(args...).want(t, 0, "was refused: Missing required argument", "not Tr0ub4dor")
	}
}

func TestFollowingEndsWithoutAnEndEvent(t *testing.T) {
	stacktail(script(t, "0 @0 prelude\n1 @2 summary succeeded")).want(t, 0, "succeeded after 2s")
	stacktail(script(t, updateHeader+"export\n0 @0 pre create new=a")).want(t, 0, "a (cloud:index:Thing): creating")
}

func TestADigestShowsWhatItsStepsOnlyImply(t *testing.T) {
	step := func(op, name, marks string) string {
		state := fmt.Sprintf(`{"urn":%q,"custom":true,"id":"i","type":"t"`, journaltest.URN(name))
		return fmt.Sprintf(`{"op":%q,"urn":%q,"oldState":%s%s},"newState":%[3]s},"replaceReasons":["zone"]}`,
			op, journaltest.URN(name), state, marks)
	}
	digest := func(summary string, steps ...string) string {
		return write(t, "digest.json", `{"steps":[`+strings.Join(steps, ",")+`],"changeSummary":{`+summary+`}}`)
	}
	preview := digest(`"replace":2`,
		step("replace", "db", `,"pendingReplacement":true`), step("replace", "firewall", `,"delete":true`))
	stacktail("report", preview).want(t, 0, "2 to be replaced", "Replace, deletes first (1)", "for `zone`")
	stacktail("check", "--fail-on", "replace", preview).want(t, 1, "db", "firewall")

	user := strings.Replace(step("update", "app", ""), `"t"},"replaceReasons"`,
		fmt.Sprintf(`"t","dependencies":[%q]},"replaceReasons"`, journaltest.URN("db")), 1)
	stacktail("report", digest(`"replace":1,"update":1`, step("replace", "db", `,"pendingReplacement":true`), user)).
		want(t, 0, "required by `app`")

	refresh := digest(`"delete":1,"update":1`, step("refresh", "db", ""), step("delete", "queue", ""))
	stacktail("check", "--fail-on", "drift", refresh).want(t, 1, "fail-on-drift", "1 resource as drifted")
	stacktail("report", refresh).want(t, 0, "not to be deleted")
}
