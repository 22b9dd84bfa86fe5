//go:build unix

package stress

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"git-codex-patch/gitfs/gittest"
)

func TestClosedOutputPipe(t *testing.T) {
	r := manyFiles(t)
	reader, writer, err := os.Pipe()
	gittest.Must(t, err)
	gittest.Must(t, reader.Close())
	cmd := tool(r, "apply", "-m", "Piped", "../change.patch")
	cmd.Stdout, cmd.Stderr = writer, writer
	gittest.Must(t, cmd.Run())
	gittest.Equal(t, "the last commit", r.Git("log", "-1", "--format=%s"), "Piped\n")
	checkNoLeftovers(r)
}

func TestFileSizeLimit(t *testing.T) {
	gittest.Install(t)
	large := "first\n" + strings.Repeat("0123456789\n", 20000)
	r := gittest.New(t, gittest.Files{"small": "a\n", "large": large})
	patch := gittest.Envelope(gittest.Replace("small", "a", "b"), gittest.Replace("large", "first", "changed"))
	r.Write(gittest.Files{"../change.patch": patch})
	const limitedRun = "ulimit -f 16; git-codex-patch apply ../change.patch"
	start := r.State()
	stdout, stderr := failing(r, r.Command("sh", "-c", limitedRun))
	checkMentions(t, stderr, "undo record")
	gittest.Equal(t, "the delta", stdout, "")
	gittest.Same(t, "the repository", r.State(), start)
	checkNoLeftovers(r)

	// Outside a repository there is no record to meet the limit first.
	gittest.Must(t, os.RemoveAll(r.Path(".git")))
	stdout, _ = failing(r, r.Command("sh", "-c", limitedRun))
	gittest.Equal(t, "the delta", stdout, "M small (+1 -1)\n")
	gittest.Equal(t, "the large file", r.Read("large"), large)
	checkNoLeftovers(r)
}

func TestReadOnlyFolder(t *testing.T) {
	gittest.Install(t)
	r := gittest.New(t, gittest.Files{"a": "a\n", "locked/b": "b\n", "c": "c\n"})
	patch := gittest.Envelope(gittest.Replace("a", "a", "A"), gittest.Update("locked/b", "b", ""), gittest.Delete("c"))
	r.Write(gittest.Files{"../change.patch": patch})
	r.Shell("chmod 555 locked")
	t.Cleanup(func() { _ = os.Chmod(r.Path("locked"), 0o755) })
	start := r.Tree()

	stdout, stderr := failing(r, unprivileged(r, "apply", "--atomic", "../change.patch"))
	checkMentions(t, stderr, "rolled back")
	gittest.Equal(t, "the delta", stdout, "")
	gittest.Same(t, "rolled back", r.Tree(), start)

	stdout, _ = failing(r, unprivileged(r, "apply", "../change.patch"))
	gittest.Equal(t, "the delta", stdout, "M a (+1 -1)\nA b (+1 -0)\n")
	status := r.Git("-c", "safe.directory=*", "--git-dir=.git", "status", "--porcelain")
	gittest.Equal(t, "the status", status, "M  a\nA  b\n")
	r.Run(unprivileged(r, "undo"))
	gittest.Same(t, "undone", r.Tree(), start)
}

// unprivileged prepares a run that permissions can stop. Under root it hands the repository to nobody, and runs as that.
func unprivileged(r *gittest.Repo, args ...string) *exec.Cmd {
	cmd := tool(r, args...)
	if os.Geteuid() == 0 {
		const nobody = 65534
		testFolder := filepath.Dir(filepath.Dir(r.Dir))
		r.Shell(fmt.Sprintf("chown -R %d . && chmod 755 .. %s", nobody, testFolder))
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	return cmd
}
