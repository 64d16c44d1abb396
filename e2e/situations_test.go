package e2e_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// subjects sets up each engine that goes through the situations.
var subjects = map[string]func(*testing.T) subject{
	"pulumi":    pulumiSubject,
	"tofu":      func(t *testing.T) subject { return tofuSubject(t, "tofu") },
	"terraform": func(t *testing.T) subject { return tofuSubject(t, "terraform") },
}

func tofuSubject(t *testing.T, program string) subject {
	p := newProject(t, program, heldConfiguration)
	p.useHTTPBackend()
	mark := filepath.Join(p.Root, "mark")
	return subject{
		directory: p.Directory, recordings: filepath.Join(p.Root, ".local", "state", "stacktail"), env: p.Env,
		program: p.Program, args: []string{"apply", "-var=mark=" + mark}, yes: "-auto-approve", mark: mark,
		question: tofuQuestion, stopping: "Interrupt received", awaitHeld: p.awaitHeld, release: p.release,
		answer: "yes" + enter, worksApart: true,
		remains: func() remains {
			saved := p.addresses()
			hasApp := slices.Contains(saved, "terraform_data.app")
			return remains{resources: saved, locks: p.backend.locks(), finished: hasApp}
		},
	}
}

func pulumiSubject(t *testing.T) subject {
	s := setUpShop(t)
	s.hold()
	// Long enough for a second signal, if one is wrongly sent, to abandon it.
	s.Named("db").AfterGate = 500 * time.Millisecond
	s.must(s.Write(s.Program))
	mark := filepath.Join(s.Root, "mark")
	return subject{
		directory: s.Project, recordings: filepath.Join(s.Root, ".local", "state", "stacktail"), env: s.Env,
		program: s.Path("pulumi"), args: []string{"up", "--message", mark}, yes: "--yes", mark: mark,
		question: "> no", stopping: cancelling, awaitHeld: s.awaitHeld, release: s.release,
		remains: func() remains {
			stack := s.exported()
			left := remains{locks: len(s.locks()), finished: stack.named("app").ID != ""}
			for _, r := range stack.Resources {
				left.resources = append(left.resources, r.URN)
			}
			for _, r := range stack.Pending {
				left.pending = append(left.pending, r.URN)
			}
			return left
		},
	}
}

// The launchers are shell scripts with the engine's name, in which $engine is the real one.
const (
	noLauncher = ""
	npm        = `exec launcher dies "$engine" "$@"`
	script     = `"$engine" "$@"`
	forwarding = `exec launcher forwards "$engine" "$@"`
)

var launcherNames = map[string]string{noLauncher: "alone", npm: "npm", script: "script", forwarding: "forwarding"}

// situation is something that a person or a CI runner does to a deployment.
type situation struct {
	name      string
	launchers []string
	play      func(*trial)
	// clean lists the modes in which no pending operation and no lock may remain, whatever the bare engine left.
	clean []string
	// mayFinish is true if no one asked for a stop, so that finishing is gentler than dying.
	mayFinish bool
	// lockByChance is true if the bare engine sometimes frees its lock before it dies, and sometimes does not.
	lockByChance bool
	// killsRecorder is true if stacktail gets no chance to end its recording.
	killsRecorder bool
	// sparesWorkApart is true if it cannot reach work in a session of its own, which must then finish cleanly.
	sparesWorkApart bool
}

var bothModes = []string{"record", "run"}

