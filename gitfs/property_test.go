package gitfs_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/patch"
)

// Few names, some inside others, so that hunks and dirty states run into each other.
var names = []string{"a", "b", "c d", "d/a", "d/b", "d.x", "e/f/g", "e/f", "a/x", "é", "out.log", "d/.gitignore", ":(top)*"}

const mine = "the user's own"

// scenario is a generated repository with the user's work in it, and a patch.
type scenario struct {
	*gittest.Repo
	random *rand.Rand
	hunks  []string
}

func (s *scenario) name() string { return names[s.random.IntN(len(names))] }

func (s *scenario) text() string {
	var text strings.Builder
	for range 12 {
		fmt.Fprintln(&text, "line", s.random.Int())
	}
	return text.String()
}

func (s *scenario) tryWrite(name, content string) {
	_ = os.MkdirAll(s.Path(name+"/.."), 0o755)
	_ = os.WriteFile(s.Path(name), []byte(content), 0o644) // a folder may be in the way
}

func (s *scenario) tryGit(args ...string) {
	_ = s.Command("git", append([]string{"--literal-pathspecs"}, args...)...).Run()
}

func newScenario(t *testing.T, seed int, config ...string) *scenario {
	s := &scenario{Repo: gittest.Folder(t), random: rand.New(rand.NewPCG(uint64(seed), 2))}
	s.Git("init", "-q")
	for ; len(config) > 0; config = config[2:] {
		s.Git("config", config[0], config[1])
	}
	s.Write(files{".gitignore": "*.log\n"})
	for range 12 {
		s.tryWrite(s.name(), s.text())
	}
	_ = os.Chmod(s.Path(s.name()), 0o750)
	_ = os.Symlink("b", s.Path(s.name()))
	s.CommitAll()
	for range s.random.IntN(6) {
		s.dirty(s.name())
	}
	s.writePatch()
	return s
}

func (s *scenario) dirty(name string) {
	content, _ := os.ReadFile(s.Path(name))
	lines := gittest.Lines(string(content))
	switch kind := s.random.IntN(9); {
	case kind < 4 && len(lines) > 0:
		lines[s.random.IntN(len(lines))] = fmt.Sprintln(mine, s.random.Int())
		if s.tryWrite(name, strings.Join(lines, "")); kind == 0 {
			s.tryGit("add", name)
		}
	case kind < 5:
		s.tryWrite(name, mine+"\n"+s.text())
	case kind == 5:
		_ = os.Remove(s.Path(name))
	case kind == 6:
		s.tryGit("rm", "--cached", name)
		s.tryGit("add", "-N", name)
	case kind == 7:
		s.tryGit("update-index", []string{"--assume-unchanged", "--skip-worktree"}[s.random.IntN(2)], name)
	default:
		_ = os.Chmod(s.Path(name), 0o755)
	}
}

func (s *scenario) writePatch() {
	contents := files{}
	for _, name := range names {
		if content, err := os.ReadFile(s.Path(name)); err == nil {
			contents[name] = string(content)
		}
	}
	for range 1 + s.random.IntN(5) {
		name, to := s.name(), ""
		lines := gittest.Lines(contents[name])
		switch kind := s.random.IntN(6); {
		case len(lines) == 0 || kind == 0:
			contents[name] = s.text() + []string{"", "a\n"}[s.random.IntN(2)]
			s.hunks = append(s.hunks, gittest.Add(name, contents[name]))
		case kind == 1:
			delete(contents, name)
			s.hunks = append(s.hunks, gittest.Delete(name))
		default:
			edits := []gittest.Edit{{Start: s.random.IntN(len(lines)), Count: 1, Lines: []string{fmt.Sprintln("patched", s.random.Int())}}}
			chunks, updated := gittest.Chunks(lines, edits), gittest.Edited(lines, edits)
			if kind < 4 {
				to = s.name()
			}
			if kind == 2 {
				chunks, updated = "", contents[name]
			}
			s.hunks = append(s.hunks, gittest.Update(name, to, chunks))
			if contents[name] = updated; to != "" {
				delete(contents, name)
				contents[to] = updated
			}
		}
	}
}

