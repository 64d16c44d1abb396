package runs

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// lock takes a byte far past the end, since a lock here keeps readers out.
func lock(file *os.File, flags uint32) error {
	return windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, &windows.Overlapped{OffsetHigh: 1 << 30})
}

func hold(file *os.File) { _ = lock(file, windows.LOCKFILE_EXCLUSIVE_LOCK) }

func isHeld(file *os.File) bool {
	return errors.Is(lock(file, windows.LOCKFILE_FAIL_IMMEDIATELY), windows.ERROR_LOCK_VIOLATION)
}
