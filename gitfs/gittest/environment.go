// Package gittest sets the stage for the project's tests and benchmarks: real repositories
// with a fixed identity and clock, patches to apply to them, and the built program.
// It is not part of the public API.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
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
	// home is the tests' HOME. It is also first on their PATH, and Install puts the program there.
	home string
	// userEnvironment is the environment before Main changed it.
	userEnvironment = os.Environ()
)

// Main runs a package's tests cut off from the user's own git settings.
func Main(m *testing.M) {
	var err error
	home, err = os.MkdirTemp("", "gittest-")
	if err != nil {
		panic(err)
	}
	isolateEnvironment()
	status := m.Run()
	_ = os.RemoveAll(home)
	os.Exit(status)
}

func isolateEnvironment() {
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, "GIT_") || name == "XDG_CONFIG_HOME" || name == "NO_COLOR" || name == "CODEX_HOME" {
			_ = os.Unsetenv(name)
		}
	}
	for _, variable := range Environment {
		name, value, _ := strings.Cut(variable, "=")
		_ = os.Setenv(name, value)
	}
	_ = os.Setenv("HOME", home)
	_ = os.Setenv("PATH", home+string(os.PathListSeparator)+os.Getenv("PATH"))
	if coverDir != "" {
		_ = os.Setenv("GOCOVERDIR", coverDir)
	}
}

// Source is the top of this project.
func Source() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// UserCommand runs a program in the environment that the tests were started in, where Go's caches are.
func UserCommand(dir, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	cmd.Env = slices.Clone(userEnvironment)
	return cmd
}

// Rounds is how often a seeded test repeats: quick times, or as often as the variable says.
func Rounds(variable string, quick int) int {
	rounds, err := strconv.Atoi(os.Getenv(variable))
	if err != nil {
		return quick
	}
	return rounds
}
