package gittest

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// FoldingDisk returns an empty folder on a disk that ignores case and Unicode form.
// It skips the test where none can be had.
func FoldingDisk(t testing.TB) string {
	t.Helper()
	if runtime.GOOS == "darwin" {
		return t.TempDir()
	}
	if runtime.GOOS != "linux" {
		t.Skip("the folding disk needs FUSE")
	}
	// It is a process of its own: a Go program that starts children in a folder which it serves itself can deadlock.
	program := filepath.Join(t.TempDir(), "foldingfs")
	if output, err := UserCommand(Source(), "go", "build", "-o", program, "./gitfs/gittest/foldingfs").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	backing, mount := t.TempDir(), t.TempDir()
	var complaint strings.Builder
	server := exec.Command(program, backing, mount)
	server.Stderr = &complaint
	stdin, err := server.StdinPipe()
	Must(t, err)
	stdout, err := server.StdoutPipe()
	Must(t, err)
	Must(t, server.Start())
	if _, err := bufio.NewReader(stdout).ReadString('\n'); err != nil {
		_ = server.Wait()
		t.Skip("cannot mount a folding disk: ", &complaint)
	}
	t.Cleanup(func() {
		Must(t, stdin.Close())
		Must(t, server.Wait())
	})
	return mount
}

// FolderOn returns an empty folder on disk that is no repository.
func FolderOn(t testing.TB, disk string) *Repo {
	parent, err := os.MkdirTemp(disk, "")
	Must(t, err)
	parent, err = filepath.EvalSymlinks(parent)
	Must(t, err)
	r := &Repo{t, filepath.Join(parent, "repo")}
	Must(t, os.Mkdir(r.Dir, 0o755))
	return r
}
