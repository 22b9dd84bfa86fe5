package setup

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"git-codex-patch/gitfs/internal/git"
)

// UnusableError is a worktree whose repository git will not or cannot open: it is
// another user's, or its git directory is closed or missing, as in a container
// that was given only the worktree. The files themselves can still be patched.
type UnusableError struct {
	Top, GitDir string
	Err         error
}

func (e *UnusableError) Error() string { return e.Err.Error() }
func (e *UnusableError) Unwrap() error { return e.Err }

// explainFailure returns what it means that git found no worktree around dir:
// a plain folder, an [*UnusableError], or failure as it is.
func explainFailure(dir string, failure error) (git.Location, error) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return git.Location{}, failure
	}
	noneFound := strings.Contains(failure.Error(), "not a git repository (or any")
	top, found := nearestWorktree(dir)
	if found && os.Getenv("GIT_DIR") == "" {
		gitDir, linked := gitDirOf(top)
		_, headErr := os.Lstat(filepath.Join(gitDir, "HEAD"))
		_, noGit := git.Path()
		switch {
		case errors.Is(headErr, fs.ErrPermission):
			// Git may just pass over a .git that it cannot look into.
			return git.Location{}, &UnusableError{top, gitDir, headErr}
		case noneFound:
		case strings.Contains(failure.Error(), "safe.directory"), linked && headErr != nil, noGit != nil:
			return git.Location{}, &UnusableError{top, gitDir, failure}
		}
	}
	if noneFound {
		return git.Location{Top: dir}, nil
	}
	return git.Location{}, failure
}

// gitDirOf follows the .git file of a linked worktree or a submodule.
func gitDirOf(top string) (gitDir string, linked bool) {
	dotGit := filepath.Join(top, ".git")
	content, _ := os.ReadFile(dotGit) // usually it is a folder
	gitDir, linked = strings.CutPrefix(strings.TrimSpace(string(content)), "gitdir: ")
	if !linked {
		return dotGit, false
	}
	if !filepath.IsAbs(gitDir) {
		gitDir = filepath.Join(top, gitDir)
	}
	return gitDir, true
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
