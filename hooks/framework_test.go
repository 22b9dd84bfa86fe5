package hooks_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"git-codex-patch/gitfs/gittest"
)

// frameworkConfig is a format for the path of this project and the commit to build the guard from.
const frameworkConfig = `repos:
- repo: %s
  rev: '%s'
  hooks:
  - id: codex-patch-guard
`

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
	source := &gittest.Repo{TB: t, Dir: gittest.Source()}
	revision := strings.TrimSpace(source.Git("rev-parse", "HEAD"))
	config := fmt.Sprintf(frameworkConfig, source.Dir, revision)
	r := gittest.New(t, gittest.Files{"f": "1\n", "g": "1\n", ".pre-commit-config.yaml": config})
	r.Shell("pre-commit install -t pre-commit -t pre-push; git codex-patch hook install")

	first := gittest.Replace("f", "1", "2")
	stale := gittest.Envelope(first, gittest.Replace("g", "stale", "2"))
	err := r.Command("git", "codex-patch", "apply", stale).Run()
	gittest.Equal(t, "whether the patch stopped", err != nil, true)
	output, err := r.Command("git", "commit", "-m", "Half").CombinedOutput()
	if err == nil || !strings.Contains(string(output), "half a patch") {
		t.Fatalf("the commit was not blocked: %v\n%s", err, output)
	}
	r.Shell("git init -q --bare ../remote; git push -q ../remote main") // a push holds no half of it
	r.Git("codex-patch", "apply", "-m", "Whole", gittest.Envelope(first, gittest.Replace("g", "1", "2")))
	gittest.Equal(t, "the commit", r.Git("show", "--format=%s", "--name-only"), "Whole\n\nf\ng\n")
}
