package gitfs_test

import (
	"testing"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/patch"
)

func TestMain(m *testing.M) { gittest.Main(m) }

type files = gittest.Files

func open(r *gittest.Repo) *gitfs.Repository {
	r.Helper()
	repo, err := gitfs.Open(r.Context(), r.Dir)
	gittest.Must(r, err)
	r.Cleanup(func() { gittest.Must(r, repo.Close()) })
	return repo
}

// firstCode is empty if there is no error.
func firstCode(err error) patch.Code {
	if failures := gitfs.Failures(err); len(failures) > 0 {
		return failures[0].Code
	}
	return ""
}
