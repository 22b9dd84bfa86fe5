//go:build unix

// Package stress kills, starves and races the real program. The counts are small
// here; make stress raises them.
package stress

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"git-codex-patch/gitfs/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// manyFiles is a repository with some of the user's work in it, and a patch of every kind of hunk.
func manyFiles(t *testing.T) *gittest.Repo {
	gittest.Install(t)
	files := gittest.Files{"mine": "committed\n"}
	var hunks []string
	for i := range 160 {
		name := fmt.Sprintf("d%d/f%d", i%7, i)
		files[name] = fmt.Sprintf("first %d\n%slast\n", i, strings.Repeat("filler\n", 300))
		chunk := fmt.Sprintf("-first %d\n+changed %d\n", i, i)
		hunks = append(hunks, []string{
			gittest.Update(name, "", chunk), gittest.Update(name, "", chunk), gittest.Update(name, "moved/"+name, chunk),
			gittest.Delete(name), gittest.Add("new/"+name, files[name]),
		}[i%5])
	}
	r := gittest.New(t, files)
	r.Write(gittest.Files{"mine": "staged\n", "d0/f0": files["d0/f0"] + "my edit\n", "../change.patch": gittest.Envelope(hunks...)})
	r.Git("add", "mine")
	return r
}

func tool(r *gittest.Repo, args ...string) *exec.Cmd {
	cmd := r.Command("git-codex-patch", args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return cmd
}

// interrupt sends signal to a run and all its children at a random moment, again and again.
func interrupt(t *testing.T, rounds int, signals []syscall.Signal, afterwards func(r *gittest.Repo, start gittest.Files)) {
	r := manyFiles(t)
	start, before := r.State(), r.Tree()
	began := time.Now()
	r.Run(tool(r, "apply", "--commit", "../change.patch"))
	duration, after := time.Since(began), r.Tree()
	r.Run(tool(r, "undo"))

	random := rand.New(rand.NewPCG(1, 0))
	stages := map[string]int{}
	for round := range rounds {
		if round%5 == 4 {
			r.Git("config", "core.fsync", "none") // hands the index and objects to git
		} else if round%5 == 0 && round > 0 {
			r.Git("config", "--unset", "core.fsync")
		}
		cmd := tool(r, "apply", []string{"--commit", "--stage"}[round%2], "../change.patch")
		gittest.Must(t, cmd.Start())
		time.Sleep(time.Duration(random.Int64N(int64(duration))))
		_ = syscall.Kill(-cmd.Process.Pid, signals[round%len(signals)]) // it may have finished
		_ = cmd.Wait()

		changed := 0
		for name, state := range r.Tree() {
			if state != before[name] {
				changed++
			}
			if state != before[name] && state != after[name] && !strings.Contains(name, ".codex-patch-") {
				t.Fatalf("round %d: %s is torn", round, name)
			}
		}
		stages[map[bool]string{true: "after the first write", false: "before any write"}[changed > 0]]++
		afterwards(r, start)
		if output, err := tool(r, "undo").CombinedOutput(); err != nil && !strings.Contains(string(output), "no application to undo") {
			t.Fatalf("round %d: %s", round, output)
		}
		gittest.Same(t, fmt.Sprint("round ", round), r.State(), start)
		checkNoLeftovers(r)
		gittest.Equal(t, "what git fsck says", r.Shell("git fsck --no-dangling --no-progress 2>&1"), "")
	}
	t.Log(rounds, "runs:", stages)
	// A few rounds may all miss the writes on a busy machine, but not a hundred.
	if rounds >= 100 && len(stages) < 2 {
		t.Fatal("the signals all came on one side of the first write")
	}
}

func checkNoLeftovers(r *gittest.Repo) {
	r.Helper()
	gittest.Equal(r, "the leftovers", r.Shell(`find . -name '*.lock' -o -name '*.codex-patch-*' -o -name '*.tmp' -o -name 'tmp_codex*'`), "")
}

func TestKilledAtAnyMoment(t *testing.T) {
	interrupt(t, gittest.Rounds("KILLS", 20), []syscall.Signal{syscall.SIGKILL}, func(*gittest.Repo, gittest.Files) {})
}

func TestInterruptLeavesNoLockOrTemporaryFile(t *testing.T) {
	interrupt(t, gittest.Rounds("KILLS", 40)/4, []syscall.Signal{syscall.SIGINT, syscall.SIGTERM}, func(r *gittest.Repo, _ gittest.Files) { checkNoLeftovers(r) })
}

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

func TestSimultaneousCommits(t *testing.T) {
	const runs = 32
	gittest.Install(t)
	for range gittest.Rounds("RACES", 1) {
		var shared string
		for i := range runs {
			shared += fmt.Sprintf("line %d\n", i)
		}
		r := gittest.New(t, gittest.Files{"shared": shared, "mine": ""})
		done := make(chan struct{})
		var adder, group sync.WaitGroup
		adder.Go(func() {
			for i := 0; ; i++ {
				select {
				case <-done:
					return
				default:
					_ = os.WriteFile(r.Path("mine"), fmt.Append(nil, i), 0o644)
					_ = r.Command("git", "add", "mine").Run() // git does not wait for index.lock
				}
			}
		})
		for i := range runs {
			group.Go(func() {
				hunk := gittest.Add(fmt.Sprint("own", i), "x\n")
				if i%2 == 0 {
					hunk = gittest.Replace("shared", fmt.Sprint("line ", i), "done")
				}
				if output, err := tool(r, "apply", "-m", fmt.Sprint("run ", i), gittest.Envelope(hunk)).CombinedOutput(); err != nil {
					t.Errorf("run %d: %v\n%s", i, err, output)
				}
			})
		}
		group.Wait()
		close(done)
		adder.Wait()
		gittest.Equal(t, "the number of commits", strings.Count(r.Git("log", "--format=%s"), "run "), runs)
		gittest.Equal(t, "the edits to the shared file", strings.Count(r.Git("show", "HEAD:shared"), "done"), runs/2)
		gittest.Equal(t, "the user's file in HEAD", r.Git("show", "HEAD:mine"), "")
		gittest.Equal(t, "the other changes", r.Git("status", "--porcelain", "--", ":!mine"), "")
		r.Git("fsck", "--no-dangling")
	}
}

// failing runs a script that must exit 1, and returns its standard output and error.
func failing(r *gittest.Repo, cmd *exec.Cmd) (stdout, stderr string) {
	r.Helper()
	var out, errs strings.Builder
	cmd.Stdout, cmd.Stderr = &out, &errs
	_ = cmd.Run()
	gittest.Equal(r, "the exit status after "+errs.String(), cmd.ProcessState.ExitCode(), 1)
	return out.String(), errs.String()
}

func TestFileSizeLimit(t *testing.T) {
	gittest.Install(t)
	large := "first\n" + strings.Repeat("0123456789\n", 20000)
	r := gittest.New(t, gittest.Files{"small": "a\n", "large": large})
	r.Write(gittest.Files{"../change.patch": gittest.Envelope(gittest.Replace("small", "a", "b"), gittest.Replace("large", "first", "changed"))})
	start := r.State()
	stdout, stderr := failing(r, r.Command("sh", "-c", "ulimit -f 16; git-codex-patch apply ../change.patch"))
	gittest.Equal(t, stderr, strings.Contains(stderr, "undo record"), true)
	gittest.Equal(t, "the delta", stdout, "")
	gittest.Same(t, "the repository", r.State(), start)
	checkNoLeftovers(r)

	// Outside a repository there is no record to meet the limit first.
	gittest.Must(t, os.RemoveAll(r.Path(".git")))
	stdout, _ = failing(r, r.Command("sh", "-c", "ulimit -f 16; git-codex-patch apply ../change.patch"))
	gittest.Equal(t, "the delta", stdout, "M small (+1 -1)\n")
	gittest.Equal(t, "the large file", r.Read("large"), large)
	checkNoLeftovers(r)
}

func TestReadOnlyFolder(t *testing.T) {
	gittest.Install(t)
	r := gittest.New(t, gittest.Files{"a": "a\n", "locked/b": "b\n", "c": "c\n"})
	r.Write(gittest.Files{"../change.patch": gittest.Envelope(gittest.Replace("a", "a", "A"), gittest.Update("locked/b", "b", ""), gittest.Delete("c"))})
	r.Shell("chmod 555 locked")
	t.Cleanup(func() { _ = os.Chmod(r.Path("locked"), 0o755) })
	start := r.Tree()
	asUser := func(args ...string) *exec.Cmd {
		cmd := tool(r, args...)
		if os.Geteuid() == 0 {
			const nobody = 65534
			r.Shell(fmt.Sprintf("chown -R %d . && chmod 755 .. %s", nobody, filepath.Dir(filepath.Dir(r.Dir))))
			cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
		}
		return cmd
	}
	stdout, stderr := failing(r, asUser("apply", "--atomic", "../change.patch"))
	gittest.Equal(t, stderr, strings.Contains(stderr, "rolled back"), true)
	gittest.Equal(t, "the delta", stdout, "")
	gittest.Same(t, "rolled back", r.Tree(), start)

	stdout, _ = failing(r, asUser("apply", "../change.patch"))
	gittest.Equal(t, "the delta", stdout, "M a (+1 -1)\nA b (+1 -0)\n")
	gittest.Equal(t, "the status", r.Git("-c", "safe.directory=*", "--git-dir=.git", "status", "--porcelain"), "M  a\nA  b\n")
	r.Run(asUser("undo"))
	gittest.Same(t, "undone", r.Tree(), start)
}

func TestHeldIndexLock(t *testing.T) {
	t.Parallel()
	r := manyFiles(t)
	start := r.State()
	r.Write(gittest.Files{".git/index.lock": "someone else's"})
	stdout, stderr := failing(r, tool(r, "apply", "../change.patch"))
	gittest.Equal(t, stderr, strings.Contains(stderr, "index.lock"), true)
	gittest.Equal(t, "the delta", stdout, "")
	gittest.Same(t, "the repository", r.State(), start)
	gittest.Equal(t, "the lock", r.Read(".git/index.lock"), "someone else's")

	time.AfterFunc(200*time.Millisecond, func() { _ = os.Remove(r.Path(".git/index.lock")) })
	r.Run(tool(r, "apply", "../change.patch"))
}
