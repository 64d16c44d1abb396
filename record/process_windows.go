package record

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
)

var consoleSignals []os.Signal

func exitStatus(state *os.ProcessState) int { return state.ExitCode() }

// ownSession is nil: the console gives Ctrl-C to the engine, and it cannot be passed on.
func ownSession() *syscall.SysProcAttr { return nil }

func signalProcess(int, os.Signal) error { return errors.ErrUnsupported }

func killSession(leader *os.Process) error { return leader.Kill() }

func canRelay(*os.File) bool { return false }

func putUnderKeeper(*exec.Cmd, *os.File, string) error { return errors.ErrUnsupported }
