package main

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"git-codex-patch/gitfs/gittest"
)

// TestScripts runs the scenarios in testdata/script. Each starts in $WORK/repo,
// where the archive's repo/ files are committed. UPDATE=1 rewrites the golden files.
func TestScripts(t *testing.T) {
	gittest.Install(t)
	testscript.Run(t, testscript.Params{
		Dir:           gittest.Source() + "/testdata/script",
		UpdateScripts: os.Getenv("UPDATE") != "",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(append(env.Vars, gittest.Environment...), "HOME="+env.WorkDir, "SOURCE="+gittest.Source())
			env.Cd = env.WorkDir + "/repo"
			setUp := exec.Command("sh", "-ec", "git init -q repo; cd repo; git add -A; git commit -q --allow-empty -m base")
			setUp.Dir, setUp.Env = env.WorkDir, env.Vars
			return setUp.Run()
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// tool ARGS must succeed; fails N ARGS must exit with status N.
			"tool":  func(ts *testscript.TestScript, _ bool, args []string) { runTool(ts, "0", args) },
			"fails": func(ts *testscript.TestScript, _ bool, args []string) { runTool(ts, args[0], args[1:]) },
			"git":   func(ts *testscript.TestScript, _ bool, args []string) { ts.Check(ts.Exec("git", args...)) },
			"sh":    func(ts *testscript.TestScript, _ bool, args []string) { ts.Check(ts.Exec("sh", "-ec", args[0])) },
			// prints COMMAND LINES compares a shell command's output with LINES, which are joined by |.
			"prints": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(ts.Exec("sh", "-ec", args[0]))
				if got := strings.ReplaceAll(strings.TrimSuffix(ts.ReadFile("stdout"), "\n"), "\n", "|"); got != args[1] {
					ts.Fatalf("got %q, want %q", got, args[1])
				}
			},
		},
	})
}

func runTool(ts *testscript.TestScript, want string, args []string) {
	status := 0
	var exit *exec.ExitError
	if err := ts.Exec("git", append([]string{"codex-patch"}, args...)...); errors.As(err, &exit) {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != want {
		ts.Fatalf("exit status %d, want %s", status, want)
	}
}
