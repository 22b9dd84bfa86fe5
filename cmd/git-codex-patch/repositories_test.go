package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"git-codex-patch/gitfs/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// repositoryShape is one kind of repository. Its scripts run in sh.
type repositoryShape struct {
	name  string
	init  string // flags for git init
	early string // before the first commit
	late  string // after it; may cd
	env   string // exported for both twins
	git   string // options for git itself
	flags string // for the commit by the tool
	byGit bool   // git's plumbing is expected to do some of the writing
	needs string // a command that must succeed, or the test is skipped
}

// cloneHere moves the repository aside, for a shape to clone it back under its old name.
const cloneHere = "mv ../repo ../origin; git -C ../origin config uploadpack.allowFilter true; cd ..; "

var repositoryShapes = []repositoryShape{
	{name: "plain"},
	{
		name:  "unborn branch",
		late:  "git checkout -q --orphan fresh; git rm -rq --cached src/other src.txt far",
		flags: "--whole-files",
	},
	{name: "detached HEAD", late: "git checkout -q --detach"},
	{
		name: "packed",
		late: "for i in 1 2 3; do seq 100 $i 900 >src/other; git commit -qam $i; done; git gc -q --aggressive",
	},
	{name: "linked worktree", late: "git worktree add -q ../linked; cd ../linked"},
	{name: "inside a submodule", late: "git init -q ../super; cd ../super; git submodule -q add ../repo sub; cd sub"},
	{
		name: "beside a submodule",
		late: "git clone -q . ../inner; git submodule -q add ../inner src/sub; git commit -qm sub",
	},
	{name: "alternates", late: cloneHere + "git clone -q --shared origin repo; cd repo"},
	{
		name: "shallow clone",
		late: "git commit -q --allow-empty -m two; " + cloneHere +
			"git clone -q --depth 1 file://$PWD/origin repo; cd repo",
	},
	{name: "partial clone", late: cloneHere + "git clone -q --filter=blob:none file://$PWD/origin repo; cd repo"},
	{name: "index v4", late: "git update-index --index-version 4"},
	{name: "split index", late: "git config core.splitIndex true; git update-index --split-index", byGit: true},
	{name: "sparse checkout", late: "git sparse-checkout set src gone lib new"},
	{name: "sparse index", late: "git sparse-checkout set --sparse-index src gone lib new", byGit: true},
	{name: "feature.manyFiles", early: "git config feature.manyFiles true", late: "git status >/dev/null"},
	{name: "untracked cache", late: "git config core.untrackedCache true; git status >/dev/null"},
	{name: "index.threads", early: "git config index.threads 3"},
	{
		name:  "file monitor",
		early: `printf '#!/bin/sh\nprintf "token\\0/\\0"' >../monitor; chmod +x ../monitor; git config core.fsmonitor $PWD/../monitor`,
		late:  "git status >/dev/null",
		byGit: true,
	},
	{
		name: "flagged entries",
		late: "git update-index --assume-unchanged src/other; git update-index --skip-worktree far/away; " +
			"echo i >intent; git add -N intent",
	},
	{
		name: "flagged entries, index v4",
		late: "git update-index --assume-unchanged src/other; echo i >intent; git add -N intent; " +
			"git update-index --index-version 4",
	},
	{
		name:  "flagged entries, written by git",
		late:  "git update-index --assume-unchanged src/other; echo i >intent; git add -N intent; git config core.fsync index",
		byGit: true,
	},
	{name: "SHA-256", init: "--object-format=sha256", byGit: true},
	{name: "reftable", init: "--ref-format=reftable", needs: "git init -h | grep ref-format"},
	{name: "shared", init: "--shared=group", byGit: true},
	{name: "autocrlf", early: "git config core.autocrlf true", late: "rm -r src; git checkout -q .", byGit: true},
	{
		name:  "autocrlf, CRLF committed",
		early: `awk '{printf "%s\r\n", $0}' src/edited >x; mv x src/edited`,
		late:  "git config core.autocrlf input",
		byGit: true,
	},
	{name: "text=auto", early: "echo '* text=auto' >.gitattributes"},
	{
		name:  "eol=crlf",
		early: "echo '* text eol=crlf' >.gitattributes",
		late:  "rm -r src; git checkout -q .",
		byGit: true,
	},
	{
		name:  "ident",
		early: "echo '* ident' >.gitattributes; echo '$Id$' >>src/edited",
		late:  "rm -r src; git checkout -q .",
		byGit: true,
	},
	{
		name: "clean filter",
		early: "echo '*/* filter=upper' >.gitattributes; echo 'tr a-z A-Z' >up.sh; " +
			"git config filter.upper.clean 'sh ./up.sh'",
		byGit: true,
	},
	{
		name: "global attributes",
		early: "echo '* filter=upper' >../attributes; git config core.attributesFile $PWD/../attributes; " +
			"git config filter.upper.clean 'tr a-z A-Z'",
		byGit: true,
	},
	{
		name:  "LFS",
		early: "git lfs install --local >/dev/null; echo '*/* filter=lfs -text' >.gitattributes",
		byGit: true,
		needs: "git lfs version",
	},
	{name: "core.fileMode=false", late: "git config core.fileMode false; chmod +x src/edited; chmod -x src/moved"},
	{name: "GIT_DIR", late: "mv .git ../elsewhere", env: "GIT_DIR=../elsewhere"},
	{name: "GIT_INDEX_FILE", late: "mv .git/index .git/other-index", env: "GIT_INDEX_FILE=.git/other-index"},
	{name: "git -c", git: "-c user.name=Inline", env: "GIT_LITERAL_PATHSPECS=1; unset GIT_AUTHOR_NAME"},
	{
		name: "included config",
		late: "printf '[core]\\nautocrlf=input\\n[i18n]\\ncommitEncoding=latin1\\n' >../included; " +
			"git config include.path $PWD/../included",
		byGit: true,
	},
}

