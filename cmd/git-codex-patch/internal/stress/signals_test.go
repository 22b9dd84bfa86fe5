//go:build unix

package stress

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"syscall"
	"testing"
	"time"

	"git-codex-patch/gitfs/gittest"
)

func TestKilledAtAnyMoment(t *testing.T) {
	interrupt(t, gittest.Rounds("KILLS", 20), []syscall.Signal{syscall.SIGKILL}, func(*gittest.Repo) {})
}

func TestInterruptLeavesNoLockOrTemporaryFile(t *testing.T) {
	interrupt(t, gittest.Rounds("KILLS", 40)/4, []syscall.Signal{syscall.SIGINT, syscall.SIGTERM}, checkNoLeftovers)
}

const roundsPerHistory = 50

// interrupt sends one of signals to a run and all its children at a random moment, again and again.
// Each time no file may be half written, and undo must bring everything back.
func interrupt(t *testing.T, rounds int, signals []syscall.Signal, checkBeforeUndo func(*gittest.Repo)) {
	r := manyFiles(t)
	start := r.State()
	whole := runUndisturbed(r)
	random := rand.New(rand.NewPCG(1, 0))
	modes := []string{"--commit", "--stage"}
	roundsWithWrites := 0
	for round := range rounds {
		// An undo reads all the records, so a long run would spend its time on those of earlier rounds.
		if round%roundsPerHistory == roundsPerHistory-1 {
			r.Shell("rm -r .git/codex-patch")
		}
		chooseWriter(r, round)
		cmd := tool(r, "apply", modes[round%len(modes)], "../change.patch")
		gittest.Must(t, cmd.Start())
		time.Sleep(time.Duration(random.Int64N(int64(whole.duration))))
		_ = syscall.Kill(-cmd.Process.Pid, signals[round%len(signals)]) // it may have finished
		_ = cmd.Wait()

		if whole.countChangedFiles(r, round) > 0 {
			roundsWithWrites++
		}
		checkBeforeUndo(r)
		output, err := tool(r, "undo", "--json").CombinedOutput()
		if err != nil && !strings.Contains(string(output), `"code":"nothing-to-undo"`) {
			t.Fatalf("round %d: %s", round, output)
		}
		gittest.Same(t, fmt.Sprint("round ", round), r.State(), start)
		checkNoLeftovers(r)
		gittest.Equal(t, "what git fsck says", r.Shell("git fsck --no-dangling --no-progress 2>&1"), "")
	}
	t.Logf("%d runs, %d of them stopped after the first write", rounds, roundsWithWrites)
	// A few rounds may all miss the writes on a busy machine, but not a hundred.
	allOnOneSide := roundsWithWrites == 0 || roundsWithWrites == rounds
	if rounds >= 100 && allOnOneSide {
		t.Fatal("the signals all came on one side of the first write")
	}
}

// wholeRun is what a run does when nothing disturbs it.
type wholeRun struct {
	before, after gittest.Files
	duration      time.Duration
}

func runUndisturbed(r *gittest.Repo) wholeRun {
	whole := wholeRun{before: r.Tree()}
	began := time.Now()
	r.Run(tool(r, "apply", "--commit", "../change.patch"))
	whole.duration = time.Since(began)
	whole.after = r.Tree()
	r.Run(tool(r, "undo"))
	return whole
}

// countChangedFiles fails the test if a file is neither as it was nor as a whole run leaves it.
func (w wholeRun) countChangedFiles(r *gittest.Repo, round int) int {
	changed := 0
	for name, state := range r.Tree() {
		if state == w.before[name] {
			continue
		}
		changed++
		isTemporary := strings.Contains(name, ".codex-patch-")
		if state != w.after[name] && !isTemporary {
			r.Fatalf("round %d: %s is torn", round, name)
		}
	}
	return changed
}

// chooseWriter hands the index and the objects to git in every fifth round, which setting core.fsync does.
func chooseWriter(r *gittest.Repo, round int) {
	byGit := func(round int) bool { return round%5 == 4 }
	if byGit(round) {
		r.Git("config", "core.fsync", "none")
	} else if byGit(round - 1) {
		r.Git("config", "--unset", "core.fsync")
	}
}
