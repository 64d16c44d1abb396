package e2e_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"stacktail/tui/termtest"
)

// subject is a new project of one engine, ready to deploy. One of its
// operations waits until it is released, and another can begin only after it.
type subject struct {
	// directory and env are those of every command, and recordings is the state directory.
	directory, recordings string
	env                   []string
	// program is the engine's path. With args it deploys and asks first; yes answers for the user.
	program string
	args    []string
	yes     string
	// mark is in the command line of every process that can deploy, and of no other test's.
	mark string
	// question is in the prompt, and stopping is printed or recorded at the first interrupt.
	question, stopping string
	// answer is for an engine that uses the terminal only to ask. It is empty if the engine always does.
	answer string
	// worksApart is true if stacktail gives the work a session of its own.
	worksApart         bool
	awaitHeld, release func()
	remains            func() remains
}

// remains is what a deployment has left, by name.
type remains struct {
	resources, pending []string
	locks              int
	// finished is true if the operation after the held one was done.
	finished bool
}

// trial is one deployment of a subject in one situation.
type trial struct {
	subject
	t *testing.T
	// command is the whole command line, without the answer.
	command  []string
	terminal *termtest.Terminal
}

func (r *trial) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *trial) file(name string) string { return filepath.Join(r.directory, "..", name) }

// shell runs script, in which "$@" is the deployment.
func (r *trial) shell(script string, more ...string) *exec.Cmd {
	notePid := []string{"sh", "-c", `echo $$ > "$0"; exec "$@"`, r.file("pid")}
	// From a file, so that the shell's own command line does not hold the mark.
	words := slices.Concat(notePid, r.command, more)
	r.must(os.WriteFile(r.file("script"), []byte("set -- "+shellWords(words)+"\n"+script+"\n"), 0o600))
	cmd := exec.Command("sh", r.file("script"))
	cmd.Dir, cmd.Env = r.directory, r.env
	return cmd
}

func shellWords(words []string) (line string) {
	for _, word := range words {
		line += "'" + strings.ReplaceAll(word, "'", `'\''`) + "' "
	}
	return line
}

// asJob starts the deployment as an interactive shell does, which outlives it.
const asJob = `set -m; trap : INT; "$@"`

func (r *trial) onTerminal(script string, more ...string) {
	var err error
	r.terminal, err = termtest.Start(r.shell(script+"\nexec sleep 600", more...), 120, 40)
	r.must(err)
	r.t.Cleanup(r.terminal.Close)
}

// inBackground starts a deployment that the terminal will stop before it changes anything.
func (r *trial) inBackground(script string) {
	if r.answer == "" {
		r.onTerminal(script, r.yes)
	} else {
		r.onTerminal(script)
	}
}

// inCI starts a deployment that has no terminal, in a session of its own.
func (r *trial) inCI(script string) {
	log, err := os.Create(r.file("log"))
	r.must(err)
	defer log.Close()
	cmd := r.shell(script, r.yes)
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = log, log, &syscall.SysProcAttr{Setsid: true}
	r.must(cmd.Start())
	r.t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
}

// pid is that of the process that the user started: stacktail, a launcher or the engine.
func (r *trial) pid() (pid int) {
	await(r.t, "the command to start", func() bool {
		text, _ := os.ReadFile(r.file("pid"))
		pid, _ = strconv.Atoi(strings.TrimSpace(string(text)))
		return pid > 0
	})
	return pid
}

func (r *trial) group() int {
	group, err := syscall.Getpgid(r.pid())
	r.must(err)
	return group
}

func (r *trial) kill(pid int, sig syscall.Signal) { r.must(syscall.Kill(pid, sig)) }

// said is all that has been printed and recorded.
func (r *trial) said() (text string) {
	if r.terminal != nil {
		text = r.terminal.Raw()
	}
	paths, _ := filepath.Glob(filepath.Join(r.recordings, "*.jsonl"))
	for _, path := range append(paths, r.file("log")) {
		contents, _ := os.ReadFile(path)
		text += string(contents)
	}
	return text
}

// interrupt does something while an operation runs, and releases that once the engine is stopping.
func (r *trial) interrupt(do func()) {
	r.awaitHeld()
	if r.hasUI() {
		r.must(r.terminal.Await(inUI))
	}
	do()
	await(r.t, "the engine to begin stopping", func() bool { return strings.Contains(r.said(), r.stopping) })
	r.release()
}

func (r *trial) hasUI() bool {
	return r.terminal != nil && strings.Contains(r.terminal.Raw(), "Ctrl-T")
}

func (r *trial) closeTerminal() {
	r.must(r.terminal.Pty.Close())
	// Closing takes effect only when the pending read returns, so the shell is told as well.
	_ = r.terminal.Cmd.Process.Signal(syscall.SIGHUP)
}

// awaitStopped waits until the terminal has stopped every process, as it does those in the background.
func (r *trial) awaitStopped() {
	r.pid()
	await(r.t, "the deployment to be stopped", func() bool {
		all := processesWith(r.t, r.mark)
		goesOn := func(p process) bool { return !strings.HasPrefix(p.state, "T") && p.program != "timeout" }
		return len(all) > 0 && !slices.ContainsFunc(all, goesOn)
	})
	if left := r.remains(); len(left.resources) > 0 {
		r.t.Errorf("it deployed in the background: %+v", left)
	}
}

// continueForks makes up for a race in the bare engine. A plugin that it is starting as the
// terminal stops it is stopped too, but by then in a group of its own, which fg does not reach.
func (r *trial) continueForks() {
	isStopped := func(p process) bool { return strings.HasPrefix(p.state, "T") }
	await(r.t, "the job to go on", func() bool {
		return !slices.ContainsFunc(processesWith(r.t, r.mark), func(p process) bool { return p.pid == r.pid() && isStopped(p) })
	})
	for _, p := range processesWith(r.t, r.mark) {
		if isStopped(p) && p.program == r.program {
			_ = syscall.Kill(p.pid, syscall.SIGCONT) // It may have ended since.
		}
	}
}

// finish leaves the UI if that stays open, and waits until nothing can deploy any more.
func (r *trial) finish() remains {
	await(r.t, "every process to end", func() bool {
		if r.terminal != nil && !r.terminal.Restored() && strings.Contains(r.said(), "stacktailExit") {
			r.terminal.Type("q")
		}
		return len(processesWith(r.t, r.mark)) == 0
	})
	return r.remains()
}

// killLeftovers ends what a failed trial has started.
func (r *trial) killLeftovers() {
	for _, p := range processesWith(r.t, r.mark) {
		_ = syscall.Kill(p.pid, syscall.SIGKILL)
	}
}

type process struct {
	pid            int
	state, program string
}

// processesWith lists the processes that have text in their command line.
func processesWith(t *testing.T, text string) (found []process) {
	t.Helper()
	out, err := exec.Command("ps", "-A", "-ww", "-o", "pid=", "-o", "stat=", "-o", "args=").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		var p process
		if _, err := fmt.Sscan(line, &p.pid, &p.state, &p.program); err == nil && strings.Contains(line, text) {
			found = append(found, p)
		}
	}
	return found
}
