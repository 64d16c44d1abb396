package tofu

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os/exec"
	"time"

	"stacktail/record"
)

// query runs a command that only reads, and returns its answer, which has a prefix.
func (j *job) query(ctx context.Context, prefix, verb string, args ...string) ([]byte, error) {
	output := func(variables []string) ([]byte, error) {
		cmd := record.Helper(ctx, j.program, j.args(verb, variables, args)...)
		cmd.Env = environmentWithoutArgs()
		out, err := cmd.Output()
		if err != nil {
			return nil, err
		}
		if answer := record.Answer(out, prefix); len(answer) > 0 {
			return answer, nil
		}
		return nil, errors.New("`" + verb + "` printed nothing that stacktail reads")
	}
	variables := j.words(forVariables)
	if !j.queriesTakeVariables || len(variables) == 0 {
		return output(nil)
	}
	out, err := output(variables)
	if err != nil {
		out, _ = output(nil) // Before OpenTofu 1.8, these commands refuse variables.
	}
	if out == nil {
		return nil, err
	}
	return out, nil
}

// show returns the JSON of a file or, with none, of the state. It does so as it was printed, and scrubbed.
func (j *job) show(file ...string) (text, scrubbed []byte, err error) {
	const patience = 2 * time.Minute
	ctx, cancel := context.WithTimeout(j.session.Context(), patience)
	defer cancel()
	text, err = j.query(ctx, `{"`, "show", append([]string{"-json"}, file...)...)
	if err != nil {
		return nil, nil, err
	}
	text, _, _ = bytes.Cut(text, []byte("\n"))
	scrubbed, err = j.scrubber.Document(text)
	return text, scrubbed, err
}

// warnOfLack tells of a query that failed, unless it was only cut short.
func (j *job) warnOfLack(lack string, err error) {
	if j.session.Context().Err() != nil {
		return
	}
	reason := err.Error()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		reason = cmp.Or(j.errorsIn(string(failure.Stderr)), reason)
	}
	j.recording.Warn(lack + ": " + reason)
}

// grapher records the graph if that is ready in time. It can take as long as the plan, so nothing waits for it.
type grapher struct {
	cancel            context.CancelFunc
	released, stopped chan struct{}
}

func (j *job) startGraph(planFile string) *grapher {
	const prefix = "digraph"
	ctx, cancel := context.WithCancel(j.session.Context())
	g := &grapher{cancel: cancel, released: make(chan struct{}), stopped: make(chan struct{})}
	go func() {
		defer close(g.stopped)
		dot, err := j.query(ctx, prefix, "graph", "-type=apply", "-plan="+planFile)
		if err != nil {
			dot, err = j.query(ctx, prefix, "graph", "-type=plan") // It is coarser, but needs no plan.
		}
		<-g.released
		if err == nil {
			j.write(j.scrubber.Graph(dot))
		}
	}()
	return g
}

// release lets the graph be written, which must follow the plan. Call it before stop.
func (g *grapher) release() { close(g.released) }

// stop kills a graph that is not ready. Nothing is written after it.
func (g *grapher) stop() {
	g.cancel()
	<-g.stopped
}
