package gitfs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/home"
	"git-codex-patch/gitfs/internal/lock"
	"git-codex-patch/patch"
)

const (
	worktreeWait = 30 * time.Second

	// hookVariable tells a run that it was started by a hook of the run that holds the lock.
	hookVariable = "GIT_CODEX_PATCH_HOOK"
)

// errReadOnly is in the error of a session that may not write to the git directory.
var errReadOnly = errors.New("the git directory cannot be written")

// waitForTurn makes s a session that may write.
func (s *session) waitForTurn() error {
	s.progress("Waiting for another run")
	switch err := s.takeLock(); {
	case errors.Is(err, lock.ErrBusy):
		return failure.New(failure.Locked, "", fmt.Sprintf("another run has held this worktree for %v", worktreeWait), "try again when it has finished")
	case s.ctx.Err() != nil && err != nil:
		return err
	case errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS):
		return &patch.Error{
			Code: CodeRecord, Message: errReadOnly.Error() + ": " + err.Error(), Err: errors.Join(errReadOnly, err),
			Hint: "'git codex-patch apply --no-stage' changes the files alone",
		}
	case err != nil:
		return failure.Wrap(failure.Record, "lock the worktree", err)
	}
	s.began = time.Now()
	lock.Index(s.location.IndexFile).ClearLeftovers()
	_ = os.RemoveAll(s.lockedScratch())
	return nil
}

// takeLock takes the worktree's lock. A run that a hook has started takes the
// next lock in line instead, since the holder is waiting for that hook.
func (s *session) takeLock() error {
	if err := home.MkdirAll(string(s.journal)); err != nil {
		return err
	}
	for s.depth = 0; ; s.depth++ {
		file, err := home.Create(s.lockName(), os.O_RDWR)
		if err != nil {
			return err
		}
		if !s.startedByHolder() {
			s.lock, err = lock.Acquire(s.ctx, file, worktreeWait)
			return s.lockOutOtherUsers(err)
		}
		s.lock, err = lock.Acquire(s.ctx, file, 0)
		if !errors.Is(err, lock.ErrBusy) {
			return s.lockOutOtherUsers(err)
		}
	}
}

// lockOutOtherUsers follows the taking of the user's own lock, unless that has
// failed. Each user has a lock file of their own, so the git directory is locked too.
func (s *session) lockOutOtherUsers(failure error) (err error) {
	if failure != nil || s.depth > 0 {
		return failure
	}
	s.sharedLock, err = lockFolder(s.ctx, s.location.GitDir)
	return err
}

// lockFolder returns nil, and no error, where the system cannot lock a folder.
func lockFolder(ctx context.Context, dir string) (*lock.Lock, error) {
	folder, err := os.Open(dir)
	if err == nil {
		var held *lock.Lock
		if held, err = lock.Acquire(ctx, folder, worktreeWait); err == nil {
			return held, nil
		}
	}
	if errors.Is(err, lock.ErrBusy) {
		return nil, err
	}
	return nil, ctx.Err()
}

func (s *session) startedByHolder() bool {
	tokens := os.Getenv(hookVariable)
	if tokens == "" {
		return false
	}
	token, _ := os.ReadFile(s.hookTokenFile())
	return len(token) > 0 && strings.Contains(tokens, string(token))
}

func (s *session) lockName() string {
	return filepath.Join(string(s.journal), "lock"+strconv.Itoa(s.depth))
}

// lockedScratch is the scratch folder of whoever holds the lock. Root has one of
// its own in a user's repository, since that user could not clear it after a crash.
func (s *session) lockedScratch() string {
	if home.IsGuestIn(string(s.journal)) {
		return s.lockName() + ".root.tmp"
	}
	return s.lockName() + ".tmp"
}

// hookTokenFile exists only while the holder of the lock is waiting for a hook.
func (s *session) hookTokenFile() string { return filepath.Join(s.lockedScratch(), "hook") }
