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
	return Options{Git: git.Client{Dir: r.Dir}, Location: git.Location{Top: r.Dir, ObjectDir: r.Path(".git/objects")}}
}

func TestGitReadsWhatGoGitWrites(t *testing.T) {
	r := gittest.New(t, nil)
	objects := Open(optionsOf(r))
	defer objects.Close()
	var segmented strings.Builder
	for i := range 400000 {
		fmt.Fprintln(&segmented, i)
	}
	// Enough for a pack, with sizes on both sides of each header length, and repeats.
	var contents []string
	for i := range minPackedBlobs {
		contents = append(contents, strings.Repeat("x", i*i%2100))
	}
	for _, batch := range [][]string{contents, {"", "loose", segmented.String()}} {
		files := make([]*fsfile.File, len(batch))
		for i, content := range batch {
			files[i] = fsfile.New(0, []byte(content))
		}
		ids, err := objects.WriteBlobs(t.Context(), files)
		gittest.Must(t, err)
		for i, id := range ids {
			gittest.Equal(t, "whether "+id+" is intact", r.Git("cat-file", "blob", id) == batch[i], true)
		}
	}
	r.Shell("git verify-pack .git/objects/pack/*.idx; git fsck --strict")
}

func TestGoGitReadsWhatGitPacks(t *testing.T) {
	r := gittest.New(t, nil)
	r.Shell("for i in $(seq 12); do seq $i 300 >f; git add f; git commit -qm $i; done")
	for _, repack := range []string{"git repack -adq", "git -c repack.useDeltaBaseOffset=false repack -adfq"} {
		r.Shell(repack)
		config := optionsOf(r)
		config.Git.Dir = t.TempDir() // so that asking git would fail
		objects := Open(config)
		for i := range 12 {
			id := strings.TrimSpace(r.Git("rev-parse", fmt.Sprintf("HEAD~%d:f", i)))
			data, err := objects.Read(t.Context(), id)
			gittest.Must(t, err)
			gittest.Equal(t, id, string(data), r.Git("cat-file", "blob", id))
		}
		objects.Close()
	}
}
