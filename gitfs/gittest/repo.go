// Package gittest holds what the project's tests and benchmarks share: real
// repositories with a fixed identity and clock, and generators of patches.
// It is not part of the public API.
package gittest

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// Environment is what makes commit ids the same on every machine.
var Environment = []string{
	"GIT_CONFIG_NOSYSTEM=1", "LC_ALL=C", "TZ=UTC",
	"GIT_AUTHOR_NAME=Author", "GIT_AUTHOR_EMAIL=author@example.com", "GIT_AUTHOR_DATE=1700000000 +0130",
	"GIT_COMMITTER_NAME=Committer", "GIT_COMMITTER_EMAIL=committer@example.com", "GIT_COMMITTER_DATE=1700000100 -0800",
	"GIT_CONFIG_COUNT=4",
	"GIT_CONFIG_KEY_0=init.defaultBranch", "GIT_CONFIG_VALUE_0=main",
	"GIT_CONFIG_KEY_1=gc.auto", "GIT_CONFIG_VALUE_1=0",
	"GIT_CONFIG_KEY_2=maintenance.auto", "GIT_CONFIG_VALUE_2=false",
	"GIT_CONFIG_KEY_3=protocol.file.allow", "GIT_CONFIG_VALUE_3=always",
}

var (
	home            string
	userEnvironment = os.Environ()
)

// Main runs a package's tests cut off from the user's own git settings.
func Main(m *testing.M) {
	var err error
	if home, err = os.MkdirTemp("", "gittest-"); err != nil {
		panic(err)
	}
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_") || name == "XDG_CONFIG_HOME" || name == "NO_COLOR" {
			_ = os.Unsetenv(name)
		}
	}
	for _, variable := range append(Environment, "HOME="+home, "PATH="+home+string(os.PathListSeparator)+os.Getenv("PATH")) {
		name, value, _ := strings.Cut(variable, "=")
		_ = os.Setenv(name, value)
	}
	status := m.Run()
	_ = os.RemoveAll(home)
	os.Exit(status)
}

// Source is the top of this project.
func Source() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(file, "../../..")
}

// UserCommand runs a program in the environment that the tests were started in, where Go's caches are.
func UserCommand(dir, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = dir, slices.Clone(userEnvironment)
	return cmd
}

var build = sync.OnceValue(func() error {
	if output, err := UserCommand(Source(), "make", "build", "BIN="+home).CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	return os.Chmod(home, 0o755) // some tests run it as another user
})

// Install builds the program as it is released, puts it on PATH under both its names, and returns that folder.
func Install(t testing.TB) string {
	t.Helper()
	Must(t, build())
	return home
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Rounds is how often a seeded test repeats: quick times, or as often as the variable says.
func Rounds(variable string, quick int) int {
	if rounds, err := strconv.Atoi(os.Getenv(variable)); err == nil {
		return rounds
	}
	return quick
}

// Files maps paths to contents.
type Files map[string]string

// Repo is a worktree on disk.
type Repo struct {
	testing.TB
	Dir string
}

// Folder returns an empty folder that is no repository.
func Folder(t testing.TB) *Repo {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	Must(t, err)
	r := &Repo{t, filepath.Join(dir, "repo")}
	Must(t, os.Mkdir(r.Dir, 0o755))
	return r
}

// New returns a repository with files committed.
func New(t testing.TB, files Files, initFlags ...string) *Repo {
	r := Folder(t)
	r.Git(append([]string{"init", "-q"}, initFlags...)...)
	r.Write(files)
	r.CommitAll()
	return r
}

// CommitAll commits everything that is not ignored.
func (r *Repo) CommitAll() {
	r.Git("add", "-A")
	r.Git("commit", "-q", "--allow-empty", "-m", "base")
}

// Path joins name to the worktree.
func (r *Repo) Path(name string) string { return filepath.Join(r.Dir, name) }

// Command prepares a program to run in the worktree.
func (r *Repo) Command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = r.Dir
	return cmd
}

// Git runs git, which must succeed, and returns its output.
func (r *Repo) Git(args ...string) string {
	r.Helper()
	return r.Run(r.Command("git", args...))
}

// Shell runs a script, which must succeed, and returns its output.
func (r *Repo) Shell(script string) string {
	r.Helper()
	return r.Run(r.Command("sh", "-ec", script))
}

// Run runs cmd, which must succeed.
func (r *Repo) Run(cmd *exec.Cmd) string {
	r.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		r.Fatalf("%.300s: %v\n%s%s", strings.Join(cmd.Args, " "), err, output, &stderr)
	}
	return string(output)
}

// Write makes files and their folders.
func (r *Repo) Write(files Files) {
	r.Helper()
	for name, content := range files {
		Must(r, os.MkdirAll(filepath.Dir(r.Path(name)), 0o755))
		Must(r, os.WriteFile(r.Path(name), []byte(content), 0o644))
	}
}

// Read returns a file's content.
func (r *Repo) Read(name string) string {
	r.Helper()
	content, err := os.ReadFile(r.Path(name))
	Must(r, err)
	return string(content)
}

// Tree describes everything in the worktree but .git: folders, links, modes and bytes.
func (r *Repo) Tree() Files {
	r.Helper()
	tree := Files{}
	Must(r, filepath.WalkDir(r.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == r.Dir {
			return err
		}
		if entry.Name() == ".git" {
			if entry.IsDir() {
				return filepath.SkipDir
			}
			return nil
		}
		info, err := entry.Info()
		name, content := filepath.ToSlash(path[len(r.Dir)+1:]), ""
		if entry.Type().IsRegular() {
			content = r.Read(name)
		} else if !entry.IsDir() {
			content, err = os.Readlink(path)
		}
		tree[name] = info.Mode().String() + " " + content
		return err
	}))
	return tree
}

// State is Tree with the index, HEAD and what git status makes of them.
func (r *Repo) State() Files {
	r.Helper()
	state := r.Tree()
	state["(index)"] = r.Git("ls-files", "--stage", "-v")
	state["(status)"] = r.Git("--no-optional-locks", "status", "--porcelain=v2", "--branch")
	return state
}

// Same fails the test unless got equals want.
func Same(t testing.TB, what string, got, want Files) {
	t.Helper()
	all := maps.Clone(got)
	maps.Copy(all, want)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		g, inGot := got[name]
		if w, inWant := want[name]; g != w || inGot != inWant {
			t.Fatalf("%s: %s is\n%.2000q (present: %v), want\n%.2000q (present: %v)", what, name, g, inGot, w, inWant)
		}
	}
}

// Equal fails the test unless got equals want.
func Equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s is\n%#v, want\n%#v", what, got, want)
	}
}
