//go:build linux

package stress

import (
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
	r := gittest.New(t, gittest.Files{".gitignore": "!*\n.env\n", "../p": gittest.Envelope(gittest.Replace("d/.env", "DEBUG=0", "DEBUG=1"))})
	r.Write(gittest.Files{"d/.env": "KEY=secret\nDEBUG=0\n"})
	start := r.State()
	r.Shell("strace -f -o /dev/null -P .env -e trace=renameat -e inject=renameat:signal=KILL git-codex-patch apply ../p || true")
	gittest.Equal(t, "the copies left", r.Shell("grep -rl DEBUG=1 d | wc -l"), "1\n")
	gittest.Equal(t, "what git add takes", r.Shell("git add -A; git status --short"), "")
	r.Run(tool(r, "undo"))
	gittest.Same(t, "undone", r.State(), start)
}

func TestTheRecordIsFlushedWhenItIsTheOnlyCopy(t *testing.T) {
	needStrace(t)
	edit, remove := gittest.Envelope(gittest.Replace("f", "1", "one")), gittest.Envelope(gittest.Delete("f"))
	const mine = "echo mine >>f"
	for name, c := range map[string]struct {
		setUp, run, patch string
		flushed           bool
	}{
		"a clean file":             {"", "apply ../p", edit, false},
		"a clean file, not staged": {"", "apply --no-stage ../p", remove, false},
		"an edited file":           {mine, "apply ../p", edit, true},
		"an untracked file":        {"git rm -q --cached f", "apply --no-stage ../p", remove, true},
		"a lossy filter":           {"echo 'f filter=a' >.gitattributes; git config filter.a.clean 'head -1'; " + mine + "; git add f", "apply ../p", remove, true},
		"an undo over later edits": {"git codex-patch apply ../p; " + mine, "undo --force", edit, true},
	} {
		r := gittest.New(t, gittest.Files{"f": "1\n2\n3\n", "../p": c.patch})
		r.Shell(c.setUp)
		trace := r.Shell("strace -f -y -o ../trace -e trace=fsync,renameat,unlinkat git-codex-patch " + c.run + " >/dev/null; cat ../trace")
		beforeTheFile, _, reached := strings.Cut(trace, `"f"`)
		gittest.Equal(t, "whether the trace shows the file changing", reached, true)
		flushes := regexp.MustCompile(`(?s)fsync\(\d+<[^>]*\.open>.*fsync\(\d+<[^>]*/records/0>`)
		gittest.Equal(t, "whether the record was flushed first for "+name, flushes.MatchString(beforeTheFile), c.flushed)
	}
}

// The hook hides the user's edits, and needs its index to bring them back.
func TestCtrlCLetsAHookCleanUp(t *testing.T) {
	gittest.Install(t)
	const restore = "sleep 0.8; git checkout -q -- . && git apply ../held"
	for name, c := range map[string]struct {
		onInterrupt string
		waitedFor   bool
	}{
		"by itself":                           {restore, true},
		"in a process that cannot be watched": {"(" + restore + ") 3>&- >/dev/null 2>&1 &", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const numbers = "1\n2\n3\n4\n5\n6\n7\n8\n9\n"
			r := gittest.New(t, gittest.Files{"f": numbers})
			r.Write(gittest.Files{"f": numbers + "mine\n", ".git/hooks/pre-commit": "#!/bin/sh\ngit diff >../held; git checkout -q -- .\n" +
				"trap 'trap \"\" INT; " + c.onInterrupt + "\nexit 1' INT\ntouch ../started; for _ in $(seq 600); do sleep 0.05; done"})
			r.Shell("chmod +x .git/hooks/pre-commit")
			cmd := tool(r, "apply", "--commit", gittest.Envelope(gittest.Replace("f", "1", "one")))
			gittest.Must(t, cmd.Start())
			waitUntil(t, func() bool { _, err := os.Stat(r.Path("../started")); return err == nil })
			gittest.Must(t, syscall.Kill(-cmd.Process.Pid, syscall.SIGINT))
			_ = cmd.Wait()
			gittest.Equal(t, "the exit status", cmd.ProcessState.ExitCode(), 130)
			restored := func() bool {
				content, _ := os.ReadFile(r.Path("f")) // it is missing for a moment
				return string(content) == "one"+numbers[1:]+"mine\n"
			}
			if !c.waitedFor {
				waitUntil(t, restored)
			}
			gittest.Equal(t, "whether the edits are back", restored(), true)
		})
	}
}

func waitUntil(t *testing.T, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !happened(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it never happened")
		}
	}
}
