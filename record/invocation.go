package record

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// optionPrefix starts the variables through which Pulumi takes any flag.
const optionPrefix = "PULUMI_OPTION_"

// invocation is what matters here of a Pulumi command line.
type invocation struct {
	program string
	args    []string
	// verb is the command's main name, whichever alias was typed.
	verb                 string
	stack, cwd, eventLog string
	suppressOutputs      bool
	previewOnly          bool
}

func parseInvocation(command []string) (invocation, error) {
	if len(command) < 2 {
		return invocation{}, errors.New("name the Pulumi command after --, as in `-- pulumi up`")
	}
	in := invocation{program: command[0], args: command[1:]}
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	flags.StringVarP(&in.stack, "stack", "s", option("STACK"), "")
	flags.StringVarP(&in.cwd, "cwd", "C", option("CWD"), "")
	flags.StringVar(&in.eventLog, "event-log", option("EVENT_LOG"), "")
	flags.BoolVar(&in.suppressOutputs, "suppress-outputs", optionIsSet("SUPPRESS_OUTPUTS"), "")
	flags.BoolVar(&in.previewOnly, "preview-only", optionIsSet("PREVIEW_ONLY"), "")
	declareOtherFlags(flags)
	// Pulumi explains a wrong flag better, and then deploys nothing.
	_ = flags.Parse(in.args)

	verbs := map[string]string{
		"up": "up", "update": "up", "preview": "preview", "pre": "preview", "refresh": "refresh",
		"destroy": "destroy", "down": "destroy", "dn": "destroy", "import": "import",
	}
	if in.verb = verbs[flags.Arg(0)]; in.verb == "" {
		return in, fmt.Errorf("only up, preview, refresh, destroy and import can be recorded, as in `-- %s up`", filepath.Base(in.program))
	}
	in.previewOnly = in.previewOnly || in.verb == "preview"
	return in, nil
}

// declareOtherFlags covers the flags that could hide the verb or the stack if
// they were guessed at: those that can be clustered, and those that take no value.
func declareOtherFlags(flags *pflag.FlagSet) {
	for _, flag := range []string{"c config", "m message", "o out", "p parallel", "t target", "v verbose", "x exclude"} {
		flags.StringP(flag[2:], flag[:1], "", "")
	}
	for _, flag := range []string{
		"Q fully-qualify-stack-names", "d debug", "e emoji", "f skip-preview", "h help", "j json", "r refresh", "y yes",
		" disable-integrity-checking", " logflow", " logtostderr", " non-interactive",
	} {
		short, name, _ := strings.Cut(flag, " ")
		flags.StringP(name, short, "", "")
		flags.Lookup(name).NoOptDefVal = "true"
	}
}

func option(name string) string { return os.Getenv(optionPrefix + name) }

func optionIsSet(name string) bool {
	return option(name) == "1" || strings.EqualFold(option(name), "true")
}

// ownEventLog is the path of the event log that the user asked for.
func (in invocation) ownEventLog() string {
	if in.eventLog == "" || filepath.IsAbs(in.eventLog) {
		return in.eventLog
	}
	return filepath.Join(in.cwd, in.eventLog)
}

// exportArgs spell out every flag that could reveal a secret, write a file or prompt.
func (in invocation) exportArgs() []string {
	args := []string{"stack", "export", "--non-interactive", "--show-secrets=false", "--file=", "--version="}
	if in.stack != "" {
		args = append(args, "--stack="+in.stack)
	}
	if in.cwd != "" {
		args = append(args, "--cwd="+in.cwd)
	}
	return args
}

func environmentWithoutOptions() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(strings.ToUpper(variable), optionPrefix)
	})
}
