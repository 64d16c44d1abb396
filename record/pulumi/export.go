package pulumi

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"time"

	"stacktail/journal/plain"
	"stacktail/record"
)

// exportPatience keeps a backend that does not answer from holding up the deployment.
const exportPatience = 2 * time.Minute

// export runs `pulumi stack export`, with no terminal and no input.
func (in invocation) export(ctx context.Context) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, exportPatience)
	defer cancel()
	cmd := exec.CommandContext(ctx, in.program, in.exportArgs()...)
	cmd.Env, cmd.WaitDelay = EnvironmentWithoutOptions(), time.Second
	printed, err := cmd.Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok && len(failure.Stderr) > 0 {
		said := plain.Summary(plain.Uncoloured(string(failure.Stderr)))
		return nil, fmt.Errorf("`pulumi stack export` says: %s", said)
	}
	state := record.Answer(printed, "{")
	if err == nil && len(state) == 0 {
		err = errors.New("it printed no state")
	}
	if err != nil {
		return nil, fmt.Errorf("`pulumi stack export` failed: %w", err)
	}
	return state, nil
}

// exportFinal refuses the state of another stack, which `pulumi stack select`
// in a second terminal would otherwise pass off as the result of this run.
func (in invocation) exportFinal(ctx context.Context, run *progress) ([]byte, error) {
	state, err := in.export(ctx)
	if err != nil || run.stack == "" {
		return state, err
	}
	exported := firstStack(state)
	mayBeEmpty := in.stack != "" || in.verb != "up" || !run.changed
	if exported == run.stack || exported == "" && mayBeEmpty {
		return state, nil
	}
	return nil, errors.New("another stack was selected during the run")
}

var urnMember = regexp.MustCompile(`"urn": ?"(urn:pulumi:[^"]*)`)

// firstStack returns "project/stack" of the first resource in a JSON text, or "".
func firstStack(text []byte) string {
	if match := urnMember.FindSubmatch(text); match != nil {
		return engine.StackOf(string(match[1]))
	}
	return ""
}
