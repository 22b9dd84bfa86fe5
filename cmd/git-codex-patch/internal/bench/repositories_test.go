package bench

import (
	"strings"
	"testing"

	"git-codex-patch/gitfs/gittest"
)

// variation is a way in which people have set up their repository.
type variation struct {
	name      string
	setUp     string // a script
	eachRound string // a script, for what a reset takes away
	commits   bool
	// isOfIndex is set if the index is laid out otherwise, so that the next git status is timed too.
	isOfIndex bool
}

const addHooks = `for hook in $hooks; do echo '#!/bin/sh' >.git/hooks/$hook; chmod +x .git/hooks/$hook; done`

var variations = []variation{
	{name: "default", isOfIndex: true},
	{name: "include", setUp: "git config include.path absent"},
	{name: "text=auto", setUp: "echo '* text=auto' >.git/info/attributes"},
	{name: "pre-commit+commit-msg", setUp: "hooks='pre-commit commit-msg'; " + addHooks, commits: true},
	{name: "prepare-commit-msg+commit-msg", setUp: "hooks='prepare-commit-msg commit-msg'; " + addHooks, commits: true},
	{
		name: "resolved-conflict",
		eachRound: `blob=$(git rev-parse :.gitignore); none=$(echo $blob | tr 1-9a-f 0)
			printf '0 %s\t.gitignore\n100644 %s 2\t.gitignore\n' $none $blob | git update-index --index-info; git add -f .gitignore`,
		isOfIndex: true,
	},
	{name: "index.threads", setUp: "git config index.threads true", isOfIndex: true},
	{
		name:      "feature.manyFiles",
		setUp:     "git config feature.manyFiles true; git update-index --index-version 4",
		eachRound: "git status",
		isOfIndex: true,
	},
}

// BenchmarkRepositories times repositories that do not have git's defaults.
func BenchmarkRepositories(b *testing.B) {
	for _, s := range []shape{small, large, many} {
		b.Run(s.name, func(b *testing.B) {
			w := newWorkload(b, s)
			w.Shell("mkdir ../defaults; cp -pR .git/config .git/index .git/info .git/hooks ../defaults")
			for _, v := range variations {
				b.Run(v.name, func(*testing.B) { w.raceVariation(s.name+", "+v.name, v) })
			}
		})
	}
}

func (w *workload) raceVariation(title string, v variation) {
	w.Shell("rm -r .git/info .git/hooks; cp -pR ../defaults/* .git\n" + v.setUp)
	w.eachRound = v.eachRound
	if v.commits {
		w.raceCommit(title)
		return
	}
	w.raceStaging(title)
	if v.isOfIndex && strings.HasPrefix(title, large.name) {
		w.raceNextStatus(title + ", the next git status")
	}
}

// raceNextStatus shows whether our index leaves git more to do than its own.
func (w *workload) raceNextStatus(title string) {
	status := []step{git("status")}
	w.race(title, w.checkStaged,
		contender{prepare: func() { w.run(ours("apply", w.patch)) }, steps: status},
		contender{name: "after git apply", prepare: func() { w.Git("apply", "--index", w.diff) }, steps: status})
}

// BenchmarkNewFormats needs git 2.45 or later on PATH.
func BenchmarkNewFormats(b *testing.B) {
	if !strings.Contains(gittest.Folder(b).Shell("git init -h 2>&1 || true"), "ref-format") {
		b.Skip("this git has no reftable")
	}
	s := large
	s.initFlags = []string{"--object-format=sha256", "--ref-format=reftable"}
	w := newWorkload(b, s)
	w.raceStaging("large, SHA-256 and reftable")
	w.raceCommit("large, SHA-256 and reftable")
}
