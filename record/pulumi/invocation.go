package pulumi

import (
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

// verbs gives the main name of each command that can be recorded.
var verbs = map[string]string{
	"up": "up", "update": "up", "preview": "preview", "pre": "preview", "refresh": "refresh",
	"destroy": "destroy", "down": "destroy", "dn": "destroy", "import": "import",
}

// invocation is what matters here of a Pulumi command line.
type invocation struct {
	program string
	args    []string
	// verb is the command's main name, whichever alias was typed.
	verb                 string
	stack, cwd, eventLog string
	suppressOutputs      bool
	previewOnly          bool
	// yes is true if Pulumi will not ask before it changes anything.
	yes bool
}

func parseInvocation(command []string) (invocation, error) {
	in := invocation{program: command[0], args: command[1:]}
	// What -f means depends on the verb, and it may stand before the verb.
	words := in.parseFlags(false)
	if len(words) > 0 && words[0] == "import" {
		words = in.parseFlags(true)
	}
	if len(words) > 0 {
		in.verb = verbs[words[0]]
	}
	if in.verb == "" {
		return in, in.refusal()
	}
	in.previewOnly = in.previewOnly || in.verb == "preview"
	return in, nil
}

// refusal says why a command without a known verb cannot be recorded.
func (in invocation) refusal() error {
	at := slices.IndexFunc(in.args, func(arg string) bool {
		name, _, _ := strings.Cut(filepath.Base(arg), "@")
		return strings.TrimSuffix(name, ".exe") == "pulumi"
	})
	if at < 0 {
		return fmt.Errorf("only up, preview, refresh, destroy and import can be recorded, as in `-- %s up`",
			filepath.Base(in.program))
	}
	wrapper := strings.Join(append([]string{in.program}, in.args[:at]...), " ")
	if filepath.Base(in.program) == "npx" {
		wrapper = "npx --package " + in.args[at] + " --" // Or it would look for a package named stacktail.
	}
	return fmt.Errorf("pulumi must come directly after --, so put %s outside: `%s stacktail run -- pulumi %s`",
		filepath.Base(in.program), wrapper, strings.Join(in.args[at+1:], " "))
}

// parseFlags returns the arguments that are not flags.
func (in *invocation) parseFlags(importing bool) []string {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	flags.StringVarP(&in.stack, "stack", "s", option("STACK"), "")
	flags.StringVarP(&in.cwd, "cwd", "C", option("CWD"), "")
	flags.StringVar(&in.eventLog, "event-log", option("EVENT_LOG"), "")
	flags.BoolVar(&in.suppressOutputs, "suppress-outputs", optionIsSet("SUPPRESS_OUTPUTS"), "")
	flags.BoolVar(&in.previewOnly, "preview-only", optionIsSet("PREVIEW_ONLY"), "")
	flags.BoolVarP(&in.yes, "yes", "y", optionIsSet("YES"), "")
	if importing {
		flags.StringP("file", "f", "", "")
	} else {
		flags.BoolP("skip-preview", "f", false, "")
	}
	declareOtherFlags(flags)
	// Pulumi explains a wrong flag better, and then deploys nothing.
	_ = flags.Parse(in.args)
	return flags.Args()
}

// declareOtherFlags covers the flags that could hide the verb or the stack if
// they were guessed at: those that can be clustered, and those that take no value.
func declareOtherFlags(flags *pflag.FlagSet) {
	for name, short := range map[string]string{
		"config": "c", "message": "m", "out": "o", "parallel": "p", "target": "t", "verbose": "v", "exclude": "x",
	} {
		flags.StringP(name, short, "", "")
	}
	for name, short := range map[string]string{
		"fully-qualify-stack-names": "Q", "debug": "d", "emoji": "e", "help": "h", "json": "j", "refresh": "r",
		"disable-integrity-checking": "", "logflow": "", "logtostderr": "", "non-interactive": "",
	} {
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

// EnvironmentWithoutOptions is this process's, less the variables through which Pulumi takes flags.
func EnvironmentWithoutOptions() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(strings.ToUpper(variable), optionPrefix)
	})
}
