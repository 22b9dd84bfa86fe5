// Package gitfs applies patches to a git worktree: it writes the files through a
// go-billy adapter, stages and commits only the patch's own changes, and keeps a
// record from which each application can be undone.
//
// It needs git 2.36 or later on PATH, and honours git's environment and configuration.
package gitfs

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/go-git/go-billy/v5"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/gitfs/internal/rootfs"
	"git-codex-patch/gitfs/internal/setup"
	"git-codex-patch/patch"
	"git-codex-patch/patch/overlay"
)

// Repository is a git worktree, or a plain folder where there is none.
// Its methods are safe for concurrent use; those that write take turns.
type Repository struct {
	// Config is git's configuration as Open or Reload found it. Each operation reads it afresh.
	Config Config

	frozen   bool   // operations keep to Config
	unusable error  // why git cannot open the worktree's repository, if it has one
	dir      string // that relative paths start from
	location git.Location
	gitDirs  []string // that no patch may enter
	worktree *rootfs.FS
	// git runs plumbing at the top of the worktree; hookGit leaves the user's environment as it is.
	git, hookGit git.Client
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
	r, err := locate(ctx, dir)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(r.location.Top)
	if err != nil {
		return nil, err
	}
	r.worktree = rootfs.New(root, r.gitDirs)
	return r, nil
}

// Reload returns the repository with git's configuration as it is now. The
// result shares r's handle on the worktree, so only one of them is to be closed.
func (r *Repository) Reload(ctx context.Context) (*Repository, error) {
	if r.frozen {
		return r, nil
	}
	now, err := locate(ctx, r.dir)
	if err != nil {
		return nil, err
	}
	if now.location.Top != r.location.Top {
		return nil, failure.New(failure.Git, "", "the folder now belongs to another worktree, "+now.location.Top, "open it again")
	}
	now.worktree = rootfs.New(r.worktree.OSRoot(), now.gitDirs)
	return now, nil
}

// Freeze makes every later operation go by the configuration that Open has read.
// That saves time in a program that runs one operation and ends. Call it before any of them.
func (r *Repository) Freeze() { r.frozen = true }

// locate returns a repository that lacks only its worktree.
func locate(ctx context.Context, dir string) (r *Repository, err error) {
	r = &Repository{dir: dir}
	r.location, r.Config.settings, err = setup.Find(ctx, dir)
	r.gitDirs = []string{r.location.GitDir, r.location.CommonDir}
	if unusable := (*setup.UnusableError)(nil); errors.As(err, &unusable) {
		r.location, r.unusable = git.Location{Top: unusable.Top}, unusable
		r.gitDirs = []string{unusable.GitDir}
	} else if err != nil {
		return nil, err
	}
	// These may be relative to dir, and from here on git runs at the top.
	r.hookGit = git.Client{Dir: r.location.Top}
	if os.Getenv("GIT_DIR") != "" || os.Getenv("GIT_WORK_TREE") != "" {
		r.hookGit = r.hookGit.With("GIT_DIR="+r.location.GitDir, "GIT_WORK_TREE="+r.location.Top)
	}
	r.git = r.hookGit.With("GIT_LITERAL_PATHSPECS=0", "GIT_GLOB_PATHSPECS=0", "GIT_NOGLOB_PATHSPECS=0", "GIT_ICASE_PATHSPECS=0", "GIT_OPTIONAL_LOCKS=0")
	return r, nil
}

// Close releases the handle on the worktree.
func (r *Repository) Close() error { return r.worktree.Close() }

// IsGit reports whether there is a repository that can be used, and not just a folder.
func (r *Repository) IsGit() bool { return r.location.GitDir != "" }

// Root is the top of the worktree.
func (r *Repository) Root() string { return r.worktree.Root() }

// HooksDir is where git looks for hooks.
func (r *Repository) HooksDir() string { return r.location.HooksDir }

// Filesystem returns the worktree. No name, however it is spelled or linked,
// leads out of it or into a git directory.
func (r *Repository) Filesystem() billy.Filesystem {
	return r.worktree.Checked()
}

func (r *Repository) inWorktree(path string) string {
	return filepath.Join(r.Root(), filepath.FromSlash(path))
}

// patchOptions completes opts with what only the repository knows.
func (r *Repository) patchOptions(opts patch.Options) patch.Options {
	dir := filepath.ToSlash(opts.Dir)
	if !filepath.IsAbs(opts.Dir) {
		dir = filepath.ToSlash(r.dir) + "/" + dir
	}
	if inside, ok := r.worktree.Locate(dir); ok {
		dir = inside
	}
	opts.Dir, opts.Protected = dir, slices.Concat(opts.Protected, r.worktree.Protected())
	if opts.Workers == 0 {
		opts.Workers = runtime.GOMAXPROCS(0)
	}
	return opts
}

func (r *Repository) readFiles(paths []string) ([]*patch.File, error) {
	return overlay.ReadFiles(r.worktree, paths, r.worktree.Protected(), runtime.GOMAXPROCS(0))
}

// RequireGit returns nil if there is a repository that can be used. Otherwise the error says why what cannot be done.
func (r *Repository) RequireGit(what string) error {
	switch {
	case r.IsGit():
		return nil
	case r.unusable != nil:
		return &patch.Error{Code: CodeGit, Message: what + " needs the repository, which cannot be opened: " + r.unusable.Error(), Err: r.unusable}
	}
	return failure.New(failure.NoRepository, "", fmt.Sprintf("%s needs a git repository, and there is none here", what), "")
}

// reloadFor starts an operation, called what, that needs a repository.
func (r *Repository) reloadFor(ctx context.Context, what string) (*Repository, error) {
	now, err := r.Reload(ctx)
	if err != nil {
		return nil, err
	}
	return now, now.RequireGit(what)
}
