package gitfs_test

import (
	"cmp"
	"os"
	"strings"
	"testing"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/patch"
)

const (
	// secondCommit has an author and a date that are not the user's.
	secondCommit = `echo g >g; git add g
		git commit -q --author 'Earlier <earlier@example.com>' --date '1600000000 -0330' -m Second -m '#1 is the body'
`
	// watchHooks makes each hook note its arguments, its input and what git has told it.
	watchHooks = `mkdir -p .git/hooks
		for hook in pre-commit prepare-commit-msg commit-msg post-commit post-rewrite; do
			echo 'echo "${0##*/} ${1##*/} $2 $3 $GIT_AUTHOR_NAME $GIT_AUTHOR_DATE $(test "$GIT_EDITOR" = : && echo unedited) $(cat)" >>../seen' >.git/hooks/$hook
			chmod +x .git/hooks/$hook
		done
`
	// The editor is a shell command. This one notes its turn among the hooks, and adds a word, a comment and blank lines.
	addsToSubject = `echo editor >>../seen; edit() { printf '\n# note\nEdited ' | cat - "$1" >../new; cp ../new "$1"; }; edit`
	commitFacts   = `git cat-file commit HEAD; git reflog --format=%gs; git notes list; git status --short; cat ../seen`
)

type options = gitfs.CommitOptions

// twinCommits has the options of a commit, and the flags with which git does the same.
var twinCommits = map[string]struct {
	setUp string
	opts  options
	flags string
}{
	"amend":                {secondCommit, options{Amend: true}, "--amend --no-edit"},
	"amend a root":         {"", options{Amend: true}, "--amend --no-edit"},
	"amend while detached": {secondCommit + "git checkout -q --detach", options{Amend: true}, "--amend --no-edit"},
	"amend a merge": {
		"git checkout -qb side;" + secondCommit + "git checkout -q main; git merge -q --no-ff side -m Merge",
		options{Amend: true}, "--amend --no-edit",
	},
	"amend with a message": {secondCommit, options{Amend: true, Message: "New"}, "--amend -m New"},
	"amend with an author": {
		secondCommit, options{Amend: true, Author: "Other <other@example.com>"}, "--amend --no-edit --author 'Other <other@example.com>'",
	},
	"amend with trailers": {
		secondCommit + "git commit -q --amend -s -m Signed",
		options{Amend: true, Signoff: true, Trailers: []string{"Key: value"}}, "--amend --no-edit -s --trailer 'Key: value'",
	},
	"amend unverified": {secondCommit, options{Amend: true, NoVerify: true}, "--amend --no-edit --no-verify"},
	"amend with notes": {
		secondCommit + "git notes add -m Noted; git config notes.rewriteRef refs/notes/commits", options{Amend: true}, "--amend --no-edit",
	},
	"amend with a configured hook": {
		secondCommit + "git config hook.own.event post-rewrite; git config hook.own.command 'cat >>../seen; :'",
		options{Amend: true}, "--amend --no-edit",
	},
	"amend in another encoding": {
		secondCommit + `git -c i18n.commitEncoding=ISO-8859-1 commit -q --amend -m "$(printf 'caf\351')"`,
		options{Amend: true}, "--amend --no-edit",
	},
	"amend and edit": {secondCommit, options{Amend: true, EditMessage: true}, "--amend"},
	"amend and edit an empty message": {
		"git commit -q --amend --allow-empty-message -m ''", options{Amend: true, EditMessage: true}, "--amend",
	},
	"edit":            {"", options{EditMessage: true, Message: "Subject"}, "-e -m Subject"},
	"edit a sign-off": {"", options{EditMessage: true, Message: "Subject", Signoff: true}, "-e -s -m Subject"},
	"edit with another comment character": {
		secondCommit + "git config core.commentChar ';'", options{Amend: true, EditMessage: true}, "--amend",
	},
	"edit with scissors": {secondCommit + "git config commit.cleanup scissors", options{Amend: true, EditMessage: true}, "--amend"},
}

func TestAmendAndEditAreGits(t *testing.T) {
	for name, test := range twinCommits {
		t.Run(name, func(t *testing.T) {
			prepared := func() *gittest.Repo {
				r := gittest.New(t, files{"f": "1\n"})
				r.Git("config", "core.editor", addsToSubject)
				r.Shell(test.setUp + "\n" + watchHooks)
				return r
			}
			twin := prepared()
			twin.Shell("echo 2 >f; git add f; git commit -q " + test.flags)

			r := prepared()
			start := r.State()
			_, err := applyHunks(t, open(r), gitfs.ApplyOptions{Commit: &test.opts}, gittest.Replace("f", "1", "2"))
			gittest.Must(t, err)
			gittest.Equal(t, "the commit", r.Shell(commitFacts), twin.Shell(commitFacts))

			_, err = open(r).Undo(t.Context(), gitfs.UndoOptions{})
			gittest.Must(t, err)
			gittest.Same(t, "undone", r.State(), start)
		})
	}
}

