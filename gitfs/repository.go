// Package gitfs applies patches to a git worktree: it writes the files through a
// go-billy adapter, stages and commits only the patch's own changes, and keeps a
// record from which each application can be undone.
//
// It needs git 2.36 or later on PATH, and honours git's environment and configuration.
package gitfs

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/go-git/go-billy/v5"

	"git-codex-patch/gitfs/internal/gitcmd"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/gitfs/internal/setup"
	"git-codex-patch/patch"
)

// Repository is a git worktree, or a plain folder where there is none.
// Its methods are safe for concurrent use; those that write take turns.
type Repository struct {
	Config Config

	dir      string // that relative paths start from
	location setup.Location
	worktree *worktree
	// git runs plumbing at the top of the worktree; hookGit leaves the user's environment as it is.
	git, hookGit gitcmd.Git
}

// Open finds the worktree that holds dir, from which relative paths in patches
// then start. Outside a repository, dir itself is the worktree.
func Open(ctx context.Context, dir string) (*Repository, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	r := &Repository{dir: dir}
	if r.location, r.Config.settings, err = setup.Find(ctx, dir); err != nil {
		return nil, err
	}
	if r.worktree, err = openWorktree(r.location.Top, r.location.GitDir, r.location.CommonDir); err != nil {
		return nil, err
	}
	// These may be relative to dir, and from here on git runs at the top.
	r.hookGit = gitcmd.Git{Dir: r.location.Top}
	if os.Getenv("GIT_DIR") != "" || os.Getenv("GIT_WORK_TREE") != "" {
		r.hookGit = r.hookGit.With("GIT_DIR="+r.location.GitDir, "GIT_WORK_TREE="+r.location.Top)
	}
	r.git = r.hookGit.With("GIT_LITERAL_PATHSPECS=0", "GIT_GLOB_PATHSPECS=0", "GIT_NOGLOB_PATHSPECS=0", "GIT_ICASE_PATHSPECS=0", "GIT_OPTIONAL_LOCKS=0")
	return r, nil
}

// Close releases the handle on the worktree.
func (r *Repository) Close() error { return r.worktree.root.Close() }

// IsGit reports whether there is a repository, and not just a folder.
func (r *Repository) IsGit() bool { return r.location.GitDir != "" }

// Root is the top of the worktree.
func (r *Repository) Root() string { return r.worktree.Root() }

// HooksDir is where git looks for hooks.
func (r *Repository) HooksDir() string { return r.location.HooksDir }

// Filesystem returns the worktree. No name, however it is spelled or linked,
// leads out of it or into a git directory.
func (r *Repository) Filesystem() billy.Filesystem {
	checked := *r.worktree
	checked.resolveLinks = true
	return &checked
}

func (r *Repository) journal() record.Journal {
	return record.Journal(filepath.Join(r.location.GitDir, "codex-patch"))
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
	opts.Dir, opts.Protected = dir, append(opts.Protected, r.worktree.protected...)
	if opts.Workers == 0 {
		opts.Workers = runtime.GOMAXPROCS(0)
	}
	return opts
}

func (r *Repository) readFiles(paths []string) ([]*patch.File, error) {
	return patch.ReadFiles(r.worktree, paths, r.patchOptions(patch.Options{}))
}

func (r *Repository) requireGit(what string) error {
	if r.IsGit() {
		return nil
	}
	return refusal(CodeNoRepository, "", fmt.Sprintf("%s needs a git repository, and there is none here", what), "")
}
