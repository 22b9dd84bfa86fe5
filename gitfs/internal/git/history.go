package git

import (
	"context"
	"strconv"
	"strings"
)

// Lineage is a commit and its parents.
type Lineage struct {
	// Commit is its id.
	Commit string
	// Parents is empty for the first commit of all.
	Parents []string
}

// AllBranches is a tip that stands for every local and remote-tracking branch, and for what the last reset has left behind.
const AllBranches = ""

// CommitsSince lists at most so many commits that lead to tip and not to start, newest first. start may be empty or pruned.
func (c Client) CommitsSince(ctx context.Context, start, tip string, most int) ([]Lineage, error) {
	args := []string{"rev-list", "--parents", "--ignore-missing", "--max-count=" + strconv.Itoa(most)}
	if tip == AllBranches {
		args = append(args, "--branches", "--remotes", "ORIG_HEAD")
	} else {
		args = append(args, tip)
	}
	if start != "" {
		args = append(args, "^"+start)
	}
	listing, err := c.run(ctx, append(args, "--")...)
	if err != nil {
		return nil, err
	}
	var commits []Lineage
	for line := range strings.Lines(listing) {
		ids := strings.Fields(line)
		commits = append(commits, Lineage{Commit: ids[0], Parents: ids[1:]})
	}
	return commits, nil
}

// IsAncestor reports whether commit is tip or leads to it. It is false for one that has been pruned.
func (c Client) IsAncestor(ctx context.Context, commit, tip string) bool {
	_, err := c.run(ctx, "merge-base", "--is-ancestor", commit, tip)
	return err == nil
}

// TreeChange is a path whose entry a commit has changed.
type TreeChange struct {
	// Path is from the top of the worktree.
	Path string
	// Old and New are nil where the path is missing.
	Old, New *Entry
}

// ChangesIn returns, by commit, how each differs from its first parent. It covers at least paths.
func (c Client) ChangesIn(ctx context.Context, commits []Lineage, paths []string) (map[string][]TreeChange, error) {
	var input strings.Builder
	for _, lineage := range commits {
		input.WriteString(lineage.Commit)
		if len(lineage.Parents) > 0 {
			input.WriteString(" " + lineage.Parents[0])
		}
		input.WriteString("\n")
	}
	args := []string{"diff-tree", "--stdin", "-r", "-z", "--raw", "--no-abbrev", "--root", "--no-renames", "--"}
	listing, err := c.feed(ctx, input.String(), append(args, newSelection(paths).pathspecs()...)...)
	if err != nil {
		return nil, err
	}
	// Each commit's id is followed by two fields for each path: a summary that starts with a colon, and the path.
	changes := map[string][]TreeChange{}
	commit := ""
	for fields := splitAtNUL(listing); len(fields) > 1; {
		if strings.HasPrefix(fields[0], ":") {
			old, updated := rawDiffEntries(fields[0])
			changes[commit] = append(changes[commit], TreeChange{Path: fields[1], Old: old, New: updated})
			fields = fields[2:]
		} else {
			commit = fields[0]
			fields = fields[1:]
		}
	}
	return changes, nil
}

// DifferingPaths returns the set of paths in which two commits differ.
func (c Client) DifferingPaths(ctx context.Context, one, other string) (map[string]bool, error) {
	listing, err := c.run(ctx, "diff-tree", "-r", "-z", "--name-only", "--no-renames", one, other, "--")
	if err != nil {
		return nil, err
	}
	differing := map[string]bool{}
	for _, path := range splitAtNUL(listing) {
		differing[path] = true
	}
	return differing, nil
}

// PathsAddedSince lists those that the index has and commit lacks. With no commit, that is all of them.
func (c Client) PathsAddedSince(ctx context.Context, commit string) ([]string, error) {
	if commit == "" {
		return c.IndexPaths(ctx)
	}
	listing, err := c.run(ctx, "diff-index", "--cached", "-z", "--name-only", "--no-renames", "--diff-filter=A", commit, "--")
	return splitAtNUL(listing), err
}

// FindAuthor returns "Name <email>" of the newest commit whose author matches pattern, or "" if none does.
func (c Client) FindAuthor(ctx context.Context, pattern string) (string, error) {
	return c.run(ctx, "log", "--all", "-1", "-i", "--no-show-signature", "--format=%aN <%aE>", "--author="+pattern)
}