var situations = []situation{
	{
		name: "Ctrl-C", launchers: []string{noLauncher, npm, script, forwarding},
		clean: bothModes,
		play: func(r *trial) {
			r.onTerminal(asJob, r.yes)
			r.interrupt(func() { r.terminal.Type(ctrlC) })
		},
	},
	{
		name: "timeout in CI", launchers: []string{noLauncher, npm, script},
		clean: bothModes,
		play: func(r *trial) {
			r.inCI(`timeout 600 "$@"`)
			r.interrupt(func() { r.kill(r.group(), syscall.SIGALRM) })
		},
	},
	{
		name: "SIGTERM to the group", launchers: []string{noLauncher, npm},
		clean: bothModes,
		play: func(r *trial) {
			r.onTerminal(asJob, r.yes)
			r.interrupt(func() { r.kill(-r.group(), syscall.SIGTERM) })
		},
	},
	{
		name: "SIGTERM to the process in CI", launchers: []string{noLauncher, forwarding},
		clean: bothModes,
		play: func(r *trial) {
			r.inCI(`"$@"`)
			r.interrupt(func() { r.kill(r.pid(), syscall.SIGTERM) })
		},
	},
	{
		name: "kill -INT", launchers: []string{noLauncher, forwarding},
		clean: bothModes,
		play: func(r *trial) {
			r.onTerminal(asJob, r.yes)
			r.interrupt(func() { r.kill(r.pid(), syscall.SIGINT) })
		},
	},
	{
		name: "kill -INT to a script's background job", launchers: []string{noLauncher},
		clean: bothModes,
		play: func(r *trial) {
			r.onTerminal(`"$@" & wait`, r.yes)
			r.interrupt(func() { r.kill(r.pid(), syscall.SIGINT) })
		},
	},
	{
		name: "SIGKILL to the group in CI", launchers: []string{noLauncher},
		killsRecorder: true, sparesWorkApart: true,
		play: func(r *trial) {
			r.inCI(`"$@"`)
			r.awaitHeld()
			r.kill(-r.group(), syscall.SIGKILL)
			r.release()
		},
	},
	{
		name: "SIGKILL to the process", launchers: []string{npm},
		clean: bothModes, mayFinish: true, killsRecorder: true,
		play: func(r *trial) {
			r.onTerminal(`"$@"`, r.yes)
			r.awaitHeld()
			r.kill(r.pid(), syscall.SIGKILL)
			r.release()
		},
	},
	{
		name: "terminal closed at the prompt", launchers: []string{noLauncher, npm},
		lockByChance: true, clean: []string{"run"},
		play: func(r *trial) {
			r.onTerminal(asJob)
			r.must(r.terminal.Await(r.question))
			r.closeTerminal()
		},
	},
	{
		name: "terminal closed at work", launchers: []string{npm},
		clean: []string{"run"}, mayFinish: true, sparesWorkApart: true,
		play: func(r *trial) {
			r.onTerminal(asJob, r.yes)
			r.awaitHeld()
			if r.hasUI() {
				r.must(r.terminal.Await(inUI))
			}
			r.closeTerminal()
			r.release()
		},
	},
	{
		name: "in the background, then fg", launchers: []string{noLauncher},
		clean: bothModes,
		play: func(r *trial) {
			r.inBackground(`set -m; "$@" & read -r line; fg`)
			r.release()
			r.awaitStopped()
			r.terminal.Type(enter + r.answer)
			r.continueForks()
		},
	},
	{
		name: "timeout in a script on a terminal", launchers: []string{noLauncher},
		killsRecorder: true,
		play: func(r *trial) {
			r.inBackground(`timeout 600 "$@"`)
			r.release()
			r.awaitStopped()
			r.kill(-r.group(), syscall.SIGKILL)
		},
	},
}

// Whatever a person or a CI runner does, the outcome under stacktail is the bare engine's, or gentler.
func TestNeverWorseOff(t *testing.T) {
	for engine, setUp := range subjects {
		for _, s := range situations {
			for _, launcher := range s.launchers {
				t.Run(engine+"/"+s.name+"/"+launcherNames[launcher], func(t *testing.T) {
					t.Parallel()
					bare := s.try(t, setUp(t), launcher, "")
					for _, mode := range bothModes {
						project := setUp(t)
						wrapped := s.try(t, project, launcher, mode)
						if fault := s.judge(mode, project.worksApart, bare, wrapped); fault != "" {
							t.Errorf("under %s, %s:\n%+v\nand bare:\n%+v", mode, fault, wrapped, bare)
						}
					}
				})
			}
		}
	}
}

// try plays the situation under a command of stacktail's, or bare if mode is empty.
func (s situation) try(t *testing.T, project subject, launcher, mode string) remains {
	r := &trial{subject: project, t: t}
	program := r.program
	if launcher != noLauncher {
		program = filepath.Join(t.TempDir(), filepath.Base(r.program))
		text := "#!/bin/sh\nengine=" + shellWords([]string{r.program}) + "\n" + launcher + "\n"
		r.must(os.WriteFile(program, []byte(text), 0o700))
	}
	r.command = append([]string{program}, r.args...)
	if mode != "" {
		r.command = append([]string{tools().Path("stacktail"), mode, "--"}, r.command...)
	}
	t.Cleanup(r.killLeftovers)
	s.play(r)
	left := r.finish()
	t.Logf("%-6s %d resources, %d pending, %d locks", mode, len(left.resources), len(left.pending), left.locks)
	if mode != "" && !s.killsRecorder {
		if said := r.said(); !strings.Contains(said, "stacktailExit") || strings.Contains(said, `"lost"`) {
			t.Errorf("under %s, the recording is not whole:\n%s", mode, said[max(0, len(said)-2000):])
		}
	}
	return left
}

// judge says how a deployment was worse off than the bare one, if it was.
func (s situation) judge(mode string, worksApart bool, bare, wrapped remains) string {
	missing := func(name string) bool { return !slices.Contains(wrapped.resources, name) }
	spared := worksApart && s.sparesWorkApart
	switch {
	case spared && (!wrapped.finished || wrapped.locks > 0):
		return "it did not finish cleanly"
	case len(wrapped.pending) > len(bare.pending) || wrapped.locks > bare.locks && !s.lockByChance:
		return "more is left pending or locked"
	case slices.Contains(s.clean, mode) && len(wrapped.pending)+wrapped.locks > 0:
		return "something is left pending or locked"
	case slices.ContainsFunc(bare.resources, missing):
		return "the state lacks a resource"
	case wrapped.finished && !bare.finished && !s.mayFinish && !spared:
		return "it went on to deploy"
	default:
		return ""
	}
}
