package bench

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/gittest"
)

func (w *workload) updateIndex() step {
	w.Write(gittest.Files{"../paths": strings.Join(w.paths, "\n") + "\n"})
	return step{args: []string{"git", "update-index", "--stdin"}, stdin: w.Path("../paths")}
}

func (w *workload) stagingPeers() []contender {
	return append(w.codex("Codex + git", w.updateIndex()), contender{name: "git apply", steps: []step{git("apply", "--index", w.diff)}})
}

func (w *workload) raceStaging(title string) {
	w.race(title+", staged", w.checkStaged, append([]contender{{steps: []step{ours("apply", w.patch)}}}, w.stagingPeers()...)...)
}

func (w *workload) raceCommit(title string) {
	// Every contender asks git whether the repository needs packing, as by default. With gc.auto=0 it never does.
	w.Setenv("GIT_CONFIG_VALUE_2", "true")
	w.Git("config", "maintenance.strategy", "gc")
	commit := git("commit", "-q", "-m", "Change")
	w.race(title+", committed", w.checkCommitted, slices.Concat(
		[]contender{{steps: []step{ours("apply", "-m", "Change", w.patch)}}},
		w.codex("Codex + git", w.updateIndex(), commit),
		[]contender{{name: "git apply", steps: []step{git("apply", "--index", w.diff), commit}}})...)
}

type namedShape struct {
	name string
	shape
}

func each(b *testing.B, shapes []namedShape, do func(name string, w *workload)) {
	for _, s := range shapes {
		b.Run(s.name, func(b *testing.B) { do(s.name, newWorkload(b, s.shape)) })
	}
}

var sizes = []namedShape{{"small", small}, {"large", large}, {"many", many}, {"long", long}}

// BenchmarkPeers is the main table.
func BenchmarkPeers(b *testing.B) {
	each(b, append(sizes, namedShape{"trailing", trailing}), func(name string, w *workload) {
		if w.raceStaging(name); name == "small" || name == "large" {
			w.raceCommit(name)
		}
		if name == "small" {
			w.race("start-up alone, against the small patch", func() {}, append([]contender{{steps: []step{ours("--version")}}}, w.stagingPeers()...)...)
		}
	})
}

// BenchmarkInterfaces times the other ways in.
func BenchmarkInterfaces(b *testing.B) {
	each(b, sizes, func(name string, w *workload) {
		against := func(title string, check func(), s step, peer ...step) {
			w.race(name+", "+title, check, contender{steps: []step{s}}, contender{name: "git", steps: peer})
		}
		against("--check", w.checkUntouched, ours("apply", "--check", w.patch), git("apply", "--index", "--check", w.diff))
		write := func() { w.Git("apply", w.diff) }
		w.race(name+", diff", func() {}, contender{steps: []step{ours("diff", w.patch)}}, contender{name: "git diff", prepare: write, steps: []step{git("diff")}})

		// The last removed line goes stale, so that all the rest is placed first.
		for _, file := range []string{"change.patch", "change.diff"} {
			text := w.Read("../" + file)
			at := strings.LastIndex(text, "\n-") + 2
			w.Write(gittest.Files{"../stale-" + file: text[:at] + "stale" + text[at:]})
		}
		stale, staleDiff := ours("apply", "--atomic", w.Path("../stale-change.patch")), git("apply", "--index", w.Path("../stale-change.diff"))
		stale.fails, staleDiff.fails = true, true
		against("a failing patch", w.checkUntouched, stale, staleDiff)

		w.race(name+", apply_patch", w.checkWritten, append([]contender{{steps: []step{{args: []string{"apply_patch"}, stdin: w.patch}}}}, w.codex("Codex")...)...)
		w.race(name+", package gitfs", w.checkStaged, append([]contender{{steps: []step{{call: w.applyInProcess}}}}, w.stagingPeers()...)...)
		w.race(name+", undo", w.checkUntouched,
			contender{prepare: func() { w.run(ours("apply", w.patch)) }, steps: []step{ours("undo")}},
			contender{name: "git apply -R", prepare: func() { w.Git("apply", "--index", w.diff) }, steps: []step{git("apply", "--index", "-R", w.diff)}})

		dirty := func() {
			for path, content := range w.originals {
				w.Write(gittest.Files{path: "// my own edit\n" + content})
			}
		}
		w.race(name+", dirty files", w.checkStaged,
			contender{prepare: dirty, steps: []step{ours("apply", w.patch)}},
			contender{name: "git apply twice", prepare: dirty, steps: []step{git("apply", w.diff), git("apply", "--cached", w.diff)}})

		event := func(name string) step {
			w.Write(gittest.Files{"../" + name: gittest.CodexEvent(name, w.Dir, w.Read("../change.patch"))})
			return step{args: ours("hook", "codex").args, stdin: w.Path("../" + name)}
		}
		w.race(name+", the Codex hook's second event", w.checkStaged,
			contender{prepare: func() { w.run(event("PreToolUse")); write() }, steps: []step{event("PostToolUse")}},
			contender{name: "git update-index", prepare: write, steps: []step{w.updateIndex()}})
	})
}

