// Package refs reads where HEAD points, and moves it.
//
// Refs that are plain files are read directly, which saves starting git. Git does all the writing.
package refs

import (
	"context"
	"os"
	"path/filepath"

	"git-codex-patch/gitfs/internal/failure"
	"git-codex-patch/gitfs/internal/git"
)

// Reader answers from the refs as they are at each call.
type Reader struct {
	// Git is asked for what the files cannot tell.
	Git git.Client
	// Location says where the files are.
	Location git.Location
	// Config says whether the refs are files at all.
	Config git.Config
}

// Head is where HEAD points.
type Head struct {
	// Branch is a full ref name, or empty if HEAD is detached.
	Branch string
	// Commit is empty on an unborn branch.
	Commit string
}

// Head reads HEAD.
func (r Reader) Head(ctx context.Context) (Head, error) {
	if head, ok := r.headFromFiles(); ok {
		return head, nil
	}
	branch, err := r.Git.CurrentBranch(ctx)
	if err != nil {
		return Head{}, err
	}
	commit, err := r.Git.Resolve(ctx, "HEAD")
	return Head{Branch: branch, Commit: commit}, err
}

// CheckNoMerge refuses while git's next commit has a meaning of its own.
func (r Reader) CheckNoMerge(ctx context.Context) error {
	operations := []struct{ name, ref string }{
		{"merge", "MERGE_HEAD"},
		{"cherry-pick", "CHERRY_PICK_HEAD"},
		{"revert", "REVERT_HEAD"},
	}
	for _, operation := range operations {
		underWay, err := r.hasSpecialRef(ctx, operation.ref)
		if err != nil {
			return err
		}
		if underWay {
			return failure.New(failure.InProgress, "", "a "+operation.name+" is in progress",
				"finish or abort it first, or apply the patch without committing")
		}
	}
	return nil
}

// hasSpecialRef looks for a file first, since MERGE_HEAD is one even where the other refs are not.
func (r Reader) hasSpecialRef(ctx context.Context, ref string) (bool, error) {
	if _, err := os.Lstat(filepath.Join(r.Location.GitDir, ref)); err == nil {
		return true, nil
	}
	if r.refsAreFiles() {
		return false, nil
	}
	id, err := r.Git.Resolve(ctx, ref)
	return id != "", err
}
