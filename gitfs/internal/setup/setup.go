// Package setup finds the repository around a folder, and its configuration. Git has
// the last word on both, but starting it costs more than a small patch, so the files of
// an ordinary repository are read directly. Anything else is left to git.
package setup

import (
	"cmp"
	"context"
	"errors"

	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/patch/parallel"
)

// Find returns what git would use in dir, which is absolute. Outside a repository, the
// location has only its top, which is dir. For a worktree whose repository git will
// not open, the error is an [*UnusableError], and comes with the user's own configuration.
func Find(ctx context.Context, dir string) (git.Location, git.Config, error) {
	if location, config, ok := readOrdinary(dir); ok {
		return location, config, nil
	}
	return askGit(ctx, dir)
}

// GuessGitDir returns the git directory that the nearest .git above dir leads to, or "" if there is none. It
// starts no git and reads no configuration, so it serves only to tell that there is nothing to do.
func GuessGitDir(dir string) string {
	top, found := nearestWorktree(dir)
	if !found {
		return ""
	}
	gitDir, _ := gitDirOf(top)
	return gitDir
}

// askGit runs its two gits side by side.
func askGit(ctx context.Context, dir string) (git.Location, git.Config, error) {
	client := git.Client{Dir: dir}
	waitForConfig := parallel.Start(func() (git.Config, error) { return client.ListConfig(ctx) })
	location, locationErr := askLocation(ctx, client)
	config, configErr := waitForConfig()
	return location, config, cmp.Or(locationErr, configErr)
}

func askLocation(ctx context.Context, client git.Client) (git.Location, error) {
	location, err := client.Locate(ctx)
	if refusal, ok := errors.AsType[*git.Error](err); ok {
		return explainRefusal(client.Dir, refusal)
	}
	return location, err
}
