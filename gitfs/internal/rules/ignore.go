package rules

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/patch"
	"git-codex-patch/patch/folders"
	"git-codex-patch/patch/fsfile"
)

// Ignored returns those of paths that the rules will ignore once transitions are written.
func (r *Rules) Ignored(ctx context.Context, paths []string, transitions []patch.Transition) (map[string]bool, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	client := r.Git
	// A sparse checkout has ignore files that only the index holds.
	if r.Config.Enabled("core.sparseCheckout", false) || slices.ContainsFunc(transitions, r.misleadsGit) {
		var err error
		client, err = r.withFutureIgnoreFiles(ctx, paths, transitions)
		if err != nil {
			return nil, err
		}
	}
	// Git looks for a relative core.excludesFile where it runs, which may now be elsewhere.
	if excludes := r.Config.String("core.excludesFile"); isRelative(excludes) {
		client = client.WithConfig("core.excludesFile", r.Worktree.SystemPath(excludes))
	}
	return client.CheckIgnore(ctx, paths)
}

// IgnoredAnywhere is [Rules.Ignored] for paths that the worktree may no longer have, and whose folders may now be links or submodules.
func (r *Rules) IgnoredAnywhere(ctx context.Context, paths []string) (map[string]bool, error) {
	ignored, err := r.Ignored(ctx, paths, nil)
	if err == nil {
		return ignored, nil
	}
	// Git refuses such a path, but not if all that it can see is the ignore files.
	return r.Ignored(ctx, paths, []patch.Transition{{Path: paths[0], Before: fsfile.New(os.ModeSymlink, nil)}})
}

// isRelative is false for the "~/" and "%(prefix)/" that git expands.
func isRelative(configured string) bool {
	return filepath.IsLocal(configured) && !strings.ContainsAny(configured[:1], "~%")
}

// misleadsGit reports whether git, looking at the worktree before t is written, would
// see old rules, a link where a folder is about to be, or a folder where a file is.
func (r *Rules) misleadsGit(t patch.Transition) bool {
	if IgnoreFile.Is(t.Path) || t.Before.IsLink() || t.After.IsLink() {
		return true
	}
	return t.Before == nil && folders.Exists(os.Lstat, r.Worktree.SystemPath(t.Path))
}

// withFutureIgnoreFiles returns a git that sees nothing but the ignore files that will govern paths.
func (r *Rules) withFutureIgnoreFiles(ctx context.Context, paths []string, transitions []patch.Transition) (git.Client, error) {
	names := IgnoreFile.Governing(paths)
	entries, err := r.Index.Entries(ctx, names)
	if err != nil {
		return git.Client{}, err
	}
	changes := r.changesTo(IgnoreFile, transitions)
	return r.shadowWorktree(names, func(name string, onDisk *fsfile.File) (*fsfile.File, error) {
		if t, changed := changes[name]; changed {
			return t.After, nil
		}
		if entry := entries[name]; onDisk == nil && entry != nil && entry.SkipWorktree {
			return r.Blobs.Read(ctx, entry)
		}
		return onDisk, nil
	})
}
