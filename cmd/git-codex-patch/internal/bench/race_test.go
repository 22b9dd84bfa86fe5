// Package bench times whole processes side by side. Run it with make bench.
package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"git-codex-patch/gitfs/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

const megabyte = 1e6

// step is one process, or a call of the library.
type step struct {
	args   []string // the program and its arguments
	stdin  string   // a file
	fails  bool     // whether it must exit with an error
	call   func()   // if set, in place of all the above
	isFree bool     // it is another program's work between two of ours, and is not timed
}

func git(args ...string) step { return step{args: append([]string{"git"}, args...)} }

func ours(args ...string) step { return git(append([]string{"codex-patch"}, args...)...) }

// contender is one way to do a job.
type contender struct {
	name    string
	prepare func() // not timed
	steps   []step
}

// oneStep is a contender that needs no preparation.
func oneStep(name string, only step) contender { return contender{name: name, steps: []step{only}} }

// codex returns Codex's apply_patch followed by steps, or nothing if $CODEX is not set.
func (w *workload) codex(name string, then ...step) []contender {
	path := os.Getenv("CODEX")
	if path == "" {
		return nil
	}
	if filepath.Base(path) != "apply_patch" {
		w.Fatal("CODEX must be named apply_patch; under its own name it is the whole agent")
	}
	applyPatch := step{args: []string{path}, stdin: w.patch}
	return []contender{{name: name, steps: append([]step{applyPatch}, then...)}}
}

// run times one step. wrapper is a command to run it under.
func (w *workload) run(s step, wrapper ...string) time.Duration {
	if s.call != nil {
		start := time.Now()
		s.call()
		return time.Since(start)
	}
	args := slices.Concat(wrapper, s.args)
	cmd := w.Command(args[0], args[1:]...)
	output, err := os.Create(w.Path("../output"))
	gittest.Must(w, err)
	defer func() { _ = output.Close() }()
	cmd.Stdout, cmd.Stderr = output, output
	if s.stdin != "" {
		input, err := os.Open(s.stdin)
		gittest.Must(w, err)
		defer func() { _ = input.Close() }()
		cmd.Stdin = input
	}
	start := time.Now()
	err = cmd.Run()
	elapsed := time.Since(start)
	if (err != nil) != s.fails {
		w.Fatalf("%.200s: %v\n%.2000s", strings.Join(args, " "), err, w.Read("../output"))
	}
	return elapsed
}

// ready puts the repository in the state that the contender starts from.
func (w *workload) ready(c contender) {
	w.reset()
	if c.prepare != nil {
		c.prepare()
	}
	w.Shell("sync") // so that nobody pays for another's writes
}

// peakMemory needs GNU time: a child of this large process would report this process's peak.
func (w *workload) peakMemory(c contender) string {
	timer, err := exec.LookPath("time")
	if err != nil || c.steps[0].call != nil {
		return "?"
	}
	w.ready(c)
	peak := 0
	for _, s := range c.steps {
		if s.isFree {
			w.run(s)
			continue
		}
		w.run(s, timer, "-q", "-f", "%M", "-o", w.Path("../memory"))
		kilobytes, _ := strconv.Atoi(strings.TrimSpace(w.Read("../memory")))
		peak = max(peak, kilobytes)
	}
	return fmt.Sprintf("%.0f", float64(peak)*1024/megabyte)
}

// A race has at least leastRounds, and goes on up to mostRounds while its time lasts.
const (
	leastRounds = 11
	mostRounds  = 101
	raceTime    = 8 * time.Second
	slowPeer    = raceTime / 4 // once is enough for a peer that takes longer
)

// race runs us and the peers in turn, checks each outcome, and prints a row of the table.
func (w *workload) race(title string, check func(), us contender, peers ...contender) {
	gittest.Install(w)
	if scale > 1 && !w.keepsPeers {
		peers = nil // git apply is quadratic in the long workloads
	}
	var ourTimes []time.Duration
	peerTimes := make([][]time.Duration, len(peers))
	start := time.Now()
	for round := range mostRounds {
		if round >= leastRounds && time.Since(start) >= raceTime {
			break
		}
		ourTimes = append(ourTimes, w.timeOnce(us, check))
		for i, peer := range peers {
			if round == 0 || peerTimes[i][0] <= slowPeer {
				peerTimes[i] = append(peerTimes[i], w.timeOnce(peer, check))
			}
		}
	}

	// The row has medians, and for each peer how many times as fast we are.
	ourMedian := medianMilliseconds(ourTimes)
	row := fmt.Sprintf("| %s | %.1f ms, %s MB of %.0f allowed |", title, ourMedian, w.peakMemory(us), w.allowedMegabytes())
	for i, peer := range peers {
		median := medianMilliseconds(peerTimes[i])
		row += fmt.Sprintf(" %s %.1f ms, %s MB: %.2fx |", peer.name, median, w.peakMemory(peer), median/ourMedian)
	}
	fmt.Printf("%s %d rounds\n", row, len(ourTimes))
}

func (w *workload) timeOnce(c contender, check func()) time.Duration {
	w.ready(c)
	var total time.Duration
	for _, s := range c.steps {
		if elapsed := w.run(s); !s.isFree {
			total += elapsed
		}
	}
	check()
	return total
}

func medianMilliseconds(times []time.Duration) float64 {
	sorted := slices.Sorted(slices.Values(times))
	return float64(sorted[len(sorted)/2]) / float64(time.Millisecond)
}

// allowedMegabytes is the goal for peak memory: a fixed amount, and a multiple of what has to be read.
func (w *workload) allowedMegabytes() float64 {
	const fixed, copies = 20, 4
	return fixed + copies*float64(w.bytes)/megabyte
}

func checkNothing() {}

func (w *workload) checkStaged() { gittest.Equal(w, "the staged tree", w.Git("write-tree"), w.tree) }

func (w *workload) checkCommitted() {
	w.checkStaged()
	gittest.Equal(w, "the committed tree", w.Git("rev-parse", "HEAD^{tree}"), w.tree)
}

func (w *workload) checkWritten() {
	w.Git("add", "-u")
	w.checkStaged()
}

func (w *workload) checkUntouched() {
	gittest.Equal(w, "the status", w.Git("status", "--porcelain"), "")
}
