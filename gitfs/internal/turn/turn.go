// Package turn makes the runs that write to one worktree take turns, whoever started them.
package turn

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/home"
	"git-codex-patch/gitfs/internal/lock"
	"git-codex-patch/gitfs/internal/scratch"
	"git-codex-patch/patch"
)

const longestWait = 30 * time.Second

// ErrReadOnly is in the error of a run that may not write to the git directory.
var ErrReadOnly = errors.New("the git directory cannot be written")

// Turn is one run's right to write.
type Turn struct {
	// Lock is the user's own. A git that must finish before the next run starts can share it.
	Lock *lock.Lock
	// Scratch lies in the git directory, where the next run clears it after a crash.
	Scratch *scratch.Space

	seat      seat
	allUsers  *lock.Lock // nil for a nested run, whose caller holds it
	commonDir string
	began     time.Time
}

// seat is a place in the line of runs that wait for each other's hooks. The run that
// the user started has depth 0, and a run that one of its hooks started has depth 1.
type seat struct {
	home  string // the user's folder in the git directory
	depth int
}

func (s seat) lockFile() string { return filepath.Join(s.home, "lock"+strconv.Itoa(s.depth)) }

// scratchDir differs for root in a user's repository, since that user could not clear it after a crash.
func (s seat) scratchDir() string {
	if home.IsGuestIn(s.home) {
		return s.lockFile() + ".root.tmp"
	}
	return s.lockFile() + ".tmp"
}

// Wait returns when no other run is writing to the worktree, and clears what a killed
// one has left. userHome is the user's own folder in the git directory.
func Wait(ctx context.Context, location git.Location, userHome string) (*Turn, error) {
	own, taken, err := takeSeat(ctx, userHome)
	if err != nil {
		return nil, explain(ctx, err)
	}
	turn := &Turn{Lock: own, seat: taken, commonDir: location.CommonDir}

	// Each user has a lock file of their own, so the git directory is locked too.
	if !turn.IsNested() {
		turn.allUsers, err = LockFolder(ctx, location.GitDir)
		if err != nil {
			own.Release()
			return nil, explain(ctx, err)
		}
	}
	turn.began = time.Now()
	turn.Scratch = scratch.At(taken.scratchDir())
	lock.Index(location.IndexFile).ClearLeftovers()
	return turn, nil
}

// takeSeat takes the user's lock. A run that the holder's hook has started takes the
// next lock in line instead, since the holder is waiting for that hook.
func takeSeat(ctx context.Context, userHome string) (*lock.Lock, seat, error) {
	if err := home.MkdirAll(userHome); err != nil {
		return nil, seat{}, err
	}
	for next := (seat{home: userHome}); ; next.depth++ {
		file, err := home.Create(next.lockFile(), os.O_RDWR)
		if err != nil {
			return nil, seat{}, err
		}
		if !next.hasInvitedUs() {
			held, err := lock.Acquire(ctx, file, longestWait)
			return held, next, err
		}
		// The run that invited this one may have been killed since, and then its seat is free.
		held, err := lock.Acquire(ctx, file, 0)
		if !errors.Is(err, lock.ErrBusy) {
			return held, next, err
		}
	}
}

func explain(ctx context.Context, err error) error {
	switch {
	case errors.Is(err, lock.ErrBusy):
		message := fmt.Sprintf("another run has held this worktree for %v", longestWait)
		return failure.New(failure.Locked, "", message, "try again when it has finished")
	case ctx.Err() != nil:
		return err
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return &patch.Error{
			Code:    failure.Record,
			Message: ErrReadOnly.Error() + ": " + err.Error(),
			Hint:    "'git codex-patch apply --no-stage' changes the files alone",
			Err:     errors.Join(ErrReadOnly, err),
		}
	}
	return failure.Wrap(failure.Record, "lock the worktree", err)
}

// LockFolder waits for a lock on dir itself. It returns nil, and no error, where the system cannot lock a folder.
func LockFolder(ctx context.Context, dir string) (*lock.Lock, error) {
	folder, err := os.Open(dir)
	if err != nil {
		return nil, ctx.Err()
	}
	held, err := lock.Acquire(ctx, folder, longestWait)
	if err != nil && !errors.Is(err, lock.ErrBusy) {
		return nil, ctx.Err()
	}
	return held, err
}

// IsNested reports whether another run is waiting for the hook that started this one.
func (t *Turn) IsNested() bool { return t.seat.depth > 0 }

// End lets the next run in. If root has worked in a user's repository, that user first gets what root made.
func (t *Turn) End() {
	home.HandBack(t.commonDir, t.began)
	t.allUsers.Release()
	t.Lock.Release()
}
