package gitfs

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/go-git/go-billy/v5"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/rootfs"
	"git-codex-patch/gitfs/internal/setup"
	"git-codex-patch/patch"
)

// Repository is a git worktree, or a plain folder where there is none.
// Its methods are safe for concurrent use; those that write take turns, also with other processes.
type Repository struct {
	// Config is git's configuration as Open or Reload found it. Each operation reads it afresh.
	Config Config

	dir      string // that relative paths start from
	location git.Location
	worktree *rootfs.FS
	unusable error // why git cannot open the worktree's repository, if it has one
	frozen   bool  // operations keep to Config
}

// Open finds the worktree that holds dir, from which relative paths in patches
// then start. Outside a repository, dir itself is the worktree.
//
// It also succeeds in a worktree whose repository git will not open, such as
// another user's. Patches can be written there, and [Repository.RequireGit] says why no more.
func Open(ctx context.Context, dir string) (*Repository, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	return find(ctx, dir, os.OpenRoot)
}

// Reload returns the repository with git's configuration as it is now. The
// result shares r's handle on the worktree, so only one of them is to be closed.
func (r *Repository) Reload(ctx context.Context) (*Repository, error) {
	if r.frozen {
		return r, nil
	}
	return find(ctx, r.dir, func(top string) (*os.Root, error) {
		if top != r.location.Top {
			return nil, failure.New(CodeGit, "", "the folder now belongs to another worktree, "+top, "open it again")
		}
		return r.worktree.OSRoot(), nil
	})
}

// find locates the worktree around dir, and has openRoot give the handle on its top.
func find(ctx context.Context, dir string, openRoot func(top string) (*os.Root, error)) (*Repository, error) {
	location, config, err := setup.Find(ctx, dir)
	r := &Repository{Config: Config{config}, dir: dir, location: location}
	gitDirs := []string{location.GitDir, location.CommonDir}

	if unusable, ok := errors.AsType[*setup.UnusableError](err); ok {
		r.location = git.Location{Top: unusable.Top}
		r.unusable = unusable
		gitDirs = []string{unusable.GitDir}
	} else if err != nil {
		return nil, err
	}

	root, err := openRoot(r.location.Top)
	if err != nil {
		return nil, err
	}
	r.worktree = rootfs.New(root, gitDirs)
	return r, nil
}

// Freeze makes every later operation go by the configuration that Open has read.
// That saves time in a program that runs one operation and ends. Call it before any of them.
func (r *Repository) Freeze() { r.frozen = true }

// Close releases the handle on the worktree.
func (r *Repository) Close() error { return r.worktree.Close() }

// IsGit reports whether there is a repository that can be used, and not just a folder.
func (r *Repository) IsGit() bool { return r.location.GitDir != "" }

// RequireGit returns nil if there is a repository that can be used. Otherwise
// the error says why what, such as "a commit", cannot be done.
func (r *Repository) RequireGit(what string) error {
	if r.IsGit() {
		return nil
	}
	if r.unusable != nil {
		message := what + " needs the repository, which cannot be opened: " + r.unusable.Error()
		return &patch.Error{Code: CodeGit, Message: message, Err: r.unusable}
	}
	return failure.New(CodeNoRepository, "", what+" needs a git repository, and there is none here", "")
}

// reloadFor starts an operation, called what, that needs a repository.
func (r *Repository) reloadFor(ctx context.Context, what string) (*Repository, error) {
	now, err := r.Reload(ctx)
	if err != nil {
		return nil, err
	}
	return now, now.RequireGit(what)
}

// Root is the top of the worktree, as an absolute path.
func (r *Repository) Root() string { return r.worktree.Root() }

// MainRoot is the top of the checkout that a linked worktree belongs to. It is [Repository.Root] anywhere else, and if that checkout is bare.
func (r *Repository) MainRoot() string {
	isLinked := r.location.CommonDir != r.location.GitDir
	if isLinked && filepath.Base(r.location.CommonDir) == ".git" {
		return filepath.Dir(r.location.CommonDir)
	}
	return r.Root()
}

// HooksDir is where git looks for hooks. It is empty outside a repository.
func (r *Repository) HooksDir() string { return r.location.HooksDir }

// Filesystem returns the worktree. No name, however it is spelled or linked,
// leads out of it or into a git directory.
func (r *Repository) Filesystem() billy.Filesystem { return r.worktree.Checked() }
