package odb

import (
	"fmt"
	"strings"
	"testing"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/gitfs/internal/git"
	"git-codex-patch/patch/fsfile"
)

func TestMain(m *testing.M) { gittest.Main(m) }

func optionsOf(r *gittest.Repo) Options {
	return Options{
		Git:      git.Client{Dir: r.Dir},
		Location: git.Location{Top: r.Dir, ObjectDir: r.Path(".git/objects")},
	}
}

func TestGitReadsWhatGoGitWrites(t *testing.T) {
	r := gittest.New(t, nil)
	objects := Open(optionsOf(r))
	defer objects.Close()

	// Enough for a pack, with sizes on both sides of each header length, and repeats.
	var packed []string
	for i := range minPackedBlobs {
		packed = append(packed, strings.Repeat("x", i*i%2100))
	}
	var segmented strings.Builder
	for i := range 400000 {
		fmt.Fprintln(&segmented, i)
	}
	loose := []string{"", "loose", segmented.String()}

	for _, contents := range [][]string{packed, loose} {
		files := make([]*fsfile.File, len(contents))
		for i, content := range contents {
			files[i] = fsfile.New(0, []byte(content))
		}
		ids, err := objects.WriteBlobs(t.Context(), files)
		gittest.Must(t, err)
		for i, id := range ids {
			gittest.Equal(t, "whether "+id+" is intact", r.Git("cat-file", "blob", id) == contents[i], true)
		}
	}
	r.Shell("git verify-pack .git/objects/pack/*.idx; git fsck --strict")
}

func TestGoGitReadsWhatGitPacks(t *testing.T) {
	const versions = 12
	r := gittest.New(t, nil)
	r.Shell(fmt.Sprintf("for i in $(seq %d); do seq $i 300 >f; git add f; git commit -qm $i; done", versions))
	const (
		deltasByOffset = "git repack -adq"
		deltasByID     = "git -c repack.useDeltaBaseOffset=false repack -adfq"
	)
	for _, repack := range []string{deltasByOffset, deltasByID} {
		r.Shell(repack)
		opts := optionsOf(r)
		opts.Git.Dir = t.TempDir() // so that asking git would fail
		objects := Open(opts)
		for i := range versions {
			id := strings.TrimSpace(r.Git("rev-parse", fmt.Sprintf("HEAD~%d:f", i)))
			data, err := objects.Read(t.Context(), id)
			gittest.Must(t, err)
			gittest.Equal(t, id, string(data), r.Git("cat-file", "blob", id))
		}
		objects.Close()
	}
}
