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
	mount := t.TempDir()
	serveFoldingDisk(t, mount)
	return mount
}

// serveFoldingDisk mounts the disk until the test ends. The server is a process of its own:
// a Go program that starts children in a folder which it serves itself can deadlock.
func serveFoldingDisk(t testing.TB, mount string) {
	t.Helper()
	program := filepath.Join(t.TempDir(), "foldingfs")
	Must(t, runWithOutputInError(UserCommand(Source(), "go", "build", "-o", program, "./gitfs/gittest/foldingfs")))

	backing := t.TempDir()
	server := exec.Command(program, backing, mount)
	var complaint strings.Builder
	server.Stderr = &complaint
	stdin, err := server.StdinPipe()
	Must(t, err)
	stdout, err := server.StdoutPipe()
	Must(t, err)
	Must(t, server.Start())

	// It prints a line when the disk is ready, and unmounts it when its input ends.
	if _, err := bufio.NewReader(stdout).ReadString('\n'); err != nil {
		_ = server.Wait()
		t.Skip("cannot mount a folding disk: ", &complaint)
	}
	t.Cleanup(func() {
		Must(t, stdin.Close())
		Must(t, server.Wait())
	})
}

// FolderOn returns an empty folder on disk that is no repository.
func FolderOn(t testing.TB, disk string) *Repo {
	parent, err := os.MkdirTemp(disk, "")
	Must(t, err)
	return folderIn(t, parent)
}
