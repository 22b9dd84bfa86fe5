//go:build linux

package stress

import (
	"encoding/json"
	"fmt"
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

func TestShortLinesTakeMemoryInProportion(t *testing.T) {
	gittest.Install(t)
	const lines = 1 << 19
	r := gittest.New(t, gittest.Files{
		"f":           "1\n",
		"../context":  gittest.Envelope(gittest.Update("f", "", strings.Repeat("\n", lines)+"+x\n")),
		"../added":    gittest.Envelope(gittest.Add("n", strings.Repeat("\n", 8*lines))),
		"../json":     "[" + strings.Repeat("1,", 8*lines) + "1]",
		"../too-many": gittest.Envelope(gittest.Update("f", "", strings.Repeat("\n", 32*lines))),
	})
	r.Run(r.Command("sh", capped("diff ../added >/dev/null")...))
	for name, want := range map[string]string{"context": "not in the file", "json": "not a patch", "too-many": "limit"} {
		_, stderr := failing(r, r.Command("sh", capped("apply ../"+name)...))
		gittest.Equal(t, stderr, strings.Contains(stderr, want), true)
	}
}

// TestFullDisk leaves a little more room each time, so that every step in turn is the one to run out.
func TestFullDisk(t *testing.T) {
	gittest.Install(t)
	r := gittest.Folder(t)
	if err := syscall.Mount("tmpfs", r.Dir, "tmpfs", 0, "size=4m"); err != nil {
		t.Skip("cannot mount a small filesystem: ", err)
	}
	t.Cleanup(func() { gittest.Must(t, syscall.Unmount(r.Dir, 0)) })
	r.Git("init", "-q")
	body := strings.Repeat("0123456789\n", 2000)
	r.Write(gittest.Files{"a": "first\n" + body, "b": "first\n" + body, "c": "first\n" + body})
	r.CommitAll()
	text := gittest.Envelope(gittest.Replace("a", "first", "A"), gittest.Update("b", "d/b", "-first\n+B\n"), gittest.Replace("c", "first", "C"))
	start, outcomes := r.State(), map[string]int{}
	for room := 0; outcomes["applied"] < 2; room++ {
		r.Shell(fmt.Sprintf("cat /dev/zero >.git/ballast 2>/dev/null || truncate -s -%d .git/ballast", room/2*4096))
		output, _ := tool(r, "apply", "--json", []string{"--stage", "--commit"}[room%2], text).Output()
		gittest.Must(t, os.Remove(r.Path(".git/ballast")))
		var report struct {
			Status  string
			Exact   bool
			Changes []struct{ Path string }
		}
		gittest.Must(t, json.Unmarshal(output, &report))
		outcomes[report.Status]++
		var claimed, changed []string
		for _, change := range report.Changes {
			claimed = append(claimed, change.Path)
		}
		for _, name := range []string{"a", "d/b", "c"} {
			if state := r.Tree()[name]; state != start[name] {
				changed = append(changed, name)
				gittest.Equal(t, "whether "+name+" is whole", strings.HasSuffix(state, body), true)
			}
		}
		gittest.Equal(t, string(output), fmt.Sprint(report.Exact, claimed), fmt.Sprint(true, changed))
		if len(changed) > 0 {
			r.Run(tool(r, "undo"))
		}
		gittest.Same(t, string(output), r.State(), start)
		checkNoLeftovers(r)
		r.Shell("git reflog expire --expire=now --all; git prune; rm -rf .git/codex-patch")
	}
	gittest.Equal(t, fmt.Sprint("whether both failures were met: ", outcomes), outcomes["failed"] > 0 && outcomes["partial"] > 0, true)
}
