// Package lock keeps runs from changing a repository at the same time. It has the
// worktree's lock, which dies with its process, and git's index.lock.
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
	err := lockIfFree(file)
	if errors.Is(err, ErrBusy) && wait != 0 {
		return queue(ctx, file, wait)
	}
	return lockOrClose(file, err)
}

// queue makes a blocking call, so that it wakes as soon as the lock is free. Such a call
// cannot be cancelled: if the wait ends first, the lock is dropped as soon as it arrives.
func queue(ctx context.Context, file *os.File, wait time.Duration) (*Lock, error) {
	outcome := make(chan error, 1)
	go func() { outcome <- lockWhenFree(file) }()
	dropOnArrival := func() {
		held, _ := lockOrClose(file, <-outcome)
		held.Release()
	}
	select {
	case err := <-outcome:
		return lockOrClose(file, err)
	case <-ctx.Done():
		go dropOnArrival()
		return nil, ctx.Err()
	case <-time.After(wait):
		go dropOnArrival()
		return nil, ErrBusy
	}
}

// lockOrClose finishes an attempt to lock file that ended with err.
func lockOrClose(file *os.File, err error) (*Lock, error) {
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	return &Lock{File: file}, nil
}

// Release frees the lock, even if a child process still has the file open. A nil lock is free already.
func (l *Lock) Release() {
	if l == nil {
		return
	}
	unlock(l.File)
	_ = l.File.Close()
}