// Gits differ in this, so it has no twin.
func TestAutomaticCommentCharacterSparesTheMessage(t *testing.T) {
	r := gittest.New(t, files{"f": "1\n"})
	r.Shell(secondCommit + "git config core.commentChar auto; git config core.editor true")
	_, err := applyHunks(t, open(r), gitfs.ApplyOptions{Commit: &options{Amend: true, EditMessage: true}}, gittest.Add("n", "x\n"))
	gittest.Must(t, err)
	gittest.Equal(t, "the message", r.Git("log", "-1", "--format=%B"), "Second\n\n#1 is the body\n\n")
}

func TestAmendLeavesTheUsersStagedWorkOut(t *testing.T) {
	r := gittest.New(t, files{"f": "1\n"})
	r.Shell(secondCommit + "echo mine >>g; git add g")
	_, err := applyHunks(t, open(r), gitfs.ApplyOptions{Commit: &options{Amend: true}}, gittest.Replace("f", "1", "2"))
	gittest.Must(t, err)
	gittest.Equal(t, "the outcome", r.Shell("git show HEAD:f HEAD:g; git status --short"), "2\ng\nM  g\n")
}

func TestAmendOfOnlyTheMessageIsMade(t *testing.T) {
	r := gittest.New(t, files{".gitignore": "ignored\n"})
	r.Shell(secondCommit + watchHooks)
	const treeAndParent = "git rev-parse HEAD^{tree} HEAD^"
	before := r.Shell(treeAndParent)
	_, err := applyHunks(t, open(r), gitfs.ApplyOptions{Commit: &options{Amend: true, Message: "New"}}, gittest.Add("ignored", "x\n"))
	gittest.Must(t, err)
	gittest.Equal(t, "the commit", r.Shell(treeAndParent+"; git log -1 --format=%s"), before+"New\n")
}

func TestAmendThatWouldEmptyTheCommitIsNotMade(t *testing.T) {
	for setUp, path := range map[string]string{"": "f", secondCommit: "g"} {
		r := gittest.New(t, files{"f": "1\n"})
		r.Shell(setUp)
		head := r.Git("rev-parse", "HEAD")
		result, err := applyHunks(t, open(r), gitfs.ApplyOptions{Commit: &options{Amend: true}}, gittest.Delete(path))
		gittest.Must(t, err)
		gittest.Equal(t, "HEAD", r.Git("rev-parse", "HEAD"), head)
		gittest.Equal(t, "it says so", strings.Contains(strings.Join(result.Notes, " "), "not amended"), true)
	}
}

func TestImpossibleCommitIsRefusedBeforeAnythingChanges(t *testing.T) {
	t.Setenv("TERM", "dumb")
	for _, variable := range []string{"EDITOR", "VISUAL"} {
		t.Setenv(variable, "") // which restores it afterwards
		gittest.Must(t, os.Unsetenv(variable))
	}
	cases := map[string]struct {
		setUp string
		opts  options
		want  patch.Code
	}{
		"an unborn branch": {"git checkout -q --orphan new", options{Amend: true}, gitfs.CodeUncommittable},
		"split moves":      {"", options{Amend: true, SplitMoves: true}, gitfs.CodeUncommittable},
		"no editor":        {"", options{EditMessage: true}, gitfs.CodeMessage},
	}
	for name, test := range cases {
		r := gittest.New(t, files{"f": "1\n"})
		r.Shell(test.setUp)
		start := r.Tree()
		_, err := applyHunks(t, open(r), gitfs.ApplyOptions{Commit: &test.opts}, gittest.Add("n", "x\n"))
		gittest.Equal(t, name, firstCode(err), test.want)
		gittest.Same(t, name, r.Tree(), start)
	}
}

func TestEditorCanAbortTheCommit(t *testing.T) {
	for _, editor := range []string{"false", ": >", "echo '# a comment' >", "echo 'Signed-off-by: A <a@example.com>' >"} {
		r := gittest.New(t, files{"f": "1\n"})
		r.Git("config", "core.editor", editor)
		head := r.Git("rev-parse", "HEAD")
		_, err := applyHunks(t, open(r), gitfs.ApplyOptions{Commit: &options{EditMessage: true}}, gittest.Replace("f", "1", "2"))
		gittest.Equal(t, editor, firstCode(err), gitfs.CodeMessage)
		gittest.Equal(t, editor, r.Shell("git rev-parse HEAD; git status --short"), head+"M  f\n")
	}
}

func TestEditorGetsTheTerminalAndSeesTheWholeCommit(t *testing.T) {
	r := gittest.New(t, files{"f": "1\n"})
	r.Shell(secondCommit + "echo mine >mine; git add mine")
	r.Git("config", "core.editor", `git diff --cached --name-only >../shown; grep '^#	' >>../shown`)
	var lastStep string
	opts := gitfs.ApplyOptions{Commit: &options{Amend: true, EditMessage: true}}
	opts.Progress = func(step string) { lastStep = cmp.Or(step, "none") }
	_, err := applyHunks(t, open(r), opts, gittest.Delete("f"))
	gittest.Must(t, err)
	gittest.Equal(t, "what it saw", r.Read("../shown"), "f\n#\tdeleted:    f\n#\tnew file:   g\n")
	gittest.Equal(t, "the step on the terminal", lastStep, "none")
}
