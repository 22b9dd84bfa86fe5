package gitfs_test

import (
	"cmp"
	"os"
	"strings"
	"testing"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/gittest"
)

// TestReplayHistory applies real commits as patches: this project's, or those of $REPLAY.
func TestReplayHistory(t *testing.T) {
	source := cmp.Or(os.Getenv("REPLAY"), gittest.Source())
	if _, err := os.Stat(source + "/.git"); err != nil {
		t.Skip("the source is not a clone")
	}
	r := gittest.Folder(t)
	r.Git("clone", "-q", "--no-checkout", "--shared", source, ".")
	r.Git("read-tree", "--empty")
	repo := open(r)
	previous := strings.TrimSpace(r.Git("write-tree"))
	commits := strings.Fields(r.Git("rev-list", "--first-parent", "--reverse", "--max-count=500", "HEAD"))
	if len(commits) == 500 || os.Getenv("REPLAY") != "" {
		previous, commits = commits[0], commits[1:]
		r.Git("read-tree", "-u", "--reset", previous)
	}
	byHand := 0
	for _, commit := range commits {
		text, inexpressible := r.CommitAsPatch(previous, commit)
		if text != "" {
			_, err := repo.Apply(t.Context(), gittest.Parse(t, text), gitfs.ApplyOptions{StageOptions: gitfs.StageOptions{IncludeIgnored: true}})
			gittest.Must(t, err)
		}
		byHand += len(inexpressible) / 2
		if len(inexpressible) > 0 {
			r.Git(append([]string{"--literal-pathspecs", "restore", "--staged", "--worktree", "--source", commit, "--"}, inexpressible...)...)
		}
		gittest.Equal(t, "the tree after "+commit, r.Git("write-tree"), r.Git("rev-parse", commit+"^{tree}"))
		previous = commit
	}
	gittest.Equal(t, "what is unstaged", r.Git("diff", "--name-only"), "")
	t.Logf("replayed %d commits; %d changes of mode or of other than text were made with git", len(commits), byHand)
}
