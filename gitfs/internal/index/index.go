// Package index reads and updates git's index.
package index

import (
	"context"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/osfile"
)

// state is the index as it was when it was opened.
type state interface {
	Entries(ctx context.Context, paths []string) (git.Entries, error)
	// Names lists the files and folders that lie directly in dir, which is empty for the top.
	Names(ctx context.Context, dir string) ([]string, error)
	// Anticipate may start on a Write of such updates. Their ids and stat data can be missing.
	Anticipate(updates []git.Update)
	// Write makes a new index file, with the updates, at draft.
	Write(ctx context.Context, draft string, current git.Entries, updates []git.Update) error
	// Stale reports whether the index may have been replaced since.
	Stale() bool
	Close()
}

// open returns the fastest implementation that is right for the index as it is now.
func (c Options) open(newIsPlain bool) (state, error) {
	file, err := osfile.OpenSnapshot(c.Location.IndexFile)
	if err != nil {
		return nil, err
	}
	byGit := &gitIndex{Options: c, Snapshot: file}
	if c.Location.Format == git.SHA256 {
		return byGit, nil
	}
	scanned, readable := scanIndex(c, file)
	if !readable {
		return byGit, nil
	}
	if scanned.spliceable && !c.Config.NeedsGitToWrite() && (file.Info() != nil || newIsPlain) {
		return scanned, nil
	}
	byGit.scanned = scanned
	return byGit, nil
}
