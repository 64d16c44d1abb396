package tofu

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"stacktail/record"
)

func TestArgumentsFromTheEnvironmentComeFirst(t *testing.T) {
	t.Setenv("TF_CLI_ARGS", `-var 'size=extra large'`)
	t.Setenv("TF_CLI_ARGS_apply", `-target=a.b -auto-approve`)
	t.Setenv("TF_CLI_ARGS_plan", `-destroy`)
	in, err := parseInvocation(strings.Fields("terraform-1.5 -chdir=x apply -auto-approve=false --lock-timeout 5s"))
	if err != nil || in.obstacle != nil {
		t.Fatal(err, in)
	}
	cmd := in.command(planVerb, in.words(forPlan, forBoth, forVariables))
	want := []string{"-chdir=x", "plan", "-target=a.b", "-var", "size=extra large", "--lock-timeout", "5s"}
	if !slices.Equal(cmd.Args[1:], want) || in.isSet("auto-approve") || in.destroys() {
		t.Errorf("the plan is %q", cmd.Args)
	}
	if strings.Contains(strings.Join(cmd.Env, " "), argsVariable) {
		t.Error("the plan would get its arguments twice")
	}
}

func TestWhatRunsUntouched(t *testing.T) {
	for args, want := range map[string]string{
		"apply -var -json saved -no-color": "<nil>",
		"plan -json -out saved":            "<nil>",
		"apply -new-flag=private":          "the flag -new-flag here",
		"-help apply":                      "the flag -help here",
		"apply -out=saved":                 "the flag -out here",
		"plan -auto-approve":               "the flag -auto-approve here",
		"apply -auto-approve=perhaps":      "the flag -auto-approve here",
		"apply saved -auto-approve":        "the flag -auto-approve here",
		"apply -target":                    "the flag -target here",
		"apply -":                          "the flag - here",
		"apply one two":                    "too many arguments",
		"destroy saved":                    "takes no saved plan",
		"apply -json":                      "allows no question",
		"apply -var-file=.":                "could not be read twice",
	} {
		in, err := parseInvocation(strings.Fields("tofu " + args))
		if err != nil || !strings.Contains(fmt.Sprint(in.obstacle), want) {
			t.Errorf("%s: %v, %+v", args, err, in)
		}
	}
}

func TestOtherCommands(t *testing.T) {
	for _, command := range []string{"pulumi destroy", "pulumi -s terraform destroy", "terraformer import"} {
		if _, err := Driver(strings.Fields(command)); !errors.Is(err, record.ErrOtherEngine) {
			t.Errorf("%s: %v", command, err)
		}
	}
	for command, want := range map[string]string{
		"tofu init":          "only plan, apply and destroy",
		"./tf apply":         "a program named tofu or terraform",
		"npx terraform plan": "`npx --package terraform -- stacktail run -- terraform plan`",
		"aws-vault exec prod -- tofu destroy -var=a=b": "`aws-vault exec prod -- stacktail run -- tofu destroy`",
	} {
		if _, err := Driver(strings.Fields(command)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: %v", command, err)
		}
	}
}

func TestErrorsLoseWhatTheyQuote(t *testing.T) {
	const printed = "Warning: Deprecated\n\nIt is old.\n" +
		"\x1b[31m╷\x1b[0m\r\n│ Error: Invalid value\r\n│ \r\n│   on main.tf line 3:\r\n" +
		"│    3:   key = \"CANARY-1\"\r\n" +
		"│     ├────────────────\r\n│     │ local.key is \"CANARY-2\"\r\n│ \r\n" +
		"│ The value CANARY-3\r\n│ wrapped is wrong.\r\n╵\r\n"
	in, _ := parseInvocation([]string{"tofu", "plan", "-var", "key=CANARY-3 wrapped"})
	j := &job{invocation: in, scrubber: in.engine.NewScrubber()}
	if got := j.errorsIn(printed); got != "Invalid value\n  on main.tf line 3:\nThe value [secret] is wrong." {
		t.Errorf("%q", got)
	}
}
