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

func parse(t testing.TB, text string) *patch.Patch {
	t.Helper()
	p, err := patch.Parse([]byte(text))
	gittest.Must(t, err)
	return p
}
