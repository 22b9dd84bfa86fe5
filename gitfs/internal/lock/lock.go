// Package lock holds the two locks of a run: the worktree's, which dies with its
// process, and git's index.lock.
package lock

import (
	"context"
	"errors"
	"os"
	"time"
)

// GitLockWait is how long a lock of git's own, on the index or on a ref, is waited for.
const GitLockWait = 5 * time.Second

// ErrBusy means that the wait for a lock ran out.
var ErrBusy = errors.New("the lock is held")

// Lock is an exclusive lock that the operating system releases when its holder dies.
type Lock struct {
	// File shares the lock with a child process that inherits it.
	File *os.File
}

// Acquire locks file, which it takes over, queueing for at most wait.
func Acquire(ctx context.Context, file *os.File, wait time.Duration) (*Lock, error) {
	l := &Lock{file}
	err := lockFile(file, false)
	if !errors.Is(err, ErrBusy) || wait == 0 {
		return l.orClose(err)
	}
	// A blocking call wakes the next run at once, but cannot be cancelled: if the
	// wait ends first, the lock is dropped as soon as it arrives.
	acquired := make(chan error, 1)
	go func() { acquired <- lockFile(file, true) }()
	select {
	case err := <-acquired:
		return l.orClose(err)
	case <-ctx.Done():
		err = ctx.Err()
	case <-time.After(wait):
	}
	go func() {
		if held, err := l.orClose(<-acquired); err == nil {
			held.Release()
		}
	}()
	return nil, err
}

func (l *Lock) orClose(err error) (*Lock, error) {
	if err != nil {
		_ = l.File.Close()
		return nil, err
	}
	return l, nil
}

// Release frees the lock, even if a child process still has the file open. A nil lock is free already.
func (l *Lock) Release() {
	if l == nil {
		return
	}
	unlockFile(l.File)
	_ = l.File.Close()
}
