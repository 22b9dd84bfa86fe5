package hooks_test

import (
	"strings"
	"testing"

	"git-codex-patch/gitfs/gittest"
	"git-codex-patch/hooks"
)

var (
	editOfTop = gittest.Replace("f", "1", "one")
	editOfEnd = gittest.Replace("f", "9", "nine")
)

func (c *conversation) reads() { c.quietly(c.begins("Bash", "ls")) }

func TestAHeredocIsSettledByTheNextEvent(t *testing.T) {
	c := newConversation(t)
	c.begins("Bash", heredoc(editOfTop))
	codexApplies(c.Repo, gittest.Envelope(editOfTop))
	c.reads()
	gittest.Equal(t, "the record", c.recorded(), "patch: update f")
}

func TestTheLastPatchOfAKilledAgentCanBeUndone(t *testing.T) {
	c := newConversation(t)
	c.begins("Bash", heredoc(editOfTop))
	c.Git("codex-patch", "status") // too early: Codex is still waiting for approval
	codexApplies(c.Repo, gittest.Envelope(editOfTop))
	c.Git("codex-patch", "undo", "--turn", "last")
	gittest.Equal(t, "the file", c.Read("f"), nineLines)
}

func TestAFailedPatchClaimsNothing(t *testing.T) {
	c := newConversation(t)
	c.begins("apply_patch", gittest.Envelope(editOfTop))
	c.begins("Bash", heredoc(editOfEnd))
	c.Shell("sed -i s/9/mine/ f")
	c.reads()
	c.Shell("sed -i s/^1/one/ f") // the very edit of the first, but the agent has moved on
	c.quietly(c.origin.As("Stop"))
	c.Shell("sed -i s/mine/nine/ f")
	c.prompt("Next")
	gittest.Equal(t, "the record", c.recorded(), "")
}

func TestWorkIsRecordedOnceWhenAFailedPatchIsTriedAgain(t *testing.T) {
	twoEdits := gittest.Update("f", "", "-1\n+one\n-2\n+two\n")
	for name, again := range map[string]func(*conversation){
		"as it was": func(c *conversation) {
			c.begins("Bash", heredoc(twoEdits))
			codexApplies(c.Repo, gittest.Envelope(twoEdits))
		},
		"nearly as it was": func(c *conversation) {
			similar := gittest.Update("f", "", "-1\n+one\n-2\n+zwei\n")
			c.begins("Bash", heredoc(similar))
			codexApplies(c.Repo, gittest.Envelope(similar))
		},
		"by a command": func(c *conversation) { c.runs("sed -i 's/1/one/; s/2/two/' f", "") },
	} {
		t.Run(name, func(t *testing.T) {
			c := newConversation(t)
			c.begins("Bash", heredoc(twoEdits))
			again(c)
			c.quietly(c.origin.As("Stop"))
			gittest.Equal(t, "the record", c.recorded(), "patch: update f")
			gittest.Equal(t, "what is not staged", c.Git("diff"), "")
		})
	}
}

func TestAnOverwrittenFileIsKeptEvenIfThePatchIsTypedOverAtOnce(t *testing.T) {
	c := newConversation(t)
	c.Shell("echo precious >u")
	end := c.begins("apply_patch", gittest.Envelope(gittest.Add("u", "agent\n")))
	c.Shell("echo other >u")
	c.quietly(end)
	c.Git("codex-patch", "undo", "--force")
	gittest.Equal(t, "the file", c.Read("u"), "precious\n")
}

func TestPatchesSideBySideInOneFile(t *testing.T) {
	for name, asCall := range map[string]func(hunks string) (tool, command string){
		"tools":    func(hunks string) (string, string) { return "apply_patch", gittest.Envelope(hunks) },
		"heredocs": func(hunks string) (string, string) { return "Bash", heredoc(hunks) },
	} {
		t.Run(name, func(t *testing.T) {
			c := newConversation(t)
			first, second := c.begins(asCall(editOfTop)), c.begins(asCall(editOfEnd))
			codexApplies(c.Repo, gittest.Envelope(editOfTop))
			codexApplies(c.Repo, gittest.Envelope(editOfEnd))
			if name == "tools" {
				c.quietly(first)
				c.quietly(second)
			}
			c.quietly(c.origin.As("Stop"))
			gittest.Equal(t, "the commit of the second", c.committed("2"), "-9 +nine ")
			c.Git("codex-patch", "undo", "1")
			gittest.Equal(t, "the status", c.Git("status", "--short"), "")
		})
	}
}

func TestALongCommandTakesNothingThatIsRecordedMeanwhile(t *testing.T) {
	c := newConversation(t)
	other := joinConversation(c.Repo, "second")
	long := c.begins("Bash", "make test")
	other.patches(editOfTop)
	other.begins("Bash", heredoc(gittest.Add("n", "n\n")))
	codexApplies(c.Repo, gittest.Envelope(gittest.Add("n", "n\n")))
	short := c.begins("Bash", "echo x >>g")
	c.Shell("echo x >>g; echo mine >>f")
	c.quietly(long)
	c.quietly(short)
	gittest.Equal(t, "the record", c.recorded(), "patch: update f; patch: add n; unsure: update f; shell: update g")
	gittest.Equal(t, "the other's commit", c.committed("--label", "second"), "-1 +one +n ")
}

func TestACommandOfAKilledAgentClaimsNoLaterWork(t *testing.T) {
	c := newConversation(t)
	c.begins("Bash", "echo x >>g")
	c.Shell("echo x >>g; echo mine >>f")
	c.prompt("Back again")
	gittest.Equal(t, "the record", c.recorded(), "unsure: update g")
}

