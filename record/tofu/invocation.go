package tofu

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"

	"stacktail/journal/plain"
	"stacktail/journal/tofu"
	"stacktail/record"
)

const planVerb, applyVerb, destroyVerb = "plan", "apply", "destroy"

// argsVariable holds arguments for every command. With "_" and a verb after it, it holds them for that one.
const argsVariable = "TF_CLI_ARGS"

// tool is what differs between the two programs.
type tool struct {
	engine *tofu.Engine
	// names matches the program's own, which may have a version or an extension after it.
	names *regexp.Regexp
	// takesVariablesSince is the first version that allows variables beside a saved plan.
	takesVariablesSince version
	// queriesTakeVariables is true if `show` and `graph` may need them, for encryption and module sources.
	queriesTakeVariables bool
}

var tools = []tool{
	{tofu.OpenTofu, regexp.MustCompile(`(?i)^(open)?tofu($|[^a-z])`), version{1, 9}, true},
	{tofu.Terraform, regexp.MustCompile(`(?i)^terraform($|[^a-z])`), version{1, 10}, false},
}

// invocation is a command line of one of the tools.
type invocation struct {
	tool
	program string
	// typed are the arguments as the user gave them.
	typed []string
	// directory is that of -chdir, or empty.
	directory, verb string
	// flags include those from the environment.
	flags     []flag
	savedPlan string
	// obstacle says why the command must run untouched, if it must.
	obstacle error
}

func toolNamed(program string) (tool, bool) {
	i := slices.IndexFunc(tools, func(t tool) bool { return t.names.MatchString(filepath.Base(program)) })
	if i < 0 {
		return tool{}, false
	}
	return tools[i], true
}

// verbIndex is that of the first argument that is no flag, or -1 unless that is a verb that can be recorded.
func verbIndex(args []string) int {
	i := slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	if i < 0 || !slices.Contains([]string{planVerb, applyVerb, destroyVerb}, args[i]) {
		return -1
	}
	return i
}

func parseInvocation(command []string) (*invocation, error) {
	named, ok := toolNamed(command[0])
	if !ok {
		return nil, refuseWrapped(command)
	}
	in := &invocation{tool: named, program: command[0], typed: command[1:]}
	at := verbIndex(in.typed)
	if at < 0 {
		return nil, fmt.Errorf("only plan, apply and destroy can be recorded, as in `-- %s apply`",
			filepath.Base(in.program))
	}
	in.verb = in.typed[at]
	for _, arg := range in.typed[:at] {
		if directory, ok := strings.CutPrefix(arg, "-chdir="); ok && directory != "" {
			in.directory = directory
		} else {
			in.obstruct(unknownFlag(arg))
		}
	}
	// The last of a flag wins, and this is the order in which the tools join them.
	args := slices.Concat(in.argsFrom(argsVariable+"_"+in.verb), in.argsFrom(argsVariable), in.typed[at+1:])
	in.parseArgs(args)
	in.checkCombination()
	return in, nil
}

// refuseWrapped explains a command in which another program stands before the tool, or in its place.
func refuseWrapped(command []string) error {
	for at, word := range command {
		_, isTool := toolNamed(word)
		verb := verbIndex(command[at+1:])
		if isTool && verb >= 0 && !followsFlag(command, at) {
			wrapper := command[:at]
			if filepath.Base(command[0]) == "npx" {
				wrapper = []string{"npx", "--package", word, "--"} // Or it would fetch a package named stacktail.
			}
			outside := slices.Concat(wrapper, []string{"stacktail", "run", "--", word, command[at+1+verb]})
			return fmt.Errorf("%s must come directly after --, so put %s outside, as in `%s`",
				filepath.Base(word), filepath.Base(command[0]), plain.Command(outside...))
		}
	}
	if command[1] == planVerb || command[1] == applyVerb {
		return fmt.Errorf("%s can be recorded only of a program named tofu or terraform; "+
			"if %s takes exactly their arguments, run it through a link with that name", command[1], command[0])
	}
	return record.ErrOtherEngine
}

// followsFlag reports whether a word may be only the value of another engine's flag, such as a stack's name.
func followsFlag(command []string, at int) bool {
	return strings.HasPrefix(command[at-1], "-") && command[at-1] != "--"
}

func (in *invocation) obstruct(obstacle error) { in.obstacle = cmp.Or(in.obstacle, obstacle) }

func (in *invocation) argsFrom(variable string) []string {
	args, err := shellwords.Parse(os.Getenv(variable))
	if err != nil {
		in.obstruct(errors.New(variable + " cannot be read"))
	}
	return args
}

// checkCombination leaves to the tool what it would refuse, and what could not be done in two steps.
func (in *invocation) checkCombination() {
	if in.savedPlan != "" && in.verb != applyVerb {
		in.obstruct(errors.New(in.verb + " takes no saved plan"))
	}
	if in.verb != planVerb && in.savedPlan == "" && in.isSet("json") && !in.isSet("auto-approve") {
		in.obstruct(errors.New("-json allows no question"))
	}
	for _, f := range in.flags {
		if f.name != "var-file" {
			continue
		}
		info, err := os.Stat(in.resolve(f.value))
		if err == nil && !info.Mode().IsRegular() && f.value != os.DevNull || f.value == "/dev/stdin" {
			in.obstruct(errors.New("a -var-file is not a regular file, and could not be read twice"))
		}
	}
}

func (in *invocation) destroys() bool { return in.verb == destroyVerb || in.isSet("destroy") }

// resolve gives the path that the tool means by one of its arguments.
func (in *invocation) resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(in.directory, path)
}

// args makes the arguments of one step.
func (in *invocation) args(verb string, more ...[]string) []string {
	first := []string{verb}
	if in.directory != "" {
		first = []string{"-chdir=" + in.directory, verb}
	}
	return append(first, slices.Concat(more...)...)
}

func (in *invocation) command(verb string, more ...[]string) *exec.Cmd {
	cmd := exec.Command(in.program, in.args(verb, more...)...)
	cmd.Env = environmentWithoutArgs()
	return cmd
}

// environmentWithoutArgs keeps arguments that are meant for one verb from a step that has another.
func environmentWithoutArgs() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(strings.ToUpper(variable), argsVariable)
	})
}
