package main

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"git-codex-patch/gitfs/gittest"
)

// TestScripts runs the scripts in testdata/script. Each checks one situation, and they are grouped
// in a folder for each topic: -run TestScripts/undo/keeps_later_edits picks one. UPDATE=1 rewrites the golden files.
func TestScripts(t *testing.T) {
	gittest.Install(t)
	params := scriptParams()
	params.UpdateScripts = os.Getenv("UPDATE") != ""
	runTopics(t, "script", params)
}

// A script's working folder is named after it alone, and those of all topics share one WorkdirRoot.
func TestScriptsHaveDifferentNames(t *testing.T) {
	scripts, err := fs.Glob(os.DirFS(gittest.Source()), "testdata/script*/*/*.txtar")
	gittest.Must(t, err)
	byName := map[string]string{}
	for _, script := range scripts {
		name := filepath.Base(script)
		if other, taken := byName[name]; taken {
			t.Errorf("%s has the same name as %s", script, other)
		}
		byName[name] = script
	}
}

// TestScriptsOnAFoldingDisk runs the same scripts on a disk that ignores case and Unicode form,
// along with those that need such a disk.
func TestScriptsOnAFoldingDisk(t *testing.T) {
	gittest.Install(t)
	params := scriptParams()
	params.WorkdirRoot = gittest.FoldingDisk(t)
	runTopics(t, "script", params)
	runTopics(t, "script-folding", params)
}

// TestScriptsWithSeveralUsers runs the scripts about owners, groups and ACLs.
func TestScriptsWithSeveralUsers(t *testing.T) {
	_, err := exec.LookPath("setpriv")
	if err != nil || os.Geteuid() != 0 {
		t.Skip("only root, with setpriv, can be other users")
	}
	gittest.Install(t)
	params := scriptParams()
	params.WorkdirRoot = t.TempDir()
	// The other users must be able to reach their repositories.
	gittest.Must(t, os.Chmod(filepath.Dir(params.WorkdirRoot), 0o755))
	runTopics(t, "script-users", params)
}

// runTopics runs each subfolder of a folder in testdata as a subtest.
func runTopics(t *testing.T, folder string, params testscript.Params) {
	root := filepath.Join(gittest.Source(), "testdata", folder)
	topics, err := os.ReadDir(root)
	gittest.Must(t, err)
	for _, topic := range topics {
		if strings.HasSuffix(topic.Name(), ".txtar") {
			t.Errorf("%s is not run: it belongs in a topic's folder", topic.Name())
		}
		if !topic.IsDir() {
			continue
		}
		t.Run(topic.Name(), func(t *testing.T) {
			t.Parallel()
			topicParams := params
			topicParams.Dir = filepath.Join(root, topic.Name())
			testscript.Run(t, topicParams)
		})
	}
}

// scriptParams gives the scripts their starting point, and the commands below beside testscript's own.
func scriptParams() testscript.Params {
	return testscript.Params{
		Setup: setUpScript,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"tool":   toolCommand,
			"fails":  failsCommand,
			"git":    gitCommand,
			"sh":     shellCommand,
			"prints": printsCommand,
		},
	}
}

// firstCommit leaves out git's templates, since copying its sample hooks is slow on the folding disk.
const firstCommit = `
git init -q --template= repo
cd repo
mkdir .git/hooks .git/info
git add -A
git commit -q --allow-empty -m base
`

// setUpScript starts a script in $WORK/repo, where the archive's repo/ files are committed.
// The helpers in testdata/bin are on its PATH.
func setUpScript(env *testscript.Env) error {
	helpers := filepath.Join(gittest.Source(), "testdata", "bin")
	env.Vars = append(env.Vars, gittest.Environment...)
	env.Setenv("HOME", env.WorkDir)
	env.Setenv("PATH", env.Getenv("PATH")+string(os.PathListSeparator)+helpers)
	env.Cd = filepath.Join(env.WorkDir, "repo")

	shell := exec.Command("sh", "-ec", firstCommit)
	shell.Dir = env.WorkDir
	shell.Env = env.Vars
	return shell.Run()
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

// exitStatus runs a program, and ends the script only if it cannot be started.
func exitStatus(ts *testscript.TestScript, program string, args []string) int {
	err := ts.Exec(program, args...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	ts.Check(err)
	return 0
}

func expectOutcome(ts *testscript.TestScript, wantFailure bool, status int) {
	failed := status != 0
	if failed != wantFailure {
		ts.Fatalf("unexpected exit status %d", status)
	}
}
