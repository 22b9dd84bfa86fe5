package setup

import (
	"os"
	"strings"
	"testing"

	"git-codex-patch/gitfs/gittest"
)

// situation is a script run in a new repository, which may end in another folder, and an environment.
type situation struct {
	name, script string
	env          []string // {} stands for the folder above the repository
}

var ordinarySituations = []situation{
	{name: "at the top"},
	{name: "in a subfolder", script: "mkdir -p a/b; cd a/b"},
	{name: "through a link", script: "mkdir a; ln -s repo/a ../link; cd ../link"},
	{name: "detached", script: "git checkout -q --detach"},
	{name: "no index or hooks", script: "rm -r .git/index .git/hooks"},
	{name: "linked worktree", script: "git worktree add -q ../linked; cd ../linked"},
	{name: "nested repository", script: "git init -q inner; cd inner"},
	{name: "no repository", script: "cd .."},
	{name: "hooks moved", script: "mkdir -p .husky sub; git config core.hooksPath .husky/_; cd sub"},
	{name: "hooks outside", script: "git config core.hooksPath $(dirname $PWD)/hooks"},
	{name: "a hook's index", script: "mkdir sub; cd sub", env: []string{"GIT_INDEX_FILE=.git/other"}},
	{
		name: "every scope",
		script: `cd ..; mkdir git
			for f in system git/config .gitconfig repo/.git/config; do
				printf '[a]\nlast=%s\n[b "%s"]\nk\n' $f $f >>$f
			done
			cd repo`,
		env: []string{
			"GIT_CONFIG_NOSYSTEM", "GIT_CONFIG_SYSTEM={}/system", "HOME={}", "XDG_CONFIG_HOME={}",
			"GIT_CONFIG_KEY_0=Mixed.Sub.Section.Key",
		},
	},
	{
		name:   "global files in order",
		script: "cd ..; mkdir -p .config/git; echo '[a]\nb=1\nc=1' >.config/git/config; echo '[a]\nb=2' >.gitconfig",
		env:    []string{"HOME={}"},
	},
	{
		name:   "global file replaced",
		script: "echo '[a]\nb' >../.gitconfig",
		env:    []string{"HOME={}", "GIT_CONFIG_GLOBAL=/dev/null"},
	},
}

var situationsForGit = []situation{
	{name: "inside the git directory", script: "cd .git/refs"},
	{name: "bare", script: "git config core.bare true"},
	{name: "bare inside a worktree", script: "git init -q --bare bare; cd bare"},
	{name: "an empty .git", script: "mkdir -p sub/.git; cd sub"},
	{name: "a damaged HEAD", script: "echo nonsense >.git/HEAD"},
	{name: "a link for .git", script: "mv .git ../elsewhere; ln -s ../elsewhere .git"},
	{name: "a link for the index", script: "mv .git/index ../index; ln -s ../../index .git/index"},
	{name: "a link for the objects", script: "mv .git/objects ..; ln -s ../../objects .git/objects"},
	{name: "a link for the hooks", script: "mv .git/hooks ..; ln -s ../../hooks .git/hooks"},
	{name: "separate git directory", script: "git init -q --separate-git-dir ../elsewhere"},
	{name: "worktree elsewhere", script: "git config core.worktree ../.."},
	{name: "worktree configuration", script: "git config extensions.worktreeConfig true"},
	{name: "a newer format", script: "git config core.repositoryFormatVersion 2"},
	{name: "include", script: "git config include.path other"},
	{name: "conditional include", script: "git config includeIf.onbranch:main.path other"},
	{name: "hooks at home", script: "git config core.hooksPath '~/hooks'"},
	{name: "bad syntax", script: "echo '[core' >>.git/config"},
	{name: "GIT_DIR", env: []string{"GIT_DIR=.git"}},
	{name: "a ceiling", env: []string{"GIT_CEILING_DIRECTORIES={}"}},
	{name: "git -c", env: []string{"GIT_CONFIG_PARAMETERS='a.b'='c'"}},
	{name: "a missing value", env: []string{"GIT_CONFIG_VALUE_0"}},
}

// enter sets the situation up, and returns the folder that it ends in.
func (s situation) enter(t *testing.T) (dir string) {
	r := gittest.New(t, gittest.Files{"file": "text\n"})
	dir = strings.TrimSpace(r.Shell(s.script + "\npwd"))
	setVariables(t, r.Path(".."), s.env)
	return dir
}

// setVariables unsets those that have no equals sign.
func setVariables(t *testing.T, folder string, variables []string) {
	for _, variable := range variables {
		name, value, set := strings.Cut(variable, "=")
		t.Setenv(name, strings.ReplaceAll(value, "{}", folder)) // which also restores it after the test
		if !set {
			gittest.Must(t, os.Unsetenv(name))
		}
	}
}

func TestOrdinaryRepositoriesAreReadAsGitReadsThem(t *testing.T) {
	for _, test := range ordinarySituations {
		t.Run(test.name, func(t *testing.T) {
			dir := test.enter(t)
			location, config, ok := readOrdinary(dir)
			gittest.Equal(t, "read without git", ok, true)
			wantLocation, wantConfig, err := askGit(t.Context(), dir)
			gittest.Must(t, err)
			gittest.Equal(t, "the location", location, wantLocation)
			gittest.Same(t, "the settings", gittest.Files(config), gittest.Files(wantConfig))
		})
	}
}

func TestEverythingElseIsLeftToGit(t *testing.T) {
	for _, test := range situationsForGit {
		t.Run(test.name, func(t *testing.T) {
			_, _, ok := readOrdinary(test.enter(t))
			gittest.Equal(t, "read without git", ok, false)
		})
	}
}

func TestAnotherUsersRepositoryIsRefused(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can give files away")
	}
	for _, given := range []string{".", ".git"} {
		_, _, err := Find(t.Context(), situation{script: "chown 12345 " + given}.enter(t))
		if err == nil || !strings.Contains(err.Error(), "safe.directory") {
			t.Fatalf("with %s given away, the error is %v", given, err)
		}
	}
}

func TestTheSystemFileIsGits(t *testing.T) {
	dir := situation{env: []string{"GIT_CONFIG_NOSYSTEM"}}.enter(t)
	_, config, ok := readOrdinary(dir)
	if !ok {
		t.Skip("this git is not the system's")
	}
	_, want, err := askGit(t.Context(), dir)
	gittest.Must(t, err)
	gittest.Same(t, "the settings", gittest.Files(config), gittest.Files(want))
}
