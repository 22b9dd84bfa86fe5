//go:build linux

package stress

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"git-codex-patch/gitfs/gittest"
)

func needStrace(t *testing.T) {
	if exec.Command("strace", "-o", os.DevNull, "true").Run() != nil {
		t.Skip("needs strace")
	}
	gittest.Install(t)
}

func TestAKillLeavesNothingForGitAdd(t *testing.T) {
	needStrace(t)
	// The rules let through any name that they do not know.
	r := gittest.New(t, gittest.Files{
		".gitignore": "!*\n.env\n",
		"../p":       gittest.Envelope(gittest.Replace("d/.env", "DEBUG=0", "DEBUG=1")),
	})
	r.Write(gittest.Files{"d/.env": "KEY=secret\nDEBUG=0\n"})
	start := r.State()
	const killBeforeRename = "strace -f -o /dev/null -P .env -e trace=renameat -e inject=renameat:signal=KILL"
	r.Shell(killBeforeRename + " git-codex-patch apply ../p || true")
	gittest.Equal(t, "the copies left", r.Shell("grep -rl DEBUG=1 d | wc -l"), "1\n")
	gittest.Equal(t, "what git add takes", r.Shell("git add -A; git status --short"), "")
	r.Run(tool(r, "undo"))
	gittest.Same(t, "undone", r.State(), start)
}

func TestTheRecordIsFlushedWhenItIsTheOnlyCopy(t *testing.T) {
	needStrace(t)
	const (
		mine        = "echo mine >>f"
		lossyFilter = "echo 'f filter=a' >.gitattributes; git config filter.a.clean 'head -1'"
		strace      = "strace -f -y -o ../trace -e trace=fsync,renameat,unlinkat"
	)
	edit := gittest.Envelope(gittest.Replace("f", "1", "one"))
	remove := gittest.Envelope(gittest.Delete("f"))
	flushesRecordThenFolder := regexp.MustCompile(`(?s)fsync\(\d+<[^>]*\.open>.*fsync\(\d+<[^>]*/records/0>`)
	for name, test := range map[string]struct {
		setUp, run, patch string
		flushed           bool
	}{
		"a clean file":             {"", "apply ../p", edit, false},
		"a clean file, not staged": {"", "apply --no-stage ../p", remove, false},
		"an edited file":           {mine, "apply ../p", edit, true},
		"an untracked file":        {"git rm -q --cached f", "apply --no-stage ../p", remove, true},
		"a lossy filter":           {lossyFilter + "; " + mine + "; git add f", "apply ../p", remove, true},
		"an undo over later edits": {"git codex-patch apply ../p; " + mine, "undo --force", edit, true},
	} {
		r := gittest.New(t, gittest.Files{"f": "1\n2\n3\n", "../p": test.patch})
		r.Shell(test.setUp)
		r.Shell(strace + " git-codex-patch " + test.run)
		beforeTheFile, _, reached := strings.Cut(r.Read("../trace"), `"f"`)
		gittest.Equal(t, "whether the trace shows the file changing", reached, true)
		flushed := flushesRecordThenFolder.MatchString(beforeTheFile)
		gittest.Equal(t, "whether the record was flushed first for "+name, flushed, test.flushed)
	}
}

// hidingHook hides the user's edits and then waits. It is a format for what it does on Ctrl-C.
const hidingHook = `#!/bin/sh
git diff >../held; git checkout -q -- .
trap 'trap "" INT; %s
exit 1' INT
touch ../started; for _ in $(seq 600); do sleep 0.05; done`

// The hook needs its index to bring the user's edits back, so the index must outlive the interrupt.
func TestCtrlCLetsAHookCleanUp(t *testing.T) {
	gittest.Install(t)
	const (
		restore    = "sleep 0.8; git checkout -q -- . && git apply ../held"
		otherLines = "2\n3\n4\n5\n6\n7\n8\n9\n"
	)
	for name, test := range map[string]struct {
		onInterrupt string
		waitedFor   bool
	}{
		"by itself":                           {restore, true},
		"in a process that cannot be watched": {"(" + restore + ") 3>&- >/dev/null 2>&1 &", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := gittest.New(t, gittest.Files{"f": "1\n" + otherLines})
			r.Write(gittest.Files{
				"f":                     "1\n" + otherLines + "mine\n",
				".git/hooks/pre-commit": fmt.Sprintf(hidingHook, test.onInterrupt),
			})
			r.Shell("chmod +x .git/hooks/pre-commit")
			gittest.Equal(t, "the exit status", interruptTheHook(r), 130)
			restored := func() bool {
				content, _ := os.ReadFile(r.Path("f")) // it is missing for a moment
				return string(content) == "one\n"+otherLines+"mine\n"
			}
			if !test.waitedFor {
				waitUntil(t, restored)
			}
			gittest.Equal(t, "whether the edits are back", restored(), true)
		})
	}
}

// interruptTheHook starts a commit, presses Ctrl-C once hidingHook is waiting, and returns the exit status.
func interruptTheHook(r *gittest.Repo) int {
	cmd := tool(r, "apply", "--commit", gittest.Envelope(gittest.Replace("f", "1", "one")))
	gittest.Must(r, cmd.Start())
	waitUntil(r, func() bool {
		_, err := os.Stat(r.Path("../started"))
		return err == nil
	})
	gittest.Must(r, syscall.Kill(-cmd.Process.Pid, syscall.SIGINT))
	_ = cmd.Wait() // the status is returned
	return cmd.ProcessState.ExitCode()
}

func waitUntil(t testing.TB, happened func() bool) {
	t.Helper()
	deadline := time.Now().Add(20 * time.Second)
	for !happened() {
		if time.Now().After(deadline) {
			t.Fatal("it never happened")
		}
		time.Sleep(10 * time.Millisecond)
	}
}
