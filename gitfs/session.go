package gitfs

import (
	"context"
	"io"
	"os"
	"sync"
	"time"

	"git-codex-patch/gitfs/internal/home"
	"git-codex-patch/gitfs/internal/index"
	"git-codex-patch/gitfs/internal/lock"
	"git-codex-patch/gitfs/internal/odb"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/patch"
)

// session is one operation on a repository, from its first read to its last write.
type session struct {
	*Repository
	ctx     context.Context
	journal record.Journal
	objects odb.Objects
	index   *index.File
	// savedBlobs holds, by id, content from records that git gc may have pruned.
	savedBlobs map[string]*patch.File

	lock       *lock.Lock // nil if the session only reads
	sharedLock *lock.Lock // keeps other users' runs out
	depth      int        // how many runs are waiting for the hook that started this one
	began      time.Time  // when it got the lock
	standby    *refUpdate
	// These call for housekeeping when the session ends.
	addedRecord, madeCommit bool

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
	s.journal = record.Journal(home.Find(r.location.GitDir))
	s.objects = odb.Open(odb.Options{
		Git: r.git, Location: r.location, Config: r.Config.settings, MayReplace: sync.OnceValue(s.mayReplaceObjects), Scratch: s.scratch,
	})
	s.index = index.Open(index.Options{Git: r.git, Location: r.location, Config: r.Config.settings, Scratch: s.scratch})
	return s
}

// begin waits for its turn in the worktree.
func (r *Repository) begin(ctx context.Context, feedback Feedback) (*session, error) {
	return r.beginOrRead(ctx, false, feedback)
}

// beginOrRead starts a session that will need the index.
func (r *Repository) beginOrRead(ctx context.Context, readOnly bool, feedback Feedback) (*session, error) {
	s := r.beginReading(ctx)
	if s.index.Prefetch(); readOnly {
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

func (s *session) end() {
	if s.standby != nil {
		_ = s.standby.feed("")
	}
	s.objects.Close()
	s.index.Close()
	if s.scratchDir != "" {
		_ = os.RemoveAll(s.scratchDir)
	}
	if s.began.IsZero() {
		s.lock.Release() // the wait for other users may have run out
		return
	}
	// A run that is waiting for a hook may yet save records that are old enough to go.
	if s.addedRecord && s.depth == 0 {
		s.journal.Expire()
	}
	home.HandBack(s.location.CommonDir, s.began)
	s.sharedLock.Release()
	s.lock.Release()
	if s.madeCommit {
		s.maintain()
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
		s.scratchDir = s.lockedScratch()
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
