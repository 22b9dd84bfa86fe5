package hooks_test

import (
	"os"
	"strings"
	"testing"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/hooks"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// codexApplies runs Codex's own apply_patch if $CODEX names it, and otherwise its likeness.
func codexApplies(r *gittest.Repo, patch string) {
	cmd := r.Command("git-codex-patch", "apply", "--compat", "--no-stage", patch)
	codex := os.Getenv("CODEX")
	if strings.HasSuffix(codex, "/apply_patch") {
		cmd = r.Command(codex, patch)
	}
	r.Shell("mv .git ../hidden") // so that only the hook records it
	_ = cmd.Run()                // some of the patches fail
	r.Shell("mv ../hidden .git")
}

var editOfF = gittest.Replace("f", "2", "two")

var codexCalls = map[string]struct {
	before   string // a script that runs before the first event
	between  string // one that runs after it, while Codex waits for approval
	hunks    string
	declined bool   // Codex never applies the patch
	staged   string // the staged lines, sorted and joined
	status   string
}{
	"each kind of hunk": {
		hunks:  editOfF + gittest.Update("g", "d/h", "-1\n+one\n") + gittest.Add("n", "n\n"),
		staged: "+n+one+two-1-2",
		status: "R  g -> d/h\nM  f\nA  n\n",
	},
	"an executable moves": {
		before:  "chmod +x g; git commit -qam x",
		between: "git config core.fileMode false",
		hunks:   gittest.Update("g", "h", "-1\n+one\n"),
		staged:  "+one-1",
		status:  "R  g -> h\n",
	},
	"the user's own edits": {
		before: "echo mine >>f; echo mine >>g",
		hunks:  editOfF,
		staged: "+two-2",
		status: "MM f\n M g\n",
	},
	"edits while waiting": {between: "echo mine >>f", hunks: editOfF, staged: "+two-2", status: "MM f\n"},
	"a declined patch":    {between: "echo mine >>f", hunks: editOfF, declined: true, status: " M f\n"},
	"a later hunk fails":  {hunks: editOfF + gittest.Replace("g", "absent", "x"), staged: "+two-2", status: "M  f\n"},
}

func TestCodexStagesEachCallAtOnce(t *testing.T) {
	gittest.Install(t)
	const (
		numbers     = "1\n2\n3\n4\n5\n6\n7\n8\n9\n"
		stagedLines = `git diff --cached | grep '^[-+][^-+]' | sort | tr -d '\n'`
	)
	for name, call := range codexCalls {
		t.Run(name, func(t *testing.T) {
			r := gittest.New(t, gittest.Files{"f": numbers, "g": numbers})
			patch := gittest.Envelope(call.hunks)
			send := func(event string) {
				_, err := hooks.Codex(t.Context(), strings.NewReader(gittest.CodexEvent(event, r.Dir, patch)))
				gittest.Must(t, err)
			}
			r.Shell(call.before)
			send("PreToolUse")
			r.Shell(call.between)
			start := r.State()
			if !call.declined {
				codexApplies(r, patch)
			}
			send("PostToolUse")
			gittest.Equal(t, "the status", r.Git("status", "--short"), call.status)
			gittest.Equal(t, "the staged lines", r.Shell(stagedLines), call.staged)
			if !call.declined {
				r.Git("codex-patch", "undo")
			}
			gittest.Same(t, "undone", r.State(), start)
		})
	}
}
