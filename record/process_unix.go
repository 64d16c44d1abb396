//go:build unix

package record

import (
	"os"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// consoleSignals are caught while a console has the terminal. Of these, SIGTSTP
// is then dropped: a stopped process would not drain the engine's pty.
var consoleSignals = []os.Signal{syscall.SIGTSTP, syscall.SIGWINCH}

// exitStatus follows the shell for a process that a signal killed.
func exitStatus(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return statusSignalled + int(status.Signal())
	}
	return state.ExitCode()
}

func ownSession() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// signalProcess takes a negative pid for a group.
func signalProcess(pid int, sig os.Signal) error { return syscall.Kill(pid, sig.(syscall.Signal)) }

// killSession takes a process that was started with ownSession.
func killSession(leader *os.Process) error { return syscall.Kill(-leader.Pid, syscall.SIGKILL) }

// canRelay reports whether there are ptys, and this process may use the terminal. In the
// background it may not, and the engine must be stopped by the terminal as it would be alone.
func canRelay(terminal *os.File) bool {
	foreground, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	if err == nil && foreground != syscall.Getpgrp() {
		return false
	}
	primary, replica, err := pty.Open()
	if err != nil {
		return false
	}
	_ = primary.Close()
	_ = replica.Close()
	return true
}
