package gitfs_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"git-codex-patch/gitfs"
	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/patch"
)

func applyHunks(t *testing.T, repo *gitfs.Repository, opts gitfs.ApplyOptions, hunks ...string) (*gitfs.Result, error) {
	return repo.Apply(t.Context(), gittest.Parse(t, gittest.Envelope(hunks...)), opts)
}

func TestUndoingAResultThatRecordedNothingChangesNothing(t *testing.T) {
	r := gittest.New(t, files{"f": "1\n"})
	repo, commit := open(r), gitfs.ApplyOptions{Commit: &gitfs.CommitOptions{Message: "Fix"}}
	_, err := applyHunks(t, repo, commit, gittest.Replace("f", "1", "2"))
	gittest.Must(t, err)
	start := r.State()
	for name, hunk := range map[string]string{"no change": gittest.Replace("f", "2", "2"), "a failure": gittest.Delete("absent")} {
		result, _ := applyHunks(t, repo, commit, hunk)
		_, err = repo.Undo(t.Context(), gitfs.UndoOptions{ID: result.ID})
		gittest.Equal(t, "the code after "+name, firstCode(err), gitfs.CodeNothingToUndo)
		gittest.Same(t, "after "+name, r.State(), start)
	}
}

func TestConfigurationSetAfterOpenIsHeeded(t *testing.T) {
	r := gittest.New(t, files{".gitattributes": "*.sec filter=upper\n"})
	repo := open(r)
	r.Write(files{"../hooks/commit-msg": "#!/bin/sh\necho Hooked >$1\n"})
	r.Shell("chmod +x ../hooks/*; git config core.hooksPath $PWD/../hooks; git config filter.upper.clean 'tr a-z A-Z'")
	_, err := applyHunks(t, repo, gitfs.ApplyOptions{Commit: &gitfs.CommitOptions{}}, gittest.Add("a.sec", "plain\n"))
	gittest.Must(t, err)
	gittest.Equal(t, "the commit", r.Shell("git log -1 --format=%s; git show HEAD:a.sec"), "Hooked\nPLAIN\n")
}

func TestFailuresSeesThroughWrapping(t *testing.T) {
	_, failure := applyHunks(t, open(gittest.New(t, nil)), gitfs.ApplyOptions{}, gittest.Delete("a"), gittest.Delete("b"))
	for want, err := range map[string]error{
		"[missing-file missing-file]":     fmt.Errorf("outer: %w", fmt.Errorf("inner: %w", failure)),
		"[git missing-file missing-file]": fmt.Errorf("job: %w", errors.Join(os.ErrClosed, failure)),
		"[interrupted]":                   fmt.Errorf("job: %w", context.DeadlineExceeded),
	} {
		var codes []patch.Code
		for _, failure := range gitfs.Failures(err) {
			codes = append(codes, failure.Code)
		}
		gittest.Equal(t, "the codes", fmt.Sprint(codes), want)
	}
}

// Only this process is told to stop, so the hook goes on, and must find its index and its output still there.
func TestCancellingDoesNotPullTheRugFromUnderAHook(t *testing.T) {
	r := gittest.New(t, files{"f": "1\n"})
	r.Write(files{".git/hooks/pre-commit": `#!/bin/sh
echo started
for _ in $(seq 1200); do test -e ../returned && break; sleep 0.05; done
echo going on; git diff --cached --name-only >../draft; mv ../draft ../seen`})
	r.Shell("chmod +x .git/hooks/pre-commit")
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	output := &callingWriter{onWrite: cancel}
	opts := gitfs.ApplyOptions{Commit: &gitfs.CommitOptions{}, Feedback: gitfs.Feedback{HookOutput: output}}
	_, err := open(r).Apply(ctx, gittest.Parse(t, gittest.Envelope(gittest.Replace("f", "1", "2"))), opts)
	gittest.Equal(t, "the code", firstCode(err), patch.CodeInterrupted)
	gittest.Equal(t, "the hook's output", output.text, "started\n")
	seen := r.Shell("touch ../returned; for _ in $(seq 400); do test -e ../seen && break; sleep 0.05; done; cat ../seen")
	gittest.Equal(t, "what the hook saw staged", seen, "f\n")
}

type callingWriter struct {
	text    string
	onWrite func()
}

func (w *callingWriter) Write(data []byte) (int, error) {
	w.text += string(data)
	w.onWrite()
	return len(data), nil
}

func TestAConfiguredHookRunsOnlyOnTheRealIndex(t *testing.T) {
	r := gittest.New(t, files{"f": "1\n", "g": "1\n", "../note": `echo ${GIT_INDEX_FILE:-index} $(ls .git/index.lock 2>/dev/null) >>../log`})
	r.Shell(`git config hook.a=b.event post-index-change; git config hook.a=b.command 'sh ../note'; echo 2 >g; git add g`)
	if _, err := os.Stat(r.Path("../log")); err != nil {
		t.Skip("this git has no hooks in its configuration")
	}
	// Git writes three drafts here: for the filter, for core.fsync and for the commit's hook.
	r.Shell(`git config filter.upper.clean 'tr a-z A-Z'; echo 'f filter=upper' >.git/info/attributes; git config core.fsync index
		git status; echo '#!/bin/sh' >.git/hooks/pre-commit; chmod +x .git/hooks/pre-commit; rm ../log`)
	_, err := applyHunks(t, open(r), gitfs.ApplyOptions{Commit: &gitfs.CommitOptions{}}, gittest.Replace("f", "1", "one"))
	gittest.Must(t, err)
	gittest.Equal(t, "the hook's runs", r.Read("../log"), "index\n")
}

func TestAPanicInACallbackEndsTheTurn(t *testing.T) {
	repo := open(gittest.New(t, nil))
	_, err := applyHunks(t, repo, gitfs.ApplyOptions{}, gittest.Add("first", ""))
	gittest.Must(t, err)
	panicky := gitfs.Feedback{Progress: func(step string) {
		if !strings.HasPrefix(step, "Waiting") {
			panic(step)
		}
	}}
	for name, operation := range map[string]func(){
		"apply":  func() { _, _ = applyHunks(t, repo, gitfs.ApplyOptions{Feedback: panicky}, gittest.Add("f", "")) },
		"commit": func() { _, _ = repo.Commit(t.Context(), gitfs.ReviewOptions{Feedback: panicky}) },
		"undo":   func() { _, _ = repo.Undo(t.Context(), gitfs.UndoOptions{Feedback: panicky}) },
	} {
		gittest.Equal(t, "whether "+name+" panicked", panics(operation), true)
		_, err := applyHunks(t, repo, gitfs.ApplyOptions{}, gittest.Add("after-"+name, ""))
		gittest.Must(t, err)
	}
}

func panics(operation func()) (panicked bool) {
	defer func() { panicked = recover() != nil }()
	operation()
	return false
}
