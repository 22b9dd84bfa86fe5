package hooks_test

import (
	"strings"
	"testing"

	"git-codex-patch/gitfs/gittest"
)

var shellCommands = map[string]struct {
	before    string // what the user has done beforehand
	command   string
	meanwhile string // what the user does while it runs
	recorded  string
}{
	"a redirection":          {command: "echo x >>f; echo n >n", recorded: "shell: update f, add n"},
	"a file that is named":   {command: "sh g 2>/dev/null; true", meanwhile: "echo mine >>g", recorded: "unsure: update g"},
	"both kinds":             {command: "sed -i s/1/one/ f", meanwhile: "echo mine >>g", recorded: "shell: update f; unsure: update g"},
	"the user's lines":       {before: "echo mine >>f", command: "rm f", recorded: "shell: delete f"},
	"the user's staged work": {before: "echo mine >>f; git add f", command: "echo x >f", recorded: "shell: update f"},
	"an untracked file":      {before: "mkdir u; echo mine >u/v", command: "rm -r u", recorded: "shell: delete u/v"},
	"a private file":         {before: "chmod 600 g", command: "rm g", recorded: "shell: delete g"},
	"an executable":          {before: "chmod +x g; git commit -qam x", command: "eval 'rm g'", recorded: "unsure: delete g"},
	"a link":                 {before: "ln -s g link", command: "ln -sf f link", recorded: "shell: update link"},
	"through a link":         {before: "ln -s d link", command: "echo x >>link/h", recorded: "shell: update d/h"},
	"a binary file":          {before: `printf '\0a' >b`, command: `printf '\0b' >b`, recorded: "shell: update b"},
	"a name that is no text": {before: `echo a >"$(printf 'x\377')"`, command: "eval 'rm x*'", recorded: "unsure: delete x\xff"},
	"a file becomes a folder": {
		command: "rm g; mkdir g; echo x >g/x", recorded: "shell: delete g, add g/x",
	},
	"a hidden change": {
		before: "git update-index --assume-unchanged g; echo mine >>g", command: "echo x >g", recorded: "shell: update g",
	},
	"an edit that keeps size and time": {
		before: "echo a >u; touch -d 2020-01-01 u", command: "eval 'echo b >u; touch -d 2020-01-01 u'", recorded: "unsure: update u",
	},
	"line endings that git converts": {
		before:  `git config core.autocrlf input; printf 'g\r\n' >g; git add g`,
		command: `eval "printf 'x\r\n' >>g"`, recorded: "unsure: update g",
	},
	"staging as it goes":  {command: "git mv g moved; git rm -q f", recorded: "shell: delete f, move g moved"},
	"a lost edit":         {before: "echo mine >>f", command: "git checkout -- f", recorded: "shell: update f"},
	"a move with an edit": {before: "echo mine >u", command: "mv u v && echo x >>v", recorded: "shell: move u v"},
	"a move of a folder":  {command: "mkdir e && mv d e", recorded: "shell: move d/h e/d/h"},
	"a move by a script":  {command: "eval 'mv g moved'", recorded: "unsure: move g moved"},
	"a move over a file":  {command: "mv g f", recorded: "shell: move g f"},
	"a temporary file":    {command: "sed s/1/one/ f >f.tmp && mv f.tmp f", recorded: "shell: update f"},
	"a copy":              {command: "cp -r d e; cp g copy", recorded: "shell: add copy, add e/h"},
	"a copy of a secret":  {before: "echo KEY >.env", command: "cp .env copy", recorded: "unsure: add copy"},
	"a secret that moves": {before: "echo KEY >.env", command: "mv .env moved", recorded: "shell: move .env moved"},
	"a lock file": {
		command:  `npm() { echo x >package.json; echo x >package-lock.json; echo x >other; }; npm install left-pad`,
		recorded: "shell: add package-lock.json, add package.json; unsure: add other",
	},
	"its own folder": {command: "cd d && rm h && cd .. && rmdir d", recorded: "shell: delete d/h"},
}

// Undoing all that is recorded must give back the worktree and the index as the command found them.
func TestShellCommands(t *testing.T) {
	for name, test := range shellCommands {
		t.Run(name, func(t *testing.T) {
			c := newConversation(t)
			c.Shell(test.before)
			start := c.State()
			gittest.Equal(t, "the message", c.runs(test.command, test.meanwhile).SystemMessage, "")
			gittest.Equal(t, "the record", c.recorded(), test.recorded)
			c.stop()
			c.Git("codex-patch", "undo", "--turn", "last", "--unsure")
			gittest.Same(t, "undone", c.State(), start)
		})
	}
}

func TestWhatIsNobodysEdit(t *testing.T) {
	for name, test := range map[string]struct{ before, command, recorded string }{
		"ignored files":         {command: "mkdir build; echo x >build/out; echo x >.env"},
		"a commit":              {command: "echo x >>f; git commit -qam x"},
		"a checkout":            {before: "git switch -qc side; echo x >>f; git commit -qam x", command: "git switch -q main"},
		"staging alone":         {before: "echo mine >>f; echo mine >u", command: "git add -A"},
		"times alone":           {before: "echo mine >u", command: "touch f u"},
		"a repository in it":    {command: "git init -q inner; echo x >inner/x"},
		"a file that was there": {"echo KEY >.env; sleep 0.05", "echo build/ >.gitignore", "shell: update .gitignore"},
		"an ignored folder":     {"mkdir build; echo x >build/x; sleep 0.05", "mv build seen", ""},
	} {
		t.Run(name, func(t *testing.T) {
			c := newConversation(t)
			c.Shell(test.before)
			gittest.Equal(t, "the message", c.runs(test.command, "").SystemMessage, "")
			gittest.Equal(t, "the record", c.recorded(), test.recorded)
		})
	}
}

