package gitfs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"git-codex-patch/gitfs/internal/lock"
	"git-codex-patch/gitfs/internal/store"
	"git-codex-patch/patch"
)

const (
	worktreeWait = 30 * time.Second
	gitLockWait  = 5 * time.Second

	// hookVariable tells a run that it was started by a hook of the run that holds the lock.
	hookVariable = "GIT_CODEX_PATCH_HOOK"
)

// session is one operation on a repository, from its first read to its last write.
type session struct {
	*Repository
	ctx     context.Context
	store   store.Config
	objects store.Objects
	index   store.Index
	// indexOpened counts the snapshots of the index that the session has taken.
	indexOpened int
	prefetching sync.WaitGroup
	// savedBlobs holds, by id, content from records that git gc may have pruned.
	savedBlobs map[string]*patch.File

	lock     *lock.Lock // nil if the session only reads
	lockName string
	standby  *refUpdate

	scratchMutex sync.Mutex
	scratchDir   string
	progress     func(step string)
	hookOutput   io.Writer
	hookFlags    []string // for the git that runs a hook
}

// Feedback is how a caller watches an operation. Both fields may be nil.
type Feedback struct {
	// Progress is told each step as it starts, and "" when a hook takes over the terminal.
	Progress func(step string)
	// HookOutput receives what the repository's hooks print.
	HookOutput io.Writer
}

// beginReading starts a session that leaves the repository as it is, so it need not queue.
func (r *Repository) beginReading(ctx context.Context) *session {
	s := &session{Repository: r, ctx: ctx, progress: func(string) {}, savedBlobs: map[string]*patch.File{}}
	s.store = store.Config{
		Git: r.git, Worktree: r.Root(), IndexFile: r.location.IndexFile, ObjectDir: r.location.ObjectDir,
		SHA256: r.location.SHA256, NeedsGit: r.Config.needsGit(), Scratch: s.scratch,
	}
	s.objects = s.store.OpenObjects()
	return s
}

// begin waits for its turn in the worktree.
func (r *Repository) begin(ctx context.Context, feedback Feedback) (*session, error) {
	return r.beginOrRead(ctx, false, feedback)
}

// beginOrRead starts a session that will need the index.
func (r *Repository) beginOrRead(ctx context.Context, readOnly bool, feedback Feedback) (*session, error) {
	s := r.beginReading(ctx)
	if s.prefetchIndex(); readOnly {
		return s, nil
	}
	if s.hookOutput = feedback.HookOutput; feedback.Progress != nil {
		s.progress = feedback.Progress
	}
	if err := s.waitForTurn(); err != nil {
		s.end()
		return nil, err
	}
	return s, nil
}

// waitForTurn makes s a session that may write.
func (s *session) waitForTurn() error {
	s.progress("Waiting for another run")
	switch err := s.takeLock(); {
	case errors.Is(err, lock.ErrBusy):
		return refusal(CodeLocked, "", fmt.Sprintf("another run has held this worktree for %v", worktreeWait), "try again when it has finished")
	case s.ctx.Err() != nil && err != nil:
		return err
	case err != nil:
		return wrap(CodeRecord, "lock the worktree", err)
	}
	lock.Index(s.location.IndexFile).ClearLeftovers()
	_ = os.RemoveAll(s.lockName + ".tmp")
	return nil
}

// takeLock takes the worktree's lock. A run that a hook has started takes the
// next lock in line instead, since the holder is waiting for that hook.
func (s *session) takeLock() error {
	dir := string(s.journal())
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, os.ErrExist) {
		return err
	}
	for depth := 0; ; depth++ {
		s.lockName = filepath.Join(dir, "lock"+strconv.Itoa(depth))
		file, err := os.OpenFile(s.lockName, os.O_RDWR|os.O_CREATE, 0o600)
		if err != nil {
			return err
		}
		wait := worktreeWait
		if tokens := os.Getenv(hookVariable); tokens != "" {
			if token, _ := os.ReadFile(s.hookTokenFile()); len(token) > 0 && strings.Contains(tokens, string(token)) {
				wait = 0
			}
		}
		if s.lock, err = lock.Acquire(s.ctx, file, wait); wait > 0 || !errors.Is(err, lock.ErrBusy) {
			return err
		}
	}
}

// hookTokenFile exists only while the holder of the lock is waiting for a hook.
func (s *session) hookTokenFile() string { return filepath.Join(s.lockName+".tmp", "hook") }

func (s *session) end() {
	s.prefetching.Wait()
	if s.standby != nil {
		_ = s.standby.feed("")
	}
	s.objects.Close()
	if s.index != nil {
		s.index.Close()
	}
	if s.scratchDir != "" {
		_ = os.RemoveAll(s.scratchDir)
	}
	if s.lock != nil {
		s.lock.Release()
	}
}

// scratchRoot is private and goes when the session ends. If the session holds
// the lock it lies in the git directory, where the next run clears it after a crash.
func (s *session) scratchRoot() (dir string, err error) {
	s.scratchMutex.Lock()
	defer s.scratchMutex.Unlock()
	switch {
	case s.scratchDir != "":
	case s.lock == nil:
		s.scratchDir, err = os.MkdirTemp("", "git-codex-patch-")
	default:
		s.scratchDir = s.lockName + ".tmp"
		err = os.Mkdir(s.scratchDir, 0o700)
	}
	return s.scratchDir, err
}

// scratch returns a new empty folder.
func (s *session) scratch() (string, error) {
	root, err := s.scratchRoot()
	if err != nil {
		return "", err
	}
	return os.MkdirTemp(root, "")
}
