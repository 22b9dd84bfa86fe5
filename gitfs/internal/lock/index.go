package lock

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"time"

	"git-codex-patch/gitfs/internal/osfile"
)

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
	if held, err := os.Lstat(i.lock()); err == nil && os.SameFile(claim, held) {
		_ = os.Remove(i.lock())
	}
	i.removeDraft()
	_ = os.Remove(i.claim())
}

// removeDraft also takes the lock that a git ended by a signal can leave on it.
func (i Index) removeDraft() {
	_, _ = os.Remove(i.draft()+".lock"), os.Remove(i.draft())
}

// WaitFree waits until nobody holds the lock, without taking it.
func (i Index) WaitFree(ctx context.Context, wait time.Duration) error {
	return poll(ctx, wait, func() error {
		if _, err := os.Lstat(i.lock()); err == nil {
			return fs.ErrExist
		}
		return nil
	})
}

// Replace holds index.lock while write makes a new index at draft, then puts that in place.
func (i Index) Replace(ctx context.Context, wait time.Duration, write func(draft string) error) error {
	if err := create(i.claim()); err != nil {
		return err
	}
	defer func() { _ = os.Remove(i.claim()) }()
	err := poll(ctx, wait, func() error {
		err := os.Link(i.claim(), i.lock())
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return create(i.lock()) // the filesystem has no hard links
		}
		return err
	})
	if err != nil {
		return err
	}
	if err = write(i.draft()); err == nil {
		err = osfile.Rename(i.draft(), string(i))
	}
	// Renaming a link of the index onto the index does nothing, so the draft may remain.
	i.removeDraft()
	return errors.Join(err, os.Remove(i.lock()))
}

func create(name string) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	return file.Close()
}

// poll tries often, since a loop of git commands leaves only short gaps.
func poll(ctx context.Context, wait time.Duration, try func() error) error {
	for deadline := time.Now().Add(wait); ; time.Sleep(time.Millisecond) {
		switch err := try(); {
		case !errors.Is(err, fs.ErrExist):
			return err
		case ctx.Err() != nil:
			return ctx.Err()
		case time.Now().After(deadline):
			return ErrBusy
		}
	}
}
