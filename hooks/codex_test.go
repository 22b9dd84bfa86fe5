package hooks_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"git-codex-patch/gitfs/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// send runs the hook as Codex does, from elsewhere. It must never fail or answer.
func send(r *gittest.Repo, event string) {
	r.Helper()
	cmd := r.Command("git", "codex-patch", "hook", "codex")
	cmd.Dir = r.TempDir()
	cmd.Stdin = strings.NewReader(event)
	gittest.Equal(r, "the hook's answer", r.Run(cmd), "")
}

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

func TestCodexHook(t *testing.T) {
	gittest.Install(t)
	const (
		numbers     = "1\n2\n3\n4\n5\n6\n7\n8\n9\n"
		stagedLines = `git diff --cached | grep '^[-+][^-+]' | sort | tr -d '\n'`
	)
	for name, call := range codexCalls {
		t.Run(name, func(t *testing.T) {
			r := gittest.New(t, gittest.Files{"f": numbers, "g": numbers})
			patch := gittest.Envelope(call.hunks)
			r.Shell(call.before)
			send(r, gittest.CodexEvent("PreToolUse", r.Dir, patch))
			r.Shell(call.between)
			start := r.State()
			if !call.declined {
				codexApplies(r, patch)
			}
			send(r, gittest.CodexEvent("PostToolUse", r.Dir, patch))
			gittest.Equal(t, "the status", r.Git("status", "--short"), call.status)
			gittest.Equal(t, "the staged lines", r.Shell(stagedLines), call.staged)
			if !call.declined {
				r.Git("codex-patch", "undo")
			}
			gittest.Same(t, "undone", r.State(), start)
		})
	}
}

func TestCodexHookRecordsSessionTurnAndModel(t *testing.T) {
	gittest.Install(t)
	r := gittest.New(t, nil)
	calls := []struct{ session, turn, want string }{
		{"s1", "t1", `"turn":1,"label":"s1","model":"m"`},
		{"s2", "t1", `"turn":2,"label":"s2","model":"m"`},
		{"s1", "t1", `"turn":1,"label":"s1","model":"m"`},
		{"s1", "t2", `"turn":3,"label":"s1","model":"m"`},
	}
	for i, call := range calls {
		name := fmt.Sprint(i + 1)
		patch := gittest.Envelope(gittest.Add(name, "x\n"))
		origin := fmt.Sprintf(`{"session_id": %q, "turn_id": %q, "model": "m", `, call.session, call.turn)
		send(r, strings.Replace(gittest.CodexEvent("PreToolUse", r.Dir, patch), "{", origin, 1))
		codexApplies(r, patch)
		send(r, strings.Replace(gittest.CodexEvent("PostToolUse", r.Dir, patch), "{", origin, 1))
		if record := r.Read(".git/codex-patch/records/0/" + name); !strings.Contains(record, call.want) {
			t.Fatalf("%s is not in:\n%s", call.want, record)
		}
	}
}

func TestCodexHookNeverBlocks(t *testing.T) {
	gittest.Install(t)
	r := gittest.New(t, nil)
	for _, event := range []string{
		"",
		"not JSON",
		`{"hook_event_name": "PreToolUse", "tool_name": "Bash"}`,
		gittest.CodexEvent("PreToolUse", r.Dir, "no patch"),
		gittest.CodexEvent("PreToolUse", r.Dir+"/absent", ""),
		gittest.CodexEvent("PostToolUse", r.Dir, gittest.Envelope(gittest.Add("n", ""))),
	} {
		send(r, event)
	}
	gittest.Equal(t, "the status", r.Git("status", "--short"), "")
}
