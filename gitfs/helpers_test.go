package gitfs_test

import (
	"testing"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/gittest"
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
