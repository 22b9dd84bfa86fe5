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
	// Top is the top of the worktree.
	Top string
	// GitDir is where the worktree's .git leads. It need not exist.
	GitDir string
	// Err is why the repository cannot be used.
	Err error
}

// Error is that of Err.
func (e *UnusableError) Error() string { return e.Err.Error() }

// Unwrap returns Err.
func (e *UnusableError) Unwrap() error { return e.Err }

// explainRefusal returns what it means that git found no worktree around dir:
// a plain folder, an [*UnusableError], or refusal as it is.
func explainRefusal(dir string, refusal *git.Error) (git.Location, error) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return git.Location{}, refusal
	}
	if unusable := findUnusable(dir, refusal); unusable != nil {
		return git.Location{}, unusable
	}
	if refusal.FoundNoRepository() {
		return git.Location{Top: dir}, nil
	}
	return git.Location{}, refusal
}

// findUnusable returns the worktree around dir if its repository is the reason for refusal, or else nil.
func findUnusable(dir string, refusal *git.Error) *UnusableError {
	top, found := nearestWorktree(dir)
	if !found || os.Getenv("GIT_DIR") != "" {
		return nil
	}
	gitDir, linked := gitDirOf(top)
	_, headErr := os.Lstat(filepath.Join(gitDir, "HEAD"))
	// Git passes over a .git that it may not look into, and so says only that it found none.
	if errors.Is(headErr, fs.ErrPermission) {
		return &UnusableError{Top: top, GitDir: gitDir, Err: headErr}
	}
	if refusal.FoundNoRepository() {
		return nil // the .git is no repository, such as an empty folder
	}
	linkIsBroken := linked && headErr != nil
	_, noGit := git.Path()
	if refusal.DistrustsOwner() || linkIsBroken || noGit != nil {
		return &UnusableError{Top: top, GitDir: gitDir, Err: refusal}
	}
	return nil
}

// nearestWorktree returns dir, or the first folder above it, that has a .git.
func nearestWorktree(dir string) (top string, found bool) {
	for {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir, true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", false
		}
		dir = parent
	}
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
