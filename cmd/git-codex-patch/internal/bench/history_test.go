package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"git-codex-patch/gitfs/gittest"
)

// history is a way to make a workload's patch as 1,000 applications.
type history struct {
	name        string
	shape       shape
	perFile     int // applications
	commitEvery int // applications, but for the last so many; 0 is never
}

var histories = []history{
	{name: "one to a file", shape: many, perFile: 1},
	{name: "50 to a file", shape: shape{files: 20, lines: 930, edited: 20, chunks: 50}, perFile: 50},
	{name: "all but 5 committed", shape: many, perFile: 1, commitEvery: 5},
}

// BenchmarkHistory times the commands that read the record, after 1,000 applications.
func BenchmarkHistory(b *testing.B) {
	gittest.Install(b)
	b.Run("staged", func(b *testing.B) { newWorkload(b, many).raceStagedHistory() })
	for _, h := range histories {
		b.Run(h.name, func(b *testing.B) { newWorkload(b, h.shape).raceReview(h) })
	}
}

// patches splits the workload's patch into perFile for each file. They go round the files, and up each one.
func (w *workload) patches(perFile int) []string {
	var patches []string
	texts := map[string][]string{}
	for path, content := range w.originals {
		texts[path] = gittest.Lines(content)
	}
	for part := perFile - 1; part >= 0; part-- {
		for _, path := range w.paths {
			size := len(w.edits[path]) / perFile
			edits := w.edits[path][part*size : (part+1)*size]
			patches = append(patches, gittest.Envelope(gittest.Update(path, "", gittest.Chunks(texts[path], edits))))
			texts[path] = gittest.Lines(gittest.Edited(texts[path], edits))
		}
	}
	return patches
}

const (
	saveRecords    = "cp -a .git/codex-patch ../records"
	restoreRecords = "rm -r .git/codex-patch && cp -a ../records .git/codex-patch"
)

func (w *workload) raceStagedHistory() {
	w.reset()
	patches := w.patches(1)
	for _, patch := range patches {
		w.Git("codex-patch", "apply", patch)
	}
	w.Shell(saveRecords)
	applied := func() { w.Shell("git apply --index ../change.diff && " + restoreRecords) }
	title := fmt.Sprintf("%d applications, staged, ", len(patches))
	w.race(title+"commit", w.checkCommitted,
		contender{prepare: applied, steps: []step{ours("commit", "-m", "Change")}},
		contender{name: "git commit", prepare: applied, steps: []step{git("commit", "-m", "Change")}},
		contender{name: "git commit -q", prepare: applied, steps: []step{git("commit", "-q", "-m", "Change")}})
	for _, command := range [][]string{{"undo"}, {"log"}, {"hook", "pre-commit"}} {
		w.race(title+strings.Join(command, " "), checkNothing, contender{prepare: applied, steps: []step{ours(command...)}})
	}
}

// raceReview times looking at and committing an agent's work, which apply_patch leaves unstaged.
func (w *workload) raceReview(h history) {
	w.reset()
	patches := w.patches(h.perFile)
	w.applyAsAgent(patches, h.commitEvery)
	changedFiles := len(strings.Fields(w.Git("diff", "--name-only")))
	restore := w.keepAsStart()
	w.keepsPeers = true

	after := func(name string, steps ...step) contender {
		return contender{name: name, prepare: restore, steps: steps}
	}
	checkDiff := func() {
		gittest.Equal(w, "the files in the diff", strings.Count("\n"+w.Read("../output"), "\ndiff --git "), changedFiles)
	}
	title := fmt.Sprintf("%d applications, %s, ", len(patches), h.name)
	byGit := after("git status + git diff", git("status"), git("diff"))
	w.race(title+"status", checkNothing, after("", ours("status")), byGit)
	w.race(title+"show", checkDiff, after("", ours("show")), byGit)
	w.race(title+"status + show", checkDiff, after("", ours("status"), ours("show")), byGit)
	w.race(title+"commit", w.checkCommitted,
		after("", ours("commit", "-m", "Change")),
		after("git commit -a", git("commit", "-a", "-m", "Change")),
		after("git commit -a -q", git("commit", "-a", "-q", "-m", "Change")))
}

// applyAsAgent has the tool and git take turns at the commits, if there are any.
func (w *workload) applyAsAgent(patches []string, commitEvery int) {
	commits := []step{ours("commit", "-m", "Part"), git("commit", "-a", "-m", "Part")}
	for done, patch := range patches {
		if commitEvery > 0 && done > 0 && done%commitEvery == 0 {
			w.run(commits[done/commitEvery%len(commits)])
		}
		w.run(step{args: []string{"apply_patch", patch}})
	}
}

// keepAsStart makes the repository as it is now the one that reset goes back to, for commands that leave the worktree alone.
// The result puts back the records, and the index with its stat data.
func (w *workload) keepAsStart() (restore func()) {
	// Files of the same second as the index make git reread them, whoever runs.
	time.Sleep(time.Second)
	w.Git("status")
	w.Git("gc", "-q")
	w.base = strings.TrimSpace(w.Git("rev-parse", "HEAD"))
	w.packs = w.glob(".git/objects/pack/*")
	w.originals, w.paths = nil, nil
	w.Shell("cp .git/index ../index && " + saveRecords)
	return func() { w.Shell("cp ../index .git/index && " + restoreRecords) }
}