func TestASubagentsWorkBelongsToTheTurn(t *testing.T) {
	c := newConversation(t)
	c.prompt("Delegate")
	helper := joinConversation(c.Repo, c.origin.Session)
	helper.origin.Helper = "helper"
	helper.patches(editOfTop)
	c.runs("echo x >>g", "")
	c.quietly(c.origin.As("Stop"))
	gittest.Equal(t, "the status", c.Git("status", "--short"), "M  f\nM  g\n")
}

func TestTheEndOfATurnStagesOnlyThatTurn(t *testing.T) {
	c := newConversation(t)
	c.prompt("First")
	c.patches(editOfTop)
	c.stop()
	c.Shell("git reset -q; echo staged >>d/h; git add d/h; echo mine >>g")
	c.prompt("Second")
	c.patches(editOfEnd + gittest.Replace("g", "mine", "theirs"))
	contains(t, "the message", c.stop().SystemMessage, "from other work there: g;")
	gittest.Equal(t, "what is staged", c.Shell("git diff --cached -U0 | grep '^[-+][^-+]'"), "+staged\n-9\n+nine\n")
}

func TestAConflictIsNotResolvedByTheEndOfATurn(t *testing.T) {
	c := newConversation(t)
	c.Shell("git switch -qc side; echo side >g; git commit -qam side; git switch -q main; echo main >g; git commit -qam main; ! git merge side")
	c.runs("echo resolved >g; echo x >>f", "")
	contains(t, "the message", c.stop().SystemMessage, "there: g;")
	gittest.Equal(t, "the status", c.Git("status", "--short"), "M  f\nUU g\n")
}

func TestTheSettingAnswersForUnsureChanges(t *testing.T) {
	for setting, want := range map[string]struct{ status, committed string }{
		"true":  {"M  f\nM  g\n", "+agent +script "},
		"false": {"M  f\n M g\n", "+agent "},
	} {
		t.Run(setting, func(t *testing.T) {
			c := newConversation(t)
			c.Git("config", "codexPatch.unsure", setting)
			c.runs("echo agent >>f; eval 'echo script >>g'", "")
			c.quietly(c.origin.As("Stop"))
			gittest.Equal(t, "the status", c.Git("status", "--short"), want.status)
			gittest.Equal(t, "the commit", c.committed(), want.committed)
		})
	}
}

func TestWhereNoStopWillComeAPatchIsStagedAtOnce(t *testing.T) {
	const olderEntry = `[{"matcher": "apply_patch", "hooks": [{"type": "command", "command": "git codex-patch hook codex"}]}]`
	for name, prepare := range map[string]func(*conversation){
		"a call without a turn": func(c *conversation) { c.origin.Turn = "" },
		"an older entry": func(c *conversation) {
			c.Write(gittest.Files{".codex/hooks.json": `{"hooks": {"PreToolUse": ` + olderEntry + `, "PostToolUse": ` + olderEntry + `}}`})
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := newConversation(t)
			prepare(c)
			c.patches(editOfTop)
			gittest.Equal(t, "the status", c.Git("status", "--short", "-uno"), "M  f\n")
		})
	}
}

func TestTheModelHearsOfTheNetEffectOfUndos(t *testing.T) {
	c := newConversation(t)
	c.prompt("Edit both")
	c.patches(editOfTop + gittest.Replace("g", "g", "G"))
	c.Shell("git codex-patch undo; git codex-patch undo 2")
	gittest.Equal(t, "the answer after an undo and its redo", c.prompt("Next"), hooks.CodexAnswer{})

	c.Git("codex-patch", "undo", "1", "--", "g")
	contains(t, "the context", c.prompt("Next").ForModel.Context, "\nUndone: your edits for the prompt \"Edit both\", in g\n")
	c.Git("codex-patch", "undo", "4")
	contains(t, "the context", c.prompt("Next").ForModel.Context, "\nBrought back: your edits for the prompt \"Edit both\", in g\n")
}

func TestAHeredocInAnUnknownFolderIsNotDenied(t *testing.T) {
	c := newConversation(t)
	answer := c.send(c.call("Bash", heredoc(gittest.Replace("h", "h", "H"))))
	gittest.Equal(t, "the decision", answer.ForModel.Permission, "")
	contains(t, "the context", answer.ForModel.Context, "the repository has d/h")
}

func TestARewrittenHeredocIsNotJudgedAgainAsACallOfTheTool(t *testing.T) {
	c := newConversation(t)
	c.Shell("printf 'a\\na\\na\\nend\\n' >g; git commit -qam g")
	outer := c.call("Bash", heredoc(gittest.Update("g", "", "@@ -1 +1 @@\n a\n+new\n a\n")))
	script := c.send(outer).ForModel.Input.Command
	rewritten := script[strings.Index(script, "*** Begin Patch"):strings.LastIndex(script, "EOF")]

	inner := c.call("apply_patch", rewritten)
	gittest.Equal(t, "the decision on it as a patch of its own", c.send(inner).ForModel.Permission, "deny")
	inner.Parent = outer.Call
	c.quietly(inner)
	codexApplies(c.Repo, rewritten)
	c.quietly(inner.As("PostToolUse"))
	gittest.Equal(t, "the record", c.recorded(), "patch: update g")
}

func TestAPatchForAnotherMachineIsLeftAlone(t *testing.T) {
	c := newConversation(t)
	event := c.call("apply_patch", gittest.Envelope(gittest.Replace("f", "only there", "x")))
	event.IsRemote = true
	c.quietly(event)
}
