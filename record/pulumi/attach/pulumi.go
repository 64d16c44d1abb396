package attach

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	json "github.com/goccy/go-json"

	"stacktail/journal/plain"
	driver "stacktail/record/pulumi"
)

const (
	// batchInterval is how often a deploying CLI sends its events, so asking more often finds nothing.
	batchInterval = 4 * time.Second
	// commandPatience is how long one command may take.
	commandPatience = 2 * time.Minute
	// The pause after a failure doubles up to this many intervals.
	longestPause = 15
	// With pauses that double, these come to about a minute, and a quarter of an hour.
	attemptsToFind, attemptsToFollow = 5, 19
)

// pulumi runs the user's own CLI, with no terminal, no input and no flag from the environment.
type pulumi struct {
	program  string
	options  Options
	interval time.Duration
	// following is true once the update has been found, which shows that the commands themselves are right.
	following bool
	trouble   trouble
	// told is the last thing that was said about a wait.
	told string
}

func newPulumi(options Options) (*pulumi, error) {
	if info, err := os.Stat(cmp.Or(options.Directory, ".")); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("there is no directory %s", options.Directory)
	}
	program, err := exec.LookPath("pulumi")
	if err != nil {
		return nil, fmt.Errorf("cannot run pulumi: %w", errors.Unwrap(err))
	}
	program, err = filepath.Abs(program)
	return &pulumi{program: program, options: options, interval: cmp.Or(options.Interval, batchInterval)}, err
}

// run returns what a command prints. The error is a [failure].
func (p *pulumi) run(ctx context.Context, args []string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, commandPatience)
	defer cancel()
	cmd := exec.CommandContext(ctx, p.program, append(args, "--non-interactive")...)
	cmd.Env = append(driver.EnvironmentWithoutOptions(), "PULUMI_SKIP_UPDATE_CHECK=true")
	cmd.Dir, cmd.WaitDelay = p.options.Directory, time.Second
	printed, err := cmd.Output()
	switch {
	case err == nil:
		return printed, nil
	case ctx.Err() != nil:
		return nil, failure{passing, "pulumi does not answer"}
	default:
		return nil, failureOf(args[0], err)
	}
}

// persist runs a command until accept takes what it prints, or a failure turns out to last.
func (p *pulumi) persist(ctx context.Context, accept func([]byte) error, args ...string) ([]byte, error) {
	pause := p.interval
	for attempt := 1; ; attempt++ {
		printed, err := p.run(ctx, args)
		if err == nil && accept(printed) != nil {
			// The reason could quote the text, which may hold a secret.
			err = failure{passing, "`pulumi " + args[0] + "` printed something that cannot be read"}
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err == nil || !p.shouldRepeat(err, attempt) {
			p.recover(err)
			return printed, err
		}
		if p.trouble.note(err.Error()) {
			p.options.Note("cannot read the update, and will try again: " + err.Error())
		}
		if err := sleep(ctx, pause); err != nil {
			return nil, err
		}
		pause = min(2*pause, longestPause*p.interval)
	}
}

func (p *pulumi) shouldRepeat(err error, attempt int) bool {
	if p.following {
		return attempt < attemptsToFollow && (is(err, passing) || is(err, unexplained))
	}
	return attempt < attemptsToFind && is(err, passing)
}

// recover ends the trouble, if there was any. err is the outcome of the last attempt.
func (p *pulumi) recover(err error) {
	if lasted := p.trouble.end(); lasted > 0 && err == nil {
		p.options.Note("reading the update again after " + plain.Duration(lasted))
	}
}

func anyText([]byte) error { return nil }

// ask decodes what a command prints into reply, which is a pointer.
func (p *pulumi) ask(ctx context.Context, reply any, args ...string) error {
	_, err := p.persist(ctx, func(printed []byte) error { return json.Unmarshal(printed, reply) }, args...)
	return err
}

// wait says why, unless that was said last, and lets an interval pass.
func (p *pulumi) wait(ctx context.Context, why string) error {
	if why != p.told {
		p.told = why
		p.options.Note(why)
	}
	return sleep(ctx, p.interval)
}

func sleep(ctx context.Context, length time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(length):
		return nil
	}
}

// trouble is a series of failures. It is safe for concurrent use.
type trouble struct {
	mu sync.Mutex
	// since is zero while all is well.
	since  time.Time
	reason string
}

// note reports whether the failure is the first of its series.
func (t *trouble) note(reason string) (first bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.reason, first = reason, t.since.IsZero()
	if first {
		t.since = time.Now()
	}
	return first
}

func (t *trouble) end() (lasted time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.since.IsZero() {
		lasted, t.since = time.Since(t.since), time.Time{}
	}
	return lasted
}

func (t *trouble) describe() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.since.IsZero() {
		return ""
	}
	return fmt.Sprintf("Cannot read the update for %s: %s", time.Since(t.since).Round(time.Second), t.reason)
}
