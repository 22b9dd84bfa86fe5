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
	"strings"

	"github.com/go-git/go-billy/v5"

	"git-codex-patch/gitfs/internal/gitcmd"
	"git-codex-patch/gitfs/internal/record"
	"git-codex-patch/patch"
)

// Repository is a git worktree, or a plain folder where there is none.
// Its methods are safe for concurrent use; those that write take turns.
type Repository struct {
	Config Config

	dir      string // that relative paths start from
	worktree *worktree
	// git runs plumbing at the top of the worktree; hookGit leaves the user's environment as it is.
	git, hookGit gitcmd.Git

	gitDir, commonDir   string // empty outside a repository
	indexFile           string
	objectDir, hooksDir string
	sha256              bool
}

// Open finds the worktree that holds dir, from which relative paths in patches
// then start. Outside a repository, dir itself is the worktree.
func Open(ctx context.Context, dir string) (*Repository, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	r := &Repository{dir: dir}
	git := gitcmd.Git{Dir: dir}
	configured := make(chan error, 1)
	go func() {
		var err error
		r.Config, err = readConfig(ctx, git)
		configured <- err
	}()
	top, err := r.locate(ctx, git)
	if configErr := <-configured; err == nil {
		err = configErr
	}
	if err != nil {
		return nil, err
	}
	if r.worktree, err = openWorktree(top, r.gitDir, r.commonDir); err != nil {
		return nil, err
	}
	// These may be relative to dir, and from here on git runs at the top.
	r.hookGit = gitcmd.Git{Dir: top}
	if os.Getenv("GIT_DIR") != "" || os.Getenv("GIT_WORK_TREE") != "" {
		r.hookGit = r.hookGit.With("GIT_DIR="+r.gitDir, "GIT_WORK_TREE="+top)
	}
	r.git = r.hookGit.With("GIT_LITERAL_PATHSPECS=0", "GIT_GLOB_PATHSPECS=0", "GIT_NOGLOB_PATHSPECS=0", "GIT_ICASE_PATHSPECS=0", "GIT_OPTIONAL_LOCKS=0")
	return r, nil
}

func (r *Repository) locate(ctx context.Context, git gitcmd.Git) (top string, err error) {
	output, err := git.With("LC_ALL=C").Run(ctx, "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir",
		"--git-path", "index", "--git-path", "objects", "--git-path", "hooks", "--show-object-format")
	if err != nil && strings.Contains(err.Error(), "not a git repository (or any") {
		return filepath.EvalSymlinks(r.dir)
	} else if err != nil {
		return "", err
	}
	lines := strings.Split(strings.TrimSuffix(output, "\n"), "\n")
	if len(lines) != 7 {
		return "", errors.New("cannot locate the repository: git is older than 2.36, or the path has a line break in it")
	}
	for i, field := range []*string{&top, &r.gitDir, &r.commonDir, &r.indexFile, &r.objectDir, &r.hooksDir} {
		*field = filepath.FromSlash(lines[i])
	}
	r.sha256 = lines[6] != "sha1"
	return top, nil
}

// Close releases the handle on the worktree.
func (r *Repository) Close() error { return r.worktree.root.Close() }

// IsGit reports whether there is a repository, and not just a folder.
func (r *Repository) IsGit() bool { return r.gitDir != "" }

// Root is the top of the worktree.
func (r *Repository) Root() string { return r.worktree.Root() }

// HooksDir is where git looks for hooks.
func (r *Repository) HooksDir() string { return r.hooksDir }

// Filesystem returns the worktree. No name, however it is spelled or linked,
// leads out of it or into a git directory.
func (r *Repository) Filesystem() billy.Filesystem {
	checked := *r.worktree
	checked.resolveLinks = true
	return &checked
}

func (r *Repository) journal() record.Journal {
	return record.Journal(filepath.Join(r.gitDir, "codex-patch"))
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
