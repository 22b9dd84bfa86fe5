package gitfs_test

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/patch"
)

func eachSeed(t *testing.T, quick int, test func(t *testing.T, seed int)) {
	for seed := range gittest.Rounds("ROUNDS", quick) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			test(t, seed)
		})
	}
}

func TestPropertyCheckPredictsAndUndoRestores(t *testing.T) {
	eachSeed(t, 60, func(t *testing.T, seed int) {
		s := newScenario(t, seed)
		opts := s.options()
		start := s.State()
		t.Logf("%+v\n%s%s", opts, start["(status)"], s.hunks)
		check := opts
		check.Check = true
		predicted := s.apply(check, s.hunks...)
		gittest.Same(t, "after --check", s.State(), start)
		gittest.Equal(t, "the outcome", s.apply(opts, s.hunks...), predicted)
		applied := s.State()
		s.Git("fsck", "--no-dangling")

		s.Shell("git reflog expire --expire=now --all; git tag kept; git prune")
		if s.undo(0) {
			gittest.Same(t, "after undo", s.State(), start)
			s.Git("fsck", "--no-dangling")
			s.undo(2)
		}
		gittest.Same(t, "after undoing the undo", s.State(), applied)
	})
}

func TestPropertyOnlyThePatchIsStagedOrCommitted(t *testing.T) {
	eachSeed(t, 60, func(t *testing.T, seed int) {
		s := newScenario(t, seed)
		staged := s.usersLines("--cached")
		opts := s.options()
		opts.StageOptions = gitfs.StageOptions{}
		t.Logf("%+v\n%s%s", opts, s.State()["(status)"], s.hunks)
		s.apply(opts, s.hunks...)
		if _, err := open(s.Repo).Commit(t.Context(), gitfs.ReviewOptions{Force: true}); err != nil {
			gittest.Equal(t, err.Error(), gitfs.Failures(err)[0].Code, gitfs.CodeUncommittable)
		}
		gittest.Equal(t, "the user's committed lines", s.usersLines("HEAD"), "")
		for line := range strings.Lines(s.usersLines("--cached")) {
			gittest.Equal(t, line+" was staged before", strings.Contains(staged, line), true)
		}
		// With new rules a tracked file may be ignored too, and then stays tracked when it moves.
		if !strings.Contains(fmt.Sprint(s.hunks), ".gitignore") {
			gittest.Equal(t, "staged ignored files", s.Git("ls-files", "*.log"), "")
		}
		s.Git("fsck", "--no-dangling")
	})
}

func TestPropertyEveryBlobIsInItsPathsForm(t *testing.T) {
	rules := gittest.Folder(t)
	rules.Write(files{"attributes": "a filter=pack\nf filter=pack\n"})
	eachSeed(t, 30, func(t *testing.T, seed int) {
		s := newScenario(t, seed, "core.attributesFile", rules.Path("attributes"), "core.splitIndex", fmt.Sprint(seed%2 == 0),
			"filter.pack.clean", "base64 | tr -d '\\n'", "filter.pack.smudge", "base64 -d")
		opts := s.options()
		start := s.State()
		t.Logf("%+v\n%s%s", opts, start["(status)"], s.hunks)
		s.apply(opts, s.hunks...)
		s.Git("fsck", "--no-dangling")
		blobs := s.Shell(`git ls-files -z --format='%(objectmode) %(objectname) %(path)'
			for commit in $(git rev-list HEAD); do git ls-tree -rz --format='%(objectmode) %(objectname) %(path)' $commit; done`)
		for blob := range strings.SplitSeq(strings.TrimSuffix(blobs, "\x00"), "\x00") {
			fields := strings.SplitN(blob, " ", 3)
			content := s.Git("cat-file", "blob", fields[1])
			name := path.Base(fields[2])
			if isLink := fields[0] == "120000"; !isLink && content != "" {
				gittest.Equal(t, "whether "+fields[2]+" is filtered", !strings.Contains(content, "\n"), name == "a" || name == "f")
			}
		}
		s.undo(0)
		gittest.Same(t, "after undo", s.State(), start)
	})
}

func TestPropertyGoGitAndGitAgree(t *testing.T) {
	eachSeed(t, 40, func(t *testing.T, seed int) {
		// A split index hands both the index and the objects to git.
		inProcess := newScenario(t, seed)
		byGit := newScenario(t, seed, "core.splitIndex", "true")
		t.Log(inProcess.State()["(status)"], inProcess.hunks)
		gittest.Equal(t, "the outcome", byGit.apply(byGit.options(), byGit.hunks...), inProcess.apply(inProcess.options(), inProcess.hunks...))
		gittest.Same(t, "applied", byGit.State(), inProcess.State())
		gittest.Equal(t, "whether there was an undo", byGit.undo(0), inProcess.undo(0))
		gittest.Same(t, "undone", byGit.State(), inProcess.State())
	})
}

func TestPropertyResumingEqualsOneGo(t *testing.T) {
	eachSeed(t, 40, func(t *testing.T, seed int) {
		oneGo, resumed := newScenario(t, seed), newScenario(t, seed)
		opts := oneGo.options()
		start := resumed.State()
		t.Logf("%+v\n%s%s", opts, start["(status)"], oneGo.hunks)
		first := opts
		first.Commit = nil
		outcome := oneGo.apply(opts, oneGo.hunks...)
		if opts.Commit != nil && !strings.HasPrefix(outcome, "[]") {
			return // an atomic failure leaves the first attempt as it was
		}
		stop := 1 + oneGo.random.IntN(len(oneGo.hunks))
		resumed.apply(first, append(slices.Clone(resumed.hunks[:stop]), gittest.Delete("missing"))...)
		gittest.Equal(t, "the outcome", resumed.apply(opts, resumed.hunks...), outcome)
		gittest.Same(t, "resumed", resumed.State(), oneGo.State())
		resumed.undo(0)
		gittest.Same(t, "undone", resumed.State(), start)
	})
}

func TestPropertyDiffGivesTheSameTree(t *testing.T) {
	eachSeed(t, 40, func(t *testing.T, seed int) {
		byDiff, byPatch := newScenario(t, seed), newScenario(t, seed)
		repo := open(byDiff.Repo)
		result, _ := repo.Preview(t.Context(), gittest.Parse(t, gittest.Envelope(byDiff.hunks...)), patch.Options{Force: true})
		var diff strings.Builder
		gittest.Must(t, repo.WriteDiff(&diff, &result.Delta, 1+seed%4))
		t.Log(&diff)
		byDiff.Write(files{"../diff": diff.String()})
		byDiff.Git("apply", "--allow-empty", "../diff")
		byPatch.apply(gitfs.ApplyOptions{Options: patch.Options{Force: true}}, byPatch.hunks...)
		const listAll = "rm .git/index; git add -Af; git ls-files --stage"
		gittest.Equal(t, "the tree", byDiff.Shell(listAll), byPatch.Shell(listAll))
	})
}
