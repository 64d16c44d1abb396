package tofu

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// purpose says which steps are given a flag.
type purpose string

const (
	// forPlan is for what a saved plan holds, or would silently ignore, and for how the plan is printed.
	forPlan purpose = "plan"
	// forBoth is for what a saved plan does not remember.
	forBoth purpose = "both"
	// forVariables goes to every step that can take it, since a saved plan lacks ephemeral values.
	forVariables purpose = "variables"
	// forQuestion is for this package alone.
	forQuestion purpose = "question"
)

type flagKind struct {
	purpose    purpose
	takesValue bool
	// verbs are those that accept it, or nil if all do.
	verbs []string
	// anywhere is true if it may also follow the saved plan.
	anywhere bool
}

// flagKinds lacks -show-sensitive, whose effect on the outputs could not be given without showing secrets.
var flagKinds = map[string]flagKind{
	"destroy":      {purpose: forPlan, verbs: []string{planVerb, applyVerb}},
	"refresh":      {purpose: forPlan},
	"refresh-only": {purpose: forPlan},
	"replace":      {purpose: forPlan, takesValue: true},
	"target":       {purpose: forPlan, takesValue: true},
	"target-file":  {purpose: forPlan, takesValue: true},
	"exclude":      {purpose: forPlan, takesValue: true},
	"exclude-file": {purpose: forPlan, takesValue: true},
	"input":        {purpose: forPlan},
	"json":         {purpose: forPlan},

	"no-color":             {purpose: forPlan, anywhere: true},
	"concise":              {purpose: forPlan, anywhere: true},
	"compact-warnings":     {purpose: forPlan, anywhere: true},
	"consolidate-warnings": {purpose: forPlan, anywhere: true},
	"consolidate-errors":   {purpose: forPlan, anywhere: true},

	"out":                 {purpose: forPlan, takesValue: true, verbs: []string{planVerb}},
	"generate-config-out": {purpose: forPlan, takesValue: true, verbs: []string{planVerb}},
	"detailed-exitcode":   {purpose: forPlan, verbs: []string{planVerb}},

	"lock":         {purpose: forBoth},
	"lock-timeout": {purpose: forBoth, takesValue: true},
	"parallelism":  {purpose: forBoth, takesValue: true},
	"state":        {purpose: forBoth, takesValue: true},
	"state-out":    {purpose: forBoth, takesValue: true},
	"backup":       {purpose: forBoth, takesValue: true},
	"deprecation":  {purpose: forBoth, takesValue: true},

	"var":      {purpose: forVariables, takesValue: true},
	"var-file": {purpose: forVariables, takesValue: true},

	"auto-approve": {purpose: forQuestion, verbs: []string{applyVerb, destroyVerb}},
}

type flag struct {
	flagKind
	name, value string
	// words are as they were typed, so that the tool judges them as it would have.
	words []string
}

// unknownFlag leaves out the value, which may be a secret.
func unknownFlag(arg string) error {
	name, _, _ := strings.Cut(arg, "=")
	return fmt.Errorf("stacktail does not handle the flag %s here", name)
}

// parseArgs follows Go's flag package, as the tools do, but goes on past what it does not know.
func (in *invocation) parseArgs(args []string) {
	for len(args) > 0 {
		if !strings.HasPrefix(args[0], "-") {
			if in.savedPlan != "" || args[0] == "" {
				in.obstruct(errors.New("it has too many arguments"))
			}
			in.savedPlan, args = args[0], args[1:]
			continue
		}
		f, isValid := nextFlag(args)
		if isValid && (f.verbs == nil || slices.Contains(f.verbs, in.verb)) && (in.savedPlan == "" || f.anywhere) {
			in.flags = append(in.flags, f)
		} else {
			in.obstruct(unknownFlag(args[0]))
		}
		args = args[len(f.words):]
	}
}

func nextFlag(args []string) (f flag, isValid bool) {
	name, value, hasValue := strings.Cut(strings.TrimPrefix(args[0][1:], "-"), "=")
	kind, isKnown := flagKinds[name]
	f = flag{flagKind: kind, name: name, value: value, words: args[:1]}
	switch {
	case !isKnown:
		return f, false
	case hasValue:
		_, err := strconv.ParseBool(value)
		return f, kind.takesValue || err == nil
	case !kind.takesValue:
		f.value = "true"
		return f, true
	case len(args) > 1:
		f.value, f.words = args[1], args[:2]
		return f, true
	default:
		return f, false
	}
}

// value is that of the last flag with a name, or empty.
func (in *invocation) value(name string) string {
	for _, f := range slices.Backward(in.flags) {
		if f.name == name {
			return f.value
		}
	}
	return ""
}

func (in *invocation) isSet(name string) bool {
	isTrue, _ := strconv.ParseBool(in.value(name)) // A flag that is absent is false.
	return isTrue
}

// words are those of the flags with any of the purposes, in their order.
func (in *invocation) words(purposes ...purpose) (words []string) {
	for _, f := range in.flags {
		if slices.Contains(purposes, f.purpose) {
			words = append(words, f.words...)
		}
	}
	return words
}
