package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"git-codex-patch/gitfs/gittest"
)

// TestScripts runs the scenarios in testdata/script. UPDATE=1 rewrites the golden files.
func TestScripts(t *testing.T) {
	gittest.Install(t)
	params := scriptParams("script")
	params.UpdateScripts = os.Getenv("UPDATE") != ""
	testscript.Run(t, params)
}

// TestScriptsOnAFoldingDisk runs the same scenarios, and those that need one, on a disk that ignores case and Unicode form.
func TestScriptsOnAFoldingDisk(t *testing.T) {
	gittest.Install(t)
	disk := gittest.FoldingDisk(t)
	for _, folder := range []string{"script", "script-folding"} {
		params := scriptParams(folder)
		params.WorkdirRoot = disk
		testscript.Run(t, params)
	}
}

// TestScriptsWithSeveralUsers runs the scenarios about owners, groups and ACLs.
func TestScriptsWithSeveralUsers(t *testing.T) {
	if _, err := exec.LookPath("setpriv"); err != nil || os.Geteuid() != 0 {
		t.Skip("only root, with setpriv, can be other users")
	}
	gittest.Install(t)
	params := scriptParams("script-users")
	params.WorkdirRoot = t.TempDir()
	gittest.Must(t, os.Chmod(filepath.Dir(params.WorkdirRoot), 0o755))
	testscript.Run(t, params)
}

// scriptParams runs the scripts in a folder of testdata. Each starts in
// $WORK/repo, where the archive's repo/ files are committed.
func scriptParams(folder string) testscript.Params {
	return testscript.Params{
		Dir: gittest.Source() + "/testdata/" + folder,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(append(env.Vars, gittest.Environment...), "HOME="+env.WorkDir, "SOURCE="+gittest.Source())
			env.Cd = env.WorkDir + "/repo"
			env.Setenv("PATH", env.Getenv("PATH")+string(os.PathListSeparator)+gittest.Source()+"/testdata/bin")
			setUp := exec.Command("sh", "-ec", "git init -q repo; cd repo; git add -A; git commit -q --allow-empty -m base")
			setUp.Dir, setUp.Env = env.WorkDir, env.Vars
			return setUp.Run()
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"tool": toolCommand, "fails": failsCommand, "git": gitCommand, "sh": shellCommand, "prints": printsCommand,
		},
	}
}

// tool ARGS runs git codex-patch, which must succeed.
func toolCommand(ts *testscript.TestScript, negated bool, args []string) {
	failsCommand(ts, negated, append([]string{"0"}, args...))
}

// fails N ARGS runs git codex-patch, which must exit with status N.
func failsCommand(ts *testscript.TestScript, negated bool, args []string) {
	if negated {
		ts.Fatalf("name the exit status with 'fails N' instead of negating")
	}
	status := exitStatus(ts, "git", append([]string{"codex-patch"}, args[1:]...))
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// [!] git ARGS must succeed, or fail.
func gitCommand(ts *testscript.TestScript, negated bool, args []string) {
	expectOutcome(ts, negated, exitStatus(ts, "git", args))
}

// [!] sh SCRIPT must succeed, or fail.
func shellCommand(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) != 1 {
		ts.Fatalf("usage: sh SCRIPT")
	}
	expectOutcome(ts, negated, exitStatus(ts, "sh", []string{"-ec", args[0]}))
}

// prints SCRIPT LINES compares a script's output with LINES, which are joined by |.
func printsCommand(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: prints SCRIPT LINES")
	}
	shellCommand(ts, false, args[:1])
	got := strings.ReplaceAll(strings.TrimSuffix(ts.ReadFile("stdout"), "\n"), "\n", "|")
	if got != args[1] {
		ts.Fatalf("got %q, want %q", got, args[1])
	}
}

func exitStatus(ts *testscript.TestScript, program string, args []string) int {
	err := ts.Exec(program, args...)
	var exit *exec.ExitError
	if errors.As(err, &exit) {
		return exit.ExitCode()
	}
	ts.Check(err)
	return 0
}

func expectOutcome(ts *testscript.TestScript, wantFailure bool, status int) {
	if failed := status != 0; failed != wantFailure {
		ts.Fatalf("unexpected exit status %d", status)
	}
}