// editByHand does with plain git what sameEdit does as a patch.
const editByHand = `
edit() { sed "s/^$2/$3/" "$1" >../edited; cat ../edited >"$1"; }
edit src/edited two 2
mkdir lib new; git mv src/moved lib/moved; edit lib/moved moved arrived
git mv src/renamed lib/renamed
git rm -qf gone/deleted
echo added >new/added
git add src/edited lib/moved new/added 2>/dev/null
`

var sameEdit = gittest.Envelope(
	gittest.Replace("src/edited", "two", "2"),
	gittest.Update("src/moved", "lib/moved", "-moved\n+arrived\n"),
	gittest.Update("src/renamed", "lib/renamed", ""),
	gittest.Delete("gone/deleted"),
	gittest.Add("new/added", "added\n"),
)

// twin is one of two equal repositories of some shape. Git changes one, and the tool the other.
type twin struct {
	repo  *gittest.Repo
	shape repositoryShape
	patch string // the file that holds sameEdit
}

func newTwin(t *testing.T, shape repositoryShape) twin {
	r := gittest.Folder(t)
	r.Write(gittest.Files{
		"src/edited":      "one\ntwo\nthree\n",
		"src/moved":       "moved\n1\n2\n3\n4\n5\n6\n7\n8\n",
		"src/renamed":     "renamed\n",
		"src/other":       "other\n",
		"src.txt":         "sorts before src/\n",
		"gone/deleted":    "deleted\n",
		"far/away":        "away\n",
		"../change.patch": sameEdit,
	})
	patch := r.Path("../change.patch")
	setUp := []string{
		"git init -q " + shape.init,
		"chmod +x src/moved",
		shape.early,
		"git add -A 2>/dev/null",
		"git commit -qm base",
		shape.late,
		"pwd",
	}
	r.Dir = strings.TrimSpace(r.Shell(strings.Join(setUp, "\n")))
	return twin{repo: r, shape: shape, patch: patch}
}

// sh runs a script in the shape's environment. In it, GIT stands for git with the shape's options.
func (w twin) sh(script string) string {
	w.repo.Helper()
	exports := "export PATCH=" + w.patch + " " + w.shape.env + "\n"
	return w.repo.Shell(exports + strings.ReplaceAll(script, "GIT ", "git "+w.shape.git+" "))
}

func (w twin) state() gittest.Files {
	state := w.repo.Tree()
	state["(git)"] = w.sh(`
		git ls-files --stage -v
		git write-tree
		git status --porcelain=v2 --branch
		git fsck --no-dangling --no-progress 2>&1`)
	return state
}

func TestSameAsGitInEveryRepository(t *testing.T) {
	gittest.Install(t)
	for _, shape := range repositoryShapes {
		t.Run(shape.name, func(t *testing.T) {
			t.Parallel()
			if shape.needs != "" && exec.Command("sh", "-c", shape.needs).Run() != nil {
				t.Skip("needs: " + shape.needs)
			}
			compareWithGit(t, shape)
		})
	}
}

var writesByGit = regexp.MustCompile(`git.* (update-index|hash-object|mktree|commit-tree)`)

// compareWithGit stages, commits and undoes the same edit by hand and by the tool.
func compareWithGit(t *testing.T, shape repositoryShape) {
	byHand := newTwin(t, shape)
	byTool := newTwin(t, shape)
	start := byTool.state()
	trace := t.TempDir() + "/trace"
	tool := func(args string) { byTool.sh("GIT_TRACE=" + trace + " GIT codex-patch " + args) }

	byHand.sh(editByHand)
	tool("apply $PATCH")
	byTool.sh("git diff-files --quiet -- src/edited lib/moved new/added") // true only with fresh stat data
	gittest.Same(t, "staged", byTool.state(), byHand.state())
	tool("undo")
	gittest.Same(t, "undone", byTool.state(), start)

	const (
		message = "-m 'A subject  ' -m 'A body, é.' -s --trailer 'Key=a, b'"
		history = "git cat-file commit HEAD; git reflog -1 --format=%gs"
	)
	byHand.sh("GIT commit -q " + message)
	tool("apply $PATCH " + message + " " + shape.flags)
	gittest.Equal(t, "the commit", byTool.sh(history), byHand.sh(history))
	gittest.Same(t, "committed", byTool.state(), byHand.state())

	started, err := os.ReadFile(trace)
	gittest.Must(t, err)
	gittest.Equal(t, "whether git did the writing", writesByGit.Match(started), shape.byGit)

	byTool.sh("git gc -q --prune=now")
	tool("undo")
	gittest.Same(t, "the commit undone", byTool.state(), start)
}
