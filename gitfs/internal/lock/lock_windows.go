package lock

import (
	"errors"
	"os"
	"os/exec"

	"golang.org/x/sys/windows"
)

// Windows locks ranges of a file. The first byte stands for the whole, and need not exist.
const lockedBytes = 1

func lockIfFree(file *os.File) error {
	return lockFile(file, windows.LOCKFILE_EXCLUSIVE_LOCK|windows.LOCKFILE_FAIL_IMMEDIATELY)
}

func lockWhenFree(file *os.File) error { return lockFile(file, windows.LOCKFILE_EXCLUSIVE_LOCK) }

func lockFile(file *os.File, flags uint32) error {
	err := windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, lockedBytes, 0, new(windows.Overlapped))
	if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return ErrBusy
	}
	return err
}

func unlock(file *os.File) {
	_ = windows.UnlockFileEx(windows.Handle(file.Fd()), 0, lockedBytes, 0, new(windows.Overlapped))
}

// ShareWith does nothing, since a child process cannot hold its parent's lock here.
func (l *Lock) ShareWith(*exec.Cmd) {}
