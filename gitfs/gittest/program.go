package gittest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

// coverDir is where each run of the program leaves its coverage counters, or empty outside make cover.
// It cannot come as GOCOVERDIR, which go test -cover points at a folder of its own.
var coverDir = os.Getenv("PROGRAM_COVERDIR")

var buildOnce = sync.OnceValue(build)

// Install builds the program as it is released, puts it on PATH under both its names, and returns that folder.
// Under make cover the program also counts the statements that it runs.
func Install(t testing.TB) string {
	t.Helper()
	Must(t, buildOnce())
	return home
}

func build() error {
	args := []string{"build", "BIN=" + home}
	if coverDir != "" {
		args = append(args, "BUILD_FLAGS=-cover")
	}
	if err := runWithOutputInError(UserCommand(Source(), "make", args...)); err != nil {
		return err
	}
	// Some tests run it as another user.
	if err := os.Chmod(home, 0o755); err != nil {
		return err
	}
	if coverDir == "" {
		return nil
	}
	// The first run also writes a large description of the program. One under a file size limit could not.
	return runWithOutputInError(exec.Command(filepath.Join(home, "git-codex-patch"), "--version"))
}

func runWithOutputInError(cmd *exec.Cmd) error {
	output, err := cmd.CombinedOutput()
	if err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	return nil
}
