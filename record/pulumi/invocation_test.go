package pulumi

import (
	"strings"
	"testing"
)

func TestParseInvocation(t *testing.T) {
	t.Setenv("PULUMI_OPTION_CWD", "from-env")
	for command, want := range map[string]string{
		"up":                                  "up  from-env ",
		"-C infra --non-interactive dn -ysqa": "destroy qa infra ",
		"--color always pre --stack=a -s b":   "preview b from-env ",
		"update -m --stack=no --diff -s up":   "up up from-env ",
		"import -fresources.json":             "import  from-env ",
		"up -fsqa":                            "up qa from-env ",
		"refresh --event-log e -- --stack no": "refresh  from-env e",
	} {
		in, err := parseInvocation(strings.Fields("pulumi " + command))
		if got := strings.Join([]string{in.verb, in.stack, in.cwd, in.eventLog}, " "); err != nil || got != want {
			t.Errorf("%s: %q, %v", command, got, err)
		}
	}
}
