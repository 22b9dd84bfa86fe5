package gitfs

import (
	"errors"
	"fmt"
	"os"

	"git-codex-patch/gitfs/internal/lock"
	"git-codex-patch/gitfs/internal/store"
)

// errRestaged means that another process staged one of the paths meanwhile.
var errRestaged = errors.New("another git process staged one of the files meanwhile")

// prefetchIndex scans the index while the caller does something else.
func (s *session) prefetchIndex() {
	s.prefetching.Go(func() { _ = s.reopenIndex() }) // the next reader meets the error again
}

// indexEntries reads the index as it is now.
func (s *session) indexEntries(paths []string) (store.Entries, error) {
	if err := s.freshenIndex(); err != nil {
		return nil, err
	}
	entries, err := s.index.Entries(s.ctx, paths)
	return entries, wrap(CodeGit, "read the index", err)
}

// indexNames lists the files and folders that the index has directly in dir.
func (s *session) indexNames(dir string) ([]string, error) {
	if err := s.freshenIndex(); err != nil {
		return nil, err
	}
	return s.index.Names(s.ctx, dir)
}

func (s *session) freshenIndex() error {
	s.prefetching.Wait()
	if s.index == nil || s.index.Stale() {
		return s.reopenIndex()
	}
	return nil
}

func (s *session) reopenIndex() error {
	newIsPlain := s.Config.String("index.version") == "" && !s.Config.enabled("feature.manyFiles", false) && os.Getenv("GIT_INDEX_VERSION") == ""
	index, err := s.store.OpenIndex(newIsPlain)
	if err != nil {
		return wrap(CodeGit, "read the index", err)
	}
	if s.index != nil {
		s.index.Close()
	}
	s.index, s.indexOpened = index, s.indexOpened+1
	return nil
}

// indexView is what the index said about some paths at one moment.
type indexView struct {
	store.Entries
	opened int
}

func (s *session) viewIndex(paths []string) (indexView, error) {
	entries, err := s.indexEntries(paths)
	return indexView{entries, s.indexOpened}, err
}

// waitForIndex finds a held index.lock while nothing has been changed yet.
func (s *session) waitForIndex() error {
	return s.explainIndexLock(lock.Index(s.location.IndexFile).WaitFree(s.ctx, gitLockWait))
}

func (s *session) explainIndexLock(err error) error {
	if errors.Is(err, lock.ErrBusy) {
		return refusal(CodeLocked, "", fmt.Sprintf("%s.lock has been held for %v", s.location.IndexFile, gitLockWait),
			"another git process is running; if none is, remove that file")
	}
	return err
}

// updateIndex makes the updates under index.lock, provided that their paths are still as seen.
func (s *session) updateIndex(seen indexView, updates []store.Update) error {
	if len(updates) == 0 {
		return nil
	}
	err := lock.Index(s.location.IndexFile).Replace(s.ctx, gitLockWait, func(draft string) error {
		current := seen.Entries
		if s.index.Stale() || seen.opened != s.indexOpened {
			var err error
			if current, err = s.indexEntries(updatedPaths(updates)); err != nil {
				return err
			}
		}
		for i, update := range updates {
			old := current[update.Path]
			if !old.Same(seen.Entries[update.Path]) && !old.Same(update.Entry) {
				return errRestaged
			}
			updates[i].OnlyContent = old != nil && update.Entry != nil && old.Mode == update.Entry.Mode && !old.AssumeUnchanged && !old.IntentToAdd
		}
		return s.index.Write(s.ctx, draft, updates)
	})
	if err != nil {
		return wrap(CodeGit, "update the index", s.explainIndexLock(err))
	}
	_ = s.runHook(nil, "post-index-change", "0", "0") // as in git, it cannot fail the command
	return nil
}

func updatedPaths(updates []store.Update) []string {
	paths := make([]string, len(updates))
	for i, update := range updates {
		paths[i] = update.Path
	}
	return paths
}
