package cli_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// postMortem is the part of `report --format json` that says how a run went.
type postMortem struct {
	Result                                       string
	Counts                                       map[string]int
	Failed, NotRecreated, Retained, NeverStarted []string
}

func reportOn(t *testing.T, files ...string) postMortem {
	t.Helper()
	return decode[postMortem](t, stacktail(append([]string{"report", "--format", "json"}, files...)...).stdout)
}

var summaryCount = regexp.MustCompile(`(\d+) (?:to )?(create|update|replace|delete|import|unchanged)`)

// pulumiSummary reads the counts that Pulumi printed last, by the names that they have in a report.
func pulumiSummary(stdout string) (counts map[string]int, found bool) {
	at := strings.LastIndex(stdout, "\nResources:")
	if at < 0 {
		return nil, false
	}
	counts = map[string]int{}
	for _, match := range summaryCount.FindAllStringSubmatch(stdout[at:], -1) {
		name := strings.TrimSuffix(strings.TrimSuffix(match[2], "e"), "ed") + "ed"
		counts[name], _ = strconv.Atoi(match[1])
	}
	return counts, true
}

func agreeWithPulumi(t *testing.T, stdoutFile string, files ...string) {
	t.Helper()
	stdout, err := os.ReadFile(stdoutFile)
	want, found := pulumiSummary(string(stdout))
	if err != nil || !found {
		t.Skip("Pulumi printed no summary")
	}
	ours := reportOn(t, files...).Counts
	got := map[string]int{}
	for _, name := range []string{"created", "updated", "replaced", "deleted", "imported", "unchanged"} {
		got[name] = ours[name]
	}
	// Pulumi has no words of its own for what a refresh finds, or for what is only taken out of the state.
	if strings.Contains(string(stdout), "Refreshing (") {
		got["updated"] += ours["drifted"]
		got["deleted"] += ours["gone"]
	}
	if strings.Contains(string(stdout), "[retain]") {
		got["deleted"] += ours["retained"]
	}
	maps.DeleteFunc(got, func(_ string, count int) bool { return count == 0 })
	same(t, "counts", want, got)
}

func TestCorpusCountsAgreeWithPulumi(t *testing.T) {
	eachCase(t, "runs/*", func(t *testing.T, in func(string) string) {
		agreeWithPulumi(t, in("stdout.txt"), in("recording.jsonl"))
	})
	eachCase(t, "cli/*", func(t *testing.T, in func(string) string) {
		agreeWithPulumi(t, in("stdout.txt"), in("base.json"), in("events.jsonl"))
		agreeWithPulumi(t, in("stdout.txt"), in("base.json"), in("events.jsonl"), in("final.json"))
	})
}

// The words of a command that hold a dot are files in the folder.
var corpusAnswers = []struct {
	folder, command string
	status          int
	texts           []string
}{
	{"runs/awaiting", "check recording.jsonl", 1, []string{"awaited-operation", "not operation-failed"}},
	{"runs/clear-pending-creates", "check recording.jsonl", 0, []string{"not --clear-pending-creates"}},
	{"runs/destroy-run-program-retain", "report recording.jsonl", 0, []string{"3 deleted", "1 retained"}},
	{"runs/diff-fails", "check recording.jsonl", 1, []string{"assets: checking failed: AccessDenied"}},
	{"runs/fails-before-any-event", "report recording.jsonl", 0, []string{"exited with status 2 before it began"}},
	{"runs/protected", "check recording.jsonl", 1, []string{"orders: deleting failed", "assets: deleting failed"}},
	{"runs/read-discarded", "report recording.jsonl", 0, []string{"1 retained", "not deleted"}},
	{"runs/refresh-run-program", "show recording.jsonl", 0, []string{"4 unchanged", "not drifted"}},
	{"runs/view-replaced", "check recording.jsonl", 0, []string{"No findings."}},
	{"faults/cause-missing-from-report", "report stderr.jsonl", 0, []string{"bucketName"}},
	{"faults/cause-missing-from-report", "report long-error.jsonl", 0, []string{"CAUSE"}},
	{"faults/cause-missing-from-report", "report build-output.jsonl", 0, []string{"CAUSE"}},
	{"faults/ci-line-prefix", "check actions.log", 1, []string{"db: creating failed"}},
	{"faults/ci-line-prefix", "check compose.log", 1, []string{"db: creating failed"}},
	{"faults/credential-in-text", "report messages.jsonl", 0, []string{"[hidden]", "not MADEUP"}},
	{"faults/credential-in-text", "report values.jsonl", 0, []string{"[hidden]", "not MADEUP"}},
	{"faults/empty-base", "check base.json events.jsonl", 1, []string{"base.json is empty"}},
	{"faults/k8s-secret-data", "report events.jsonl", 0, []string{"[hidden]", "not MADEUP"}},
	{"faults/lost-events-called-harmless", "check nul.jsonl", 1, []string{"quota exceeded"}},
	{"faults/lost-events-called-harmless", "check tail.jsonl", 1, []string{"lacks its beginning"}},
	{"faults/lost-events-called-harmless", "check error-line.jsonl", 1, []string{"could not save the state"}},
	{"faults/name-and-alias", "check base.json journal.jsonl", 1, []string{"alias-conflict", "not repair"}},
	{"faults/old-state-and-history", "check v2.json", 2, []string{"version 2, which is older"}},
	{"faults/old-state-and-history", "show history.json", 2, []string{"pulumi stack history"}},
	{"faults/over-masking", "report events.jsonl", 0, []string{`"required" → "optional"`, "14 → 6"}},
	{"faults/preview-digest", "report base.json preview.json", 0, []string{"1 to be deleted"}},
	{"faults/preview-digest", "check base.json failed-preview.json", 1, []string{"queue is protected"}},
	{"faults/preview-digest", "check base.json summary.json", 2, []string{"names no resources"}},
	{"faults/sst-state-export", "show state.json", 0, []string{"Resources (2)"}},
	{"faults/summary-without-result", "report ok.jsonl", 0, []string{"succeeded after"}},
	{"faults/summary-without-result", "report failed.jsonl", 0, []string{"failed after"}},
	{"faults/summary-without-result", "report declined.jsonl", 0, []string{"canceled after"}},
	{"faults/unknown-op", "report events.jsonl", 0, []string{"a had the step teleport"}},
	{"public", "check eks-cluster.json", 0, []string{"No findings."}},
	{"public", "check pulumi-checkpoint-v1.json", 2, []string{"version 1, which is older"}},
	{"public", "show pulumi-checkpoint-v3.json", 0, []string{"30 untouched"}},
	{"public", "report stratify-export.json stratify-preview-deletes.json", 0, []string{"14 to be deleted"}},
}

func TestCorpusIsToldRightly(t *testing.T) {
	for _, answer := range corpusAnswers {
		t.Run(answer.folder+" "+answer.command, func(t *testing.T) {
			folder, args := corpus(t, answer.folder)[0], strings.Fields(answer.command)
			for i, arg := range args {
				if strings.Contains(arg, ".") {
					args[i] = filepath.Join(folder, arg)
				}
			}
			stacktail(args...).want(t, answer.status, answer.texts...)
		})
	}
}
