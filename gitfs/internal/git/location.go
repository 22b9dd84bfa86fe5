package git

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
)

// Location says where the parts of a repository are, as absolute paths with no
// link in them. Outside a repository only Top is set.
type Location struct {
	// Top is the top of the worktree.
	Top string
	// GitDir holds what belongs to this worktree alone, such as HEAD.
	GitDir string
	// CommonDir holds what all worktrees share. In the main worktree it is GitDir.
	CommonDir string
	// IndexFile is the index, which need not exist.
	IndexFile string
	// ObjectDir is the object database.
	ObjectDir string
	// HooksDir is where git looks for hooks. It need not exist.
	HooksDir string
	// Format is how the repository names its objects.
	Format ObjectFormat
}

// Locate asks git for the repository around c.Dir. If git finds none that it
// will use, the error is an [*Error].
func (c Client) Locate(ctx context.Context) (Location, error) {
	// FoundNoRepository reads git's message, so that must be in English.
	output, err := c.With("LC_ALL=C").run(ctx, "rev-parse", "--path-format=absolute",
		"--show-toplevel", "--git-dir", "--git-common-dir",
		"--git-path", "index", "--git-path", "objects", "--git-path", "hooks",
		"--show-object-format")
	if err != nil {
		return Location{}, err
	}
	return parseLocation(output)
}

// parseLocation reads a line for each path, and a last one for the object format.
func parseLocation(output string) (Location, error) {
	var location Location
	paths := []*string{
		&location.Top, &location.GitDir, &location.CommonDir,
		&location.IndexFile, &location.ObjectDir, &location.HooksDir,
	}
	lines := strings.Split(strings.TrimSuffix(output, "\n"), "\n")
	if len(lines) != len(paths)+1 {
		return Location{}, errors.New(
			"cannot locate the repository: git is older than 2.36, or the path has a line break in it")
	}
	for i, path := range paths {
		*path = filepath.FromSlash(lines[i])
	}
	if lines[len(paths)] != "sha1" {
		location.Format = SHA256
	}
	return location, nil
}

// FoundNoRepository reports whether [Client.Locate] failed because no folder on the way up is a repository.
func (e *Error) FoundNoRepository() bool {
	return strings.Contains(e.Stderr, "not a git repository (or any")
}

// DistrustsOwner reports whether [Client.Locate] failed because the repository is another user's.
func (e *Error) DistrustsOwner() bool { return strings.Contains(e.Stderr, "safe.directory") }
