//go:build unix

package lock

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
)

func lockIfFree(file *os.File) error   { return flock(file, syscall.LOCK_EX|syscall.LOCK_NB) }
func lockWhenFree(file *os.File) error { return flock(file, syscall.LOCK_EX) }
func unlock(file *os.File)             { _ = flock(file, syscall.LOCK_UN) }

// flock starts again when a signal interrupts it.
func flock(file *os.File, how int) error {
	for {
		err := syscall.Flock(int(file.Fd()), how)
		if errors.Is(err, syscall.EWOULDBLOCK) {
			return ErrBusy
		}
		if !errors.Is(err, syscall.EINTR) {
			return err
		}
	}
}

// ShareWith makes the next run wait for cmd, even if this process is killed first.
func (l *Lock) ShareWith(cmd *exec.Cmd) { cmd.ExtraFiles = []*os.File{l.File} }
