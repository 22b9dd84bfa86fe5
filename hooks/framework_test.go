package hooks_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"git-codex-patch/gitfs/gittest"
)

func TestPreCommitFrameworkInstallsTheGuard(t *testing.T) {
	if _, err := exec.LookPath("pre-commit"); err != nil {
		t.Skip("pre-commit is not installed")
	}
	if _, err := os.Stat(gittest.Source() + "/.git"); err != nil {
		t.Skip("the source is not a clone")
	}
	gittest.Install(t)
	// The framework builds with a GOPATH of its own; the usual caches save it the downloads.
	for _, name := range []string{"GOMODCACHE", "GOCACHE"} {
		value, err := gittest.UserCommand(".", "go", "env", name).Output()
		gittest.Must(t, err)
		t.Setenv(name, strings.TrimSpace(string(value)))
	}
	t.Setenv("PRE_COMMIT_HOME", t.TempDir())
	r := gittest.Folder(t)
	revision := r.Git("-C", gittest.Source(), "rev-parse", "HEAD")
	r = gittest.New(t, gittest.Files{"f": "1\n", "g": "1\n", ".pre-commit-config.yaml": "repos:\n- repo: " + gittest.Source() +
		"\n  rev: '" + strings.TrimSpace(revision) + "'\n  hooks:\n  - id: codex-patch-guard\n"})
	r.Shell("pre-commit install -t pre-commit -t pre-push; git codex-patch hook install")

	first := gittest.Replace("f", "1", "2")
	gittest.Equal(t, "whether the patch stopped", r.Command("git", "codex-patch", "apply", gittest.Envelope(first, gittest.Replace("g", "stale", "2"))).Run() != nil, true)
	output, err := r.Command("git", "commit", "-m", "Half").CombinedOutput()
	if err == nil || !strings.Contains(string(output), "half a patch") {
		t.Fatalf("the commit was not blocked: %v\n%s", err, output)
	}
	r.Shell("git init -q --bare ../remote; git push -q ../remote main") // a push holds no half of it
	r.Git("codex-patch", "apply", "-m", "Whole", gittest.Envelope(first, gittest.Replace("g", "1", "2")))
	gittest.Equal(t, "the commit", r.Git("show", "--format=%s", "--name-only"), "Whole\n\nf\ng\n")
}
