//go:build unix

package record

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
)

// The keeper is this program, started again to lead the session of an engine's
// pty. The kernel hangs up a session when its leader ends, and a launcher would
// end too soon: at a Ctrl-C, or when the pty closes. Ignoring SIGHUP is not
// enough, because some launchers undo that for their children.
const (
	keeperName = "stacktail-keeper"
	// keeperTerminal is the descriptor of the first of a command's ExtraFiles.
	keeperTerminal = 3
)

// init rather than main starts the keeper, so that every program that has a console has one.
func init() {
	if len(os.Args) > 3 && os.Args[0] == keeperName {
		os.Exit(keep(os.Args[1], &exec.Cmd{Path: os.Args[2], Args: os.Args[3:]}))
	}
}

// putUnderKeeper makes cmd run in a new session whose terminal is replica. With
// no parent in that session, the kernel also drops its Ctrl-Z.
func putUnderKeeper(cmd *exec.Cmd, replica *os.File, scratch string) (err error) {
	cmd.Args = append([]string{keeperName, scratch, cmd.Path}, cmd.Args...)
	cmd.ExtraFiles = []*os.File{replica}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: keeperTerminal}
	cmd.Path, err = os.Executable()
	return err
}

func keep(scratch string, engine *exec.Cmd) int {
	syscall.CloseOnExec(keeperTerminal)
	// Unlike a handler, ignoring is inherited.
	signal.Ignore(syscall.SIGHUP)
	early := make(chan os.Signal, 1)
	signal.Notify(early, os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT)
	engine.Stdin, engine.Stdout, engine.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := engine.Start(); err != nil {
		fmt.Fprintln(os.Stderr, "stacktail:", err)
		return statusNotStarted
	}
	select {
	case sig := <-early:
		_ = engine.Process.Signal(sig) // It was meant for the engine, which did not exist yet.
	default:
	}
	f := newFamily(engine.Args, scratch)
	f.root = os.Getpid()
	return awaitFamily(engine, f)
}
