//go:build unix

package lock

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
)

func lockFile(file *os.File, block bool) error {
	how := syscall.LOCK_EX
	if !block {
		how |= syscall.LOCK_NB
	}
	for {
		switch err := syscall.Flock(int(file.Fd()), how); {
		case errors.Is(err, syscall.EWOULDBLOCK):
			return ErrBusy
		case !errors.Is(err, syscall.EINTR):
			return err
		}
	}
}

func unlockFile(file *os.File) { _ = syscall.Flock(int(file.Fd()), syscall.LOCK_UN) }

// ShareWith makes the next run wait for cmd, even if this process is killed first.
func (l *Lock) ShareWith(cmd *exec.Cmd) { cmd.ExtraFiles = []*os.File{l.File} }
