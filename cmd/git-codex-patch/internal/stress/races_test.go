//go:build unix

package stress

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"git-codex-patch/gitfs/gittest"
)

func TestSimultaneousCommits(t *testing.T) {
	const runs = 32
	gittest.Install(t)
	var shared strings.Builder
	for i := range runs {
		fmt.Fprintf(&shared, "line %d\n", i)
	}
	for range gittest.Rounds("RACES", 1) {
		r := gittest.New(t, gittest.Files{"shared": shared.String(), "mine": ""})
		stopAdding := keepAdding(r, "mine")
		var committers sync.WaitGroup
		for i := range runs {
			committers.Go(func() { commitOneEdit(r, i) })
		}
		committers.Wait()
		stopAdding()

		gittest.Equal(t, "the number of commits", strings.Count(r.Git("log", "--format=%s"), "run "), runs)
		gittest.Equal(t, "the edits to the shared file", strings.Count(r.Git("show", "HEAD:shared"), "done"), runs/2)
		gittest.Equal(t, "the user's file in HEAD", r.Git("show", "HEAD:mine"), "")
		gittest.Equal(t, "the other changes", r.Git("status", "--porcelain", "--", ":!mine"), "")
		r.Git("fsck", "--no-dangling")
	}
}

// commitOneEdit changes a line of the shared file in an even run, and adds a file in an odd one.
func commitOneEdit(r *gittest.Repo, run int) {
	hunk := gittest.Add(fmt.Sprint("own", run), "x\n")
	if run%2 == 0 {
		hunk = gittest.Replace("shared", fmt.Sprint("line ", run), "done")
	}
	output, err := tool(r, "apply", "-m", fmt.Sprint("run ", run), gittest.Envelope(hunk)).CombinedOutput()
	if err != nil {
		r.Errorf("run %d: %v\n%s", run, err, output)
	}
}

// keepAdding plays a user who changes and stages a file over and over, until stop is called.
func keepAdding(r *gittest.Repo, name string) (stop func()) {
	done := make(chan struct{})
	var user sync.WaitGroup
	user.Go(func() {
		for i := 0; ; i++ {
			select {
			case <-done:
				return
			default:
				_ = os.WriteFile(r.Path(name), fmt.Append(nil, i), 0o644)
				_ = r.Command("git", "add", name).Run() // git does not wait for index.lock
			}
		}
	})
	return func() {
		close(done)
		user.Wait()
	}
}

func TestHeldIndexLock(t *testing.T) {
	t.Parallel()
	r := manyFiles(t)
	start := r.State()
	r.Write(gittest.Files{".git/index.lock": "someone else's"})
	stdout, stderr := failing(r, tool(r, "apply", "../change.patch"))
	checkMentions(t, stderr, "index.lock")
	gittest.Equal(t, "the delta", stdout, "")
	gittest.Same(t, "the repository", r.State(), start)
	gittest.Equal(t, "the lock", r.Read(".git/index.lock"), "someone else's")

	// A lock that is soon released is waited for.
	time.AfterFunc(200*time.Millisecond, func() { _ = os.Remove(r.Path(".git/index.lock")) })
	r.Run(tool(r, "apply", "../change.patch"))
}
