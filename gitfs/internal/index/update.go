package index

import (
	"context"
	"errors"
	"fmt"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/lock"
)

// WaitUnlocked waits until nobody holds index.lock, without taking it. It lets
// a caller find a lock that is stuck before it has changed any file.
func (f *File) WaitUnlocked(ctx context.Context) error {
	err := lock.Index(f.opts.Location.IndexFile).WaitFree(ctx, lock.GitLockWait)
	return f.explainBusy(err)
}

// Anticipate may start on the work of an Update with such updates, whose ids and
// stat data can still be missing. A wrong guess costs only the time.
func (f *File) Anticipate(updates []git.Update) {
	if f.current != nil {
		f.current.writer.anticipate(updates)
	}
}

// Update makes the updates under index.lock. It fails with [ErrRestaged] if one
// of their paths is no longer as seen. It runs no hook, and with no updates it does nothing.
func (f *File) Update(ctx context.Context, seen View, updates []git.Update) error {
	if len(updates) == 0 {
		return nil
	}
	err := lock.Index(f.opts.Location.IndexFile).Replace(ctx, lock.GitLockWait, func(draft string) error {
		return f.writeDraft(ctx, draft, seen, updates)
	})
	return failure.Wrap(failure.Git, "update the index", f.explainBusy(err))
}

// writeDraft runs under index.lock, so the index that it checks is the one that is replaced.
func (f *File) writeDraft(ctx context.Context, draft string, seen View, updates []git.Update) error {
	present, err := f.entriesSince(ctx, seen, updates)
	if err != nil {
		return err
	}
	for _, update := range updates {
		// It does no harm if the other process has staged the very same content.
		entry := present[update.Path]
		if !entry.Same(seen.Entries[update.Path]) && !entry.Same(update.Entry) {
			return ErrRestaged
		}
	}
	return f.current.writer.write(ctx, draft, present, updates)
}

// entriesSince returns the present entries of the updates' paths. It asks again only if seen is out of date.
func (f *File) entriesSince(ctx context.Context, seen View, updates []git.Update) (git.Entries, error) {
	isLatest := f.current != nil && seen.generation == f.generation
	if isLatest && !f.current.file.Stale() {
		return seen.Entries, nil
	}
	return f.Entries(ctx, git.PathsOf(updates))
}

// explainBusy words a wait for index.lock that ran out. It returns any other error as it is.
func (f *File) explainBusy(err error) error {
	if !errors.Is(err, lock.ErrBusy) {
		return err
	}
	message := fmt.Sprintf("%s.lock has been held for %v", f.opts.Location.IndexFile, lock.GitLockWait)
	return failure.New(failure.Locked, "", message, "another git process is running; if none is, remove that file")
}
