package bench

import (
	"errors"
	"strings"
	"testing"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/gittest"
)

// each runs a benchmark on a fresh workload of each shape.
func each(b *testing.B, shapes []shape, do func(name string, w *workload)) {
	for _, s := range shapes {
		b.Run(s.name, func(b *testing.B) { do(s.name, newWorkload(b, s)) })
	}
}

// BenchmarkPeers is the main table.
func BenchmarkPeers(b *testing.B) {
	each(b, []shape{small, large, many, long, trailing, separate}, func(name string, w *workload) {
		w.raceStaging(name)
		if name == small.name || name == large.name {
			w.raceCommit(name)
		}
		if name == small.name {
			startUp := oneStep("", ours("--version"))
			w.race("start-up alone, against the small patch", checkNothing, startUp, w.stagingPeers()...)
		}
	})
}

// updateIndex is git's quickest way to stage the touched files.
func (w *workload) updateIndex() step {
	w.Write(gittest.Files{"../paths": strings.Join(w.paths, "\n") + "\n"})
	return step{args: []string{"git", "update-index", "--stdin"}, stdin: w.Path("../paths")}
}

func (w *workload) stagingPeers() []contender {
	return append(w.codex("Codex + git", w.updateIndex()), oneStep("git apply", git("apply", "--index", w.diff)))
}

func (w *workload) raceStaging(title string) {
	w.race(title+", staged", w.checkStaged, oneStep("", ours("apply", w.patch)), w.stagingPeers()...)
}

func (w *workload) raceCommit(title string) {
	// Every contender asks git whether the repository needs packing, as by default. With gc.auto=0 it never does.
	w.Setenv("GIT_CONFIG_VALUE_2", "true") // maintenance.auto, in gittest.Environment
	w.Git("config", "maintenance.strategy", "gc")
	commit := git("commit", "-q", "-m", "Change")
	gitApply := contender{name: "git apply", steps: []step{git("apply", "--index", w.diff), commit}}
	peers := append(w.codex("Codex + git", w.updateIndex(), commit), gitApply)
	w.race(title+", committed", w.checkCommitted, oneStep("", ours("apply", "-m", "Change", w.patch)), peers...)
}

// BenchmarkInterfaces times the other ways in.
func BenchmarkInterfaces(b *testing.B) {
	each(b, []shape{small, large, many, long}, func(name string, w *workload) {
		w.raceCheck(name + ", --check")
		w.raceDiff(name + ", diff")
		w.raceFailure(name + ", a failing patch")
		w.raceApplyPatch(name + ", apply_patch")
		w.raceLibrary(name + ", package gitfs")
		w.raceUndo(name + ", undo")
		w.raceDirtyFiles(name + ", dirty files")
	})
}

func (w *workload) raceCheck(title string) {
	w.race(title, w.checkUntouched,
		oneStep("", ours("apply", "--check", w.patch)),
		oneStep("git", git("apply", "--index", "--check", w.diff)))
}

// writeFiles makes the patch's changes in the worktree only.
func (w *workload) writeFiles() { w.Git("apply", w.diff) }

func (w *workload) raceDiff(title string) {
	w.race(title, checkNothing,
		oneStep("", ours("diff", w.patch)),
		contender{name: "git diff", prepare: w.writeFiles, steps: []step{git("diff")}})
}

func (w *workload) raceFailure(title string) {
	byUs := ours("apply", "--atomic", w.staleCopy("change.patch"))
	byUs.fails = true
	byGit := git("apply", "--index", w.staleCopy("change.diff"))
	byGit.fails = true
	w.race(title, w.checkUntouched, oneStep("", byUs), oneStep("git", byGit))
}

// staleCopy spoils the last removed line, so that all the rest is placed first. It returns the copy's path.
func (w *workload) staleCopy(file string) string {
	const removedLine = "\n-"
	text := w.Read("../" + file)
	at := strings.LastIndex(text, removedLine) + len(removedLine)
	w.Write(gittest.Files{"../stale-" + file: text[:at] + "stale" + text[at:]})
	return w.Path("../stale-" + file)
}

func (w *workload) raceApplyPatch(title string) {
	applyPatch := step{args: []string{"apply_patch"}, stdin: w.patch}
	w.race(title, w.checkWritten, oneStep("", applyPatch), w.codex("Codex")...)
}

func (w *workload) raceLibrary(title string) {
	w.race(title, w.checkStaged, oneStep("", step{call: w.applyInProcess}), w.stagingPeers()...)
}

func (w *workload) raceUndo(title string) {
	us := contender{
		prepare: func() { w.run(ours("apply", w.patch)) },
		steps:   []step{ours("undo")},
	}
	peer := contender{
		name:    "git apply -R",
		prepare: func() { w.Git("apply", "--index", w.diff) },
		steps:   []step{git("apply", "--index", "-R", w.diff)},
	}
	w.race(title, w.checkUntouched, us, peer)
}

func (w *workload) raceDirtyFiles(title string) {
	makeDirty := func() {
		for path, content := range w.originals {
			w.Write(gittest.Files{path: "// my own edit\n" + content})
		}
	}
	twice := []step{git("apply", w.diff), git("apply", "--cached", w.diff)}
	w.race(title, w.checkStaged,
		contender{prepare: makeDirty, steps: []step{ours("apply", w.patch)}},
		contender{name: "git apply twice", prepare: makeDirty, steps: twice})
}

func (w *workload) applyInProcess() {
	parsed := gittest.Parse(w, w.Read("../change.patch"))
	repo, err := gitfs.Open(w.Context(), w.Dir)
	gittest.Must(w, err)
	_, err = repo.Apply(w.Context(), parsed, gitfs.ApplyOptions{})
	gittest.Must(w, errors.Join(err, repo.Close()))
}