func (s *scenario) options() (opts gitfs.ApplyOptions) {
	opts.Force, opts.WholeFiles, opts.IncludeIgnored = s.random.IntN(2) == 0, s.random.IntN(6) == 0, s.random.IntN(6) == 0
	switch s.random.IntN(6) {
	case 0:
		opts.NoStage = true
	case 1, 2:
		opts.Commit = &gitfs.CommitOptions{SplitMoves: s.random.IntN(2) == 0}
	}
	return opts
}

func (s *scenario) apply(opts gitfs.ApplyOptions, hunks ...string) string {
	result, err := open(s.Repo).Apply(s.Context(), gittest.Parse(s, gittest.Envelope(hunks...)), opts)
	outcome := fmt.Sprint(result.Pending, result.Unstaged)
	for _, c := range result.Changes {
		outcome += fmt.Sprint(" ", c.Op, " ", c.From, " ", c.Path, ",")
	}
	for _, failure := range gitfs.Failures(err) {
		if outcome += " " + string(failure.Code); failure.Code == gitfs.CodeGit || failure.Code == patch.CodeIO {
			s.Fatal(err)
		}
	}
	return outcome
}

func (s *scenario) undo(id int) bool {
	_, err := open(s.Repo).Undo(s.Context(), gitfs.UndoOptions{ID: id})
	if err != nil && gitfs.Failures(err)[0].Code != gitfs.CodeNothingToUndo {
		s.Fatal(err)
	}
	return err == nil
}

// usersLines returns the user's own lines in a commit, or in the index for --cached.
func (s *scenario) usersLines(where string) string {
	const noMatch = 1
	grep := s.Command("git", "grep", "-h", "-e", mine, where)
	found, err := grep.Output()
	if grep.ProcessState.ExitCode() != noMatch {
		gittest.Must(s, err)
	}
	return string(found)
}

func TestTheUsersLinesAreFoundWhereTheyAre(t *testing.T) {
	s := &scenario{Repo: gittest.New(t, files{"a": mine + " committed\n"})}
	s.Write(files{"a": mine + " staged\n"})
	s.Git("add", "a")
	gittest.Equal(t, "the lines", s.usersLines("HEAD")+s.usersLines("--cached"), mine+" committed\n"+mine+" staged\n")
}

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
		opts, start := s.options(), s.State()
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
		opts, staged := s.options(), s.usersLines("--cached")
		opts.WholeFiles, opts.IncludeIgnored = false, false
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
		s := newScenario(t, seed, "core.attributesFile", rules.Path("attributes"), "core.untrackedCache", fmt.Sprint(seed%2 == 0),
			"filter.pack.clean", "base64 | tr -d '\\n'", "filter.pack.smudge", "base64 -d")
		opts, start := s.options(), s.State()
		t.Logf("%+v\n%s%s", opts, start["(status)"], s.hunks)
		s.apply(opts, s.hunks...)
		s.Git("fsck", "--no-dangling")
		blobs := s.Shell(`git ls-files -z --format='%(objectmode) %(objectname) %(path)'
			for commit in $(git rev-list HEAD); do git ls-tree -rz --format='%(objectmode) %(objectname) %(path)' $commit; done`)
		for blob := range strings.SplitSeq(strings.TrimSuffix(blobs, "\x00"), "\x00") {
			fields := strings.SplitN(blob, " ", 3)
			content, name := s.Git("cat-file", "blob", fields[1]), path.Base(fields[2])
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
		inProcess, byGit := newScenario(t, seed), newScenario(t, seed, "core.splitIndex", "true")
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
		opts, start := oneGo.options(), resumed.State()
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
		trees := map[string]bool{}
		for _, s := range []*scenario{byDiff, byPatch} {
			trees[s.Shell("rm .git/index; git add -Af; git ls-files --stage")] = true
		}
		if len(trees) != 1 {
			t.Fatal(slices.Collect(maps.Keys(trees)))
		}
	})
}
