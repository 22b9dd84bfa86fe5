//go:build linux

package stress

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/patch"
)

// capped prepares a run of the tool with less data memory than the files it is given.
func capped(r *gittest.Repo, args string) *exec.Cmd {
	return r.Command("sh", "-c", "ulimit -d 200000; exec timeout 60 git-codex-patch "+args)
}

// asArgument is a patch of one hunk, quoted for the shell.
func asArgument(hunk string) string { return "'" + gittest.Envelope(hunk) + "'" }

// sparseFile makes a file that is large without taking room on the disk.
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
		asArgument(gittest.Replace("huge", "first", "x")):   "1 GiB",
		asArgument(gittest.Replace("fifo", "first", "x")):   "FIFO",
		"--force " + asArgument(gittest.Add("fifo", "x\n")): "FIFO",
		asArgument(gittest.Update("fifo", "moved", "")):     "FIFO",
	} {
		_, stderr := failing(r, capped(r, "apply "+args))
		checkMentions(t, stderr, want)
	}
	// An endless stream has to be read up to the limit, so it needs more room.
	_, stderr := failing(r, r.Command("sh", "-c", "ulimit -d 500000; exec timeout 60 git-codex-patch apply /dev/zero"))
	checkMentions(t, stderr, "256 MiB")
}

func TestHugeFilesAreNotLoaded(t *testing.T) {
	gittest.Install(t)
	r := gittest.New(t, nil)
	const size = 250 << 20
	sparseFile(r, "huge", size)
	r.CommitAll()
	for _, hunk := range []string{gittest.Update("huge", "moved", ""), gittest.Delete("huge")} {
		r.Run(capped(r, "apply --commit "+asArgument(hunk)))
		gittest.Equal(t, "the old name", r.Git("ls-files", "huge"), "")
		r.Run(capped(r, "undo"))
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
	r.Run(capped(r, "diff ../added >/dev/null"))
	for name, want := range map[string]string{"context": "not in the file", "json": "not a patch", "too-many": "limit"} {
		_, stderr := failing(r, capped(r, "apply ../"+name))
		checkMentions(t, stderr, want)
	}
}

// TestFullDisk leaves a little more room each time, so that every step in turn is the one to run out.
func TestFullDisk(t *testing.T) {
	gittest.Install(t)
	r := smallDisk(t)
	r.Git("init", "-q")
	body := strings.Repeat("0123456789\n", 2000)
	r.Write(gittest.Files{"a": "first\n" + body, "b": "first\n" + body, "c": "first\n" + body})
	r.CommitAll()
	text := gittest.Envelope(
		gittest.Replace("a", "first", "A"),
		gittest.Update("b", "d/b", "-first\n+B\n"),
		gittest.Replace("c", "first", "C"),
	)
	start := r.State()
	modes := []string{"--stage", "--commit"}
	outcomes := map[string]int{}
	for round := 0; outcomes["applied"] < len(modes); round++ {
		freePages := round / len(modes)
		output := runWithRoom(r, freePages, "apply", "--json", modes[round%len(modes)], text)
		var report jsonReport
		gittest.Must(t, json.Unmarshal([]byte(output), &report))
		outcomes[report.Status]++

		var changed []string
		tree := r.Tree()
		for _, name := range []string{"a", "d/b", "c"} {
			if tree[name] != start[name] {
				changed = append(changed, name)
				gittest.Equal(t, "whether "+name+" is whole", strings.HasSuffix(tree[name], body), true)
			}
		}
		gittest.Equal(t, "whether it is exact: "+output, report.Exact, true)
		gittest.Equal(t, output, fmt.Sprint(report.paths()), fmt.Sprint(changed))
		if len(changed) > 0 {
			r.Run(tool(r, "undo"))
		}
		gittest.Same(t, output, r.State(), start)
		checkNoLeftovers(r)
		// The next round must write its objects and its record afresh.
		r.Shell("git reflog expire --expire=now --all; git prune; rm -rf .git/codex-patch")
	}
	metBoth := outcomes["failed"] > 0 && outcomes["partial"] > 0
	gittest.Equal(t, fmt.Sprint("whether both failures were met: ", outcomes), metBoth, true)
}

// smallDisk returns an empty folder that holds 4 MiB.
func smallDisk(t *testing.T) *gittest.Repo {
	r := gittest.Folder(t)
	if err := syscall.Mount("tmpfs", r.Dir, "tmpfs", 0, "size=4m"); err != nil {
		t.Skip("cannot mount a small filesystem: ", err)
	}
	t.Cleanup(func() { gittest.Must(t, syscall.Unmount(r.Dir, 0)) })
	return r
}

// runWithRoom fills the disk up to so many free pages for one run of the tool, and returns its output.
func runWithRoom(r *gittest.Repo, freePages int, args ...string) string {
	const pageSize = 4096
	r.Shell(fmt.Sprintf("cat /dev/zero >.git/ballast 2>/dev/null || truncate -s -%d .git/ballast", freePages*pageSize))
	output, _ := tool(r, args...).Output() // the report says whether it failed
	gittest.Must(r, os.Remove(r.Path(".git/ballast")))
	return string(output)
}

// jsonReport is the part of --json that says what has changed.
type jsonReport struct {
	Status  string
	Exact   bool
	Changes []struct{ Path string }
}

func (j jsonReport) paths() []string {
	var paths []string
	for _, change := range j.Changes {
		paths = append(paths, change.Path)
	}
	return paths
}
