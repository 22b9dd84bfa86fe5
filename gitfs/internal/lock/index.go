package lock

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"time"

	"git-codex-patch/gitfs/internal/osfile"
)

// A loop of git commands leaves index.lock free only for short gaps, so it is tried often.
const pollInterval = time.Millisecond

// Index is the path of an index file. Its methods need the worktree's lock.
//
// index.lock is made as a hard link to a claim file. A lock that is that very
// file can only be left from a killed run, so it is safe to clear; any other is git's.
type Index string

func (i Index) lock() string  { return string(i) + ".lock" }
func (i Index) claim() string { return string(i) + ".codex-patch-claim" }
func (i Index) draft() string { return string(i) + ".codex-patch-draft" }

// ClearLeftovers removes what a killed run left of its own.
func (i Index) ClearLeftovers() {
	claim, err := os.Lstat(i.claim())
	if err != nil {
		return
	}
	held, err := os.Lstat(i.lock())
	if err == nil && os.SameFile(claim, held) {
		_ = os.Remove(i.lock())
	}
	i.removeDraft()
	_ = os.Remove(i.claim())
}

// WaitFree waits until nobody holds the lock, without taking it.
func (i Index) WaitFree(ctx context.Context, wait time.Duration) error {
	return pollWhileExists(ctx, wait, func() error {
		if _, err := os.Lstat(i.lock()); err == nil {
			return fs.ErrExist
		}
		return nil
	})
}

// Replace holds index.lock while write makes a new index at draft, then puts that in place.
func (i Index) Replace(ctx context.Context, wait time.Duration, write func(draft string) error) error {
	if err := createEmpty(i.claim()); err != nil {
		return err
	}
	defer func() { _ = os.Remove(i.claim()) }()
	if err := pollWhileExists(ctx, wait, i.tryLock); err != nil {
		return err
	}
	err := i.replaceLocked(write)
	return errors.Join(err, os.Remove(i.lock()))
}

// tryLock fails with fs.ErrExist if the lock is held.
func (i Index) tryLock() error {
	err := os.Link(i.claim(), i.lock())
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return createEmpty(i.lock()) // the filesystem has no hard links
	}
	return err
}

func (i Index) replaceLocked(write func(draft string) error) error {
	// The draft can outlive even the rename: if it is still a hard link to the index, that does nothing.
	defer i.removeDraft()
	if err := write(i.draft()); err != nil {
		return err
	}
	return osfile.Rename(i.draft(), string(i))
}

// removeDraft also takes the lock that a git ended by a signal can leave on it.
func (i Index) removeDraft() {
	_ = os.Remove(i.draft() + ".lock")
	_ = os.Remove(i.draft())
}

// createEmpty fails with fs.ErrExist if there is such a file.
func createEmpty(name string) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	return file.Close()
}

// pollWhileExists repeats try for as long as it fails with fs.ErrExist, but for at most wait.
func pollWhileExists(ctx context.Context, wait time.Duration, try func() error) error {
	deadline := time.Now().Add(wait)
	for {
		err := try()
		switch {
		case !errors.Is(err, fs.ErrExist):
			return err
		case ctx.Err() != nil:
			return ctx.Err()
		case time.Now().After(deadline):
			return ErrBusy
		}
		time.Sleep(pollInterval)
	}
}
