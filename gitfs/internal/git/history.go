package git

import (
	"context"
	"strconv"
	"strings"
)

// Lineage is a commit and its first parent.
type Lineage struct {
	// Parent is empty for the first commit of all.
	Commit, Parent string
}

// FirstParents walks back from tip, at most so many steps, until it meets stop or an ancestor of it. stop may be empty or pruned.
func (c Client) FirstParents(ctx context.Context, tip, stop string, most int) ([]Lineage, error) {
	args := []string{"rev-list", "--first-parent", "--parents", "--ignore-missing", "--max-count=" + strconv.Itoa(most), tip}
	if stop != "" {
		args = append(args, "^"+stop)
	}
	listing, err := c.run(ctx, append(args, "--")...)
	if err != nil {
		return nil, err
	}
	var walk []Lineage
	for line := range strings.Lines(listing) {
		commit, parents, _ := strings.Cut(strings.TrimSpace(line), " ")
		firstParent, _, _ := strings.Cut(parents, " ")
		walk = append(walk, Lineage{Commit: commit, Parent: firstParent})
	}
	return walk, nil
}

// PathsChangedBy returns, by commit, the paths in which each differs from its first parent.
func (c Client) PathsChangedBy(ctx context.Context, commits []Lineage) (map[string][]string, error) {
	var input strings.Builder
	for _, lineage := range commits {
		input.WriteString(strings.TrimSpace(lineage.Commit+" "+lineage.Parent) + "\n")
	}
	listing, err := c.feed(ctx, input.String(), "diff-tree", "--stdin", "-r", "-z", "--raw", "--root", "--no-renames")
	if err != nil {
		return nil, err
	}
	// Each commit's id is followed by two fields for each path: a summary that starts with a colon, and the path.
	paths := map[string][]string{}
	commit := ""
	for fields := splitAtNUL(listing); len(fields) > 1; {
		if strings.HasPrefix(fields[0], ":") {
			paths[commit] = append(paths[commit], fields[1])
			fields = fields[2:]
		} else {
			commit = fields[0]
			fields = fields[1:]
		}
	}
	return paths, nil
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

// FindAuthor returns "Name <email>" of the newest commit whose author matches pattern, or "" if none does.
func (c Client) FindAuthor(ctx context.Context, pattern string) (string, error) {
	return c.run(ctx, "log", "--all", "-1", "-i", "--no-show-signature", "--format=%aN <%aE>", "--author="+pattern)
}
