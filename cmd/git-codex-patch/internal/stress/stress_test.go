//go:build unix

// Package stress kills, starves and races the real program. The counts are small
// here; make stress raises them.
package stress

import (
	"fmt"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"git-codex-patch/gitfs/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// manyFiles is a repository with some of the user's work in it, and a patch of every kind of hunk.
func manyFiles(t *testing.T) *gittest.Repo {
	const fileCount, folderCount = 160, 7
	gittest.Install(t)
	files := gittest.Files{"mine": "committed\n"}
	var hunks []string
	for i := range fileCount {
		name := fmt.Sprintf("d%d/f%d", i%folderCount, i)
		files[name] = fmt.Sprintf("first %d\n%slast\n", i, strings.Repeat("filler\n", 300))
		chunk := fmt.Sprintf("-first %d\n+changed %d\n", i, i)
		kinds := []string{
			gittest.Update(name, "", chunk),
			gittest.Update(name, "", chunk),
			gittest.Update(name, "moved/"+name, chunk),
			gittest.Delete(name),
			gittest.Add("new/"+name, files[name]),
		}
		hunks = append(hunks, kinds[i%len(kinds)])
	}
	r := gittest.New(t, files)
	r.Write(gittest.Files{
		"mine":            "staged\n",
		"d0/f0":           files["d0/f0"] + "my edit\n",
		"../change.patch": gittest.Envelope(hunks...),
	})
	r.Git("add", "mine")
	return r
}

// tool prepares a run in a process group of its own, so that a signal can reach it and all its children.
func tool(r *gittest.Repo, args ...string) *exec.Cmd {
	cmd := r.Command("git-codex-patch", args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return cmd
}

// failing runs a command that must exit 1, and returns its standard output and error.
func failing(r *gittest.Repo, cmd *exec.Cmd) (stdout, stderr string) {
	r.Helper()
	var output, complaints strings.Builder
	cmd.Stdout = &output
	cmd.Stderr = &complaints
	_ = cmd.Run()
	gittest.Equal(r, "the exit status after "+complaints.String(), cmd.ProcessState.ExitCode(), 1)
	return output.String(), complaints.String()
}

func checkMentions(t *testing.T, stderr, want string) {
	t.Helper()
	if !strings.Contains(stderr, want) {
		t.Fatalf("no %q in:\n%s", want, stderr)
	}
}

func checkNoLeftovers(r *gittest.Repo) {
	r.Helper()
	const find = `find . -name '*.lock' -o -name '*.codex-patch-*' -o -name '*.tmp' -o -name 'tmp_codex*'`
	gittest.Equal(r, "the leftovers", r.Shell(find), "")
}
