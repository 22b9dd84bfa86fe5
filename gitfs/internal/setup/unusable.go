package setup

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"git-codex-patch/gitfs/internal/gitcmd"
)

// UnusableError is a worktree whose repository git will not or cannot open: it is
// another user's, or its git directory is closed or missing, as in a container
// that was given only the worktree. The files themselves can still be patched.
type UnusableError struct {
	Top string
	Err error
}

func (e *UnusableError) Error() string { return e.Err.Error() }
func (e *UnusableError) Unwrap() error { return e.Err }

// explainFailure returns what it means that git found no worktree around dir:
// a plain folder, an [*UnusableError], or failure as it is.
func explainFailure(dir string, failure error) (Location, error) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return Location{}, failure
	}
	top, found := nearestWorktree(dir)
	says := func(words string) bool { return strings.Contains(failure.Error(), words) }
	if says("not a git repository (or any") {
		// Git passes over a .git that it may not look into.
		_, err := os.Lstat(filepath.Join(top, ".git", "HEAD"))
		if found && errors.Is(err, fs.ErrPermission) {
			return Location{}, &UnusableError{top, err}
		}
		return Location{Top: dir}, nil
	}
	_, noGit := gitcmd.Path()
	refused := says("safe.directory") || says("not a git repository: ") || says("Permission denied") || noGit != nil
	if refused && found && os.Getenv("GIT_DIR") == "" {
		return Location{}, &UnusableError{top, failure}
	}
	return Location{}, failure
}

// nearestWorktree returns dir, or the first folder above it, that has a .git.
func nearestWorktree(dir string) (top string, found bool) {
	for top = dir; ; top = filepath.Dir(top) {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			return top, true
		}
		if top == filepath.Dir(top) {
			return "", false
		}
	}
}
