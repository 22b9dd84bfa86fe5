package git

import (
	"context"
	"fmt"
)

// Each call in this file takes a list, and starts no process for an empty one.

// SetEntries makes the updates in the index, with no stat data and no flags.
func (c Client) SetEntries(ctx context.Context, format ObjectFormat, updates []Update) error {
	// Mode 0 removes a path, but git still wants an id of the right length.
	removal := "0 " + format.idOfEmpty("blob")
	lines := make([]string, len(updates))
	for i, update := range updates {
		if update.Entry == nil {
			lines[i] = removal + "\t" + update.Path
		} else {
			lines[i] = fmt.Sprintf("%o %s\t%s", uint32(update.Entry.Mode), update.Entry.ID, update.Path)
		}
	}
	return c.feedList(ctx, lines, "update-index", "-z", "--index-info")
}

// AddFiles converts, stores and stages worktree files as git add would.
func (c Client) AddFiles(ctx context.Context, paths []string) error {
	return c.feedList(ctx, paths, "update-index", "-z", "--add", "--replace", "--stdin")
}

// RehashFiles gives entries the id and the stat data of their worktree files. It
// keeps their modes, and stores no blob.
func (c Client) RehashFiles(ctx context.Context, paths []string) error {
	return c.feedList(ctx, paths,
		"-c", "core.fileMode=false", "-c", "core.safecrlf=false", "update-index", "-z", "--info-only", "--stdin")
}

// MarkAssumeUnchanged sets that flag on entries.
func (c Client) MarkAssumeUnchanged(ctx context.Context, paths []string) error {
	return c.feedList(ctx, paths, "update-index", "-z", "--assume-unchanged", "--stdin")
}

// MarkSkipWorktree sets that flag on entries.
func (c Client) MarkSkipWorktree(ctx context.Context, paths []string) error {
	return c.feedList(ctx, paths, "update-index", "-z", "--skip-worktree", "--stdin")
}

// IntendToAdd runs git add -N on files in worktree, which need not be the repository's own.
func (c Client) IntendToAdd(ctx context.Context, worktree string, paths []string) error {
	pathspecs := make([]string, len(paths))
	for i, name := range paths {
		pathspecs[i] = pathspecWithChildren(name)
	}
	return c.feedList(ctx, pathspecs,
		"--work-tree="+worktree, "add", "--force", "--intent-to-add", "--pathspec-from-file=-", "--pathspec-file-nul")
}

func (c Client) feedList(ctx context.Context, items []string, args ...string) error {
	if len(items) == 0 {
		return nil
	}
	_, err := c.feed(ctx, joinWithNUL(items), args...)
	return err
}
