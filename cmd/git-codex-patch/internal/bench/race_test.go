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

// step is one process, or a call of the library.
type step struct {
	args  []string
	stdin string // a file
	fails bool
	call  func()
}

func git(args ...string) step { return step{args: append([]string{"git"}, args...)} }

func ours(args ...string) step { return git(append([]string{"codex-patch"}, args...)...) }

// contender is one way to do a job.
type contender struct {
	name    string
	prepare func() // not timed
	steps   []step
}

// codex returns Codex's apply_patch followed by steps, or nothing if $CODEX is not set.
func (w *workload) codex(name string, then ...step) []contender {
	path := os.Getenv("CODEX")
	if path == "" {
		return nil
	}
	if filepath.Base(path) != "apply_patch" {
		w.Fatal("CODEX must be named apply_patch; under its own name it is the whole agent")
	}
	return []contender{{name: name, steps: append([]step{{args: []string{path}, stdin: w.patch}}, then...)}}
}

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

func (w *workload) ready(c contender) {
	if w.reset(); c.prepare != nil {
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
		w.run(s, timer, "-q", "-f", "%M", "-o", w.Path("../memory"))
		kilobytes, _ := strconv.Atoi(strings.TrimSpace(w.Read("../memory")))
		peak = max(peak, kilobytes)
	}
	return fmt.Sprintf("%.0f", float64(peak)*1024/1e6)
}

// race runs the contenders in turn, checks each outcome, and prints medians and
// how many times as fast the first contender is.
func (w *workload) race(title string, check func(), contenders ...contender) {
	const leastRounds, mostRounds, budget = 11, 101, 8 * time.Second
	gittest.Install(w)
	if scale > 1 {
		contenders = contenders[:1] // git apply is quadratic in the long workloads
	}
	times := make([][]time.Duration, len(contenders))
	for round, start := 0, time.Now(); round < leastRounds || round < mostRounds && time.Since(start) < budget; round++ {
		for i, c := range contenders {
			if round > 0 && times[i][0] > budget/4 && i > 0 { // once is enough for a peer this slow
				continue
			}
			w.ready(c)
			var total time.Duration
			for _, s := range c.steps {
				total += w.run(s)
			}
			times[i] = append(times[i], total)
			check()
		}
	}
	median := func(i int) float64 { return slices.Sorted(slices.Values(times[i]))[len(times[i])/2].Seconds() * 1000 }
	row := fmt.Sprintf("| %s | %.1f ms, %s MB of %.0f allowed |", title, median(0), w.peakMemory(contenders[0]), 20+4*float64(w.bytes)/1e6)
	for i := 1; i < len(contenders); i++ {
		row += fmt.Sprintf(" %s %.1f ms, %s MB: %.2fx |", contenders[i].name, median(i), w.peakMemory(contenders[i]), median(i)/median(0))
	}
	fmt.Printf("%s %d rounds\n", row, len(times[0]))
}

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
