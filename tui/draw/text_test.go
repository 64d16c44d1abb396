package draw_test

import (
	"slices"
	"strings"
	"testing"

	"stacktail/tui/draw"
)

func TestShortNamesStayApart(t *testing.T) {
	for _, names := range [][]string{
		{
			"tenant-0041-orders-queue", "tenant-0042-orders-queue",
			"tenant-0041-orders-bucket", "tenant-0042-orders-bucket",
		},
		{"payments-east-worker-policy", "payments-west-worker-policy"},
		{`module.service["api"].aws_iam_role.task`, `module.service["worker"].aws_iam_role.task`},
		{"名前名前名前名前一名前名前名前名前", "名前名前名前名前二名前名前名前名前"},
	} {
		for width := 16; width < 45; width++ {
			var short []string
			for _, name := range names {
				short = append(short, draw.Shorten(name, width, names...))
				if got := short[len(short)-1]; draw.Width(got) > width || draw.Width(name) <= width && got != name {
					t.Errorf("%q at %d columns is %q", name, width, got)
				}
			}
			if len(slices.Compact(slices.Sorted(slices.Values(short)))) != len(names) {
				t.Errorf("at %d columns the names are %q", width, short)
			}
		}
	}
}

func TestAGistKeepsTheSubjectAndTheCause(t *testing.T) {
	message := "db: updating failed: operation error RDS: ModifyDBInstance, https response error StatusCode: 400, " +
		"RequestID: 4f1c2b7e-9a55-4c1d, InvalidDBInstanceState: instance is not available"
	if got, want := draw.Gist(message, 60), "db: … InvalidDBInstanceState: instance is not available"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	trace := "app: TypeError: x is undefined" + strings.Repeat("\n    at main (index.js:1)", 9)
	if got := draw.Gist(trace, 60); !strings.HasPrefix(got, "app: TypeError: x is undefined") {
		t.Errorf("a stack trace lost its start: %q", got)
	}
}

func TestAGistGivesUpThePlaceBeforeTheCause(t *testing.T) {
	message := "db: provisioner error: exit status 1. Output: draining\nQUEUE_URL is not set\n(service/main.tf line 17)"
	if got := draw.Gist(message, 40); !strings.HasSuffix(got, "QUEUE_URL is not set") {
		t.Errorf("the cause is lost: %q", got)
	}
	if got := draw.Gist(message, 120); !strings.HasSuffix(got, "line 17)") {
		t.Errorf("the place is lost, though it fits: %q", got)
	}
	const warning = "Check block assertion failed: lb not healthy"
	if got := draw.Gist(warning+"\n(main.tf line 32, in check \"health\")", 60); got != warning {
		t.Errorf("the place and its block took the room of the cause: %q", got)
	}
}

func TestANameAloneKeepsItsKey(t *testing.T) {
	if got := draw.Shorten(`module.service["worker"].terraform_data.rollout`, 35); !strings.Contains(got, "worker") {
		t.Errorf("got %q", got)
	}
}

func TestWrapLosesNothing(t *testing.T) {
	text := strings.Repeat("é名x", 5000) + "\n\nlast\tline\x1b\n"
	lines := slices.Collect(draw.Wrap(text, 31))
	if i := slices.IndexFunc(lines, func(line string) bool { return draw.Width(line) > 31 }); i >= 0 {
		t.Errorf("too wide: %q", lines[i])
	}
	if got, want := strings.Join(lines, ""), strings.Repeat("é名x", 5000)+`last    line\x1b`; got != want {
		t.Errorf("the lines end %q", got[len(got)-40:])
	}
}

func TestACommandIsBrokenOnlyAtSpacesAndInLongWords(t *testing.T) {
	const command = "tool import --generate-code=false --provider=default=urn:dev::shop::providers:cloud::default -y a-b"
	for width := 8; width < 80; width++ {
		lines := slices.Collect(draw.Wrap(command, width))
		if slices.ContainsFunc(lines, func(line string) bool { return draw.Width(line) > width }) ||
			strings.ReplaceAll(strings.Join(lines, ""), " ", "") != strings.ReplaceAll(command, " ", "") {
			t.Errorf("at %d columns the lines are %q", width, lines)
		}
		for word := range strings.FieldsSeq(command) {
			if len(word) <= width && !strings.Contains(strings.Join(lines, "\n"), word) {
				t.Errorf("at %d columns %q is split: %q", width, word, lines)
			}
		}
	}
}
