package gitfs_test

import (
	"os"
	"strings"
	"testing"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/gittest"
)

// appliedWithRecord returns the repository of the version 1 fixture after its
// patch, with content as its record, and its state before the patch.
func appliedWithRecord(t *testing.T, change func(record string) string) (*gittest.Repo, files) {
	fixture := &gittest.Repo{TB: t, Dir: gittest.Source() + "/testdata/record-v1"}
	r := gittest.Folder(t)
	r.Shell(fixture.Read("repository.sh"))
	start := r.State()
	_, err := open(r).Apply(t.Context(), gittest.Parse(t, fixture.Read("change.patch")), gitfs.ApplyOptions{Commit: &gitfs.CommitOptions{Message: "Change"}})
	gittest.Must(t, err)
	gittest.Must(t, os.RemoveAll(r.Path(".git/codex-patch")))
	r.Write(files{".git/codex-patch/records/0/1": change(fixture.Read("record"))})
	r.Git("gc", "-q", "--prune=now")
	return r, start
}

// The fixture is never regenerated: what users stored must open in every later release.
func TestVersion1RecordOpens(t *testing.T) {
	for name, tail := range map[string]string{"whole": "", "with a torn last frame": "0\n900 1\n{\"time"} {
		r, start := appliedWithRecord(t, func(record string) string { return record + tail })
		_, err := open(r).Undo(t.Context(), gitfs.UndoOptions{})
		gittest.Must(t, err)
		gittest.Same(t, name, r.State(), start)
	}
}

func TestUnusableRecordChangesNothing(t *testing.T) {
	for says, replacer := range map[string]*strings.Replacer{
		"damaged":       strings.NewReplacer("unstaged", "unstagex"),
		"newer release": strings.NewReplacer("record 1\n", "record 3\n"),
	} {
		r, _ := appliedWithRecord(t, replacer.Replace)
		applied := r.State()
		_, err := open(r).Undo(t.Context(), gitfs.UndoOptions{})
		if err == nil || !strings.Contains(err.Error(), says) {
			t.Fatalf("got %v, want it to say %q", err, says)
		}
		gittest.Same(t, says, r.State(), applied)
	}
}

func TestVersion1RecordWorksWithEveryCommand(t *testing.T) {
	r, _ := appliedWithRecord(t, func(record string) string { return record })
	ctx, repo := t.Context(), open(r)
	committed := r.Git("rev-parse", "HEAD^{tree}")
	stateIs := func(want gitfs.State) {
		t.Helper()
		log, err := repo.LogWith(ctx, gitfs.LogOptions{Deltas: true})
		gittest.Must(t, err)
		gittest.Equal(t, "the state", log[0].State, want)
		gittest.Equal(t, "the files in its diff", len(log[0].Delta.Changes), len(log[0].Changes))
	}
	stateIs(gitfs.Committed)

	r.Git("reset", "-q", "HEAD~")
	stateIs(gitfs.Uncommitted)
	status, err := repo.Status(ctx)
	gittest.Must(t, err)
	gittest.Equal(t, "the applications in the status", len(status.Applications), 1)
	shown, err := repo.Show(ctx, gitfs.ShowOptions{})
	gittest.Must(t, err)

	staged, err := repo.Stage(ctx, gitfs.StageEditsOptions{})
	gittest.Must(t, err)
	gittest.Equal(t, "the staged files", len(staged.Changes), len(shown.Delta.Changes))
	gittest.Equal(t, "the staged tree", r.Git("write-tree"), committed)
	_, err = repo.Commit(ctx, gitfs.ReviewOptions{})
	gittest.Must(t, err)
	gittest.Equal(t, "the committed tree", r.Git("rev-parse", "HEAD^{tree}"), committed)

	r.Git("reset", "-q", "HEAD~")
	_, err = repo.Forget(ctx, gitfs.Selection{IDs: []gitfs.IDRange{{First: 1, Last: 1}}})
	gittest.Must(t, err)
	stateIs(gitfs.Forgotten)
}
