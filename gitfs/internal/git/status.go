package git

import (
	"context"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// ChangedPaths returns the set of paths that git status lists: staged, unstaged and untracked.
func (c Client) ChangedPaths(ctx context.Context) (map[string]bool, error) {
	listing, err := c.run(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty")
	changed := map[string]bool{}
	for _, line := range splitAtNUL(listing) {
		changed[line[len("XY "):]] = true
	}
	return changed, err
}

// UnstagedPaths lists the paths at which the worktree is not as the index has it. A folder with only untracked files is listed
// as one, with a slash at its end: that is what git's untracked cache can answer. Submodules are left out.
func (c Client) UnstagedPaths(ctx context.Context) (paths []string, err error) {
	listing, err := c.run(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal", "--ignore-submodules=all")
	for _, line := range splitAtNUL(listing) {
		if isOnlyStaged := line[1] == ' '; !isOnlyStaged {
			paths = append(paths, line[len("XY "):])
		}
	}
	return paths, err
}

// UntrackedPaths lists the files that are neither tracked nor ignored, in the given folders or else in all.
func (c Client) UntrackedPaths(ctx context.Context, folders ...string) ([]string, error) {
	args := []string{"ls-files", "-z", "--others", "--exclude-standard", "--"}
	for _, folder := range folders {
		args = append(args, ":(literal)"+folder)
	}
	listing, err := c.run(ctx, args...)
	return splitAtNUL(listing), err
}

// TrackedFilesNamed lists the tracked files, in any folder, whose name is name in any case. name must have no wildcard.
func (c Client) TrackedFilesNamed(ctx context.Context, name string) ([]string, error) {
	listing, err := c.run(ctx, "ls-files", "-z", "--", ":(top,glob,icase)**/"+name)
	return splitAtNUL(listing), err
}

// ResetIndexTo makes the index hold tree. Entries that are right already keep their stat data.
func (c Client) ResetIndexTo(ctx context.Context, tree string) error {
	// Usually the index is right as it is, and asking is much quicker than reading the tree.
	_, err := c.run(ctx, "diff-index", "--cached", "--quiet", "--ita-visible-in-index", "--ignore-submodules=none", tree, "--")
	if err == nil {
		return nil
	}
	_, err = c.run(ctx, "read-tree", "--reset", "--no-recurse-submodules", tree)
	return err
}

// Difference is a path whose entry in the index is not that in a tree.
type Difference struct {
	// Path is from the top of the worktree.
	Path string
	// InTree and InIndex are nil where the path is missing.
	InTree, InIndex *Entry
}

// IndexDifferences compares the index with tree. An intent to add does not count.
func (c Client) IndexDifferences(ctx context.Context, tree string) ([]Difference, error) {
	listing, err := c.run(ctx, "diff-index", "--cached", "--raw", "-z", "--no-renames", "--no-abbrev",
		"--ita-invisible-in-index", "--ignore-submodules=none", tree)
	if err != nil {
		return nil, err
	}
	var differences []Difference
	for fields := splitAtNUL(listing); len(fields) >= 2; fields = fields[2:] {
		inTree, inIndex := rawDiffEntries(fields[0])
		differences = append(differences, Difference{Path: fields[1], InTree: inTree, InIndex: inIndex})
	}
	return differences, nil
}

// rawDiffEntries reads the summary of one path in git's raw diff format.
func rawDiffEntries(summary string) (old, updated *Entry) {
	fields := strings.Fields(strings.TrimPrefix(summary, ":"))
	oldMode, newMode, oldID, newID := fields[0], fields[1], fields[2], fields[3]
	return rawDiffEntry(oldMode, oldID), rawDiffEntry(newMode, newID)
}

// rawDiffEntry reads one side of git's raw diff format, in which a mode of zeros stands for no file.
func rawDiffEntry(mode, id string) *Entry {
	parsed, _ := filemode.New(mode)
	if parsed == filemode.Empty {
		return nil
	}
	return &Entry{Mode: parsed, ID: id}
}