func TestAFileOfTheUsersIsNotCommittedUnderANewName(t *testing.T) {
	c := newConversation(t)
	c.Shell("echo KEY >.env; echo private >notes")
	c.runs("mv .env config; mv notes d/ && echo more >>d/notes; echo agent >>g", "")
	contains(t, "the message", c.stop().SystemMessage, "d/notes")
	gittest.Equal(t, "what is staged", c.Git("diff", "--cached", "--name-only"), "g\n")
	gittest.Equal(t, "the commit", c.committed("--", ":!d/notes"), "+agent ")
}

func TestACopyOfTheAgentsOwnFileIsItsOwn(t *testing.T) {
	c := newConversation(t)
	c.patches(gittest.Add("n", "new\n"))
	c.runs("cp n copy", "")
	gittest.Equal(t, "the record", c.recorded(), "patch: add n; shell: add copy")
}

func TestAFormatterOwnsOnlyTheLinesOfApplications(t *testing.T) {
	const source = "package p\n\nimport (\n\t\"b\"\n)\n\nvar   old = 1\n"
	for name, test := range map[string]struct{ chunks, command, meanwhile, committed string }{
		"beside an old line": {
			chunks: " var   old = 1\n+var   agent  =  f( 1 )\n", command: "gofmt -w .",
			committed: "+var agent = f(1) ",
		},
		"beside the user's typing": {
			chunks: " var   old = 1\n+var   agent  =  2\n", command: "gofmt -w .", meanwhile: "echo 'var mine = 3' >>p.go",
			committed: "+var agent = 2 ",
		},
		"typed over": {
			chunks: " var   old = 1\n+var   key  =  placeholder\n", command: "gofmt -w .", meanwhile: "sed -i s/placeholder/secret/ p.go",
			committed: "+var   key  =  placeholder ",
		},
		"wrapped anew": {
			chunks: " var   old = 1\n+func f() { a(); if b { c() } }\n", command: "gofmt -w .",
			committed: "+ +func f() { +\ta() +\tif b { +\t\tc() +\t} +} ",
		},
		"sorted": {
			chunks: " \t\"b\"\n+\t\"a\"\n", command: "gofmt -w .",
			committed: "+\t\"a\" ",
		},
		"named as an operand": {
			chunks: " var   old = 1\n+var   agent  =  2\n", command: "gofmt -w p.go",
			committed: "-var   old = 1 +var old = 1 +var agent = 2 ",
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := newConversation(t)
			c.Write(gittest.Files{"p.go": source})
			c.CommitAll()
			c.patches(gittest.Update("p.go", "", test.chunks))
			c.runs(test.command, test.meanwhile)
			c.stop()
			gittest.Equal(t, "the commit", c.committed("--no-unsure"), test.committed)
			gittest.Equal(t, "whether it is sorted", strings.Contains(c.Git("show", "HEAD:p.go"), "\"b\"\n\t\"a\""), false)
		})
	}
}

func TestEachVersionOfAFileIsCopiedOnce(t *testing.T) {
	c := newConversation(t)
	c.Shell("echo one >u; cp u same")
	const copies = "ls -i .git/codex-patch/copies | grep -v list"
	c.runs("eval :", "")
	first := c.Shell(copies)
	gittest.Equal(t, "how many there are", strings.Count(first, "\n"), 1)
	c.runs("sed -i s/1/one/ f", "git checkout -q f")
	gittest.Equal(t, "the copies", c.Shell(copies), first)

	c.Shell("rm u same; touch -d '1 minute ago' .git/codex-patch/copies/*")
	c.runs("eval :", "")
	gittest.Equal(t, "what is left", c.Shell("cd .git/codex-patch; ls copies watched"), "copies:\nlist\n\nwatched:\n")
}

func TestAFileBeyondTheLimitIsToldOfAndNeverDeleted(t *testing.T) {
	c := newConversation(t)
	c.Shell("truncate -s 17M large; cp large tracked; git add tracked; git commit -qm large")
	answer := c.runs("echo x >>large; truncate -s 17M new; mv tracked moved; echo x >>g", "")
	contains(t, "the message", answer.SystemMessage, "in all: new, large")
	gittest.Equal(t, "the record", c.recorded(), "shell: update g, move tracked moved")
	c.Git("codex-patch", "undo")
	gittest.Equal(t, "the status", c.Git("status", "--short"), "?? large\n?? new\n")
}

func TestCommandsInOtherKindsOfRepository(t *testing.T) {
	for name, setup := range map[string]string{
		"no commit yet":   "rm -rf .git; git init -q; git add g",
		"no index yet":    "rm -rf .git; git init -q",
		"SHA-256":         "rm -rf .git; git init -q --object-format=sha256; git add -A; git commit -qm base",
		"a split index":   "git config core.splitIndex true; git update-index --split-index",
		"many files":      "git config feature.manyFiles true; git update-index --index-version 4; git status",
		"untracked, hide": "git config status.showUntrackedFiles no",
		"a filter":        "git config filter.r.clean rev; git config filter.r.smudge rev; echo 'g filter=r' >.gitattributes; echo abc >g; git add -A",
	} {
		t.Run(name, func(t *testing.T) {
			c := newConversation(t)
			c.Shell(setup)
			start := c.Tree()
			c.runs("eval 'echo x >>g; mkdir e; echo n >e/n'", "")
			gittest.Equal(t, "the record", c.recorded(), "unsure: add e/n, update g")
			c.Git("codex-patch", "undo", "--unsure")
			gittest.Same(t, "undone", c.Tree(), start)
		})
	}
}
