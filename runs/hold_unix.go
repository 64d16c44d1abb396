//go:build unix

package runs

import (
	"errors"
	"os"
	"syscall"
)

// hold does nothing on a file system without locks, where the file then seems finished.
func hold(file *os.File) { _ = syscall.Flock(int(file.Fd()), syscall.LOCK_EX) }

func isHeld(file *os.File) bool {
	return errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}
