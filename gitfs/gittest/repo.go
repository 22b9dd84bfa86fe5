package gittest

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Files maps paths to contents.
type Files map[string]string

// Repo is a worktree on disk.
type Repo struct {
	// TB is the test that fails when a method does. It lets a Repo stand in for that test in Must and Equal.
	testing.TB
	// Dir is the top of the worktree. Its parent belongs to the test too, for files such as "../change.patch".
	Dir string
}

// Folder returns an empty folder that is no repository.
func Folder(t testing.TB) *Repo { return folderIn(t, t.TempDir()) }

func folderIn(t testing.TB, parent string) *Repo {
	// Git reports real paths, and on macOS the temporary folder is behind a link.
	parent, err := filepath.EvalSymlinks(parent)
	Must(t, err)
	r := &Repo{TB: t, Dir: filepath.Join(parent, "repo")}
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

// Run runs cmd, which must succeed, and returns its output.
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
	visit := func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == r.Dir {
			return err
		}
		// In a linked worktree or a submodule .git is a file, and SkipDir would skip its neighbours.
		if entry.Name() == ".git" {
			if entry.IsDir() {
				return filepath.SkipDir
			}
			return nil
		}
		name := filepath.ToSlash(path[len(r.Dir)+1:])
		tree[name] = r.describe(name, entry)
		return nil
	}
	Must(r, filepath.WalkDir(r.Dir, visit))
	return tree
}

// describe gives an entry's mode, followed by a file's content or a link's target.
func (r *Repo) describe(name string, entry fs.DirEntry) string {
	r.Helper()
	info, err := entry.Info()
	Must(r, err)
	mode := info.Mode().String() + " "
	switch {
	case entry.IsDir():
		return mode
	case entry.Type().IsRegular():
		return mode + r.Read(name)
	default:
		target, err := os.Readlink(r.Path(name))
		Must(r, err)
		return mode + target
	}
}

// State is Tree with the index, HEAD and what git status makes of them.
func (r *Repo) State() Files {
	r.Helper()
	state := r.Tree()
	state["(index)"] = r.Git("ls-files", "--stage", "-v")
	state["(status)"] = r.Git("--no-optional-locks", "status", "--porcelain=v2", "--branch")
	return state
}
