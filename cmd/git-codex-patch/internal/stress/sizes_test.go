//go:build linux

package stress

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/patch"
)

// capped runs the tool with less data memory than the files it is given.
func capped(args string) []string {
	return []string{"-c", "ulimit -d 200000; exec timeout 60 git-codex-patch " + args}
}

func sparseFile(r *gittest.Repo, name string, size int64) {
	r.Write(gittest.Files{name: "first\n"})
	gittest.Must(r, os.Truncate(r.Path(name), size))
}

func TestLimitsAreNamed(t *testing.T) {
	gittest.Install(t)
	r := gittest.New(t, nil)
	sparseFile(r, "huge", patch.MaxFileSize+1)
	sparseFile(r, "../huge.patch", patch.MaxPatchSize+1)
	gittest.Must(t, syscall.Mkfifo(r.Path("fifo"), 0o644))
	for args, want := range map[string]string{
		"../huge.patch": "256 MiB",
		"'" + gittest.Envelope(gittest.Replace("huge", "first", "x")) + "'": "1 GiB",
		"'" + gittest.Envelope(gittest.Replace("fifo", "first", "x")) + "'": "FIFO",
		"--force '" + gittest.Envelope(gittest.Add("fifo", "x\n")) + "'":    "FIFO",
		"'" + gittest.Envelope(gittest.Update("fifo", "moved", "")) + "'":   "FIFO",
	} {
		_, stderr := failing(r, r.Command("sh", capped("apply "+args)...))
		gittest.Equal(t, stderr, strings.Contains(stderr, want), true)
	}
	_, stderr := failing(r, r.Command("sh", "-c", "ulimit -d 500000; exec timeout 60 git-codex-patch apply /dev/zero"))
	gittest.Equal(t, stderr, strings.Contains(stderr, "256 MiB"), true)
}

func TestHugeFilesAreNotLoaded(t *testing.T) {
	gittest.Install(t)
	r := gittest.New(t, nil)
	const size = 250 << 20
	sparseFile(r, "huge", size)
	r.CommitAll()
	for _, hunk := range []string{gittest.Update("huge", "moved", ""), gittest.Delete("huge")} {
		r.Run(r.Command("sh", capped("apply --commit '"+gittest.Envelope(hunk)+"'")...))
		gittest.Equal(t, "the old name", r.Git("ls-files", "huge"), "")
		r.Run(r.Command("sh", capped("undo")...))
		gittest.Equal(t, "the status", r.Git("status", "--porcelain"), "")
	}
}