func (w *workload) applyInProcess() {
	p := gittest.Parse(w, w.Read("../change.patch"))
	repo, err := gitfs.Open(w.Context(), w.Dir)
	gittest.Must(w, err)
	_, err = repo.Apply(w.Context(), p, gitfs.ApplyOptions{})
	gittest.Must(w, errors.Join(err, repo.Close()))
}

// BenchmarkRepositories times repositories in which git does part of the work.
func BenchmarkRepositories(b *testing.B) {
	each(b, sizes[:3], func(name string, w *workload) {
		w.Git("config", "include.path", "absent")
		w.raceStaging(name + ", an include")
		w.Git("config", "--unset", "include.path")
		w.Write(gittest.Files{".git/info/attributes": "* text=auto\n"})
		w.raceStaging(name + ", text=auto")
		hooks := []string{".git/hooks/pre-commit", ".git/hooks/commit-msg"}
		for _, hook := range hooks {
			gittest.Must(b, os.WriteFile(w.Path(hook), []byte("#!/bin/sh\n"), 0o755))
		}
		w.raceCommit(name + ", hooks")
		w.Shell("rm " + strings.Join(hooks, " ") + "; git config feature.manyFiles true; git update-index --index-version 4")
		w.raceStaging(name + ", feature.manyFiles")
	})
}

// BenchmarkHistory times the commands that read the record, after 1,000 applications.
func BenchmarkHistory(b *testing.B) {
	w := newWorkload(b, many)
	gittest.Install(b)
	w.reset()
	hunks := strings.Split(strings.TrimSuffix(w.Read("../change.patch"), "*** End Patch\n"), "*** Update File: ")[1:]
	for _, hunk := range hunks {
		w.Git("codex-patch", "apply", gittest.Envelope("*** Update File: "+hunk))
	}
	w.Shell("cp -a .git/codex-patch ../records")
	applied := func() {
		w.Shell("git apply --index ../change.diff && rm -r .git/codex-patch && cp -a ../records .git/codex-patch")
	}
	title := fmt.Sprintf("%d applications, ", len(hunks))
	w.race(title+"commit", w.checkCommitted,
		contender{prepare: applied, steps: []step{ours("commit", "-m", "Change")}},
		contender{name: "git commit", prepare: applied, steps: []step{git("commit", "-m", "Change")}},
		contender{name: "git commit -q", prepare: applied, steps: []step{git("commit", "-q", "-m", "Change")}})
	for _, command := range [][]string{{"undo"}, {"log"}, {"hook", "pre-commit"}} {
		w.race(title+strings.Join(command, " "), func() {}, contender{prepare: applied, steps: []step{ours(command...)}})
	}
}
